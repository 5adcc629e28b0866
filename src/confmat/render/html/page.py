"""What the report's template is given. Figures are computed and worded here, and the page's script shows them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, assert_never

from confmat.arrays import Array
from confmat.render import blocks
from confmat.render.html import charts, examples, matrices, tables
from confmat.render.html.matrices import Share
from confmat.render.html.methods import method_name, on_methods
from confmat.render.html.pool import Pool
from confmat.render.html.slider import SliderView
from confmat.render.numbers import bounds_text, figure, level
from confmat.render.room import Room
from confmat.render.wording import printable

MOST_GROUPS = 100  # that can be picked
# What the page may hold in all, so that it stays small enough to send by mail.
_CLASS_ROWS_FOR_GROUPS = 4000  # past it, groups go without their own matrix and table of classes
_CELLS, _STOPS, _CLASS_POINTS, _CHARACTERS = 25_000, 3500, 12_000, 400_000


class Part(NamedTuple):
    """All the rows, or one group's."""

    key: Any
    name: str
    heading: str
    classes: int
    is_weighted: bool
    sections: Callable[[Room], Iterable[blocks.Section]]


def page_content(
    title: str, confidence: float, whole: Part, by: str, groups: Sequence[Part], all_groups: int
) -> dict[str, Any]:
    pool, places = Pool(), {group.key: place for place, group in enumerate(groups, 1)}
    stops = min(max(_STOPS // (1 + len(groups)), 30), 400)

    def view(part: Part, sharing: int) -> dict[str, Any]:
        share = Share(max(_CELLS // sharing, 200), _CHARACTERS // sharing)
        return _View(part, confidence, share, pool, places).content(_room(sharing, part.classes, stops))

    views = [view(whole, 1), *(view(group, max(len(groups), 2)) for group in groups)]
    return {
        "title": printable(title),
        "by": by,
        "views": views,
        "groups_left_out": all_groups - len(groups),
        "data": {"views": [view["data"] for view in views], "lists": pool.lists},
    }


def _room(sharing: int, classes: int, stops: int) -> Room:
    """For one of so many views that share the page's size."""
    class_points = min(_CLASS_POINTS // max(sharing * classes, 1), 150)
    return Room(
        classes=2000 if sharing == 1 else max(600 // sharing, 20),
        confusions=10,
        changed_classes=max(200 // sharing, 10),
        changed_cells=10,
        groups=1000,
        group_metrics=None,
        group_name=120,
        points=max(300 // sharing, 40),
        class_points=max(class_points, 12) if sharing == 1 or class_points >= 24 else 0,
        stops=stops,
        details=sharing == 1 or sharing * classes <= _CLASS_ROWS_FOR_GROUPS,
        name=120,
        class_metrics=None,
        spelled_out=True,
    )


class _View:
    """Later blocks lead to the matrix's classes and follow the slider, which both come first."""

    def __init__(self, part: Part, confidence: float, share: Share, pool: Pool, views: Mapping[Any, int]) -> None:
        self._part, self._confidence, self._share, self._pool, self._views = part, confidence, share, pool, views
        self._data: dict[str, Any] = {}  # for the script
        self._by_weight = {"by_weight": ", by weight" if part.is_weighted else ""}
        self._classes: dict[int, int] = {}
        self._slider: SliderView | None = None

    def content(self, room: Room) -> dict[str, Any]:
        sections = list(map(self._section, self._part.sections(room)))
        return {
            "name": self._part.name,
            "heading": printable(self._part.heading),
            "sections": sections,
            "data": self._data,
        }

    def _section(self, block: blocks.Section) -> tuple[str, Any]:
        """The macro of `sections.html` that sets a block, and what it is given."""
        match block:
            case blocks.Answer():
                return "answer", self._answer(block)
            case blocks.Facts():
                return "facts", {title: printable(text) for title, text in block.facts.items()}
            case blocks.Findings():
                return "findings", list(map(printable, block.sentences))
            case blocks.Notes():
                return "notes", list(map(printable, block.notes))
            case blocks.Table():
                return "table", tables.table(block, self._confidence, self._classes)
            case blocks.Groups():
                views = list(map(self._views.get, block.keys))
                return "table", tables.table(block.table._replace(note=block.footnote), self._confidence, {}, views)
            case blocks.Cards():
                return "cards", {"title": block.title, "cards": list(map(self._card, block.cards))}
            case blocks.Matrix():
                return "matrix", self._matrix(*matrices.of_one_model(block, self._share, self._pool))
            case blocks.ChangeMatrix():
                return "matrix", self._matrix(*matrices.of_changes(block, self._share, self._pool))
            case blocks.Matrices():
                return "matrix", self._matrix(*matrices.of_models(block, self._share, self._pool))
            case blocks.ExampleLists():
                return "example_lists", dict(
                    zip(block.lists, examples.shown(list(block.lists.values()), self._share.characters))
                )
            case blocks.Panels():
                return "charts", self._charts("Curves", "", [("", block.charts)])
            case blocks.ChartsByClass():
                return "charts", self._charts(*block)
            case blocks.Dots():
                return "dots", charts.dots(block)
            case blocks.Slider():
                self._slider = SliderView(block, self._pool)
                self._data["slider"] = self._slider.content["data"]
                return "slider", self._slider.content | self._by_weight
            case blocks.SliderCards():
                assert self._slider
                cards = [self._slider.card(card, self._confidence) for card in block.cards]
                return "slider_cards", {"cards": cards, "slider": self._slider.content, "note": block.note}
        assert_never(block)

    def _answer(self, block: blocks.Answer) -> dict[str, Any]:
        return {
            "figures": block.figures,
            "sentences": list(map(printable, block.sentences)),
            "warnings": list(map(printable, block.warnings)),
            "note": on_methods((each.method for each in block.figures), self._confidence),
            "chart": None if block.chart is None else self._section(block.chart),
            "picture": None if block.picture is None else self._section(block.picture),
        }

    def _card(self, card: blocks.Card) -> dict[str, Any]:
        found = card.interval
        method = "" if math.isnan(found.low) else f"{level(self._confidence)} interval, {method_name(found.method)}"
        return {
            "title": card.title,
            "value": figure(found.value),
            "bounds": bounds_text(found),
            "method": method,
            "pieces": [card.text],
        }

    def _matrix(self, content: dict[str, Any], places: Array) -> dict[str, Any]:
        self._data["matrix"] = content["data"]
        if len(places) > 2:
            self._classes = {place: own for own, place in enumerate(places.tolist())}
        return content | self._by_weight

    def _charts(self, title: str, noun: str, sets: Sequence[tuple[str, Sequence[object]]]) -> dict[str, Any]:
        self._data["charts"] = [
            [charts.chart(each, self._confidence, self._pool) for each in own if isinstance(each, blocks.Curves)]
            for _, own in sets
        ]
        return {"title": title, "noun": noun, "names": [name for name, _ in sets], "moves_slider": bool(self._slider)}
