"""Giving a result to the user: files first, then the summary, then the verdict on the requirements."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

import typer

from confmat.cli import terminal
from confmat.cli.flags import listed
from confmat.cli.outputs import Outputs
from confmat.errors import ConfmatError, listing
from confmat.inputs.checks import no_row_scored
from confmat.inputs.files.paths import expand
from confmat.messages import Doubt
from confmat.output import check_ending, write_text
from confmat.results.common.gate import on_pooling, unmet, unmet_in_groups
from confmat.results.common.naming import names_by_label
from confmat.results.common.plotting import picture_of
from confmat.results.common.result import Result, Storable
from confmat.results.common.view import View

R = TypeVar("R", bound=Result)
_PICTURES = (".png", ".svg", ".pdf")
_DPI = 150


def check_outputs(outputs: Outputs, inputs: Iterable[Any]) -> None:
    """Refuse what would fail or do harm, before any work is done."""
    outputs.check_flags()
    for path, written in ((outputs.csv, "CSV"), (outputs.html, "HTML"), (outputs.save, "JSON")):
        if path:
            check_ending(path, written)
    sources = [name for given in (*inputs, outputs.names_file) if given for name in expand(given)]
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


def named(result: R, outputs: Outputs) -> R:
    """The result under the names that --names gives. Two ids with one name stay two classes."""
    if not outputs.names:
        return result
    from confmat.inputs.files.small import read_names

    if outputs.names_file:
        known = read_names(outputs.names_file)
    else:
        known = names_by_label(listed([outputs.names]) or (), result._grid.classes, "--names")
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
    result: Result, view: View, outputs: Outputs, examples: Any = None, gate: bool = False, quiet: bool = False
) -> None:
    """`result` is what --save writes: the table under its own labels. With `gate`, a regression fails too."""
    summary = view._summary
    if outputs.save and not isinstance(result, Storable):
        raise ConfmatError("An unpaired comparison has no table of its own. Save, merge or relabel its two matrices.")
    if not summary.grid.n and not outputs.save:  # a part to be merged may have none
        raise no_row_scored(summary.grid)
    whys = [*unmet(summary, outputs.of_all_rows), *unmet_in_groups(summary, outputs.of_each_group)]
    failed = [f"Requirement failed: {why}." for why in whys]
    pooled = list(on_pooling(summary, [each for each in outputs.of_all_rows if each not in outputs.of_each_group]))
    if gate:
        failed += [f"Regression: {why}." for why in summary.failures]
    text = _printed(View(summary, outputs.full), outputs)
    if outputs.plot:
        from confmat.render.plots import save

        look = outputs.look
        save(picture_of(summary, outputs.kind, look), look, outputs.plot, outputs.dpi or _DPI)
    if outputs.save and isinstance(result, Storable):
        result.save(outputs.save)
    if outputs.csv:
        view.table().to_csv(outputs.csv)
    if outputs.html:
        page = view._report(outputs.title, examples, outputs.of_all_rows, outputs.of_each_group)
        write_text(outputs.html, page, "HTML")
    if not quiet:
        with terminal.printing():
            print(text)
    # The user may never read output that goes to a file or to another program.
    grid, unprinted = summary.grid, outputs.json or quiet
    doubts = [note for note in grid.notes if isinstance(note, Doubt) and (unprinted or not sys.stdout.isatty())]
    for note in dict.fromkeys([*(grid.cautions if unprinted else ()), *doubts, *pooled]):
        terminal.say(f"confmat: {terminal.worded(note)}")
    for failure in failed:
        terminal.say(failure)
    if failed:
        raise typer.Exit(terminal.FAILED)


def _printed(view: View, outputs: Outputs) -> str:
    if outputs.json:
        return json.dumps(view.to_dict(), allow_nan=False)
    if outputs.markdown or outputs.latex:
        from confmat.render.latex import as_latex
        from confmat.render.markdown import as_markdown

        return view._write_up(as_markdown if outputs.markdown else as_latex, terminal.worded).rstrip()
    return view._text(terminal.worded)
