"""`confmat merge`."""

from typing import Annotated

import typer

from confmat.cli import delivery
from confmat.cli.flags import Measures
from confmat.cli.outputs import Outputs
from confmat.cli.program import command
from confmat.inputs.files.paths import expand
from confmat.results.kinds import loaded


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
    result = loaded(expand(files))
    delivery.deliver(result, delivery.named(result, outputs).summary(**measures.options()), outputs)
