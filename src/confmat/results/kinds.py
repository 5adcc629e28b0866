"""The kinds of result that have a table. A new one is a file beside this, and a name in `SavedResult`."""

from collections.abc import Sequence
from typing import TypeAlias, get_args

from confmat.results.class_sweep import ClassSweep
from confmat.results.common.result import check_mergeable
from confmat.results.comparison import PairedComparison
from confmat.results.leaderboard import Leaderboard
from confmat.results.matrix import ConfusionMatrix
from confmat.results.multilabel import MultilabelMatrix
from confmat.results.multilabel_sweep import MultilabelSweep
from confmat.results.score_comparison import ScoreComparison
from confmat.results.sweep import Sweep
from confmat.tables.merging import merge
from confmat.tables.storage import files
from confmat.tables.table import Table
from confmat.typing import PathLike

SavedResult: TypeAlias = (
    ConfusionMatrix
    | MultilabelMatrix
    | Sweep
    | ClassSweep
    | MultilabelSweep
    | PairedComparison
    | ScoreComparison
    | Leaderboard
)
KINDS: dict[str, type[SavedResult]] = {kind._kind: kind for kind in get_args(SavedResult)}


def result_of(table: Table) -> SavedResult:
    """Of the first kind that has the table's shape."""
    shape = table.counts.shape
    return next(kind for kind in KINDS.values() if kind._fits(shape))(table)


def loaded(paths: Sequence[PathLike]) -> SavedResult:
    """Saved tables, added together."""
    kinds = {name: kind._fits for name, kind in KINDS.items()}
    names, tables = zip(*(files.load(path, kinds) for path in paths))
    check_mergeable(names)
    return KINDS[names[0]](tables[0] if len(tables) == 1 else merge(tables))
