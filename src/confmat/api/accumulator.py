"""Counting batch by batch."""

from collections.abc import Iterable, Sequence
from typing import Unpack

from confmat.api.announcing import announced
from confmat.inputs.accumulating import Batches
from confmat.inputs.clusters import OneId, is_one_id
from confmat.inputs.options import Options
from confmat.inputs.sources import fetch
from confmat.results.matrix import ConfusionMatrix
from confmat.typing import Case, Column, Data, Extract, FileOptions, Ignored, LabelLike, MissingPolicy, PathLike


class Accumulator:
    """Counts batch by batch. The result equals one count of all the rows.

    The keywords are as for `count`. `weight`, `frequency`, `by` and `cluster` name columns of each batch's `data`.

    >>> running = Accumulator(ignore=255)
    >>> running.update([0, 1, 255], [0, 0, 1])
    >>> running.update([1], [1])
    >>> running.result().matrix.tolist()
    [[1, 0], [1, 1]]
    """

    def __init__(
        self,
        *,
        labels: Iterable[LabelLike] | None = None,
        positive: LabelLike | None = None,
        ignore: Ignored | None = None,
        missing: MissingPolicy = "unanswered",
        case: Case | None = None,
        extract: Extract = False,
        weight: str | None = None,
        frequency: str | None = None,
        by: str | Sequence[str] | None = None,
        cluster: str | Sequence[str] | None = None,
    ) -> None:
        self._options = Options.of(labels, positive, ignore, missing, case, extract)
        named = {"weight": weight, "frequency": frequency, "by": by, "cluster": cluster}
        self._columns = {role: name for role, name in named.items() if name is not None}
        self.reset()

    def reset(self) -> None:
        """Forget all batches, as between epochs."""
        self._batches = Batches(self._options)

    def update(
        self,
        actual: Column | None = None,
        predicted: Column | None = None,
        *,
        data: Data | None = None,
        weight: Column | None = None,
        frequency: Column | None = None,
        by: Column | None = None,
        cluster: Column | LabelLike | PathLike | None = None,
        **file_options: Unpack[FileOptions],
    ) -> None:
        """Add a batch, from any thread. One that raises an error leaves the earlier ones as they were.

        Without `data`, `cluster` may also be one id for the whole batch, such as an image's number or name.
        Rows with equal ids are one cluster, even if they come in different batches.

        >>> running = Accumulator()
        >>> running.update([[0, 0], [1, 2]], [[0, 1], [1, 2]], cluster="scan 17")
        """
        plain = data is weight is frequency is by is cluster is None and not self._columns and not file_options
        if plain and self._batches.hold(actual, predicted):
            return
        given: dict[str, object] = {"weight": weight, "frequency": frequency, "by": by, "cluster": cluster}
        if data is None and cluster is not None and is_one_id(cluster):
            given["cluster"] = OneId(cluster)
        extras = {role: self._columns.get(role) if value is None else value for role, value in given.items()}
        self._batches.add(fetch({"actual": actual, "predicted": predicted}, extras, data, file_options))

    def result(self) -> ConfusionMatrix:
        """The matrix of all batches so far."""
        return announced(ConfusionMatrix, self._batches.table())
