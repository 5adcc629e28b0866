"""The flags that say what a command prints and writes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from confmat.cli.flags import Texts, flag, listed, refuse_given
from confmat.errors import ConfmatError, shown
from confmat.queries.requirements import Requirement, requirements
from confmat.render.look import OPTIONS, Look

_FORMATS = ("json", "markdown", "latex")
# --names and --title serve other outputs too.
_LOOKS = [name for name in OPTIONS if name not in ("names", "title")]


def kind_flag(kinds: str) -> Any:
    return flag("Picture", "KIND", f"What to plot: {kinds}.")


@dataclass
class Outputs:
    json: Annotated[bool, flag("Output", None, "Print JSON in place of the summary.", "--json")] = False
    markdown: Annotated[bool, flag("Output", None, "Print the summary as Markdown, with n/N.", "--markdown")] = False
    latex: Annotated[bool, flag("Output", None, "Print the summary as LaTeX, with n/N.", "--latex")] = False
    full: Annotated[bool, flag("Output", None, "Print the whole matrix, and every class and group.", "--full")] = False
    csv: Annotated[Path | None, flag("Output", "FILE", "Write the metrics as tidy rows.")] = None
    html: Annotated[Path | None, flag("Output", "FILE", "Write the report: one page that works offline.")] = None
    save: Annotated[Path | None, flag("Output", "FILE", "Save the table, to merge or compare later.")] = None
    require: Annotated[
        Texts, flag("Output", "CONDITION", 'Exit with 1 unless it holds, as "macro_f1>=0.8" or "recall[cat].low>=0.7".')
    ] = None
    require_each: Annotated[
        Texts, flag("Output", "[CONDITION]", "The same for every group of --by. Alone, it takes those of --require.")
    ] = None
    names: Annotated[
        str | None,
        flag("Output", "A,B,...|FILE", "Names for the classes: in their order, or in a file of id and name."),
    ] = None
    title: Annotated[str | None, flag("Output", "TEXT", "The title of the picture and of the report.")] = None
    plot: Annotated[Path | None, flag("Picture", "FILE", "Write a picture: .png, .svg or .pdf.")] = None
    kind: Annotated[
        str | None, kind_flag("matrix, matrices, classes, metrics, groups, roc, pr, thresholds, calibration or all")
    ] = None
    figsize: Annotated[str | None, flag("Picture", "WIDTH,HEIGHT", "Its size, in inches.")] = None
    fontsize: Annotated[float | None, flag("Picture", "POINTS", "The size of its text.")] = None
    dpi: Annotated[int | None, flag("Picture", "N", "Its dots per inch: 150 by default.")] = None
    cmap: Annotated[str | None, flag("Picture", "NAME", "One of Matplotlib's colour maps, such as Blues.")] = None
    top: Annotated[int | None, flag("Picture", "N", "Keep only the N classes that matter most.")] = None
    order: Annotated[
        str | None,
        flag("Picture", "cluster|A,B,...", "Put a matrix's confused classes side by side, or these in order."),
    ] = None
    show: Annotated[str | None, flag("Picture", "WHAT", "In each cell: counts, percent or both.")] = None
    normalize: Annotated[
        str | None, flag("Picture", "HOW", "What the shares and colours are of: actual, predicted, all or none.")
    ] = None
    margins: Annotated[
        bool | None,
        flag("Picture", None, "Whether recall and precision stand beside the matrix.", "--margins/--no-margins"),
    ] = None
    colorbar: Annotated[
        bool | None, flag("Picture", None, "Whether the matrix has a key to its colours.", "--colorbar/--no-colorbar")
    ] = None

    @property
    def formats(self) -> list[str]:
        """The flags given that print something in place of the summary."""
        return [f"--{name}" for name in _FORMATS if getattr(self, name)]

    @property
    def of_all_rows(self) -> list[Requirement]:
        return requirements(self.require)

    @property
    def of_each_group(self) -> list[Requirement]:
        """With no value, --require-each arrives as empty text."""
        given = self.require_each or []
        if "" in given and not self.require:
            raise ConfmatError('--require-each needs a condition, such as "accuracy>=0.5".')
        return [each for text in given for each in requirements(text or self.require)]

    @property
    def names_file(self) -> str | None:
        """None if --names lists the names itself."""
        is_list = self.names is not None and "," in self.names and not Path(self.names).expanduser().exists()
        return None if is_list else self.names

    @property
    def look(self) -> Look:
        given = {name: getattr(self, name) for name in ("title", *_LOOKS)}
        order = listed([self.order]) if self.order and "," in self.order else self.order
        return Look.of({**given, "figsize": self.figsize and _sides(self.figsize), "order": order})

    def check_flags(self) -> None:
        """Refuse one that would change nothing."""
        if len(self.formats) > 1:
            raise ConfmatError(f"{' and '.join(self.formats)} are each printed in place of the summary. Give one.")
        if self.json:
            refuse_given("is for the summary. JSON has every class already.", full=self.full or None)
        if not self.plot:
            given = {name: getattr(self, name) for name in ("kind", "dpi", *_LOOKS)}
            refuse_given("is for the picture, so it needs --plot FILE.", **given)
        if not self.plot and not self.html:
            refuse_given("is for the picture or the report, so it needs --plot FILE or --html FILE.", title=self.title)
        if self.dpi is not None and self.dpi < 10:
            raise ConfmatError(f"--dpi must be at least 10, but is {self.dpi}.")
        _ = self.look, self.of_all_rows, self.of_each_group  # which check their own values


def _sides(text: str) -> list[float]:
    try:
        return [float(side) for side in text.lower().replace("x", ",").split(",")]
    except ValueError:
        raise ConfmatError(
            f"--figsize takes a width and a height in inches, as 6.3,4, but got {shown(text)}."
        ) from None
