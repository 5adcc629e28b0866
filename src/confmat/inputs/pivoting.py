"""From long rows, one for each model and id, to a row for each id with a column for each model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.arrays import Array
from confmat.errors import ConfmatError, listing, plural, shown
from confmat.inputs.columns import Column, label_column
from confmat.inputs.keys import key_parts
from confmat.inputs.roles import KEY_ROLES
from confmat.inputs.rows import Frame, Rows, as_frame, check_shapes, cleaned, weights_of
from confmat.inputs.scored import score_array
from confmat.labels.identity import MISSING, UNMATCHED, Missing, name_of
from confmat.labels.spelling import commonest_spellings, match_key, normal_form
from confmat.messages import option
from confmat.tables.coded import Coded
from confmat.tables.weights import Weights

MOST_MODELS = 1000


def by_match_key(column: Coded) -> Coded:
    """A file's labels, without the differences in spelling that two programs may make."""
    return column.renamed(match_key(normal_form(value), "fold") for value in column.values)


def pivoted(rows: Rows, role: str, fold_names: bool) -> tuple[Rows, dict[str, Any]]:
    """The rows without the column of this role, and each model's own part of that column."""
    long = _LongRows(rows, fold_names)
    columns: dict[str, Any] = {"actual": long.shared("actual", long.actual)}
    for key in KEY_ROLES:
        if key in rows.columns:
            parts = key_parts(rows, key, long.actual.shape).items()
            columns[key] = Frame(
                {name: long.shared(f"column {shown(name)}", long.column(part, key)) for name, part in parts}
            )
    given = rows.columns[role]
    if role == "score":
        frame = as_frame(given)
        given = Frame({name: long.scores(part) for name, part in frame.items()}) if frame else long.scores(given)
    else:
        given = long.column(given, role)
    answers, lacking = {}, {}
    for name, places in long.models.items():
        row_of_each_id = long.row_of_each_id(name, places)
        answers[name], lacking[name] = _spread(given, row_of_each_id), len(row_of_each_id) - len(places)
    notes = (*rows.notes, *_on_lacking(lacking, len(long.ids.values)))
    return replace(rows, columns=columns, weights=long.shared_weights(), notes=notes), answers


class _LongRows:
    def __init__(self, rows: Rows, fold_names: bool) -> None:
        self.rows, self.actual = rows, _narrowed(label_column(rows.columns["actual"], "actual"))
        if len(self.actual.shape) > 1:
            raise ConfmatError(
                f"With {option('model')}, actual needs one label a row, but has shape {self.actual.shape}."
            )
        self.weights = weights_of(rows, self.actual.shape)
        self.ids, self._model = self._key("id", textual=False), self._key("model", rows.textual)
        if len(self._model.values) > MOST_MODELS:
            raise ConfmatError(
                f"{rows.title('model')} has {len(self._model.values):,} different values, past the limit of "
                f"{MOST_MODELS:,} models. Is it an id?"
            )
        if fold_names:
            sizes = dict(zip(self._model.values, np.bincount(self._model.codes).tolist()))
            usual = commonest_spellings(sizes, None)
            self._model = self._model.renamed(usual.get(name, name) for name in self._model.values)
        found = {name_of(name): places for name, places in self._model.split() if name != UNMATCHED}
        self.models = dict(sorted(found.items()))
        self._examples = np.empty(len(self.ids.values), np.intp)  # a row of each id
        self._examples[self.ids.codes] = np.arange(len(self.ids.codes), dtype=np.min_scalar_type(len(self.ids.codes)))
        self._fullest = max(found, key=lambda name: len(found[name]), default="")

    def column(self, values: Any, role: str) -> Column:
        if as_frame(values):
            raise ConfmatError(f"With {option('model')}, {option(role)} takes one column, but got several.")
        column = _narrowed(label_column(values, role))
        check_shapes("actual", self.actual.shape, role, column.shape)
        return column

    def scores(self, values: Any) -> Array:
        scores = score_array(values, "score")
        check_shapes("actual", self.actual.shape, "score", scores.shape[:1])
        return scores

    def _key(self, role: str, textual: bool) -> Coded:
        coded = cleaned(self.column(self.rows.columns[role], role).coded.used(), role, textual)
        if MISSING in set(coded.values):
            rows = np.count_nonzero(coded.codes == coded.values.index(MISSING))
            raise ConfmatError(
                f"{self.rows.place(role, MISSING)}{self.rows.title(role)} is missing in {plural(int(rows), 'row')}. "
                "Each row needs one."
            )
        return coded

    def row_of_each_id(self, name: str, places: Array) -> Array:
        """-1 where the model lacks the id."""
        keys = self.ids.codes[places]
        found = np.full(len(self.ids.values), -1)
        found[keys] = places
        is_repeat = found[keys] != places
        if "frequency" not in self.rows.names and "frequency" not in self.rows.columns and not self.weights.single:
            is_repeat |= self.weights.rows[places] > 1  # an engine has added equal rows together
        if is_repeat.any():
            repeated = np.unique(keys[is_repeat]).tolist()
            examples = listing(self.ids.values[key] for key in repeated[:3])
            raise ConfmatError(
                f"The model {shown(name)} repeats {plural(len(repeated), 'id')} (such as {examples}).",
                "Keep one row for each model and id.",
            )
        if (found[self.ids.codes[self.models[self._fullest]]] < 0).all():
            raise ConfmatError(
                f"The models {shown(self._fullest)} and {shown(name)} have no id in common.",
                f"{option('id')} must name what each row is about, which is the same for every model.",
            )
        return found

    def shared(self, what: str, column: Column) -> Column:
        """A column that is about the id, and so must be the same for every model."""
        coded = cleaned(column.coded.used(), what, textual=False)
        compared = by_match_key(coded) if self.rows.textual else coded
        if row := self._disagreeing(compared.codes):
            raise self._disagreement(what, row, [coded.values[coded.codes[each]] for each in row])
        return Column(column.coded.take(self._examples), self._examples.shape, column.order)

    def shared_weights(self) -> Weights:
        for what, values in (("frequency", self.weights.rows), ("weight", self.weights.value)):
            if row := self._disagreeing(values):
                raise self._disagreement(what, row, values[list(row)].tolist())
        return self.weights.take(self._examples)

    def _disagreeing(self, values: Array) -> tuple[int, int] | None:
        """Two rows of one id that have different values."""
        differs = values != values[self._examples][self.ids.codes]
        if not differs.any():
            return None
        row = int(differs.argmax())
        return row, int(self._examples[self.ids.codes[row]])

    def _disagreement(self, what: str, rows: tuple[int, int], values: list[Any]) -> ConfmatError:
        models = [self._model.values[self._model.codes[row]] for row in rows]
        told = " and ".join(
            f"{'none' if isinstance(value, Missing) else shown(value)} for {shown(model)}"
            for value, model in zip(values, models)
        )
        return ConfmatError(
            f"The rows of the id {shown(self.ids.values[self.ids.codes[rows[0]]])} disagree on the {what}: {told}.",
            f"It must be the same for every model. Check {option('id')}.",
        )


def _narrowed(column: Column) -> Column:
    return replace(column, coded=column.coded.narrowed())


def _spread(given: Column | Frame | Array, rows: Array) -> Any:
    """The given rows of a column, where -1 is one that has no answer."""
    if isinstance(given, Frame):
        return Frame({name: _spread(part, rows) for name, part in given.items()})
    is_lacking = rows < 0
    if isinstance(given, Column):
        answers = given.coded.take(rows)
        return Column(
            answers.replacing(is_lacking, UNMATCHED) if is_lacking.any() else answers, rows.shape, given.order
        )
    scores = given[rows]
    scores[is_lacking] = np.nan
    return scores


def _on_lacking(lacking: Mapping[str, int], ids: int) -> list[str]:
    most_first = sorted((name for name in lacking if lacking[name]), key=lambda name: -lacking[name])
    told = [f"{shown(name)} lacks {lacking[name]:,}" for name in most_first[:5]]
    if len(most_first) > 5:
        told.append(f"and some are lacking for {plural(len(most_first) - 5, 'more model')}")
    return [f"Of the {ids:,} ids, {', '.join(told)}."] if told else []
