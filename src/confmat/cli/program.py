"""The program itself, and how a function becomes one of its commands."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

import confmat
from confmat.cli.command_class import Command
from confmat.cli.flags import with_groups

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def command(name: str, *examples: str) -> Callable[[Callable[..., None]], Any]:
    epilog = "\n  ".join(["Examples:", *(f"confmat {name} {example}".strip() for example in examples)])
    return lambda function: app.command(name, cls=Command, short_help=function.__doc__, epilog=epilog)(
        with_groups(function)
    )


def _print_version(asked: bool) -> None:
    if asked:
        print(f"confmat {confmat.__version__}")
        raise typer.Exit


@app.callback(epilog="Example: confmat eval predictions.csv --plot matrix.png --html report.html")
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Where a classifier goes wrong, how sure you can be, and whether the new one is better.

    Exit status: 0 done, 1 a requirement failed, 2 bad input.
    """
