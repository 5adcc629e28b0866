"""`confmat eval`, and the rows behind its cells."""

import csv
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import confmat
from confmat.cli import delivery, terminal
from confmat.cli.flags import Counting, Labels, Measures, Text, check_amount_flag, flag, one_or_several, refuse_given
from confmat.cli.outputs import Outputs, kind_flag
from confmat.cli.program import command
from confmat.cli.reading import (
    Amount,
    Extract,
    Files,
    Multilabel,
    Score,
    TagSeparator,
    Threshold,
    count_files,
    label_options,
)
from confmat.errors import ConfmatError
from confmat.labels.classes import Classes
from confmat.labels.spelling import is_word, normal_form
from confmat.render.blocks import Example
from confmat.render.tidy import spreadsheet_cell
from confmat.render.wording import printable

if TYPE_CHECKING:
    from confmat.inputs.files.locating import CountedFiles


@dataclass
class _Outputs(Outputs):
    kind: Annotated[str | None, kind_flag("matrix, classes, metrics, groups, or matrices side by side")] = None


@command(
    "eval",
    "predictions.csv --plot matrix.png",
    'answers.jsonl --where arm=student --require "macro_f1>=0.8"',
    "scores.csv --score risk --threshold 0.5 --by region",
    "test.csv --score risk --threshold 0.3 --amount value --cost fp=5,fn=amount",
    "predictions.csv --rows cat dog",
)
def evaluate(
    files: Files,
    counting: Counting,
    labels: Labels,
    text: Text,
    measures: Measures,
    outputs: _Outputs,
    predicted: Annotated[
        str | None, flag("Columns", "COL", "The predicted labels. Found by their usual names if left out.")
    ] = None,
    score: Score = None,
    threshold: Threshold = None,
    amount: Amount = None,
    extract: Extract = None,
    multilabel: Multilabel = False,
    tag_separator: TagSeparator = None,
    rows: Annotated[
        tuple[str, str] | None,
        flag("Output", "ACTUAL PREDICTED", "Print the rows behind one cell, in place of the summary."),
    ] = None,
    examples: Annotated[
        str | None, flag("Output", "COL", "Show a few values of this column for each cell of the report.")
    ] = None,
) -> None:
    """The confusion matrix of a file's predictions, with its metrics and their intervals."""
    shared = (files, counting, labels, text, outputs, extract)
    if rows:
        printing = {"json": outputs.json, "markdown": outputs.markdown, "latex": outputs.latex, "full": outputs.full}
        given = {name: True for name, is_given in {**printing, "multilabel": multilabel}.items() if is_given}
        refuse_given("does not go with --rows, which prints one cell's rows as CSV.", **given)
    if rows and not (outputs.csv or outputs.html or outputs.plot or outputs.require or outputs.require_each):
        refuse_given("is for the summary, which --rows does not print.", measures)
    if not multilabel:
        refuse_given("is for tags, so it needs --multilabel.", tag_separator=tag_separator)
    if not outputs.html:
        refuse_given("puts rows into the report, so it needs --html FILE.", examples=examples)
    options = measures.options()
    check_amount_flag(amount, options["cost"])
    if threshold is None or multilabel:
        refuse_given("is for one score a row, cut at --threshold.", amount=amount)
    if score or threshold is not None:
        if predicted:
            raise ConfmatError("Give --predicted for labels or --score for scores, not both.")
        tagging: dict[str, Any] = {"multilabel": multilabel, "tag_separator": tag_separator}
        counted, dataset = count_files(confmat.sweep, *shared, score=one_or_several(score), amount=amount, **tagging)
        if isinstance(counted, confmat.ClassSweep) != (threshold is None):
            raise ConfmatError(
                "One column of scores needs --threshold; a column for each class takes none. To choose one, "
                "use confmat sweep."
            )
    elif multilabel:
        counted, dataset = count_files(
            confmat.count_multilabel,
            *shared,
            predicted=predicted and one_or_several([predicted]),
            tag_separator=tag_separator,
        )
    else:
        counted, dataset = count_files(confmat.count, *shared, predicted=predicted)
    result = counted
    if isinstance(counted, confmat.Sweep) and threshold is not None and options["cost"] and not measures.label:
        result = counted.at(threshold, cost=options.pop("cost"))
    elif threshold is not None:
        result = counted.at(threshold)
    elif score:
        result = counted.top_class
    view = delivery.named(result, outputs).summary(**options)
    found = None
    if rows or examples:
        from confmat.inputs.files.locating import CountedFiles

        as_counted = label_options(counting, labels, extract)
        behind = CountedFiles(dataset, as_counted, counted._table, result._grid.classes, threshold, tag_separator)
        found = _examples_for(behind, examples, view._summary.classes) if examples else None
        if rows:
            _print_rows(behind, rows, view._summary.classes)
    delivery.deliver(result, view, outputs, found, quiet=bool(rows))


def _examples_for(counted: "CountedFiles", column: str, shown: Classes) -> dict[Any, list[Example]]:
    from confmat.inputs.files.examples import examples_by_cell
    from confmat.render.html.examples import LONGEST

    # One more character than a page shows lets it tell that a text goes on.
    labels, found = [*shown.labels, None], examples_by_cell(counted, column, LONGEST + 1)
    if not found:
        raise ConfmatError(f"--examples has nothing to show: the column {column!r} is empty in every scored row.")
    return {
        (*group, labels[actual], labels[predicted]): [Example(*each) for each in examples]
        for (*group, actual, predicted), examples in found.items()
    }


def _print_rows(counted: "CountedFiles", cell: Sequence[str], shown: Classes) -> None:
    """The rows behind one cell, as CSV. A class goes by its name or by its id; an empty prediction is no answer."""
    from confmat.inputs.files.examples import rows_in_cell

    def place(text: str) -> int:
        return (counted.classes if normal_form(text) in counted.classes.names else shown).find(text, "--rows")

    def safe(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if sys.stdout.isatty():
            return printable(value)
        return spreadsheet_cell(value) if is_word(normal_form(value)) else value

    places = (place(cell[0]), place(cell[1]) if cell[1] else len(shown.labels))
    with terminal.printing():
        csv.writer(sys.stdout, lineterminator="\n").writerows(map(safe, row) for row in rows_in_cell(counted, places))
