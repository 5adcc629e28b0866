"""A leaderboard, as findings, blocks and JSON."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from confmat.errors import plural
from confmat.messages import Message
from confmat.render.blocks import Compact, Dots, Findings, KeyFigure, Notes, Section
from confmat.render.names import short_names
from confmat.render.numbers import json_interval, json_variation
from confmat.render.room import Room
from confmat.render.scalars import Path
from confmat.render.wording import first_few, isolated, quoted
from confmat.results.common import board_blocks, metric_data, origins
from confmat.results.common.metric_blocks import key_figure
from confmat.results.common.metric_words import in_words
from confmat.results.common.standings import Own, Standings
from confmat.results.common.summary import Examples, Plot, Summary

_MOST_DOTS, _MOST_IN_GROUPS = 12, 12  # models, on a page
_MOST_NAMED = 3  # models that do better for some classes


class BoardSummary(Standings[Own]):
    title = "Leaderboard"
    tidy_columns = ("model", *Summary.tidy_columns, "rank", "leader")

    @property
    def heading(self) -> str:
        return f"{plural(len(self.models), 'model')} on {super().heading}"

    @property
    def of_whom(self) -> str:
        return f" of the first model, {quoted(self.order[0])},"

    @cached_property
    def notes(self) -> list[str]:
        """One that holds for only some of the models names them."""
        owners: dict[str, list[str]] = {}
        for model in self.order:
            own = self.own[model]
            for note in own.notes:
                if note not in own.grid.notes:
                    owners.setdefault(note, []).append(quoted(model))
        about = [
            note if len(models) == len(self.models) else Message(note).about(f"For {first_few(models)}")
            for note, models in owners.items()
        ]
        return [*self.grid.notes, *about]

    def findings(self) -> list[str]:
        return [*self._on_leaders(), *self._on_classes()]

    def _on_leaders(self) -> Iterator[str]:
        metric, first = in_words(self.metric), quoted(self.order[0])
        undefined = [quoted(model) for model, value in self.values.items() if math.isnan(value)]
        if len(undefined) == len(self.models):
            yield f"There is no ranking, since {metric} is undefined for every model."
            return
        close, defined = list(map(quoted, self.leaders[1:])), len(self.models) - len(undefined)
        behind = [quoted(model) for model in self.order[:defined] if model not in self.leaders]
        comes = "ties for first place" if self.ranks[self.order[1]] == 1 else "comes first"
        if not self.design.has_intervals or defined == 1:
            yield f"On these rows, {first} {comes} in {metric}."
        elif not close:
            yield f"{first} is the only leader in {metric}: it is clearly better than {first_few(behind)}."
        else:
            yield (
                f"{first} {comes} in {metric}, but {first_few(close)} {_are(close)} not clearly worse. "
                f"So there are {len(self.leaders):,} leaders, and the best model is likely to be among them."
            )
            if behind:
                yield f"{first_few(behind)} {_are(behind)} clearly worse."
        if undefined:
            yield f"{first_few(undefined)} cannot be ranked, since {metric} is undefined there."

    def _on_classes(self) -> Iterator[str]:
        if not self.tests_classes:
            return
        first, named = quoted(self.order[0]), self.classes_by_model
        if not named:
            yield f"No other model has a clearly higher recall than {first} for any class."
        for model in list(named)[:_MOST_NAMED]:
            classes = first_few([self.class_words.noun(place) for place in named[model]])
            yield f"{quoted(model)} has a clearly higher recall than {first} for {classes}."
        if len(named) > _MOST_NAMED:
            yield f"That is so of {plural(len(named) - _MOST_NAMED, 'more model')} too, for at least one class."

    @cached_property
    def classes_by_model(self) -> dict[str, list[int]]:
        """For the models that do better than the first for some classes, those classes."""
        found = {model: [row.place for row in self.better_classes if row.model == model] for model in self.order}
        return {model: places for model, places in found.items() if places}

    @property
    def _on_the_tests(self) -> list[str]:
        if len(self.models) == 2 or not self.design.has_intervals:
            return []
        models = plural(len(self.models), "model")
        return [f"The paired tests against the first, and their intervals, allow for there being {models}."]

    def _tables(self, room: Room) -> Iterator[Compact]:
        yield from board_blocks.ranking_tables(self, room)
        yield from self._on_the_tests
        yield from board_blocks.class_table(self, room)
        yield from board_blocks.group_table(self, room)
        if room.group_metrics and len(self.models) > room.group_metrics:
            yield from board_blocks.spread_table(self, room)

    def body(self, room: Room) -> Iterator[Compact]:
        yield from self._tables(room)
        yield from self.findings()

    def write_up(self, room: Room) -> Iterator[Compact]:
        yield Findings(self.findings())
        yield self.heading
        yield from self._tables(room)
        yield Notes(self.notes)

    @property
    def ranked_groups(self) -> Summary:
        return self.first

    def facts(self) -> dict[str, str]:
        def with_source(model: str) -> str:
            source = origins.own_source(self.grid.schema.origin, model)
            return f"{origins.listed([model])} ({source})" if source else origins.listed([model])

        models = first_few(list(map(with_source, self.models)), 12)
        return {"Models": models, "Ranked by": in_words(self.metric)} | super().facts()

    def key_figures(self) -> list[KeyFigure]:
        if not self.leaders:
            return []
        first, *others = short_names(self.order, 40)
        ties = [name for name, model in zip(others, self.order[1:]) if self.ranks[model] == 1]
        tied = f"Tied with {first_few(list(map(isolated, ties)), 3)}" if ties else f"of {len(self.models):,} models"
        figures = [
            KeyFigure(isolated(first), "First place", tied, standing="better"),
            key_figure(self.metric, self.first.estimate(self.metric)),
        ]
        if self.design.has_intervals:
            figures.append(KeyFigure(f"{len(self.leaders):,}", "Leaders", "The first, and those not clearly worse"))
        return figures

    def small_chart(self, room: Room) -> Dots | None:
        return (
            board_blocks.model_dots(self, room._replace(groups=_MOST_DOTS)) if room.details and self.leaders else None
        )

    def sections(self, room: Room, examples: Examples) -> Iterator[Section]:
        ranking = board_blocks.ranking_table(self, room, f"Ranked by {in_words(self.metric)}")
        rank, model, *figures = ranking.columns  # the first column stays in view on a narrow screen
        yield ranking._replace(columns=[model, rank, *figures], note=" ".join(self._on_the_tests))
        if room.details and self.leaders:
            yield from board_blocks.class_table(self, room)
        yield from board_blocks.spread_table(self, room)
        yield from board_blocks.group_table(self, room._replace(group_metrics=_MOST_IN_GROUPS))

    def plots(self) -> dict[str, Plot]:
        pictures = {
            "models": board_blocks.model_dots,
            "differences": board_blocks.difference_dots,
            "metrics": board_blocks.metric_dots,
            "groups": board_blocks.group_dots,
        }
        return {kind: Plot(partial(picture, self), looks=["top"]) for kind, picture in pictures.items()}

    def tidy_rows(self) -> Iterator[dict[str, Any]]:
        for model in self.order:
            standing = {"model": model, "rank": self.ranks[model], "leader": model in self.leaders}
            yield from (metric_data.tidy_row(self.own[model], name) | standing for name in self.names)

    def scalars(self, are_usual: bool) -> Iterator[tuple[Path, float]]:
        for model in self.order:
            yield from (((model, *path), value) for path, value in metric_data.scalars(self.own[model], self.names, {}))

    def _json(self, labels: list[Any]) -> dict[str, Any]:
        models = [
            {
                "name": model,
                "difference": json_interval(self.differences[model]) if model in self.differences else None,
                "better_classes": [labels[place] for place in self.classes_by_model.get(model, [])],
                **self.own[model].json_of_rows(labels),
            }
            for model in self.order
        ]
        return {"metric": self.metric, "order": self.order, "leaders": self.leaders, "models": models}

    def _json_spreads(self) -> list[dict[str, Any]]:
        return [
            {"metric": self.metric, "model": model, **json_variation(self.own[model].variation(self.metric))}
            for model in self.order
        ]


def _are(names: list[str]) -> str:
    return "is" if len(names) == 1 else "are"
