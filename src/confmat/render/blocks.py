"""Blocks: all that a result can show. They hold numbers, and each renderer sets them in its own way."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from confmat.arrays import Array
from confmat.labels.classes import Classes
from confmat.stats.confusions import Changes, Confusions
from confmat.stats.interval import Interval, Intervals

Paragraph: TypeAlias = str
Parts: TypeAlias = tuple[Array, Array]  # the part and the whole of a proportion, for each class or threshold
Standing: TypeAlias = Literal["better", "worse", "unclear"]


class Findings(NamedTuple):
    sentences: Sequence[str]


class Notes(NamedTuple):
    notes: Sequence[str]


class Column(NamedTuple):
    title: str
    values: Sequence[Any]
    text_of: Callable[[Any], str] = str
    left: bool = False  # whether it is aligned to the left
    fractions: Sequence[str] = ()  # each value's n/N, or "" where it has none

    @property
    def texts(self) -> list[str]:
        texts = list(map(self.text_of, self.values))
        if not self.fractions:
            return texts
        return [f"{text} ({fraction})" if fraction else text for fraction, text in zip(self.fractions, texts)]


class Table(NamedTuple):
    columns: Sequence[Column]
    title: str = ""
    may_fold: bool = False  # whether its second half may stand beside its first
    sides: tuple[str, str] | None = None  # of a matrix with totals: what its rows are, and its columns

    @property
    def length(self) -> int:
        return len(self.columns[0].values)

    @property
    def width(self) -> int:
        """In characters, with two between columns."""
        return sum(max(map(len, [column.title, *column.texts])) + 2 for column in self.columns) - 2

    @property
    def texts(self) -> list[tuple[str, ...]]:
        """Its rows, in words."""
        return list(zip(*(column.texts for column in self.columns)))


class Groups(NamedTuple):
    """The groups side by side."""

    table: Table
    footnote: str = ""


class Card(NamedTuple):
    name: str
    interval: Interval
    text: str


class Cards(NamedTuple):
    title: str
    cards: Sequence[Card]


class MatrixDetails(NamedTuple):
    headlines: Sequence[str]  # wordings of the metric that matters most, the longest first
    rows: str
    recall: Array
    precision: Array
    worst_first: Array
    parts: Mapping[str, Parts]


class Matrix(NamedTuple):
    classes: Classes
    cells: Confusions
    details: Callable[[], MatrixDetails]  # which plain text has no use for
    is_binary: bool
    of_tags: bool
    examples: Mapping[Any, Sequence[object]]  # by (actual, predicted)
    title: str = ""  # whose it is, where it stands among others
    names: Sequence[str] = ()  # to show in place of the labels

    @property
    def shown_names(self) -> Sequence[str]:
        return self.names or self.classes.names


class Matrices(NamedTuple):
    """Of the same classes, side by side."""

    title: str
    matrices: Sequence[Matrix]
    whole: Confusions  # by which classes are picked and ordered
    columns: int | None = None  # if it matters which stand in a row


class ChangeMatrix(NamedTuple):
    """From one model's matrix to another's."""

    models: Sequence[str]
    changes: Changes
    after: Matrix


class ClassTable(NamedTuple):
    """Every class of a matrix, to be sorted and searched."""

    matrix: Matrix
    support: Array
    metrics: Mapping[str, Intervals]


class Line(NamedTuple):
    name: str
    x: Array
    y: Array


class Guide(NamedTuple):
    """A straight line across the chart, to compare with."""

    name: str
    heights: tuple[float, float]


class Observed(NamedTuple):
    name: str
    x: Array
    y: Intervals


class Mark(NamedTuple):
    """A point or, with no `y`, an upright line."""

    name: str
    x: float
    y: float | None = None


class Curves(NamedTuple):
    key: str
    title: str
    across: str
    up: str
    lines: Sequence[Line] = ()
    guide: Guide | None = None
    observed: Observed | None = None
    mark: Mark | None = None
    span: tuple[float, float] | None = None  # of what runs across, if that is no share


class Dots(NamedTuple):
    """Values with their intervals, a row for each name."""

    title: str
    across: str
    names: Sequence[str]
    series: Mapping[str, Sequence[Interval]]
    verdicts: Sequence[Standing] = ()  # for each row
    key: Mapping[Standing, str] = {}  # the verdicts in words
    of_differences: bool = False  # whether a line marks 0


class Panels(NamedTuple):
    charts: Sequence[Curves | Dots]


class Slider(NamedTuple):
    """The 2 x 2 matrix and its metrics at some thresholds, from the lowest up."""

    thresholds: Array
    next_lower: Array  # the highest score below each
    start: int
    labels: tuple[object, object]  # the negative class and the positive
    cells: Mapping[str, Array]
    flagged: Array
    metrics: Mapping[str, tuple[Intervals, Parts]]
    marks: Mapping[str, tuple[Array, Array | None]]  # where each threshold lies, by the key of the curves
    span: tuple[float, float]


class Aside(NamedTuple):
    """What most readers will skip, and a format may fold away."""

    title: str
    blocks: Sequence["Compact"]


Compact: TypeAlias = Paragraph | Findings | Table | Groups | Matrix | Aside | Notes
"""What a summary holds, in text or any other format that runs from top to bottom."""
Section: TypeAlias = (
    Findings | Table | Dots | Groups | Cards | Matrix | ChangeMatrix | ClassTable | Panels | Slider | Notes
)
"""What a report holds."""
Picture: TypeAlias = Matrix | Matrices | ChangeMatrix | Curves | Dots | Panels
