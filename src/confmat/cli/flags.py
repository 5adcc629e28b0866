"""The flags that several commands share, in groups."""

import csv
import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from confmat.cli import terminal
from confmat.errors import ConfmatError, shown
from confmat.queries.parsing import split_list
from confmat.tables.weights import needs_amounts

Texts = list[str] | None


def flag(panel: str, metavar: str | None, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


def listed(values: Texts) -> Texts:
    """The items of a flag that may be repeated, or hold a list joined by commas."""
    if not values:
        return None
    rows = (
        [value] if "\n" in value or "\r" in value else next(csv.reader([value], skipinitialspace=True))
        for value in values
    )
    return [item for row in rows for item in row or [""]]


def one_or_several(values: Texts) -> Any:
    items = listed(values)
    return items[0] if items and len(items) == 1 else items


def pairs(name: str, values: Texts, example: str) -> list[tuple[str, str]]:
    for value in values or ():
        if "=" not in value:
            raise ConfmatError(f"{name} takes NAME=VALUE, as in {example}, but got {shown(value)}.")
    return [(key.strip(), value.strip()) for key, _, value in (text.partition("=") for text in values or ())]


def share(text: str, need: str) -> float:
    """A number, or a percentage."""
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise ConfmatError(f"{need}, but got {shown(text)}.") from None


def prices(values: Texts) -> dict[str, Any] | None:
    def price(text: str) -> Any:
        try:
            return float(text)
        except ValueError:
            return text

    given = [(cell.lower(), price(text)) for cell, text in pairs("--cost", listed(values), "fp=5,fn=100")]
    if len(dict(given)) < len(given):
        raise ConfmatError("--cost prices one kind of row twice. Give each once.")
    return dict(given) or None


def check_amount_flag(amount: str | None, cost: dict[str, Any] | None) -> None:
    if not needs_amounts(cost):
        refuse_given("is for a cost of each row's own, as in --cost fp=5,fn=amount.", amount=amount)


@dataclass
class Labels:
    labels: Annotated[Texts, flag("Labels", "A,B,...", "The classes, in order. Other predictions are unanswered.")] = (
        None
    )
    positive: Annotated[str | None, flag("Labels", "LABEL", "The positive class.")] = None


@dataclass
class Text:
    sheet: Annotated[str | None, flag("Files", "NAME", "The sheet of a workbook.")] = None
    encoding: Annotated[
        str | None, flag("Files", "NAME", "The encoding of text that is not UTF-8, such as cp1252.")
    ] = None


@dataclass
class Counting:
    actual: Annotated[
        str | None, flag("Columns", "COL", "The true labels. Found by their usual names if left out.")
    ] = None
    by: Annotated[Texts, flag("Columns", "COL", "Also give results for each group. May be repeated.")] = None
    cluster: Annotated[
        Texts, flag("Columns", "COL", "The id of rows that belong together, such as a patient's. May be repeated.")
    ] = None
    weight: Annotated[str | None, flag("Columns", "COL", "Each row's importance.")] = None
    frequency: Annotated[str | None, flag("Columns", "COL", "How many cases each row stands for, or none.")] = None
    ignore: Annotated[Texts, flag("Labels", "LABEL", "Skip rows with this actual. May be repeated.")] = None
    missing: Annotated[str, flag("Labels", "HOW", "Rows with no answer: unanswered (the default), drop or error.")] = (
        "unanswered"
    )
    case: Annotated[str | None, flag("Labels", "HOW", "Labels that differ only in letter case: fold or keep.")] = None
    truth: Annotated[str | None, flag("Files", "FILE", "A second file that holds the true labels.")] = None
    id: Annotated[
        str | None,
        flag("Files", "COL", "The column that names each case, to join on. Without it, files join by position."),
    ] = None
    where: Annotated[Texts, flag("Files", "COL=VALUE", "Keep only these rows. May be repeated.")] = None
    header: Annotated[
        bool | None,
        flag(
            "Files", None, "Whether there is a header. With none, columns go by number, from 1.", "--header/--no-header"
        ),
    ] = None
    quotes: Annotated[
        bool | None, flag("Files", None, "Whether quotes enclose cells, or are plain text.", "--quotes/--no-quotes")
    ] = None

    def keywords(self, labels: Labels) -> dict[str, Any]:
        frequency = False if self.frequency == "none" else self.frequency
        keys = {"by": one_or_several(self.by), "cluster": one_or_several(self.cluster)}
        named = {"labels": listed(labels.labels), "ignore": listed(self.ignore), **keys}
        return {**named, "weight": self.weight, "frequency": frequency, "missing": self.missing, "case": self.case}

    def filters(self) -> dict[str, list[str]]:
        kept: dict[str, list[str]] = {}
        for column, value in pairs("--where", self.where, "arm=student"):
            kept.setdefault(column, []).append(value)
        return kept


@dataclass
class Measures:
    metrics: Annotated[Texts, flag("Metrics", "NAME,...", "The metrics to give, such as mcc,macro_f2,recall[cat].")] = (
        None
    )
    confidence: Annotated[str, flag("Metrics", "LEVEL", "Of the intervals: 0.95 by default.")] = "0.95"
    method: Annotated[
        str | None,
        flag("Metrics", "NAME,...", "For intervals: wilson, exact, log, delta, bootstrap or, for scores, delong."),
    ] = None
    average: Annotated[str | None, flag("Metrics", "HOW", "For --metrics: macro, micro, weighted or samples.")] = None
    label: Annotated[str | None, flag("Metrics", "LABEL", "For --metrics: one class against the rest.")] = None
    prevalence: Annotated[float | None, flag("Metrics", "SHARE", "Also give precision and NPV at this prevalence.")] = (
        None
    )
    beta: Annotated[float | None, flag("Metrics", "NUMBER", "Also give F-beta.")] = None
    weights: Annotated[str | None, flag("Metrics", "HOW", "Weigh kappa by distance: linear or quadratic.")] = None
    undefined: Annotated[float | None, flag("Metrics", "NUMBER", "The value to use for 0/0.")] = None
    cost: Annotated[Texts, flag("Metrics", "fp=5,fn=100", "The cost of each kind of row.")] = None

    @property
    def level(self) -> float | None:
        if self.confidence.lower() == "none":
            return None
        return share(self.confidence, "--confidence takes a level such as 0.95, or none")

    def options(self, for_constraints: bool = False) -> dict[str, Any]:
        if self.level is None and not for_constraints:
            raise ConfmatError("--confidence none is for the constraints on a threshold. Give a level, such as 0.95.")
        names = [name for text in self.metrics or () for name in split_list(text)]
        given = {"metrics": names, "confidence": 0.95 if self.level is None else self.level, "cost": prices(self.cost)}
        return {**dataclasses.asdict(self), **given}


def refuse_given(why: str, *groups: Any, **flags: Any) -> None:
    """Refuse the first flag that was given, of these groups or of these. `why` follows its name."""
    for group in groups:
        for field in dataclasses.fields(group):
            if getattr(group, field.name) != field.default:
                flags[field.name] = getattr(group, field.name)
    for name, value in flags.items():
        if value is not None:
            raise ConfmatError(f"--{'no-' if value is False else ''}{name.replace('_', '-')} {why}")


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads flags from a signature, so spread each group's fields into it and gather them on the way in."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: parameter.annotation for name, parameter in own.items() if dataclasses.is_dataclass(parameter.annotation)
    }
    spread = [parameter for name, parameter in own.items() if name not in groups]
    spread += [field for group in groups.values() for field in inspect.signature(group).parameters.values()]

    @functools.wraps(command)
    def gathered(context: typer.Context, **flags: Any) -> None:
        for name, group in groups.items():
            flags[name] = group(**{field.name: flags.pop(field.name) for field in dataclasses.fields(group)})
        with terminal.running({name for each in context.command.params for name in (*each.opts, *each.secondary_opts)}):
            command(**flags)

    spread.append(inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context))
    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in spread]
    vars(gathered)["__signature__"] = inspect.Signature(keywords)
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return gathered
