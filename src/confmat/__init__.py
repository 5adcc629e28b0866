"""Confusion matrices and all that follows from them.

>>> import confmat
>>> confmat.count([0, 1, 1, 1], [0, 1, 1, 0]).accuracy
0.75
"""

from confmat import metrics as metrics
from confmat import typing as typing
from confmat.api.accumulator import Accumulator
from confmat.api.comparing import compare, compare_scores
from confmat.api.counting import count, count_multilabel, from_counts, from_matrix
from confmat.api.defining import define_metric
from confmat.api.loading import load
from confmat.api.ranking import rank
from confmat.api.sweeping import sweep
from confmat.errors import ConfmatError, ConfmatWarning
from confmat.formulas.registry import Metric, list_metrics
from confmat.formulas.tally import Proportion, Tally
from confmat.render.tidy import TidyTable
from confmat.results.class_sweep import ClassSweep
from confmat.results.common.estimates import Estimate, GroupGap, Spread
from confmat.results.common.view import View
from confmat.results.comparison import Comparison, PairedComparison, UnpairedComparison
from confmat.results.leaderboard import Leaderboard
from confmat.results.matrix import ConfusionMatrix
from confmat.results.multilabel import MultilabelMatrix
from confmat.results.multilabel_sweep import MultilabelSweep
from confmat.results.point import Point
from confmat.results.score_comparison import ScoreComparison
from confmat.results.sweep import Curve, Sweep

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
    "Leaderboard",
    "Metric",
    "MultilabelMatrix",
    "MultilabelSweep",
    "PairedComparison",
    "Point",
    "Proportion",
    "ScoreComparison",
    "Spread",
    "Sweep",
    "Tally",
    "TidyTable",
    "UnpairedComparison",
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
    "rank",
    "sweep",
]


def __dir__() -> list[str]:
    # The two modules are not in `__all__`, so that `import *` cannot hide a program's own `metrics` or `typing`.
    return [*__all__, "metrics", "typing", "__version__"]
