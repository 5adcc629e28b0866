"""`confmat compare`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import confmat
from confmat.cli import delivery
from confmat.cli.flags import Counting, Labels, Measures, Text, flag, one_or_several, refuse_given, share
from confmat.cli.outputs import Outputs, kind_flag
from confmat.cli.program import command
from confmat.cli.reading import Extract, Threshold, count_files
from confmat.errors import ConfmatError
from confmat.queries.settings import Settings


@dataclass
class _Outputs(Outputs):
    kind: Annotated[
        str | None, kind_flag("metrics, classes, groups, matrix (the change), matrices (side by side), roc or pr")
    ] = None


@command(
    "compare",
    "old.csv new.csv --id id --fail-on-regression --tolerance 0.005",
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
    others: Annotated[
        list[str] | None,
        typer.Argument(metavar="NEW", help="The candidate's, if they are in another file.", show_default=False),
    ] = None,
    baseline: Annotated[str | None, flag("Columns", "COL", "The baseline's predictions.")] = None,
    candidate: Annotated[str | None, flag("Columns", "COL", "The candidate's predictions.")] = None,
    predicted: Annotated[str | None, flag("Columns", "COL", "The predictions, in both files.")] = None,
    score: Annotated[
        str | None, flag("Columns", "COL", 'The scores, in both files; or each class\'s, as "p_*".')
    ] = None,
    scores: Annotated[bool, flag("Columns", None, "--baseline and --candidate hold scores.", "--scores")] = False,
    threshold: Threshold = None,
    extract: Extract = None,
    fail_on_regression: Annotated[
        bool,
        flag(
            "Output",
            None,
            "Exit with 1 if the verdict is worse or mixed: if a main metric or a class's recall is clearly worse.",
            "--fail-on-regression",
        ),
    ] = False,
    tolerance: Annotated[
        str | None, flag("Output", "NUMBER", "Fail only on a fall that is clearly larger than this, such as 0.005.")
    ] = None,
) -> None:
    """Whether a new model is better than an old one, and where it is worse."""
    if len(others or ()) > 1:
        raise ConfmatError("compare takes two models. For any number, use confmat rank.")
    new = others[0] if others else None
    if not fail_on_regression:
        refuse_given("is for the gate, so it needs --fail-on-regression.", tolerance=tolerance)
    settings = Settings.of(**measures.options())
    if tolerance is not None:
        settings = settings.tolerating(share(tolerance, "--tolerance takes a number such as 0.005 or 0.5%"))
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
        columns: dict[str, Any] = {
            "baseline": baseline or predicted or score,
            "candidate": candidate or predicted or score,
        }
        if of_scores:
            columns = {model: name and one_or_several([name]) for model, name in columns.items()}
        if not new and columns["baseline"] and columns["baseline"] == columns["candidate"]:
            raise ConfmatError("With one file, name two different columns with --baseline and --candidate.")
        function: Any = confmat.compare_scores if of_scores else confmat.compare
        result, _ = count_files(function, old, counting, labels, text, outputs, extract, new, **columns)
        result = result if threshold is None else result.at(threshold)
    view = delivery.named(result, outputs)._view(settings)
    delivery.deliver(result, view, outputs, gate=fail_on_regression)


def _is_saved(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with open(path, "rb") as file:
        return b'"format":"confmat"' in b"".join(file.read(200).split())
