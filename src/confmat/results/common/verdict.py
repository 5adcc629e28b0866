"""The clear changes between two models, as a verdict and as the gate's failures."""

from collections.abc import Sequence

from confmat.render.numbers import from_to, p_text
from confmat.render.wording import and_joined, first_few, quoted
from confmat.results.common.class_words import ClassWords
from confmat.results.common.metric_words import in_words
from confmat.stats.differences.changes import Change
from confmat.typing import Verdict


def verdict_of(changes: Sequence[Change]) -> Verdict:
    """It is worse or mixed just when a change fails the gate."""
    if _failing(changes):
        return "mixed" if _better(changes) else "worse"
    return "better" if _better(changes) else "unclear"


def sentence(changes: Sequence[Change], tested: Sequence[str], names: Sequence[str], classes: ClassWords) -> str:
    """`names` are the baseline's and the candidate's, if they have any."""
    candidate, than = (quoted(names[1]), f" than {quoted(names[0])}") if names else ("The candidate", "")
    better, worse = _listed(_better(changes), classes), _listed(_failing(changes), classes)
    if better and worse:
        return f"The verdict is mixed. {candidate} does worse{than} in {worse}, but better in {better}."
    if better or worse:
        return f"{candidate} is {'better' if better else 'worse'}{than} in {better or worse}."
    if any(change.is_tolerated for change in changes):
        return f"{candidate} is not clearly better{than}, and any fall may lie within the tolerance."
    listed = and_joined(tested, "or")
    return f"{candidate} is neither clearly better nor clearly worse{than} in {listed}, given how many were tested."


def on_tolerated(changes: Sequence[Change], tolerance: float, classes: ClassWords) -> list[str]:
    tolerated = _listed([change for change in changes if change.is_tolerated], classes)
    beyond = f"not clearly by more than the tolerance of {tolerance:g}"
    return [f"It loses ground in {tolerated}, but {beyond}."] if tolerated else []


def outcome(change: Change | None) -> str:
    """Of one of the gate's tests."""
    if change is None:
        return "no clear change"
    if change.is_better:
        return "clearly better"
    return "worse, but may be within the tolerance" if change.is_tolerated else "clearly worse: fails"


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


def _listed(changes: Sequence[Change], classes: ClassWords) -> str:
    names = [in_words(change.what) for change in changes if change.place is None]
    if of_classes := [classes.noun(change.place) for change in changes if change.place is not None]:
        names.append(f"the recall of {first_few(of_classes)}")
    return and_joined(names) if names else ""
