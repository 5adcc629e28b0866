"""How a statistic moves when one row is taken from, or added to, each cell: in time linear in the cells.

A row changes each class's counts in one of six ways. So each class's term is worked out six times, and a
cell's sum over classes is put together from those, with no pass over all classes for each cell.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from confmat.arrays import Array, sum_by
from confmat.formulas.tally import Tally
from confmat.stats.samples.labelled import Sample, typical
from confmat.stats.samples.tallying import TN, UNANSWERED_NEGATIVE, Tallier

Statistic: TypeAlias = Callable[[Sequence[Tally]], Array]
_SMALLEST_STEP = 1e-8  # of a count; a smaller one would be lost in rounding


def _stepped(base: Tally, steps: Sequence[Array | float], layout: Tallier, cell_steps: Array) -> Tally:
    """A tally whose `total` gives the sum as it is, and then as it would be after each cell's step."""
    count = 6 if layout.unanswered.any() else 4
    moves = np.array([np.zeros(base.classes) + step for step in steps[:count]])
    states = list(base.states)
    for state in range(6):
        if state < count or type(states[state]) is not float:
            states[state] = np.zeros((count + 1, base.classes)) + states[state]
        if state < count:
            states[state][state + 1] = np.maximum(states[state][state + 1] + moves[state], 0)
    cell, place, state_of = layout.touches
    usual = np.where(layout.unanswered, UNANSWERED_NEGATIVE, TN)
    special, replaced = state_of.astype(np.intp) * base.classes + place, usual[cell] * base.classes + place

    def total(terms: Array) -> Array:
        slopes = np.divide(terms[1:] - terms[0], moves, out=np.zeros(moves.shape), where=moves != 0)
        moved = slopes.sum(-1)[usual] + sum_by(cell, slopes.take(special) - slopes.take(replaced), len(usual))
        return terms[0].sum() + np.append(0, cell_steps * moved)

    return Tally(*states, rows_per_unit=base.rows_per_unit, total=total)  # type: ignore[misc]


def slopes(sample: Sample, statistic: Statistic, step: Callable[[Array, Array], Array]) -> Array:
    """The statistic's change for each unit of each cell's weight, over a step that follows from its sums."""
    cell_steps = step(sample.values, sample.squares)
    tallies = [
        _stepped(
            base,
            [step(np.asarray(weight), np.asarray(square)) for weight, square in zip(base.states, squares.states)],
            layout,
            cell_steps,
        )
        for base, squares, layout in zip(sample.tallies, sample.square_tallies, sample.layouts)
    ]
    moved = statistic(tallies)
    return np.divide(moved[1:] - moved[0], cell_steps, out=np.zeros(len(cell_steps)), where=cell_steps != 0)


def variance(sample: Sample, slope: Array) -> float:
    return float(sample.squares @ (slope - sample.values @ slope / sample.values.sum()) ** 2)


def _one_row_less(weight: Array, squares: Array) -> Array:
    return -np.clip(typical(weight, squares, 0.0), _SMALLEST_STEP * weight, weight)


class Jackknife(NamedTuple):
    bias: float
    variance: float
    pseudo_shift: float  # what one pseudo row, spread over the classes, adds to the value
    pseudo_variance: float  # and to the variance


def jackknife(sample: Sample, statistic: Statistic) -> Jackknife:
    slope = slopes(sample, statistic, _one_row_less)
    # A pseudo row weighs between a row of its own class and a typical row: the first alone covers too seldom
    # under class weights, and the second alone is too wide.
    own = typical(sample.tallies[0].positives, sample.square_tallies[0].positives, sample.unit)
    units = np.sqrt(own * sample.unit)
    steps: list[Array | float] = [units, sample.unit] * 3  # the states of positives and of negatives alternate
    cell_steps = units[sample.pseudo_rows[0].actual]
    moved = statistic(
        [_stepped(base, steps, layout, cell_steps) for base, layout in zip(sample.tallies, sample.pseudo_rows)]
    )
    added = moved[1:] - moved[0]
    return Jackknife(
        float(-sample.values @ slope), variance(sample, slope), float(added.mean()), float((added**2).mean())
    )
