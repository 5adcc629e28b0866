"""The process's manners: messages, exit statuses, a progress bar, signals and closed pipes."""

import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NoReturn

import typer

from confmat.errors import ConfmatError, ConfmatWarning
from confmat.messages import Message
from confmat.render.wording import printable

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
_flags: ContextVar[Collection[str]] = ContextVar("flags", default=())


def worded(message: str) -> str:
    """A message with its options as the running command's flags."""
    return Message(message).for_command(_flags.get())


def say(message: str) -> None:
    with suppress(OSError):  # there is nowhere left to report it
        print(printable(message), file=sys.stderr)


def discard_output() -> None:
    """Python flushes standard output once more as it exits, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def printing() -> Iterator[None]:
    """A reader that has seen enough, such as `head`, is no error."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        discard_output()
        if not isinstance(error, BrokenPipeError):
            raise ConfmatError(f"Cannot write the output: {error.strerror}.") from None


@contextmanager
def running(flags: Collection[str]) -> Iterator[None]:
    """Around a command that has these flags: bad input ends it with one message."""
    _flags.set(flags)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConfmatWarning)  # the notes say the same
            yield
    except ConfmatError as error:
        say(f"confmat: {worded(error.message)}")
        raise typer.Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        say("confmat: interrupted.")
        raise typer.Exit(INTERRUPTED) from None


def exit_on_signals() -> None:
    """End by an exception, so that a half-written file is removed. A signal that `nohup` ignores stays ignored."""

    def leave(number: int, _: object) -> NoReturn:
        raise SystemExit(128 + number)

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, leave)


@contextmanager
def progress(percent_done: Callable[[], float]) -> Iterator[None]:
    """On a terminal, a bar that appears once the work has taken a moment, and then goes."""
    done = threading.Event()

    def show() -> None:
        if done.wait(0.4):
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Reading", total=100)
            while not done.wait(0.1):
                bar.update(task, completed=max(percent_done(), bar.tasks[0].completed))

    watcher = threading.Thread(target=show, daemon=True)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield
    finally:
        done.set()
        if watcher.is_alive():
            watcher.join()
