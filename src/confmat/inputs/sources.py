"""From a caller's arguments to rows: arrays as they are, or columns of a frame, an engine or a file."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from confmat.errors import ConfmatError, nearest
from confmat.inputs import naming
from confmat.inputs.columns import check_indexes, label_column, library_of
from confmat.inputs.long_form import find_frequency
from confmat.inputs.roles import keyword_of
from confmat.inputs.rows import Frame, Rows, cleaned, column_names
from confmat.messages import either, option
from confmat.tables.counts import Bins
from confmat.typing import FileOptions

_HEAD = 1000  # rows


def fetch(
    required: Mapping[str, Any],
    optional: Mapping[str, Any],
    data: Any,
    file_options: Mapping[str, Any] = {},
    bins: Bins | None = None,
    tags: bool = False,
    trial: Callable[[Rows], object] | None = None,
    own_files: Mapping[str, Any] = {},
) -> Rows:
    """The columns for each role. With `data`, a required one that is None is found by its usual names.

    `trial` is given the first rows of a large file, so that a wrong column is refused before all is read.
    A column of counts is looked for, unless there is a weight or a frequency, which may be False.
    `own_files` has the files of the models after the first, each by the keyword that gave it.
    """
    wanted = {**required, **{role: value for role, value in optional.items() if value is not None}}
    long_form = not wanted.keys() & {"frequency", "weight"}
    if wanted.get("frequency") is False:
        del wanted["frequency"]
    for name, value in (*file_options.items(), *own_files.items()):
        if name == "extract":
            raise ConfmatError(
                f"{option('extract')} reads one predicted label a row, so it applies to neither scores nor tags.",
                either("Give it to count, to compare, or to Accumulator itself.", ""),
            )
        if name not in FileOptions.__annotations__ and name not in own_files:
            raise TypeError(
                f"There is no keyword {name!r}. {nearest(name, [*wanted, *optional, *FileOptions.__annotations__])}"
            )
        if value is not None and not is_file(data):
            raise ConfmatError(f"{name}= applies only when data= is a file.")
    if data is None:
        if absent := [role for role, value in required.items() if value is None]:
            raise ConfmatError(f"{absent[0]} is None. Pass its values, or a frame or file as data=.")
        check_indexes(wanted)
        return Rows(wanted)
    wanted = {role: naming.Usual(keyword_of(role)) if value is None else value for role, value in wanted.items()}
    if is_file(data):
        from confmat.inputs.files.dataset import Dataset

        _check_all_named(wanted, "a file")
        others = [paths for paths in own_files.values() if paths is not None]
        dataset = data if isinstance(data, Dataset) else Dataset(data, others, **file_options)
        notes: tuple[str, ...] = ()
        if long_form and not dataset.is_joined:
            dataset.open(wanted, tags)
            (side,) = dataset.sides
            found = {role: [slot.name for slot in side.of_role(role)] for role in (*wanted, "where")}
            wanted, notes = _with_frequency(wanted, side.parts[0].all_names, found, dataset.first_values)
        rows = dataset.rows(wanted, bins, tags, trial)
        return replace(rows, notes=(*rows.notes, *notes))
    eager = isinstance(data, Mapping) or (library_of(data) and not hasattr(type(data), "collect"))
    if eager and (available := column_names(data)) is not None:
        return _from_frame(data, wanted, available, long_form)
    return _from_engine(data, wanted, bins, long_form)


def _with_frequency(
    wanted: dict[str, Any], available: Sequence[Any], found: Mapping[str, Any], head: Callable[[Any], list[Any]]
) -> tuple[dict[str, Any], tuple[str, ...]]:
    """`found` has the name of each role's column, or a list of them."""
    columns = {role: names if isinstance(names, list) else [names] for role, names in found.items()}
    clusters = columns.pop("cluster", [])
    name, notes = find_frequency(available, [name for names in columns.values() for name in names], clusters, head)
    return wanted if name is None else {**wanted, "frequency": name}, notes


def _first_values(column: Any) -> list[Any]:
    first = getattr(column, "iloc", column)[:_HEAD]
    try:
        return cleaned(label_column(first, "by").coded, "by", textual=False).tolist()
    except ConfmatError:  # cells such as lists, which tell the rows apart as ids do
        return list(range(len(first)))


def _from_engine(data: Any, wanted: dict[str, Any], bins: Bins | None, long_form: bool) -> Rows:
    from confmat.inputs import engines

    if (frame := engines.lazy_frame(data)) is None:
        raise ConfmatError(
            f"data is of type {type(data).__name__}. It must be a path, a dict of columns, or a frame of pandas, "
            "Polars, Arrow, DuckDB, Dask or Spark."
        )
    _check_all_named(wanted, "an engine's frame")
    available = frame.collect_schema().names()
    names = naming.find_all(wanted, available, "data")
    notes = naming.taken(wanted, names)
    if long_form:
        first_rows = cache(lambda: frame.head(_HEAD).collect())
        names, more = _with_frequency(
            names, available, names, lambda name: _first_values(first_rows().get_column(name).to_native())
        )
        notes += more
    return replace(engines.grouped_rows(frame, names, bins), notes=notes)


def is_file(data: Any) -> bool:
    first = data[0] if isinstance(data, list | tuple) and data else data
    return isinstance(first, str | os.PathLike) or type(data).__module__.startswith("confmat.")


def is_name(value: Any, numbered: bool = False) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(name, (str, int) if numbered else str) for name in value)
    return isinstance(value, str | int | naming.Usual)


def _check_all_named(wanted: Mapping[str, Any], source: str) -> None:
    for role, value in wanted.items():
        if not is_name(value, numbered=True):
            raise ConfmatError(f"With {source} as data=, {role} must name a column, not hold values.")


def _from_frame(data: Any, wanted: Mapping[str, Any], available: Sequence[Any], long_form: bool) -> Rows:
    named = {role: value for role, value in wanted.items() if is_name(value)}
    names = naming.find_all(named, available, "data")
    notes = naming.taken(named, names)
    if long_form and len(named) == len(wanted):
        names, more = _with_frequency(names, available, names, lambda name: _first_values(data[name]))
        notes += more
    columns = {
        role: Frame({each: data[each] for each in name}) if isinstance(name, list) else data[name]
        for role, name in names.items()
    }
    columns = {**wanted, **columns}
    check_indexes(columns)
    return Rows(columns, names, notes=notes)
