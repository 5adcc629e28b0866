"""Two models' labels, as findings, blocks and JSON."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from confmat.errors import plural
from confmat.messages import Message
from confmat.render import columns
from confmat.render.blocks import (
    Aside,
    ChangeMatrix,
    Column,
    Compact,
    Dots,
    KeyFigure,
    Matrices,
    Matrix,
    Section,
    Standing,
    Table,
)
from confmat.render.numbers import count_text, signed_count
from confmat.render.room import Room
from confmat.render.wording import and_joined, capitalized, quoted
from confmat.results.common import metric_blocks
from confmat.results.common.contrast_numbers import ContrastNumbers
from confmat.results.common.difference_summary import DIFFERENCE
from confmat.results.common.group_blocks import MOST_PANELS, largest_groups
from confmat.results.common.summary import OF_CELLS, OF_CLASSES, OF_COUNTS, Examples, Plot
from confmat.stats.confusions import Changes
from confmat.tables.counts import MODELS
from confmat.tables.origin import Origin

_UNPAIRED = (
    "This comparison is unpaired: the matrices do not say which rows changed, so it takes a larger difference to show."
)


class ContrastSummary(ContrastNumbers):
    @property
    def _rows_heading(self) -> str:
        return super()._rows_heading if self.is_paired else f"Unpaired: {super()._rows_heading}"

    @property
    def rows_text(self) -> str:
        if self.is_paired:
            return self.after.rows_text
        are_plain = self.before.design.clusters is None and self.after.design.clusters is None
        earlier = f"{self.before.grid.n:,}" if are_plain else self.before.rows_text
        return f"{earlier} and {self.after.rows_text}"

    @cached_property
    def _own_origins(self) -> list[Origin]:
        return [own.grid.schema.origin for own in (self.before, self.after)]

    def facts(self) -> dict[str, str]:
        """Matrices that were counted apart may differ in any fact."""
        if self.is_paired:
            return super().facts()
        before, after = self.before.facts(), self.after.facts()
        shared = {title: text for title, text in after.items() if before.get(title) == text}
        own = {
            f"{capitalized(model)}: {title.lower()}": text
            for model, facts in zip(MODELS, (before, after))
            for title, text in facts.items()
            if title not in shared
        }
        return own | shared

    def key_figures(self) -> list[KeyFigure]:
        if not (changed := self.contrast.fixed_and_broken):
            return super().key_figures()
        fixed, broken = (f"{rows:,}" for rows in changed)
        return [
            *super().key_figures(),
            KeyFigure(fixed, "Rows fixed", "Wrong before, right now"),
            KeyFigure(broken, "Rows broken", "Right before, wrong now"),
        ]

    def page_findings(self) -> list[str]:
        """What changed comes before the figures, which the page shows already."""
        found = self.findings()
        return [*found[:1], *self._on_growth(), *found[1:]]

    def _on_growth(self) -> Iterator[str]:
        moved, quoted_class = self._moved(grew=True, most=2), self.class_words.quoted
        listed = []
        for actual, predicted, before, after in moved.listed():
            how = "left unanswered" if predicted == self.grid.size else f"taken for {quoted_class(predicted)}"
            listed.append(f"{quoted_class(actual)} {how} (from {count_text(before)} to {count_text(after)})")
        if listed:
            subject = "errors that grew most are" if len(listed) > 1 else "only error that grew is"
            yield f"The {subject} {and_joined(listed)}{self.by_weight}{self._on_scaling}."

    @property
    def _on_scaling(self) -> str:
        return ", at the candidate's class sizes" if self.are_sizes_unlike else ""

    def _moved(self, grew: bool, most: int) -> Changes:
        moved = self.cell_changes.largest_in_errors()
        return moved.take(((moved.change > 0) == grew).nonzero()[0][:most])

    @cached_property
    def notes(self) -> list[str]:
        models = dict(zip(MODELS, (self.before, self.after)))
        if self.is_paired:
            notes = self.grid.notes
        else:
            notes = [_UNPAIRED]
            for name, own in models.items():
                notes += [Message(note).about(name.capitalize()) for note in own.grid.notes]
        notes += [note for own in models.values() for note in own.notes if note not in own.grid.notes]
        return list(dict.fromkeys(notes))

    def _further_findings(self) -> list[str]:
        found, regardless = [], ", whatever their weights" if self.is_weighted else ""
        if changed := self.contrast.fixed_and_broken:
            candidate = quoted(self.model_names[1]) if self.model_names else "The candidate"
            found.append(f"{candidate} fixes {plural(changed[0], 'row')} and breaks {changed[1]:,}{regardless}.")
        if self.changes and not self.regressions:
            found.append(f"No {self.noun}'s recall fell by more than chance could explain, given how many were tested.")
        return found

    def _recall_table(self, room: Room) -> Iterator[Table]:
        if not (changes := self._most_changed(room)):
            return
        shown = [
            self.class_column(self.noun, changes, room),
            *self.model_columns((columns.figures("", recalls[list(changes)]) for recalls in self._recalls), room),
            columns.differences(changes.values()),
            *([columns.bounds(self.settings.confidence, changes.values())] if self.design.has_intervals else []),
        ]
        if self.regressions:
            shown.append(
                columns.texts(
                    "outcome" if room.spelled_out else "",
                    ("fell" if place in self.regressions else "" for place in changes),
                )
            )
        is_whole = self.grid.size <= room.changed_classes
        yield Table(shown, f"Recall by {self.noun}" if is_whole else "The largest changes in recall")

    def _moved_table(self, moved: Changes, title: str, room: Room) -> Iterator[Table]:
        if not len(moved.actual):
            return
        for_names = room._replace(name=room.name_length(28))
        shown = [
            *(
                self.class_column(side, places.tolist(), for_names)
                for side, places in zip(self.after.confusion_titles, moved[:2])
            ),
            *self.model_columns((columns.counts("", counts) for counts in (moved.before, moved.after)), room),
            Column("change", moved.change.tolist(), signed_count),
        ]
        yield Table(shown, title + self._on_scaling)

    def tables(self, room: Room) -> Iterator[Compact]:
        yield self.difference_table(room)
        if self.grid.size > 2:
            yield from self._recall_table(room)
        moved = self.cell_changes.largest_in_errors(room.changed_cells)
        yield from self._moved_table(moved, "The errors that moved most", room)
        yield from self.group_table(room)
        if room.every_matrix and 0 < self.grid.size <= room.classes:
            pairs = zip(MODELS, (self.before, self.after))
            yield Aside("Each model's counts", [own.counts_block(model.capitalize(), room) for model, own in pairs])

    def _matrices(self, room: Room, whose: str = "") -> list[Matrix]:
        titles = [f"{whose}: {model}" if whose else model.capitalize() for model in MODELS]
        pairs = zip(titles, (self.before, self.after))
        return [own.plotted_matrix(room, title) for title, own in pairs]

    def _side_by_side(self, room: Room) -> Matrices:
        """With groups, each has a row."""
        whole = self.after.evaluation.confusions
        if not self.groups:
            return Matrices("", self._matrices(room), whole)
        title, groups = largest_groups(self, MOST_PANELS // 2)
        matrices = [matrix for key, group in groups for matrix in group._matrices(room, self.group_name(key, 30))]
        return Matrices(title, matrices, whole, columns=2)

    def _change_matrix(self, room: Room) -> ChangeMatrix:
        before, after = (
            own.plotted_matrix(room, title) for own, title in zip((self.before, self.after), self.model_titles(room))
        )
        return ChangeMatrix(self.difference_title(room) + self._on_scaling, self.cell_changes, before, after)

    def _tag_errors(self, room: Room) -> Table:
        """The tags whose errors grew most come first."""
        before, after = self.before.evaluation.counts, self.after.evaluation.counts
        places = (before.fn + before.fp - after.fn - after.fp).argsort(kind="stable")[: room.classes]
        shown = [self.class_column(self.noun, places.tolist(), room)]
        for what, errors in (("missed by", (before.fn, after.fn)), ("false alarms of", (before.fp, after.fp))):
            for title, counts in zip(self.model_titles(room), errors):
                shown.append(columns.counts(f"{what} {title}", counts[places])._replace(is_shaded=True))
        note = "The two models were tried on different rows, so their counts are out of different totals."
        return Table(shown, "The errors of each tag", note=note if self.are_sizes_unlike else "")

    def picture(self, room: Room, examples: Examples) -> ChangeMatrix | Table | None:
        if not room.details or not self.grid.size:
            return None
        return self._tag_errors(room) if self.grid.counts.tags else self._change_matrix(room)

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        yield from self.gate_table(room)
        if room.details and self.grid.size > 2:
            yield from self._moved_table(self._moved(True, room.changed_cells), "The confusions that grew most", room)
            yield from self._moved_table(
                self._moved(False, room.changed_cells), "The confusions that shrank most", room
            )
        yield self.difference_table(room, "Differences")
        if room.details and not self.after.is_binary:
            yield from self._recall_table(room)
        yield from self.group_table(room)

    def _recall_dots(self, room: Room) -> Dots:
        changes = self._most_changed(room)
        title = (
            "Change in recall" if len(changes) == self.grid.size else f"The {len(changes)} largest changes in recall"
        )
        names = self.class_names_at(changes, room)
        verdicts: list[Standing] = ["worse" if place in self.regressions else "unclear" for place in changes]
        across, series = metric_blocks.axis_title(self, DIFFERENCE), {"": list(changes.values())}
        key: dict[Standing, str] = {"worse": "really fell", "unclear": "no clear fall"} if self.regressions else {}
        return Dots(title, across, names, series, verdicts, key, of_differences=True)

    def plots(self) -> dict[str, Plot]:
        own = {
            "matrix": Plot(self._change_matrix, [], OF_CELLS),
            "matrices": Plot(self._side_by_side, ["confidence", "method"], OF_COUNTS, has_panels=True),
            "classes": Plot(self._recall_dots, ["confidence"], OF_CLASSES),
        }
        usual = super().plots()
        plots = {"metrics": usual["metrics"], **own, **usual}
        return {"classes": plots["classes"], **plots} if self.grid.size > 2 else plots

    def _json_of_changes(self, labels: list[Any]) -> dict[str, Any]:
        named, (fixed, broken) = [*labels, None], self.contrast.fixed_and_broken or (None, None)
        moved = self.contrast.changes.largest_in_errors().listed()
        return {
            "fixed": fixed,
            "broken": broken,
            "regressions": [labels[place] for place in self.regressions],
            "moved": [[named[actual], named[predicted], before, after] for actual, predicted, before, after in moved],
        }
