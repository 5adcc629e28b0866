"""Many models' answers, in whatever layout they come, as one table with a column for each."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from confmat.errors import ConfmatError, listing, shown
from confmat.inputs import naming
from confmat.inputs.files.paths import expand, unpacked
from confmat.inputs.labelled import count_labels, refuse_id_columns
from confmat.inputs.options import Options
from confmat.inputs.pivoting import MOST_MODELS, pivoted
from confmat.inputs.roles import scores_of
from confmat.inputs.rows import Rows, as_frame
from confmat.inputs.scored import count_scores
from confmat.inputs.sources import fetch, is_file, is_name
from confmat.labels.identity import name_of
from confmat.messages import either, option
from confmat.tables.counts import model_title
from confmat.tables.origin import Fact
from confmat.tables.table import Table

_LAYOUTS = either(
    "Give a mapping from each model's name to its answers, a list of columns, a file for each model, "
    "or a long table with model= and id=.",
    "Give a file for each, or list their columns with --predicted or --score, or use --model and --id for a long file.",
)


@dataclass
class Models:
    """The arguments of `rank` that say where the models' answers are."""

    actual: Any
    answers: Any
    data: Any
    model: Any
    extras: Mapping[str, Any]  # the weights and keys, by role
    file_options: dict[str, Any]
    are_scores: bool  # whether they were given as such. If so, several columns may be one model's

    def __post_init__(self) -> None:
        self.files = None if self.model is not None else self._own_files()
        self._check_layout()
        self.are_long = self.model is not None or bool(self.files and self.file_options.get("id") is not None)
        # They may be read twice: as labels, and then as scores.
        if isinstance(self.answers, Mapping):
            self.answers = {name: _lasting(own) for name, own in self.answers.items()}
        self.actual, self.extras = _lasting(self.actual), {role: _lasting(own) for role, own in self.extras.items()}
        self.id = None  # as a role. Files have a reader of their own for it
        if self.files or is_file(self.data):
            self.data, self.file_options = self._dataset(), {}
        else:
            self.id = self.file_options.pop("id", None)

    def _check_layout(self) -> None:
        has_id, is_long = self.file_options.get("id") is not None, self.model is not None
        if is_long and not has_id:
            raise ConfmatError(
                f"{option('model')} needs {option('id')}, the column that says which rows are about the same case."
            )
        if is_long and isinstance(self.answers, Mapping):
            raise ConfmatError(
                "With model=, one column holds all the models' answers. Name it in place of the mapping."
            )
        if has_id and not (is_long or self.files or self.file_options.get("truth") is not None):
            raise ConfmatError(
                f"{option('id')} pairs the rows of a long table, or of a file for each model.",
                f"For a long table, name the column of models with {option('model')}.",
            )

    def _own_files(self) -> dict[str, Any] | None:
        """Each model's name and files, if each has its own."""
        if isinstance(self.data, Mapping):
            are_paths = all(isinstance(each, str | os.PathLike) for each in self.data.values())  # a list is a column
            return _by_name(self.data) if self.data and are_paths else None
        if not is_file(self.data) or isinstance(self.answers, Mapping):
            return None
        if not self.are_scores and (isinstance(self.answers, list | tuple) or naming.is_pattern(self.answers)):
            return None  # the models are columns, so several files are parts of one table
        given = map(os.fspath, naming.flattened(self.data))
        paths = [path for each in given for path in ([each] if os.path.isdir(each) else expand(each))]
        return dict(zip(_names_of_files(paths), paths)) if len(paths) > 1 else None

    def _dataset(self) -> Any:
        from confmat.inputs.files.dataset import Dataset
        from confmat.inputs.files.long_dataset import LongDataset

        if self.model is not None:
            return LongDataset([self.data], **self.file_options)
        if not self.files:
            dataset = Dataset(self.data, **self.file_options)
            dataset.takes_several_answers = True
            return dataset
        _check_number(self.files)
        first, *others = self.files.values()
        if self.are_long:
            return LongDataset([first, *others], list(self.files), **self.file_options)
        return Dataset(first, others, **self.file_options)

    @property
    def have_class_columns(self) -> bool:
        """Whether each model gives a row of numbers where the actuals have one label, as `predict_proba` does."""
        if self.data is not None or not isinstance(self.answers, Mapping) or not self.answers:
            return False
        return all(_width(own) > 1 for own in self.answers.values()) and _width(self.actual) == 1

    def count(self, options: Options, as_scores: bool) -> Table:
        rows, names = self._rows("score" if as_scores else "predicted", options)
        _check_number(names)
        table = count_scores(rows, options) if as_scores else count_labels(rows, options)
        by_title = {model_title(name): name for name in names}
        origin = tuple(fact._replace(model=self._owner_of(fact, by_title)) for fact in table.schema.origin)
        return Table(table.counts.picked(by_title), replace(table.schema, origin=origin))

    def _owner_of(self, fact: Fact, by_title: Mapping[str, str]) -> str:
        """In a wide table, each column of answers is a model."""
        if fact.kind in ("predicted", "score") and not fact.model and not self.are_long:
            return fact.text
        return by_title.get(fact.model, fact.model)

    def _rows(self, role: str, options: Options) -> tuple[Rows, list[str]]:
        """With a role for each model, and the models' names."""
        if self.are_long:
            keys = {"model": self.model, "id": self.id, "frequency": False}
            rows = self._fetch({role: self.answers}, keys)
            rows, answers = pivoted(rows, role, fold_names=rows.textual and not self.files and options.case != "keep")
        elif self.files or isinstance(self.answers, Mapping):
            answers = dict.fromkeys(self.files, self.answers) if self.files else _by_name(self.answers)
            _check_number(answers)
            return self._fetch(_by_role(answers, role), trial=role == "predicted" and not options.labels), list(answers)
        else:
            rows, answers = self._from_columns(role)
        columns = {name: column for name, column in rows.columns.items() if name != role}
        return replace(rows, columns={**columns, **_by_role(answers, role)}), list(answers)

    def _from_columns(self, role: str) -> tuple[Rows, dict[str, Any]]:
        """Each column of a frame, or each that a list or a pattern names, is a model."""
        names_several = is_name(self.answers, numbered=True) and self.data is not None
        if not names_several and not as_frame(self.answers):
            raise ConfmatError("Cannot tell which models there are to rank.", _LAYOUTS)
        rows = self._fetch({role: self.answers})
        given = rows.columns[role]
        if frame := as_frame(given):
            return rows, _by_name(frame)
        if isinstance(names := rows.names.get(role), list):  # the scores of a file with no header
            return rows, _by_name(dict(zip(names, given.T)))
        return rows, {name_of(names): given}

    def _fetch(self, answers: Mapping[str, Any], keys: Mapping[str, Any] = {}, trial: bool = False) -> Rows:
        extras = {**keys, **{role: given for role, given in self.extras.items() if given is not None}}
        wanted = {"actual": self.actual, **answers}
        return fetch(wanted, extras, self.data, self.file_options, trial=refuse_id_columns if trial else None)


def _width(values: Any) -> int:
    if isinstance(values, list | tuple) and values:
        return len(values[0]) if isinstance(values[0], list | tuple) else 1
    return math.prod(getattr(values, "shape", ())[1:])


def _lasting(values: Any) -> Any:
    return list(values) if isinstance(values, Iterator) else values


def _by_name(given: Mapping[Any, Any]) -> dict[str, Any]:
    named = {name_of(name): own for name, own in given.items()}
    if len(named) < len(given):
        raise ConfmatError(f"Two of the models' names read alike ({listing(given)}). Rename one.")
    return named


def _by_role(answers: Mapping[str, Any], role: str) -> dict[str, Any]:
    titles = map(model_title, answers)
    return dict(zip(map(scores_of, titles) if role == "score" else titles, answers.values()))


def _check_number(names: Sequence[str] | Mapping[str, Any]) -> None:
    if len(names) < 2:
        found = f"only {shown(next(iter(names)))}" if names else "none"
        raise ConfmatError(f"A ranking needs two models or more, but there is {found}.", _LAYOUTS)
    if len(names) > MOST_MODELS:
        raise ConfmatError(f"There are {len(names):,} models, past the limit of {MOST_MODELS:,}.")


def _names_of_files(paths: Sequence[str]) -> list[str]:
    """Each file's name without its endings or, where those are alike, the parts of its path that are not."""
    parts = [PurePath(os.path.abspath(path)).parts for path in paths]
    stems = [unpacked(PurePath(each[-1])).stem for each in parts]
    shared = set.intersection(*map(set, parts))
    own_parts = ["/".join(part for part in each if part not in shared) for each in parts]
    for names in (stems, own_parts, paths):
        if len(set(names)) == len(names) and all(names):
            return list(names)
    twice = next(path for path in paths if paths.count(path) > 1)
    raise ConfmatError(f"{twice} is given twice. Give each model's file once.")
