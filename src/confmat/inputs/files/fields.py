"""Fields inside JSON or Parquet records, by dotted names such as `choices.0.message.content`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

Path: TypeAlias = tuple[str, ...]


def fields_of(record: dict[str, Any], above: Path = ()) -> Iterator[tuple[Path, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from fields_of(value, (*above, key))
        else:
            yield (*above, key), value


def dotted(name: str) -> str:
    """`choices[0].text` as `choices.0.text`."""
    return re.sub(r"\[(-?\d+)\]", r".\1", name)


def by_name(paths: Iterable[Path]) -> dict[str, Path]:
    """The paths under their dotted names, in order. A key with a dot in it wins over a field inside another."""
    found: dict[str, Path] = {}
    for path in paths:
        name = ".".join(path)
        found[name] = min(path, found.get(name, path), key=len)
    return found


def paths_in(records: Sequence[Any], wanted: Sequence[Any]) -> dict[str, Path]:
    """Each field's name and path. A place in a list is a field if it is wanted; a bare value is the field 1."""
    objects = [record for record in records if type(record) is dict]
    if not objects:
        return {"1": ()} if records else {}
    found = by_name(_paths_below(objects, ()))
    for name in wanted:
        if isinstance(name, str) and name not in found:
            path = tuple(dotted(name).split("."))
            if len(path) > 1 and any(value is not None for value in values_at(objects, path)):
                found[name] = path
    return found


def _paths_below(objects: Sequence[dict[str, Any]], above: Path) -> Iterator[Path]:
    for key in dict.fromkeys(key for keys in dict.fromkeys(map(tuple, objects)) for key in keys):
        values = [each.get(key) for each in objects]
        kinds = set(map(type, values))
        if kinds - {type(None)} != {dict}:
            yield (*above, key)
        if dict in kinds:
            yield from _paths_below([value for value in values if type(value) is dict], (*above, key))


def values_at(records: list[Any], path: Path) -> list[Any]:
    """None where a record lacks the field."""
    for step in path:
        try:
            records = [record[step] for record in records]
        except (KeyError, TypeError):
            records = [_inside(record, step) for record in records]
    return records


def _inside(value: Any, step: str) -> Any:
    if isinstance(value, list) and step.removeprefix("-").isdecimal():
        return value[int(step)] if -len(value) <= int(step) < len(value) else None
    return value.get(step) if isinstance(value, dict) else None
