"""`confmat matrix`."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import typer

import confmat
from confmat.api.announcing import announced
from confmat.cli import delivery
from confmat.cli.flags import Labels, Measures, Text, flag, listed, refuse_given
from confmat.cli.outputs import Outputs, kind_flag
from confmat.cli.program import command
from confmat.errors import ConfmatError, shown
from confmat.inputs.options import Options
from confmat.queries.settings import Settings
from confmat.results.common.label_numbers import with_implied
from confmat.results.matrix import DIAGNOSTIC


@dataclass
class _Outputs(Outputs):
    kind: Annotated[str | None, kind_flag("matrix, classes or metrics")] = None


@command("matrix", "--tp 45 --fn 5 --fp 12 --tn 138 --prevalence 0.02", "table.csv --rows-are predicted --positive ill")
def matrix(
    labels: Labels,
    text: Text,
    measures: Measures,
    outputs: _Outputs,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE", help="A table of counts, with or without labels and totals.", show_default=False
        ),
    ] = None,
    tp: Annotated[int | None, flag("Counts", "N", "Positives that were found.")] = None,
    fn: Annotated[int | None, flag("Counts", "N", "Positives that were missed.")] = None,
    fp: Annotated[int | None, flag("Counts", "N", "Negatives that were flagged.")] = None,
    tn: Annotated[int | None, flag("Counts", "N", "Negatives that were cleared.")] = None,
    rows_are: Annotated[
        str | None, flag("Counts", "WHAT", "What the file's rows are: actual, or predicted as in caret.")
    ] = None,
) -> None:
    """Metrics and intervals from counts: four numbers, or a table in a file."""
    counts = {"tp": tp, "fn": fn, "fp": fp, "tn": tn}
    absent = [f"--{name}" for name, count in counts.items() if count is None]
    delivery.check_outputs(outputs, [file])
    if file and len(absent) == 4:
        from confmat.inputs.files.count_tables import read_matrix

        result = announced(
            confmat.ConfusionMatrix,
            read_matrix(file, Options.of(listed(labels.labels), labels.positive), rows_are, text.sheet, text.encoding),
        )
    elif file or absent:
        raise ConfmatError(
            "Give either a FILE or all four counts."
            + (f" Missing: {', '.join(absent)}." if absent and not file else "")
        )
    else:
        refuse_given("is for a FILE, not for four counts.", text, rows_are=rows_are)
        names: list[Any] = listed(labels.labels) or (
            [0, 1] if labels.positive in (None, "1") else [f"not {labels.positive}", labels.positive]
        )
        if labels.positive is not None and labels.positive not in map(str, names):
            raise ConfmatError(f"--positive {shown(labels.positive)} is not among --labels.")
        names.sort(key=lambda name: str(name) == labels.positive)
        result = confmat.from_counts(**counts, labels=names)  # type: ignore[arg-type]
    if len(result.labels) == 2 and result.positive is not None and not measures.metrics:
        usual = result._summarize(Settings()).shown_names
        measures = replace(measures, metrics=list(with_implied((*usual, *DIAGNOSTIC), measures.options())))
    delivery.deliver(result, delivery.named(result, outputs).summary(**measures.options()), outputs)
