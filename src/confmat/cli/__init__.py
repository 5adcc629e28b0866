"""The `confmat` command. It translates flags into calls, and results into output."""

import copy
import sys

from confmat.cli import commands, terminal
from confmat.cli.program import app

__all__ = ["app", "commands", "main"]


def main() -> None:
    terminal.exit_on_signals()
    # Typer builds every flag of every command that it has, which takes longer than counting a small file.
    program = copy.copy(app)
    asked = [command for command in app.registered_commands if [command.name] == sys.argv[1:2]]
    program.registered_commands = asked or app.registered_commands
    try:
        program(prog_name="confmat")
    except Exception as error:  # Python would exit with 1, which here means that a requirement failed
        terminal.discard_output()
        terminal.say(f"confmat: stopped by an unexpected {type(error).__name__}: {error}")
        raise SystemExit(terminal.BAD_INPUT) from None
