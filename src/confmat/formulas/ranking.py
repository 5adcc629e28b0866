"""What a formula on scores is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from confmat.arrays import BLOCK, Array, blocks, in_halves, in_parallel, run_starts
from confmat.errors import ConfmatError
from confmat.formulas.tally import Tally
from confmat.typing import Floats

PROBABILITY_SLACK = 1e-4  # rounding in a model's output
EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Run:
    """One class's distinct scores, from lowest to highest, and the weight at each (1 if None)."""

    scores: Array
    weights: Array | None = None

    @cached_property
    def total(self) -> np.float64:
        return np.float64(len(self.scores) if self.weights is None else self.weights.sum())

    @property
    def each(self) -> Array:
        return np.ones(len(self.scores)) if self.weights is None else self.weights

    def weigh(self, values: Array) -> np.float64:
        return np.float64(values.sum() if self.weights is None else (values * self.weights).sum())

    def lowest(self, count: Array) -> Array:
        """The weight at the `count` lowest scores."""
        return count if self.weights is None else np.concatenate([[0], self.weights.cumsum()])[count]

    def beyond(self, count: Array) -> Array:
        """The weight at all but the `count` lowest scores."""
        if self.weights is None:
            return len(self.scores) - count
        return np.concatenate([self.weights[::-1].cumsum()[::-1], [0]])[count]

    def twice_below(self, located: tuple[Array, Array]) -> Array:
        """For some scores that `locate` has placed, twice our weight below each, where a tie counts half."""
        below, reached = located
        return self.lowest(below) + self.lowest(reached)

    def locate(self, ascending: Array) -> tuple[Array, Array]:
        """For each of some sorted scores: how many of ours are below it, and how many are not above it."""
        below, reached = np.zeros((2, len(ascending)), np.intp)

        def search(span: slice) -> None:
            for block in blocks(span, 1 << 13):
                # Searching only the stretch that a block spans keeps the search in cache.
                wanted = ascending[block]
                start, stop = self.scores.searchsorted(wanted[[0, -1]])
                np.add(self.scores[start:stop].searchsorted(wanted), start, out=below[block])
                np.add(below[block], self.scores.take(below[block], mode="clip") == wanted, out=reached[block])

        if len(self.scores):
            in_halves(search, len(ascending))
        return below, reached


@dataclass(frozen=True)
class Ranking:
    """The scores of the positives and of the negatives. A score at or above a threshold is positive."""

    positives: Run
    negatives: Run

    @cached_property
    def steps(self) -> tuple[Array, Array, Array]:
        """Every distinct score from the highest down, and how many scores of each run lie below it."""
        scores = np.concatenate([self.positives.scores, self.negatives.scores])
        order = scores.argsort(kind="stable")  # merges the two sorted runs in one pass
        scores = scores[order]
        positive = order < len(self.positives.scores)
        starts = run_starts(scores)
        below = positive.cumsum() - positive
        if len(starts) < len(scores):
            scores, below = scores[starts], below[starts]
        return scores[::-1], below[::-1], (starts - below)[::-1]

    @cached_property
    def among_negatives(self) -> tuple[Array, Array]:
        """Where each of the positives' scores lies, as `Run.locate` gives it."""
        return self.negatives.locate(self.positives.scores)

    @cached_property
    def among_positives(self) -> tuple[Array, Array]:
        """The same for the negatives' scores. Counting the other way round is quicker than searching again."""
        below, reached = self.among_negatives
        count = len(self.negatives.scores)
        under, not_above = (np.bincount(places, minlength=count + 1)[:count].cumsum() for places in (reached, below))
        return under, not_above

    @property
    def positives_wins(self) -> Array:
        """For each of the positives' scores, twice the weight of the negatives below it. A tie counts half."""
        return self.negatives.twice_below(self.among_negatives)

    @property
    def negatives_wins(self) -> Array:
        return self.positives.twice_below(self.among_positives)

    def tally(self, positives_below: Array, negatives_below: Array) -> Tally:
        positives, negatives = self.positives, self.negatives
        tp, fp, fn, tn = (
            np.asarray(counts, float)
            for counts in (
                positives.beyond(positives_below),
                negatives.beyond(negatives_below),
                positives.lowest(positives_below),
                negatives.lowest(negatives_below),
            )
        )
        return Tally(tp, fp, fn, tn)


class Ranked(NamedTuple):
    """A ranking's metric, and how it would move for each unit of weight added at each score."""

    value: np.float64
    influence: Callable[[], tuple[Array, Array]]
    # How far each positive score's rows raise the value by being counted in their own term, for each squared weight.
    bias_terms: Callable[[], Array] | None = None
    # How much of the value may be noise alone, given the weight of an effective positive and of a negative.
    noise: Callable[[Array], float] | None = None
    # Where precision counts: how far the value would fall if a negative of this weight joined each positive score.
    fall: Callable[[float], Array] | None = None
    is_smooth: bool = True  # false for a maximum, an absolute gap or a cut-off, whose influence tells only part


class Forecasts(NamedTuple):
    """For each row: the column of its actual class, and a score for each class, or only for the second of two."""

    actual: Array
    scores: Array

    @property
    def classes(self) -> int:
        return self.scores.shape[1] if self.scores.ndim == 2 else 2

    @property
    def matrix(self) -> Array:
        return self.scores if self.scores.ndim == 2 else np.column_stack([1 - self.scores, self.scores])

    @property
    def own(self) -> Array:
        """Each row's score for its actual class."""
        if self.scores.ndim == 1:
            # The score for class 1, and 1 - score for class 0. On shuffled rows np.where is several times slower.
            own: Floats = (2.0 * self.actual - 1) * self.scores + (1 - self.actual)
            return own
        return self.scores.ravel().take(np.arange(len(self.actual)) * self.classes + self.actual)


def in_blocks(formula: Callable[..., Array], f: Forecasts, **parameters: Any) -> Array:
    """A formula's value for each row, worked out on blocks whose temporaries stay in cache."""
    spans = blocks(slice(0, len(f.actual)), max(2 * BLOCK // f.classes, 256)) or [slice(0, 0)]
    return np.concatenate(
        in_parallel(
            lambda span: formula(Forecasts(f.actual[span], f.scores[span]), **parameters), spans, f.scores.size // 2
        )
    )


def check_probabilities(scores: Array) -> None:
    for end in (scores.max(initial=0), scores.min(initial=0)):
        if not -PROBABILITY_SLACK <= end <= 1 + PROBABILITY_SLACK:
            raise ConfmatError(
                f"This metric needs probabilities, but the scores reach {end:.6g}, outside 0 to 1. If they are "
                "logits, apply a sigmoid or softmax first. Ranking metrics such as roc_auc take any scores."
            )
