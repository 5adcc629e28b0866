"""The `confmat` command. It translates flags into calls, and results into output."""

from confmat.cli import commands, terminal
from confmat.cli.program import app

__all__ = ["app", "commands", "main"]


def main() -> None:
    terminal.exit_on_signals()
    try:
        app(prog_name="confmat")
    except Exception as error:  # Python would exit with 1, which here means that a requirement failed
        terminal.discard_output()
        terminal.say(f"confmat: stopped by an unexpected {type(error).__name__}: {error}")
        raise SystemExit(terminal.BAD_INPUT) from None
