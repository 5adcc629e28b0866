"""`confmat metrics`."""

from typing import Annotated

import typer

from confmat.cli import catalogue, terminal
from confmat.cli.flags import refuse_given
from confmat.cli.program import command
from confmat.formulas.registry import find_metric
from confmat.render.text import as_text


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
        text = as_text(catalogue.entry(find_metric(name)))
    else:
        text = catalogue.markdown() if markdown else as_text(catalogue.index())
    with terminal.printing():
        print(text)
