"""What the commands that read files of rows share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

import confmat
from confmat.cli import delivery, terminal
from confmat.cli.flags import Counting, Labels, Text, Texts, flag, listed, one_or_several, refuse_given
from confmat.cli.outputs import Outputs
from confmat.errors import plural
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
Extract = Annotated[
    str | None,
    flag("Labels", "[REGEX]", "Take the one of --labels that an answer in free text names, or that REGEX captures."),
]
Amount = Annotated[str | None, flag("Columns", "COL", "Each row's amount, for a cost such as fn=amount.")]
Threshold = Annotated[float | None, flag("Columns", "NUMBER", "Scores at or above it are positive.")]


def count_files(
    function: Callable[..., Any],
    files: Any,
    counting: Counting,
    labels: Labels,
    text: Text,
    outputs: Outputs,
    extract: str | None = None,
    second: str | None = None,
    **keywords: Any,
) -> tuple[Any, "Dataset"]:
    from confmat.inputs.files.dataset import Dataset

    delivery.check_outputs(outputs, [files, counting.truth, second])
    dataset = Dataset(files, [second] if second else [], **file_options(counting, text))
    tags = function is confmat.count_multilabel or keywords.get("multilabel")
    if tags:
        refuse_given("does not apply to tags: each tag is positive in its own table.", positive=labels.positive)
    else:
        keywords["positive"] = labels.positive
    if extract is not None:
        keywords["extract"] = extraction(extract)
    actual = one_or_several([counting.actual]) if tags and counting.actual else counting.actual
    with reading(dataset):
        return function(actual, data=dataset, **counting.keywords(labels), **keywords), dataset


def file_options(counting: Counting, text: Text) -> dict[str, Any]:
    rows = {"header": counting.header, "quotes": counting.quotes, "where": counting.filters()}
    return {"sheet": text.sheet, "encoding": text.encoding, **rows, "truth": counting.truth, "id": counting.id}


def label_options(counting: Counting, labels: Labels, extract: str | None) -> Options:
    ignore = listed(counting.ignore)
    return Options.of(
        listed(labels.labels), labels.positive, ignore, counting.missing, counting.case, extraction(extract)
    )


@contextmanager
def reading(dataset: "Dataset") -> Iterator[None]:
    with terminal.progress(dataset.percent_done):
        yield
    _tell_what_was_left_out(dataset)


def extraction(extract: str | None) -> bool | str:
    """--extract as the keyword. With no value, the flag arrives as empty text."""
    if extract is None:
        return False
    return extract or True


def _tell_what_was_left_out(dataset: "Dataset") -> None:
    """The records that are neither rows nor a file's one header. They change no figure, so they are no note."""
    for side, account in zip(dataset.sides, dataset.accounts()):
        kinds = {"title line": "titles", "repeated header": "repeats", "empty row": "blanks"}
        if left_out := [plural(account[kind], noun) for noun, kind in kinds.items() if account[kind]]:
            terminal.say(f"confmat: Left out of {side.short_title}: {', '.join(left_out)}.")
