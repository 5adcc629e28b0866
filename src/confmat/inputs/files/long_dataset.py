"""Files in which an id has a row for each model: a long file, or each model's own files read as one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from confmat.inputs.columns import Column
from confmat.inputs.files import joining
from confmat.inputs.files.adding import Total
from confmat.inputs.files.dataset import Dataset
from confmat.inputs.files.formats import part_of
from confmat.inputs.files.parts import Request
from confmat.inputs.files.sides import Chunk, Side
from confmat.inputs.rows import Rows
from confmat.labels.identity import UNMATCHED
from confmat.tables.coded import Coded
from confmat.tables.origin import Fact


class LongDataset(Dataset):
    """Its rows are not added up. They have the roles "id" and "model" too, for `pivoted`."""

    _is_long = True

    def __init__(self, paths: Sequence[Any], names: Sequence[str] = (), **options: Any) -> None:
        """With `names`, each of `paths` is one model's. Without, there is one, and a column names the models."""
        super().__init__(paths[0], paths[1:], **options)
        of_models, truth = self._sources[: len(paths)], self._sources[len(paths) :]
        self._owners = [name for name, sources in zip(names, of_models) for _ in sources]
        self._first_sources = of_models[0]
        self._sources, self._models = [[source for sources in of_models for source in sources], *truth], 1
        self._keys: dict[str, Coded] = {}

    def _opened(self, request: Request, wanted: Mapping[str, Any]) -> list[Side]:
        """Where only the first model's files hold the actuals, they serve as the file of actuals too."""
        sides = super()._opened(request, wanted)
        have_actuals = [part.has(wanted["actual"]) for part in sides[0].parts]
        if self._owners and len(sides) == 1 and have_actuals[0] and not all(have_actuals):
            sides.append(Side([part_of(*each, request) for each in self._first_sources]))
        return sides

    def chunks(self) -> Iterator[Chunk]:
        for chunk in joining.long_rows(self.sides):
            self._keys = {"id": chunk["id"]}
            if self._owners:
                owners = [UNMATCHED, *self._owners]
                self._keys["model"] = Coded(owners, np.add(chunk["file"], 1)).renamed(owners)
            yield chunk

    def _files(self) -> Iterator[Fact]:
        if not self._owners:
            yield from super()._files()
        for owner in dict.fromkeys(self._owners):
            parts = [part for part, whose in zip(self.sides[0].parts, self._owners) if whose == owner]
            yield Fact("file", Side(parts).short_title, owner)

    def _as_rows(self, total: Total, asked: Mapping[str, Any]) -> Rows:
        rows = super()._as_rows(total, asked)
        keys = {role: Column(coded, coded.codes.shape) for role, coded in self._keys.items()}
        return replace(rows, columns={**rows.columns, **keys})
