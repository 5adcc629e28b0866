"""The commands that read files of rows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import confmat
from confmat.cli import delivery, terminal
from confmat.cli.flags import (
    Counting,
    Labels,
    Measures,
    Outputs,
    Text,
    Texts,
    flag,
    listed,
    one_or_several,
    prices,
    refuse_given,
)
from confmat.cli.program import command
from confmat.errors import ConfmatError, shown
from confmat.inputs.options import Options

if TYPE_CHECKING:
    from confmat.inputs.files.dataset import Dataset

Files = Annotated[
    list[str],
    typer.Argument(metavar="FILE...", help="CSV, JSON, Parquet, xlsx or npy; - is standard input.", show_default=False),
]
Multilabel = Annotated[
    bool, flag("Columns", None, "Several tags a row: joined text, JSON lists or 0/1 columns.", "--multilabel")
]
Score = Annotated[
    Texts, flag("Columns", "COL", 'The scores; or one column for each class, as a list or a pattern such as "p_*".')
]
TagSeparator = Annotated[str | None, flag("Columns", "MARK", "What joins tags, if it is not one of | ; and the comma.")]
Threshold = Annotated[float | None, flag("Columns", "NUMBER", "Scores at or above it are positive.")]


def _counted(
    function: Callable[..., Any],
    files: Any,
    counting: Counting,
    labels: Labels,
    text: Text,
    outputs: Outputs,
    second: str | None = None,
    **keywords: Any,
) -> tuple[Any, "Dataset"]:
    from confmat.inputs.files.dataset import Dataset

    delivery.check_outputs(outputs, [files, counting.truth, second])
    reading: dict[str, Any] = {"header": counting.header, "quotes": counting.quotes, "where": counting.filters()}
    joining: dict[str, Any] = {"truth": counting.truth, "id": counting.id, "candidate_data": second}
    dataset = Dataset(files, text.sheet, text.encoding, **reading, **joining)
    tags = function is confmat.count_multilabel or keywords.get("multilabel")
    if tags:
        refuse_given("does not apply to tags: each tag is positive in its own table.", positive=labels.positive)
    else:
        keywords["positive"] = labels.positive
    actual = one_or_several([counting.actual]) if tags and counting.actual else counting.actual
    with terminal.progress(dataset.percent_done):
        result = function(actual, data=dataset, **counting.keywords(labels), **keywords)
    delivery.tell_what_was_left_out(dataset)
    return result, dataset


@command(
    "eval",
    "predictions.csv --plot matrix.png",
    'answers.jsonl --where arm=student --require "macro_f1>=0.8"',
    "scores.csv --score risk --threshold 0.5 --by region",
    "predictions.csv --rows cat dog",
)
def evaluate(
    files: Files,
    counting: Counting,
    labels: Labels,
    text: Text,
    measures: Measures,
    outputs: Outputs,
    predicted: Annotated[
        str | None, flag("Columns", "COL", "The predicted labels. Found by their usual names if left out.")
    ] = None,
    score: Score = None,
    threshold: Threshold = None,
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
    shared = (files, counting, labels, text, outputs)
    if rows and (outputs.json or multilabel):
        raise ConfmatError("--rows prints one cell's rows as CSV, so it goes with neither --json nor --multilabel.")
    if rows and not (outputs.csv or outputs.html or outputs.plot or outputs.require):
        refuse_given("is for the summary, which --rows does not print.", measures)
    if not multilabel:
        refuse_given("is for tags, so it needs --multilabel.", tag_separator=tag_separator)
    if not outputs.html:
        refuse_given("puts rows into the report, so it needs --html FILE.", examples=examples)
    if score or threshold is not None:
        if predicted:
            raise ConfmatError("Give --predicted for labels or --score for scores, not both.")
        tagging: dict[str, Any] = {"multilabel": multilabel, "tag_separator": tag_separator}
        counted, dataset = _counted(confmat.sweep, *shared, score=one_or_several(score), **tagging)
        if isinstance(counted, confmat.ClassSweep) != (threshold is None):
            raise ConfmatError(
                "One column of scores needs --threshold; a column for each class takes none. To choose one, "
                "use confmat sweep."
            )
    elif multilabel:
        counted, dataset = _counted(
            confmat.count_multilabel,
            *shared,
            predicted=predicted and one_or_several([predicted]),
            tag_separator=tag_separator,
        )
    else:
        counted, dataset = _counted(confmat.count, *shared, predicted=predicted)
    result = counted
    if threshold is not None:
        result = counted.at(threshold)
    elif score:
        result = counted.top_class
    view = delivery.named(result, outputs).summary(**measures.options())
    found = None
    if rows or examples:
        from confmat.inputs.files.examples import CountedFiles

        options = Options.of(
            listed(labels.labels), labels.positive, listed(counting.ignore), counting.missing, counting.case
        )
        behind = CountedFiles(dataset, options, counted._table, result._grid.classes, threshold)
        found = delivery.examples_for(behind, examples, view.computed.classes) if examples else None
        if rows:
            delivery.print_rows(behind, rows, view.computed.classes)
    delivery.deliver(result, view, outputs, found, quiet=bool(rows))


@command(
    "sweep",
    "scores.csv --score risk --plot curves.png",
    'scores.csv --score risk --maximize recall --subject-to "precision>=0.9"',
    "scores.csv --score risk --amount value --cost fp=5,fn=amount --html report.html",
)
def sweep(
    files: Files,
    counting: Counting,
    labels: Labels,
    text: Text,
    measures: Measures,
    outputs: Outputs,
    score: Score = None,
    amount: Annotated[str | None, flag("Columns", "COL", "Each row's amount, for --cost.")] = None,
    multilabel: Multilabel = False,
    tag_separator: TagSeparator = None,
    bins: Annotated[
        str | None, flag("Columns", "N[,LOW,HIGH]", "Round scores down to N steps, to bound memory.")
    ] = None,
    maximize: Annotated[str | None, flag("Threshold", "METRIC", "Choose the threshold where this is highest.")] = None,
    minimize: Annotated[str | None, flag("Threshold", "METRIC", "Choose the threshold where this is lowest.")] = None,
    subject_to: Annotated[
        Texts, flag("Threshold", "CONDITION", 'Keep to this on the population, as "precision>=0.9" or "flagged<=0.02".')
    ] = None,
) -> None:
    """Scores at every threshold: ROC AUC and its kin, and the choice of a threshold."""
    cost = prices(measures.cost)
    goal = {"maximize": maximize, "minimize": minimize, "cost": cost, "subject_to": subject_to}
    options: dict[str, Any] = measures.options(for_constraints=bool(subject_to)) | {"cost": None}
    if "amount" not in (cost or {}).values() and not outputs.save:
        refuse_given("is for a cost of each row's own, as in --cost fp=5,fn=amount.", amount=amount)
    if not any(goal.values()):
        refuse_given(
            "applies at a threshold. Choose one with --maximize, --minimize or --cost.",
            prevalence=measures.prevalence,
            beta=measures.beta,
        )
    result, _ = _counted(
        confmat.sweep,
        files,
        counting,
        labels,
        text,
        outputs,
        score=one_or_several(score),
        amount=amount,
        multilabel=multilabel,
        tag_separator=tag_separator,
        bins=_bins(bins),
    )
    scores = delivery.named(result, outputs)
    terms = {
        "prevalence": measures.prevalence,
        "beta": measures.beta,
        "confidence": measures.level if subject_to else None,
    }
    if not any(goal.values()):
        view = scores.summary(**options)
    elif isinstance(scores, confmat.ClassSweep):
        raise ConfmatError(
            "A threshold is for one column of scores. Name it with --score, and its class with --positive."
        )
    elif isinstance(scores, confmat.MultilabelSweep):
        view = scores.at(scores.choose(**goal, **terms)).summary(**options)
    else:
        view = scores.choose(**goal, **terms).summary(**options)
    delivery.deliver(result, view, outputs)


def _bins(text: str | None) -> Any:
    try:
        count, *ends = (text or "").split(",")
        return None if text is None else (int(count), *map(float, ends)) if ends else int(count)
    except ValueError:
        raise ConfmatError(
            f"--bins takes a count such as 1000, or count,lowest,highest, but got {shown(text)}."
        ) from None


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
    outputs: Outputs,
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
    if new and (delivery.is_saved(old) or delivery.is_saved(new)):
        delivery.check_outputs(outputs, [old, new])
        named = {"baseline": baseline, "candidate": candidate, "predicted": predicted, "score": score}
        why = "is for files of rows, and saved tables are counted already."
        refuse_given(why, counting, labels, text, **named, scores=scores or None, threshold=threshold)
        sides = [confmat.load(path) for path in (old, new)]
        if not all(isinstance(side, confmat.ConfusionMatrix | confmat.MultilabelMatrix) for side in sides):
            raise ConfmatError("Of saved tables, only matrices can be compared. For scores, compare the files of rows.")
        result = confmat.compare(*sides)
    else:
        if baseline and candidate:
            refuse_given("is not needed beside --baseline and --candidate.", predicted=predicted, score=score)
        if predicted and (scores or score or threshold is not None):
            raise ConfmatError("Give --predicted for labels or --score for scores, not both.")
        of_scores = scores or score is not None or threshold is not None
        columns = {"baseline": baseline or predicted or score, "candidate": candidate or predicted or score}
        if not new and columns["baseline"] and columns["baseline"] == columns["candidate"]:
            raise ConfmatError("With one file, name two different columns with --baseline and --candidate.")
        result, _ = _counted(
            confmat.compare_scores if of_scores else confmat.compare,
            old,
            counting,
            labels,
            text,
            outputs,
            new,
            **columns,
        )
        result = result if threshold is None else result.at(threshold)
    view = delivery.named(result, outputs).summary(**measures.options())
    delivery.deliver(result, view, outputs, failures=view.computed.failures if fail_on_regression else ())
