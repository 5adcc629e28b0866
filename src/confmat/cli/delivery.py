"""Giving a result to the user: files first, then the summary, then the verdict on the requirements."""

import csv
import json
import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from confmat.api.result import View
from confmat.cli import terminal
from confmat.cli.flags import Outputs, refuse_given
from confmat.errors import ConfmatError, listing, plural
from confmat.inputs.checks import no_row_scored
from confmat.inputs.files.paths import expand
from confmat.labels.classes import Classes
from confmat.labels.spelling import is_word, normal_form
from confmat.messages import Doubt
from confmat.output import check_ending
from confmat.stats.gate import unmet
from confmat.stats.requirements import requirements
from confmat.views.outline import outline
from confmat.views.text import as_text
from confmat.views.tidy import spreadsheet_cell
from confmat.views.wording import printable

if TYPE_CHECKING:
    from confmat.inputs.files.dataset import Dataset
    from confmat.inputs.files.examples import CountedFiles

_PICTURES = (".png", ".svg", ".pdf")


def check_outputs(outputs: Outputs, inputs: Iterable[Any]) -> None:
    """Refuse what would fail or do harm, before any work is done."""
    requirements(outputs.require)
    if not outputs.plot:
        refuse_given(
            "is for the picture, so it needs --plot FILE.", kind=outputs.kind, order=outputs.order, top=outputs.top
        )
    if not outputs.html:
        refuse_given("is for the report, so it needs --html FILE.", title=outputs.title)
    for path, written in ((outputs.csv, "CSV"), (outputs.html, "HTML"), (outputs.save, "JSON")):
        if path:
            check_ending(path, written)
    sources = [name for given in (*inputs, outputs.names) if given for name in expand(given)]
    targets = [path.expanduser() for path in (outputs.csv, outputs.html, outputs.plot, outputs.save) if path]
    for path in targets:
        if path.is_file() and any(
            os.path.samestat(path.stat(), os.fstat(0) if name == "-" else os.stat(name)) for name in sources
        ):
            raise ConfmatError(f"{path} is an input, so it will not be written over. Choose another name.")
        if path.is_dir() or not path.parent.is_dir():
            raise ConfmatError(
                f"Cannot write {path}: {'it is a folder' if path.is_dir() else f'there is no folder {path.parent}'}."
            )
    if twice := [str(path) for path, times in Counter(path.resolve() for path in targets).items() if times > 1]:
        raise ConfmatError(f"Two outputs would go to {listing(twice)}. Give each its own file.")
    if outputs.plot and outputs.plot.suffix.lower() not in _PICTURES:
        raise ConfmatError(f"--plot writes {', '.join(_PICTURES)}, but {outputs.plot} ends in none of them.")


def named(result: Any, outputs: Outputs) -> Any:
    """The result under the names that --names gives. Two ids with one name stay two classes."""
    if not outputs.names:
        return result
    from confmat.inputs.files.small import read_names

    known = read_names(outputs.names)
    names = {label: known.get(label, str(label)) for label in result.labels}
    if names and not any(label in known for label in names):
        raise ConfmatError(
            f"{outputs.names} names none of the labels ({listing(names)}). Its first column must hold them."
        )
    times = Counter(names.values())
    return result.relabel(
        {label: name if times[name] == 1 else f"{name} ({label})" for label, name in names.items()}, keep_order=True
    )


def deliver(
    result: Any, view: View, outputs: Outputs, examples: Any = None, failures: Sequence[str] = (), quiet: bool = False
) -> None:
    """`result` is what --save writes: the table under its own labels."""
    if not view.computed.grid.n and not outputs.save:  # a part to be merged may have none
        raise no_row_scored(view.computed.grid)
    failed = [
        *(f"Requirement failed: {why}." for why in unmet(view.computed, requirements(outputs.require))),
        *(f"Regression: {why}." for why in failures),
    ]
    if outputs.json:
        text = json.dumps(view.to_dict(), allow_nan=False)
    else:
        text = as_text(outline(view.computed, terminal.worded))
    if outputs.plot:
        from confmat.views.plots import save

        save(view.computed, outputs.plot, outputs.kind, order=outputs.order, top=outputs.top)
    if outputs.save:
        result.save(outputs.save)
    if outputs.csv:
        view.table().to_csv(outputs.csv)
    if outputs.html:
        view.report(outputs.html, outputs.title, examples)
    if not quiet:
        with terminal.printing():
            print(text)
    # The user may never read output that goes to a file or to another program.
    grid, unprinted = view.computed.grid, outputs.json or quiet
    doubts = [note for note in grid.notes if isinstance(note, Doubt) and (unprinted or not sys.stdout.isatty())]
    for note in dict.fromkeys([*(grid.cautions if unprinted else ()), *doubts]):
        terminal.say(f"confmat: {terminal.worded(note)}")
    for failure in failed:
        terminal.say(failure)
    if failed:
        raise typer.Exit(terminal.FAILED)


def tell_what_was_left_out(dataset: "Dataset") -> None:
    """The records that are neither rows nor a file's one header. They change no figure, so they are no note."""
    for side, account in zip(dataset.sides, dataset.accounts()):
        kinds = {"title line": "titles", "repeated header": "repeats", "empty row": "blanks"}
        if left_out := [plural(account[kind], noun) for noun, kind in kinds.items() if account[kind]]:
            terminal.say(f"confmat: Left out of {side.short_title}: {', '.join(left_out)}.")


def examples_for(counted: "CountedFiles", column: str, shown: Classes) -> dict[Any, list[str]]:
    from confmat.inputs.files.examples import examples_by_cell

    labels, found = [*shown.labels, None], examples_by_cell(counted, column)
    return {(labels[actual], labels[predicted]): texts for (actual, predicted), texts in found.items()}


def print_rows(counted: "CountedFiles", cell: Sequence[str], shown: Classes) -> None:
    """The rows behind one cell, as CSV. A class goes by its name or by its id; an empty prediction is no answer."""
    from confmat.inputs.files.examples import rows_in_cell

    def place(text: str) -> int:
        return (counted.classes if normal_form(text) in counted.classes.names else shown).find(text, "--rows")

    def safe(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return (
            printable(value)
            if sys.stdout.isatty()
            else spreadsheet_cell(value)
            if is_word(normal_form(value))
            else value
        )

    places = (place(cell[0]), place(cell[1]) if cell[1] else len(shown.labels))
    with terminal.printing():
        csv.writer(sys.stdout, lineterminator="\n").writerows(map(safe, row) for row in rows_in_cell(counted, places))


def is_saved(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with open(path, "rb") as file:
        return b'"format":"confmat"' in b"".join(file.read(200).split())
