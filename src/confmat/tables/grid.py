"""A table as it is read: labels settled and in order, and every row accounted for."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from confmat.arrays import Array, sum_by
from confmat.errors import listing, plural
from confmat.labels.classes import Classes
from confmat.labels.identity import Missing
from confmat.messages import Message, either, option
from confmat.tables.counts import Cells, Coded
from confmat.tables.table import Table

_WHY_SKIPPED = {
    "missing": "the actual is missing",
    "no score": "the score is missing",
    "unmatched": "the id has no actual",
    "dropped": "there is no answer" + either(', and missing="drop"', ""),
}
_WHY_UNANSWERED = {
    "missing": "missing",
    "ignored": either("in ignore=", "ignored"),
    "unmatched": "with no prediction for the id",
    "undeclared": f"outside {either('labels=', 'the listed labels')}",
}


@dataclass(frozen=True)
class Grid:
    """In `table`, each column of labels has the classes as its first values, and gaps after them."""

    table: Table
    classes: Classes

    @property
    def size(self) -> int:
        return len(self.classes.labels)

    @property
    def first_gap(self) -> int:
        """The code from which on an actual is skipped and an answer is none."""
        return 1 if self.table.cells.tags else self.size

    @cached_property
    def scored(self) -> Cells:
        """The cells that have an actual. All kinds of no answer share the code `first_gap`."""
        cells, limit = self.table.cells, self.first_gap
        if len(cells.columns["actual"].values) > limit:
            cells = cells.take((cells.columns["actual"].codes < limit).nonzero()[0])
        gapped = {role: cells.columns[role] for role in self.table.answers}
        joined = {
            role: Coded([*column.values[:limit], None], np.minimum(column.codes, np.intp(limit)))
            for role, column in gapped.items()
            if len(column.values) > limit
        }
        return cells.with_columns(**joined)

    def codes(self, role: str) -> Array:
        return self.scored.columns[role].codes

    @cached_property
    def n(self) -> int:
        mass = self.scored.mass
        return len(mass.rows) if mass.single else int(mass.rows.sum())

    def gaps(self, role: str) -> Counter[Missing]:
        """The skipped rows by cause or, for a column of answers, the unanswered ones."""
        cells, limit = self.table.cells, self.first_gap
        column = cells.columns[role]
        if len(column.values) == limit:
            return Counter()
        found = column.codes >= limit
        if role != "actual":
            found &= cells.columns["actual"].codes < limit
        rows = sum_by(column.codes[found], cells.mass.rows[found], len(column.values))[limit:]
        return +Counter(dict(zip(column.values[limit:], rows.tolist())))

    @cached_property
    def cautions(self) -> list[str]:
        """What deserves a warning as well as a note."""
        cautions = [self._skip_note(gap, rows) for gap, rows in self.gaps("actual").items() if _is_loud(gap)]
        for role in self.table.answers:
            if gaps := self.gaps(role):
                whose = "" if role == "predicted" else f" by the {role}"
                statement = (
                    f"{plural(gaps.total(), 'row')} went unanswered{whose} ({_causes(gaps)}). Such rows lower "
                    "accuracy, recall and specificity."
                )
                cautions.append(Message(statement, f"{option('missing', 'drop')} leaves them out."))
        return cautions

    @property
    def notes(self) -> list[str]:
        asked = [self._skip_note(gap, rows) for gap, rows in self.gaps("actual").items() if gap.reason == "dropped"]
        return [*self.table.schema.notes, *self.cautions, *asked]

    @staticmethod
    def _skip_note(gap: Missing, rows: int) -> str:
        return Message(f"Skipped {plural(rows, 'row')} where {_WHY_SKIPPED[gap.reason]}.")

    def noting(self, note: str) -> "Grid":
        return Grid(self.table.noting(note), self.classes)

    def part(self, cells: Cells, kind: Any = None) -> "Grid":
        """Other cells over the same classes, such as one group's."""
        by = self.table.schema.by if "group" in cells.columns else ()
        schema = replace(self.table.schema, by=by) if by != self.table.schema.by else self.table.schema
        return Grid(Table(kind or self.table.kind, cells, schema), self.classes)

    @cached_property
    def groups(self) -> dict[Any, "Grid"]:
        cells = self.table.cells
        if "group" not in cells.columns:
            return {}
        bare = self.part(cells.without("group"))
        return {key: bare.part(bare.table.cells.take(places)) for key, places in cells.split("group")}

    def holds_the_same_as(self, other: "Grid") -> bool:
        """Equal classes and cells. Sums of weights may differ by rounding."""

        def parts(grid: Grid) -> tuple[list[Any], list[Array]]:
            cells = grid.table.cells.collapsed()
            arrays = [cells.mass.rows, *(column.codes for column in cells.columns.values())]
            arrays += [] if cells.scores is None else [cells.scores]
            arrays += [cells.tags.row, cells.tags.tag, cells.tags.side] if cells.tags else []
            exact = [
                {role: list(column.values) for role, column in cells.columns.items()},
                [array.tolist() for array in arrays],
            ]
            return [grid.classes.labels, grid.classes.positive, list(cells.mass.sums), *exact], list(
                cells.mass.sums.values()
            )

        (mine, my_sums), (theirs, their_sums) = parts(self), parts(other)
        return mine == theirs and all(np.allclose(one, two, rtol=1e-9, atol=0) for one, two in zip(my_sums, their_sums))

    def stored(self) -> Table:
        """A table that reads as this grid, with only what was seen."""
        return replace(self.table, cells=self.table.cells.collapsed())


def _is_loud(gap: Missing) -> bool:
    return gap.reason not in ("ignored", "dropped")


def _causes(gaps: Counter[Missing]) -> str:
    causes = []
    for reason, words in _WHY_UNANSWERED.items():
        found = [(gap.value, rows) for gap, rows in gaps.most_common() if gap.reason == reason]
        examples = f": {listing((value for value, _ in found), 3)}" if reason == "undeclared" else ""
        if found:
            causes.append(f"{sum(rows for _, rows in found):,} {words}{examples}")
    return "; ".join(causes)
