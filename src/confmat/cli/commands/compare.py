"""`confmat compare`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import confmat
from confmat.cli import delivery
from confmat.cli.flags import Counting, Labels, Measures, Text, flag, refuse_given
from confmat.cli.outputs import Outputs, kind_flag
from confmat.cli.program import command
from confmat.cli.reading import Extract, Threshold, count_files
from confmat.errors import ConfmatError


@dataclass
class _Outputs(Outputs):
    kind: Annotated[
        str | None, kind_flag("metrics, classes, groups, matrix (the change), matrices (side by side), roc or pr")
    ] = None


@command(
    "compare",
    "old.csv new.csv --id id --fail-on-regression",
    "both.csv --baseline model_a --candidate model_b",
    "old.json new.json",
)
def compare(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="The baseline's predictions, or a saved matrix.", show_default=False)
    ],
    counting: Counting,
    labels: Labels,
    text: Text,
    measures: Measures,
    outputs: _Outputs,
    new: Annotated[
        str | None,
        typer.Argument(metavar="NEW", help="The candidate's, if they are in another file.", show_default=False),
    ] = None,
    baseline: Annotated[str | None, flag("Columns", "COL", "The baseline's predictions.")] = None,
    candidate: Annotated[str | None, flag("Columns", "COL", "The candidate's predictions.")] = None,
    predicted: Annotated[str | None, flag("Columns", "COL", "The predictions, in both files.")] = None,
    score: Annotated[str | None, flag("Columns", "COL", "The scores, in both files: compare those.")] = None,
    scores: Annotated[bool, flag("Columns", None, "--baseline and --candidate hold scores.", "--scores")] = False,
    threshold: Threshold = None,
    extract: Extract = None,
    fail_on_regression: Annotated[
        bool,
        flag(
            "Output",
            None,
            "Exit with 1 on a significant fall in accuracy, macro F1 or any class's recall.",
            "--fail-on-regression",
        ),
    ] = False,
) -> None:
    """Whether a new model is better than an old one, and where it is worse."""
    if new and (_is_saved(old) or _is_saved(new)):
        delivery.check_outputs(outputs, [old, new])
        named = {
            "baseline": baseline,
            "candidate": candidate,
            "predicted": predicted,
            "score": score,
            "extract": extract,
        }
        why = "is for files of rows, and saved tables are counted already."
        refuse_given(why, counting, labels, text, **named, scores=scores or None, threshold=threshold)
        tables: list[Any] = [confmat.load(path) for path in (old, new)]
        if not all(isinstance(table, confmat.ConfusionMatrix | confmat.MultilabelMatrix) for table in tables):
            raise ConfmatError("Of saved tables, only matrices can be compared. For scores, compare the files of rows.")
        result = confmat.compare(*tables)
    else:
        if baseline and candidate:
            refuse_given("is not needed beside --baseline and --candidate.", predicted=predicted, score=score)
        if predicted and (scores or score or threshold is not None):
            raise ConfmatError("Give --predicted for labels or --score for scores, not both.")
        of_scores = scores or score is not None or threshold is not None
        columns = {"baseline": baseline or predicted or score, "candidate": candidate or predicted or score}
        if not new and columns["baseline"] and columns["baseline"] == columns["candidate"]:
            raise ConfmatError("With one file, name two different columns with --baseline and --candidate.")
        result, _ = count_files(
            confmat.compare_scores if of_scores else confmat.compare,
            old,
            counting,
            labels,
            text,
            outputs,
            extract,
            new,
            **columns,
        )
        result = result if threshold is None else result.at(threshold)
    view = delivery.named(result, outputs).summary(**measures.options())
    delivery.deliver(result, view, outputs, gate=fail_on_regression)


def _is_saved(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with open(path, "rb") as file:
        return b'"format":"confmat"' in b"".join(file.read(200).split())
