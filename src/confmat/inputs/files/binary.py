"""Parquet and NumPy files, whose columns have types of their own."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from confmat.arrays import Array, blocks
from confmat.errors import ConfmatError
from confmat.inputs.columns import SPARK_VECTOR
from confmat.inputs.files.fields import Path, by_name, dotted, values_at
from confmat.inputs.files.opening import Source
from confmat.inputs.files.parts import Batch, Part, Request

_CELLS = 1 << 19  # in a batch


class Parquet(Part):
    def __init__(self, source: Source, request: Request) -> None:
        super().__init__(source)
        self._content = None if source.is_plain else source.whole()
        with self._opened() as file:
            types = dict(leaf for field in file.schema_arrow for leaf in _leaves(field, ()))
        paths = by_name(types)
        self.names = list(paths)
        self._texts = {
            path for path, kind in types.items() if len(path) == 1 and kind in (pa.string(), pa.large_string())
        }
        self._paths: list[tuple[Path, Path]] = [(paths[name], ()) for name in self.names]
        for name in request.columns:  # a path that goes on into a list
            found = re.fullmatch(r"(.+?)\.(-?\d+(?:\..+)?)", dotted(str(name)))
            if found and name not in self.names and found[1] in paths and pa.types.is_nested(types[paths[found[1]]]):
                self.names.append(name)
                self._paths.append((paths[found[1]], tuple(found[2].split("."))))

    @contextmanager
    def _opened(self, **options: Any) -> Iterator[Any]:
        from pyarrow import parquet

        try:
            file = self.source.name if self._content is None else pa.BufferReader(self._content)
            with pa.input_stream(file, compression=None) as stream:
                yield parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, **options)
        except (pa.ArrowException, OSError):
            raise ConfmatError(f"{self.title} is cut off or damaged: it does not read as Parquet.") from None

    def _batches(self, places: Sequence[int], labels: Collection[int]) -> Iterator[Batch]:
        paths = {place: self._paths[place][0] for place in places}
        tops = list(dict.fromkeys(path[0] for path in paths.values()))
        coded = [path[0] for place, path in paths.items() if place in labels and path in self._texts]
        with self._opened(read_dictionary=coded) as file:
            done = 0
            for batch in file.iter_batches(max(_CELLS // max(len(tops), 1), 64), columns=tops):
                yield Batch({place: self._column(batch, place) for place in places}, done + 1 + np.arange(len(batch)))
                done += len(batch)
                self.source.share_read = done / file.metadata.num_rows

    def _column(self, batch: Any, place: int) -> Any:
        (top, *fields), in_list = self._paths[place]
        column = batch.column(top)
        column = pc.struct_field(column, fields) if fields else column
        if isinstance(column, pa.ExtensionArray) or pa.types.is_float16(column.type):
            return column.to_pylist()
        return values_at(column.to_pylist(), in_list) if in_list else column


def _leaves(field: Any, above: Path) -> Iterator[tuple[Path, Any]]:
    path = (*above, field.name)
    if not pa.types.is_struct(field.type) or {child.name for child in field.type} == SPARK_VECTOR:
        yield path, field.type
    else:
        for child in field.type:
            yield from _leaves(child, path)


class Npy(Part):
    def __init__(self, source: Source, request: Request) -> None:
        super().__init__(source)
        array = load_npy(source)
        if array.ndim not in (1, 2) or (array.dtype.names and array.ndim > 1):
            raise ConfmatError(
                f"{self.title} has shape {array.shape}, but a file needs a row for each case, and at most two axes.",
                "For masks, load the arrays in Python, or save them after .ravel().",
            )
        self._held = None if source.is_plain else array
        self._length, self.is_numbered = len(array), not array.dtype.names
        self.names = list(array.dtype.names or map(str, range(1, 2 if array.ndim == 1 else array.shape[1] + 1)))

    def _batches(self, places: Sequence[int], labels: Collection[int]) -> Iterator[Batch]:
        for span in blocks(slice(0, self._length), max(_CELLS // max(len(self.names), 1), 1)):
            # Mapping the file anew for each batch lets go of the pages already read.
            rows = np.array((load_npy(self.source) if self._held is None else self._held)[span])
            columns = rows.reshape(len(rows), -1).T if self.is_numbered else [rows[name] for name in self.names]
            self.source.share_read = span.stop / self._length
            yield Batch(
                {place: np.ascontiguousarray(columns[place]) for place in places}, np.arange(span.start, span.stop) + 1
            )


def load_npy(source: Source) -> Array:
    """Arrays of objects are refused, since opening one can run any code."""
    content = None if source.is_plain else io.BytesIO(source.whole())
    try:
        array: Array = np.load(source.name, mmap_mode="r") if content is None else np.load(content)
        return array
    except (ValueError, EOFError, MemoryError, SyntaxError, TokenError):
        raise ConfmatError(
            f"{source.title} is cut off, or holds Python objects, which are unsafe to open.",
            "Save text labels after .astype(str).",
        ) from None
