"""The commands that read no rows: counts, saved tables and the catalogue."""

from dataclasses import replace
from typing import Annotated, Any

import typer

import confmat
from confmat.api.result import result_of
from confmat.cli import delivery, terminal
from confmat.cli.flags import Labels, Measures, Outputs, Text, flag, listed, refuse_given
from confmat.cli.program import command
from confmat.errors import ConfmatError, shown
from confmat.formulas.registry import find_metric
from confmat.inputs.files.paths import expand
from confmat.inputs.options import Options
from confmat.stats.summary import BINARY, DIAGNOSTIC
from confmat.tables import saved
from confmat.tables.merging import merge
from confmat.views import catalogue
from confmat.views.text import as_text


@command("matrix", "--tp 45 --fn 5 --fp 12 --tn 138 --prevalence 0.02", "table.csv --rows-are predicted --positive ill")
def matrix(
    labels: Labels,
    text: Text,
    measures: Measures,
    outputs: Outputs,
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

        result = result_of(
            read_matrix(file, Options.of(listed(labels.labels), labels.positive), rows_are, text.sheet, text.encoding)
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
        measures = replace(
            measures,
            metrics=[
                *BINARY,
                *DIAGNOSTIC,
                *["fbeta"] * (measures.beta is not None),
                *["expected_cost"] * bool(measures.cost),
            ],
        )
    delivery.deliver(result, delivery.named(result, outputs).summary(**measures.options()), outputs)


@command("merge", "monday.json tuesday.json --save week.json")
def merge_saved(
    files: Annotated[
        list[str], typer.Argument(metavar="SAVED...", help="Tables that --save or save() wrote.", show_default=False)
    ],
    measures: Measures,
    outputs: Outputs,
) -> None:
    """Add saved tables together, as if their rows had been counted at once."""
    delivery.check_outputs(outputs, [files])
    result = result_of(merge([saved.load(path) for path in expand(files)]), fresh=False)
    delivery.deliver(result, delivery.named(result, outputs).summary(**measures.options()), outputs)


@command("metrics", "", "mcc")
def metrics(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A metric, by its name or an alias.", show_default=False)
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the whole catalogue as Markdown.")] = False,
) -> None:
    """The catalogue of metrics, or one metric's meaning, formula and range."""
    if name:
        refuse_given("prints the whole catalogue, so it takes no NAME.", markdown=markdown or None)
    with terminal.printing():
        print(
            catalogue.markdown()
            if markdown
            else as_text(catalogue.entry(find_metric(name)) if name else catalogue.index())
        )
