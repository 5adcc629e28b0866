"""Which file gives each role, and which of its columns."""

from collections.abc import Mapping, Sequence
from typing import Any

from confmat.errors import ConfmatError, listing, shown
from confmat.inputs import naming
from confmat.inputs.files.binary import Npy
from confmat.inputs.files.delimited import Delimited
from confmat.inputs.files.parts import Part
from confmat.inputs.files.sides import Side
from confmat.inputs.roles import KEY_ROLES, holds_scores, is_of_model
from confmat.labels.identity import MULTILABEL
from confmat.messages import option


def assign(
    sides: Sequence[Side],
    models: int,
    wanted: Mapping[str, Any],
    id: Any,
    where: Mapping[str, Any],
    several_answers: bool,
) -> dict[str, Any]:
    """Give each side its slots, and return what was asked of it for each role.

    The first `models` sides hold the models' answers, and any after them the actuals.
    """
    first, last, has_truth = sides[0], sides[-1], len(sides) > models
    wanted = dict(wanted)
    of_models = list(filter(is_of_model, wanted))
    for role in of_models:
        if models > 1 and isinstance(wanted[role], naming.Usual):  # in a file of its own, it has the usual name
            wanted[role] = naming.Usual("score" if holds_scores(role) else "predicted")
    if first.tags and has_truth:
        wanted |= _shared_tag_columns(first, last, wanted, [id, *where, *wanted.values()])
    asked: list[dict[str, Any]] = [{} if id is None else {"id": id} for _ in sides]
    for role, name in wanted.items():
        if role in of_models:
            owner = of_models.index(role) if models > 1 else 0
        elif role == "actual" and has_truth:
            owner = -1
        elif role == "cluster" and has_truth and id is not None and _has_the_same(last.parts[0], name, id):
            owner = -1  # it has every row that is scored, even one with no prediction
        else:
            owner = next((place for place, side in enumerate(sides) if all(part.has(name) for part in side.parts)), 0)
        asked[owner][role] = name
    if not has_truth:
        _ask_for_other_actuals(sides, asked)
    for name, values in where.items():
        for side in [side for side in sides if side.parts[0].has(name)] or [first]:
            side.filters[side.add("where", name)[0]] = values
    may_be_several = {*KEY_ROLES, *filter(holds_scores, wanted)}
    if first.tags or "score" in wanted:
        may_be_several.add("actual")
    if first.tags or several_answers:
        may_be_several.add("predicted")
    for side, roles in zip(sides, asked):
        _add_slots(side, roles, may_be_several, joined=len(sides) > 1)
    return wanted


def _ask_for_other_actuals(sides: Sequence[Side], asked: Sequence[dict[str, Any]]) -> None:
    """Each later model's file that has the actuals too must agree on them."""
    owner = next(place for place, roles in enumerate(asked) if "actual" in roles)
    name, width = asked[owner]["actual"], len(sides[owner].parts[0].names)
    for side, roles in zip(sides[owner + 1 :], asked[owner + 1 :]):
        part = side.parts[0]
        if part.has(name) or (part.is_numbered and len(part.names) == width):
            roles["other_actual"] = name


def _has_the_same(part: Part, wanted: Any, id: Any) -> bool:
    """Whether a second file has these columns too. A number means the same column there only if it is the id's."""
    return all(
        name == id or (not part.is_numbered and naming.has(name, part.all_names)) for name in naming.flattened(wanted)
    )


def _add_slots(side: Side, roles: Mapping[str, Any], may_be_several: set[str], joined: bool) -> None:
    part = side.parts[0]
    chosen = {**roles, **_by_elimination(side, roles, joined)}
    if unfound := [role for role, name in chosen.items() if isinstance(name, naming.Usual) and not part.has(name)]:
        could_be_id = part.is_numbered and joined and "id" not in roles
        advice = f"If one is an id, name it with {option('id')}." if could_be_id else part.advice
        raise naming.cannot_tell(unfound, part.all_names, side.title, advice)
    found = {role: {slot.places[0]: slot.name for slot in side.add(role, name)} for role, name in chosen.items()}
    naming.check_apart(roles, found, side.title)
    for role in found.keys() - may_be_several:
        if len(found[role]) > 1 or naming.is_pattern(roles[role]):
            advice = f"For 0/1 columns of tags, use {MULTILABEL}." if role in ("actual", "predicted") else ""
            raise ConfmatError(f"{role.replace('_', ' ')} takes one column, but got {shown(roles[role])}.", advice)


def _by_elimination(side: Side, roles: Mapping[str, Any], joined: bool) -> dict[str, Any]:
    """Columns for the roles that no name finds, where the file has just as many columns left.

    Columns that have only numbers go in the order id, actual, answers. Of named ones, only a joined file's last
    is taken, and only for labels.
    """
    part = side.parts[0]
    open_roles = [
        role
        for role, name in roles.items()
        if not part.has(name) and (isinstance(name, naming.Usual) or (role == "id" and part.is_numbered))
    ]
    if not open_roles:
        return {}
    open_roles.sort(key=lambda role: (role != "id", not role.endswith("actual")))
    taken = {place for role, name in roles.items() if role not in open_roles for place in part.places(role, name)}
    taken |= {slot.places[0] for slot in side.slots}
    left = [place + 1 for place, name in enumerate(part.names) if name and place not in taken]
    if part.is_numbered:
        is_matrix = isinstance(part, Npy) and joined and (side.tags or holds_scores(open_roles[0]))
        if is_matrix and len(open_roles) == 1:
            return {open_roles[0]: left}
        return dict(zip(open_roles, left)) if len(left) == len(open_roles) else {}
    has_header = "id" in roles or not isinstance(part, Delimited)
    if joined and has_header and len(left) == 1 and open_roles in (["actual"], ["predicted"]):
        return {} if naming.is_usual(part.names[left[0] - 1]) else {open_roles[0]: left[0]}
    return {}


def _shared_tag_columns(first: Side, last: Side, wanted: Mapping[str, Any], others: Sequence[Any]) -> dict[str, Any]:
    """With 0/1 columns in two files, the tags are the columns that both have."""
    guess, truth = first.parts[0], last.parts[0]
    if not all(isinstance(wanted.get(role), naming.Usual) for role in ("actual", "predicted")):
        return {}
    if truth.has(wanted["actual"]) and guess.has(wanted["predicted"]):
        return {}

    def unclaimed(part: Part) -> list[str]:
        claimed = {place for name in others if name is not None and part.has(name) for place in part.places("", name)}
        names = [name for place, name in enumerate(part.names) if place not in claimed]
        return [name for name in names if naming.plain(name) not in (*naming.INDEX_NAMES, "id")]

    truths, guesses = unclaimed(truth), unclaimed(guess)
    shared = [name for name in truths if naming.matches(name, guesses)]
    if len(shared) > 1 and (lacking := [name for name in truths if name not in shared]):
        raise ConfmatError(
            f"{first.title} has no column for {listing(lacking)}.",
            f"If that is no tag, list the tags' columns with {option('actual')} and {option('predicted')}.",
        )
    return {"actual": shared, "predicted": shared} if len(shared) > 1 else {}
