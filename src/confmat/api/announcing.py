"""What is refused or warned of once, when rows are first counted."""

from collections.abc import Callable
from typing import TypeVar

from confmat.errors import warn
from confmat.inputs.checks import is_all_marks, no_row_scored
from confmat.results.common.result import Storable
from confmat.tables.table import Table

R = TypeVar("R", bound=Storable)


def announced(kind: Callable[[Table], R], table: Table) -> R:
    result = kind(table)
    grid = result._grid
    grid.classes.check_positive()
    if table.schema.textual and result.skipped and not result.n and not is_all_marks(table):
        raise no_row_scored(grid)
    for caution in grid.cautions:
        warn(caution)
    return result
