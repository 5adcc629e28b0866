"""Confusion matrices and all that follows from them.

>>> import confmat
>>> confmat.count([0, 1, 1, 1], [0, 1, 1, 0]).accuracy
0.75
"""

from confmat.api.comparisons import Comparison, ScoreComparison
from confmat.api.entry import (
    Accumulator,
    compare,
    compare_scores,
    count,
    count_multilabel,
    define_metric,
    from_counts,
    from_matrix,
    load,
    sweep,
)
from confmat.api.matrix import ConfusionMatrix, MultilabelMatrix
from confmat.api.result import View
from confmat.api.sweeps import ClassSweep, Curve, MultilabelSweep, Point, Sweep
from confmat.errors import ConfmatError, ConfmatWarning
from confmat.formulas.registry import Metric, list_metrics
from confmat.formulas.tally import Proportion, Tally
from confmat.stats.differences import GroupGap
from confmat.stats.interval import Estimate
from confmat.views.tidy import TidyTable

__version__ = "0.1.0"
__all__ = [
    "Accumulator",
    "ClassSweep",
    "Comparison",
    "ConfmatError",
    "ConfmatWarning",
    "ConfusionMatrix",
    "Curve",
    "Estimate",
    "GroupGap",
    "Metric",
    "MultilabelMatrix",
    "MultilabelSweep",
    "Point",
    "Proportion",
    "ScoreComparison",
    "Sweep",
    "Tally",
    "TidyTable",
    "View",
    "compare",
    "compare_scores",
    "count",
    "count_multilabel",
    "define_metric",
    "from_counts",
    "from_matrix",
    "list_metrics",
    "load",
    "sweep",
]
