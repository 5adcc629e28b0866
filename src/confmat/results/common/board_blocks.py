"""A leaderboard's tables and pictures."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from confmat.queries import building
from confmat.render import columns
from confmat.render.blocks import Column, Dots, Groups, Standing, Table
from confmat.render.flattening import WIDTH
from confmat.render.names import short_names
from confmat.render.numbers import digits_between, level
from confmat.render.room import LONGEST_PLOTTED_NAME, Room
from confmat.render.wording import label_text, quoted
from confmat.results.common import group_blocks
from confmat.results.common.metric_blocks import axis_title, of_rows
from confmat.results.common.standings import Standings
from confmat.stats.ordering import best_first

_MOST_SERIES = 6
_KEY: dict[Standing, str] = {"better": "leader", "unclear": "clearly worse than the first"}


def _models(models: list[str], room: Room) -> Column:
    return columns.labels("model", models, room.name)


def ranking_table(board: Standings[Any], room: Room, title: str = "") -> Table:
    order, metric = board.order, board.metric
    values = list(board.values.values())
    digits = min(digits_between(values[0], values[1]), 4)
    ranked = columns.figures(board.metric_title(metric, room), values, digits)
    if room.fractions:
        ranked = columns.with_fractions(ranked, (of_rows(board.own[model].fraction(metric)) for model in order))
    shown = [columns.counts("rank", board.ranks.values()), _models(order, room), ranked]
    behind = list(board.differences.values())
    if board.design.has_intervals:
        shown += [
            columns.bounds(board.settings.confidence, (board.own[model].estimate(metric) for model in order)),
            columns.texts("leader", ("yes" if model in board.leaders else "" for model in order)),
        ]
    shown.append(columns.intervals("against the first", ["", *behind]))
    if board.design.has_intervals:
        p_values = columns.p_values((each.p_value for each in behind), room)
        shown.append(Column(p_values.title, ["", *p_values.texts]))
    for name in board.names[1:]:
        shown.append(columns.figures(board.metric_title(name, room), (board.own[model].value(name) for model in order)))
    return Table(shown, title)


def ranking_tables(board: Standings[Any], room: Room) -> Iterator[Table]:
    """The other metrics get a table of their own if one would be too wide to read."""
    whole, others = ranking_table(board, room), len(board.names) - 1
    if not others or whole.width <= WIDTH:
        yield whole
        return
    yield Table(whole.columns[:-others])
    yield Table([whole.columns[1], *whole.columns[-others:]], may_fold=whole.length > 6)


def class_table(board: Standings[Any], room: Room) -> Iterator[Table]:
    """Precision stands beside recall, since a model can raise a class's recall just by predicting it more often."""
    if not board.better_classes or not board.answers:
        return
    (joint, own), first = board.answers, board.order[0]
    rows = board.better_classes[: room.classes]
    shown = [board.class_column("class", (row.place for row in rows), room), _models([row.model for row in rows], room)]
    for name in ("recall", "precision"):
        query = building.of_labels(joint, name, each=True)
        values = {model: own[model].class_values(query) for model in {first, *(row.model for row in rows)}}
        shown.append(columns.figures(name, (values[row.model][row.place] for row in rows)))
        shown.append(columns.figures(f"first's {name}", (values[first][row.place] for row in rows)))
    shown.append(columns.p_values((row.p_value for row in rows), room))
    some = (
        f": the clearest {len(rows)} of {len(board.better_classes):,}" if len(rows) < len(board.better_classes) else ""
    )
    yield Table(shown, f"Where a model finds more of a class than {quoted(first)} does{some}")


def spread_table(board: Standings[Any], room: Room) -> Iterator[Table]:
    """For each model, as cross-validation is reported."""
    if len(board.first.groups) < 2:
        return
    spreads = [board.own[model].variation(board.metric) for model in board.order]
    shown = [_models(board.order, room)]
    for name in ("mean", "sd", "lowest", "highest"):
        title = group_blocks.sd_title(room) if name == "sd" else name
        shown.append(columns.figures(title, (getattr(found, name) for found in spreads)))
    if any(found.groups < len(board.first.groups) for found in spreads):
        shown.append(columns.counts("defined in", (found.groups for found in spreads)))
    wins = _wins(board)
    shown.append(columns.counts("first or tied in", (wins[model] for model in board.order)))
    yield Table(
        shown, f"Each model's {board.metric_title(board.metric, room)} over the {len(board.first.groups):,} groups"
    )


def _wins(board: Standings[Any]) -> Counter[str]:
    wins, metric = Counter[str](), board.query(board.metric).metric
    for key in board.first.groups:
        values = np.array([board.own[model].groups[key].value(board.metric) for model in board.order])
        best = values[best_first(metric, values)[0]]
        wins.update(model for model, value in zip(board.order, values) if value == best)
    return wins


def group_table(board: Standings[Any], room: Room) -> Iterator[Groups]:
    """The first few models in each group, which go by the first model's value."""
    first, metric = board.first, board.metric
    if not first.groups:
        return
    title, groups = group_blocks.worst_groups(
        first, room.groups, f"{board.metric_title(metric, room)} of {quoted(board.order[0])}"
    )
    figures = {}
    for model, name in zip(board.order[: room.group_metrics], short_names(board.order, room.group_name)):
        own = board.own[model]
        estimates = [own.groups[key].estimate(metric) for key, _ in groups]
        column = columns.intervals(name, estimates)._replace(is_name=True)
        figures[model] = group_blocks.Figures(column, own.variation(metric))
    yield group_blocks.laid_out(first, groups, figures, room, title)


def _plotted(board: Standings[Any], room: Room, title: str) -> tuple[str, list[str], list[Standing]]:
    """The title, the models and their standings."""
    models = board.order[: room.groups]
    if len(models) < len(board.order):
        title += f": the first {len(models)} of {len(board.order):,}"
    return title, models, ["better" if model in board.leaders else "unclear" for model in models]


def _names(models: list[str]) -> list[str]:
    return short_names(models, LONGEST_PLOTTED_NAME)


def _key(board: Standings[Any]) -> dict[Standing, str]:
    is_tested = board.design.has_intervals and not np.isnan(list(board.values.values())).any()
    return _KEY if is_tested else {}


def model_dots(board: Standings[Any], room: Room) -> Dots:
    title, models, standings = _plotted(board, room, f"Models by {board.metric_title(board.metric, room)}")
    series = {"": [board.own[model].estimate(board.metric) for model in models]}
    return Dots(title, axis_title(board, label_text(board.metric)), _names(models), series, standings, _key(board))


def difference_dots(board: Standings[Any], room: Room) -> Dots:
    title, models, standings = _plotted(board, room, f'Against "{label_text(board.order[0], 40)}"')
    across = f"Difference in {label_text(board.metric)}"
    if board.design.has_intervals:
        across += f", with adjusted {level(board.settings.confidence)} interval"
    series = {"": [board.differences[model] for model in models[1:]]}
    return Dots(title, across, _names(models[1:]), series, standings[1:], _key(board), of_differences=True)


def metric_dots(board: Standings[Any], room: Room) -> Dots:
    title, models, _ = _plotted(board, room, "Each model's metrics")
    series = {label_text(name): [board.own[model].estimate(name) for model in models] for name in board.names}
    return Dots(title, axis_title(board), _names(models), series)


def group_dots(board: Standings[Any], room: Room) -> Dots:
    title, names, keys = group_blocks.plotted_groups(board.first, room)
    models = board.order[:_MOST_SERIES]
    if len(models) < len(board.order):
        title += f", for {len(models)} of {len(board.order):,} models"
    series = {
        name: [board.own[model].groups[key].estimate(board.metric) for key in keys]
        for name, model in zip(_names(models), models)
    }
    return Dots(title, axis_title(board, label_text(board.metric)), names, series)
