"""Blocks: all that a result can show. They hold numbers, and each renderer sets them in its own way."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from confmat.arrays import Array
from confmat.labels.classes import Classes
from confmat.stats.confusions import Changes, Confusions
from confmat.stats.interval import Interval, Intervals

Paragraph: TypeAlias = str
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
    with_bounds: bool = False  # whether a value that is an interval is shown with its ends
    is_name: bool = False  # whether the title is the user's, and so keeps its letter case
    classes: Sequence[int] = ()  # the class that each row names, to which a page may lead
    is_shaded: bool = False  # whether it holds counts of errors, for a page to colour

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
    footer: int = 0  # the last rows, which sum up the others
    note: str = ""  # for a page to set below it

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
    keys: Sequence[Any] = ()  # of the rows above the footer


class Card(NamedTuple):
    title: str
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


class Example(NamedTuple):
    """A row's text. An unanswered row's may come with what it said in place of a label."""

    text: str
    said: str = ""


class ExampleLists(NamedTuple):
    lists: Mapping[str, Sequence[object]]  # by title


class Matrix(NamedTuple):
    classes: Classes
    cells: Confusions
    details: Callable[[], MatrixDetails]  # which plain text has no use for
    is_binary: bool
    of_tags: bool
    examples: Mapping[Any, Sequence[object]] = {}  # by (actual, predicted)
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

    title: str
    changes: Changes
    before: Matrix
    after: Matrix


class Line(NamedTuple):
    """A point for each threshold, from the highest down."""

    name: str
    x: Array
    y: Array
    thresholds: Array
    next_lower: Array  # the highest score below each threshold
    steps: Literal["", "pre", "post"] = ""  # whether a height holds from the point before, or up to the one after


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
    height_span: tuple[float, float] | None = None  # the same for what runs up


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


class ChartsByClass(NamedTuple):
    """The reader picks one set of charts."""

    title: str
    noun: str
    sets: Sequence[tuple[str, Sequence[Curves]]]


class Reading(NamedTuple):
    """What a slider says of one thing at each of its stops."""

    title: str
    texts: Sequence[str]
    is_alarming: Array | None = None


class Slider(NamedTuple):
    """The 2 x 2 matrix at some thresholds, from the highest down. The first flags nothing."""

    thresholds: Array
    next_lower: Array  # the highest score below each
    start: int
    start_threshold: float  # it flags the same rows as that stop's own
    start_title: str
    names: tuple[str, str]  # of the negative class and the positive
    positive: str  # as a sentence names it
    cells: Mapping[str, Array]
    readings: Sequence[Reading]


class SliderCard(NamedTuple):
    title: str
    intervals: Intervals
    explanation: str  # with gaps for the `fillings`
    fillings: Mapping[str, str | Array]


class SliderCards(NamedTuple):
    """The metrics at each stop of the page's slider."""

    cards: Sequence[SliderCard]
    note: str = ""


class KeyFigure(NamedTuple):
    text: str
    title: str
    detail: str = ""
    method: str = "none"  # of the interval in `detail`
    standing: Standing = "unclear"


class Answer(NamedTuple):
    """What a page opens with."""

    figures: Sequence[KeyFigure]
    sentences: Sequence[str]
    warnings: Sequence[str]
    picture: "Section | None"
    chart: Dots | None = None  # a small one, below the sentences


class Facts(NamedTuple):
    """What was evaluated, by title."""

    facts: Mapping[str, str]


class Aside(NamedTuple):
    """What most readers will skip, and a format may fold away."""

    title: str
    blocks: Sequence["Compact"]


Compact: TypeAlias = Paragraph | Findings | Table | Groups | Matrix | Aside | Notes
"""What a summary holds, in text or any other format that runs from top to bottom."""
Section: TypeAlias = (
    Answer
    | Facts
    | Findings
    | Table
    | Dots
    | Groups
    | Cards
    | Matrix
    | Matrices
    | ChangeMatrix
    | ExampleLists
    | Panels
    | ChartsByClass
    | Slider
    | SliderCards
    | Notes
)
"""What a report holds."""
Picture: TypeAlias = Matrix | Matrices | ChangeMatrix | Curves | Dots | Panels
