"""The clear changes between two models, as a verdict and as the gate's failures."""

from collections.abc import Iterator, Sequence

from confmat.render.numbers import from_to, p_text
from confmat.render.wording import and_joined, first_few
from confmat.stats.differences.changes import Change
from confmat.typing import Verdict


def verdict_of(changes: Sequence[Change]) -> Verdict:
    """It is worse or mixed just when a change fails the gate."""
    if _failing(changes):
        return "mixed" if _better(changes) else "worse"
    return "better" if _better(changes) else "unclear"


def sentences(changes: Sequence[Change], tested: Sequence[str], tolerance: float) -> Iterator[str]:
    better, worse = _listed(_better(changes)), _listed(_failing(changes))
    tolerated = _listed([change for change in changes if change.is_tolerated])
    if better and worse:
        yield f"The verdict is mixed. The candidate does worse in {worse}, but better in {better}."
    elif better or worse:
        yield f"The candidate is {'better' if better else 'worse'} in {better or worse}."
    elif tolerated:
        yield "The candidate is not clearly better, and any fall may lie within the tolerance."
    else:
        listed = and_joined(tested, "or")
        yield f"The candidate is neither clearly better nor clearly worse in {listed}, given how many were tested."
    if tolerated:
        yield f"It loses ground in {tolerated}, but not clearly by more than the tolerance of {tolerance:g}."


def failures(changes: Sequence[Change], tolerance: float) -> list[str]:
    beyond = f", clearly more than the tolerance of {tolerance:g}" if tolerance else ""
    return [_in_words(change) + beyond for change in _failing(changes)]


def _in_words(change: Change) -> str:
    what = change.what if change.place is None else f"the recall of {change.what}"
    moved = "rose" if change.after > change.before else "fell"
    return f"{what} {moved} {from_to(change.before, change.after)} ({p_text(change.p_value)})"


def _better(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if change.is_better]


def _failing(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if not change.is_better and not change.is_tolerated]


def _listed(changes: Sequence[Change]) -> str:
    names = [change.what for change in changes if change.place is None]
    if classes := [change.what for change in changes if change.place is not None]:
        names.append(f"the recall of {first_few(classes)}")
    return and_joined(names) if names else ""
