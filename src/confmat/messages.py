"""Errors and notes that name options, worded for Python, for the command and for a report."""

import re
from collections.abc import Collection
from typing import Self

# Unicode reserves these for a program's own use. `repr` escapes them, so a user's label cannot hold one.
_OPEN, _MIDDLE, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_WORDINGS = re.compile(f"{_OPEN}(.*?){_MIDDLE}(.*?){_MIDDLE}(.*?){_CLOSE}", re.DOTALL)


def either(python: str, command: str, report: str | None = None) -> str:
    """A piece of a `Message` that has one wording for Python and one for the command, which a report may share."""
    return f"{_OPEN}{python}{_MIDDLE}{command}{_MIDDLE}{command if report is None else report}{_CLOSE}"


def in_a_report(report: str, elsewhere: str) -> str:
    return either(elsewhere, elsewhere, report)


def option(name: str, value: object = None) -> str:
    """A piece of a `Message` that reads `missing="drop"` in Python and `--missing drop` in the command."""
    flag = name.replace("_", "-")
    if value is None:
        return either(f"{name}=", f"--{flag}")
    if isinstance(value, bool):
        return either(f"{name}={value}", f"--{flag}" if value else f"--no-{flag}")
    if isinstance(value, str) and re.fullmatch(r"\w[\w.-]*", value):
        return either(f'{name}="{value}"', f"--{flag} {value}")
    return either(f"{name}={value!r}", f"--{flag} {value!r}")


class Message(str):
    """A statement, and any pieces of advice after it. As a `str` it is worded for Python."""

    _sentences: tuple[str, ...]

    def __new__(cls, statement: str, *advice: str) -> Self:
        given = (statement, *advice)
        sentences = [part for each in given for part in (each._sentences if isinstance(each, Message) else [each])]
        message = super().__new__(cls, " ".join(filter(None, (_WORDINGS.sub(r"\1", each) for each in sentences))))
        message._sentences = tuple(sentences)
        return message

    @property
    def statement(self) -> str:
        """Without the advice, which is of no use once the work is saved."""
        return str(Message(self._sentences[0]))

    @property
    def for_report(self) -> str:
        """Without the advice, since a reader has no option to set."""
        return _WORDINGS.sub(r"\3", self._sentences[0])

    def about(self, subject: str) -> "Message":
        """The message as `subject: statement`."""
        statement, *advice = self._sentences
        return Message(f"{subject}: {statement}", *advice)

    def for_command(self, flags: Collection[str]) -> str:
        """Worded for a command that has these flags. Advice that needs another flag is left out."""

        def can_follow(advice: str) -> bool:
            wordings = [command for _, command, _ in _WORDINGS.findall(advice)]
            return all(wording.split()[0] in flags for wording in wordings if wording.startswith("--"))

        statement, *advice = self._sentences
        kept = [statement, *filter(can_follow, advice)]
        return " ".join(filter(None, (_WORDINGS.sub(r"\2", sentence) for sentence in kept)))


class Doubt(Message):
    """A note that the input may not mean what it was taken to mean."""
