"""A value with its interval, or with its spread over groups, as users get it."""

from dataclasses import dataclass

from confmat import refusals
from confmat.errors import plural, warn
from confmat.render.numbers import bounds_text, figure, interval_text, json_interval, p_text
from confmat.stats.designs.design import Design
from confmat.stats.interval import Interval
from confmat.typing import EstimateDict, GroupKey


@dataclass(frozen=True)
class Estimate(Interval):
    """A `value`, the `low` and `high` ends of its interval, and its `method`. A difference has a two-sided `p_value`.

    The methods "delta" and "delong" give a `standard_error` too.

    >>> import confmat
    >>> print(confmat.from_counts(tp=45, fn=5, fp=12, tn=138).interval("recall"))
    0.900 (0.786 to 0.957)
    """

    def __str__(self) -> str:
        return interval_text(self) if self.p_value is None else f"{interval_text(self)}, {p_text(self.p_value)}"

    def __float__(self) -> float:
        return self.value

    @property
    def bounds(self) -> str:
        """The interval as text, with enough digits to tell its ends apart."""
        return bounds_text(self)

    def to_dict(self) -> EstimateDict:
        """As JSON holds it: undefined is None, and infinity is "inf"."""
        return json_interval(self)


def estimate_of(found: Interval, design: Design | None) -> Estimate:
    """With a warning, if the way that the rows were sampled leaves it without an interval."""
    if design and not design.has_intervals and design.cells.seen.any():
        warn(refusals.why_no_intervals(design.clusters))
    return Estimate(**vars(found))


@dataclass(frozen=True)
class GroupGap(Estimate):
    """The highest group's value less the lowest's. The interval allows for those two having been picked.

    >>> import confmat
    >>> cm = confmat.count([1, 1, 1, 1], [1, 1, 1, 0], by=["North", "North", "South", "South"])
    >>> gap = cm.gap("recall")
    >>> gap.value, gap.highest, gap.lowest
    (0.5, 'North', 'South')
    """

    highest: GroupKey = None
    lowest: GroupKey = None


@dataclass(frozen=True)
class Spread:
    """A metric's `mean`, standard deviation (`sd`), `lowest` and `highest` value over groups. `spread` makes one.

    Each group counts equally, and `sd` divides by one less than their number. `groups` is that number, without those
    where the metric is undefined.

    >>> import confmat
    >>> print(confmat.count([1, 1, 0, 0], [1, 1, 0, 1], by=[1, 1, 2, 2]).spread("accuracy"))
    0.750 (sd 0.354, from 0.500 to 1.000) over 2 groups
    """

    mean: float
    sd: float
    lowest: float
    highest: float
    lowest_group: GroupKey
    highest_group: GroupKey
    groups: int

    def __str__(self) -> str:
        mean, sd, lowest, highest = map(figure, (self.mean, self.sd, self.lowest, self.highest))
        return f"{mean} (sd {sd}, from {lowest} to {highest}) over {plural(self.groups, 'group')}"
