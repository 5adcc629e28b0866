"""The one-screen summary as sentences and tables, before it is set as text or HTML."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from confmat.messages import Message, either
from confmat.stats.contrast_summary import AnySummary, ContrastSummary, ScoreContrastSummary
from confmat.stats.interval import Estimate, figure, p_text
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summaries import SMALL_GROUP
from confmat.stats.summary import PER_CLASS, Summary
from confmat.views import findings
from confmat.views.wording import UNANSWERED, cell_name, count_text, label_text, level, metric_title, percent

WIDTH = 100
_MOST_IN_MATRIX, _MOST_CLASSES, _MOST_GROUPS, _MOST_NOTES, _WORST = 10, 10, 12, 6, 6
_NAME = 24


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    align: str = "<"  # one mark for each column; the rest are aligned right
    beside: bool = False  # whether its second half may stand beside its first


Block: TypeAlias = str | Sheet


def outline(summary: AnySummary, worded: Callable[[str], str] = str) -> list[Block]:
    """`worded` gives a note as the reader's interface words it."""
    if isinstance(summary, Summary):
        body = _of_matrix(summary)
    else:
        body = _of_scores(summary) if isinstance(summary, ScoreSummary) else _of_contrast(summary)
    notes = [f"Note: {worded(note)}" for note in summary.notes]
    if len(notes) > _MOST_NOTES:
        rest = Message(f"There are {len(notes) - _MOST_NOTES + 1} more notes, in {either('.notes', '--json')}.")
        notes[_MOST_NOTES - 1 :] = [worded(rest)]
    return [findings.heading(summary), *body, *notes]


def brief(estimate: Estimate) -> str:
    """An estimate for a table's cell, with only the digits that it takes to tell the ends apart."""
    if math.isnan(estimate.low):
        return figure(estimate.value)
    digits = 2 if estimate.high - estimate.low >= 0.02 else 3 if estimate.high - estimate.low >= 0.002 else 4
    return f"{figure(estimate.value)} [{estimate.low:z.{digits}f}, {estimate.high:z.{digits}f}]"


def _of_matrix(summary: Summary) -> list[Block]:
    blocks: list[Block] = []
    many = summary.grid.size > _MOST_IN_MATRIX or summary.evaluation.tagged
    if summary.grid.size and not many:
        blocks.append(matrix_sheet(summary))
    if summary.grid.size and not summary.is_binary:
        blocks.append(_class_sheet(summary))
    if many and len(summary.matrix.largest_errors(1)):
        blocks.append(confusion_sheet(summary, _WORST))
    return [*blocks, metric_sheet(summary), *group_sheets(summary, _MOST_GROUPS), *findings.against_baseline(summary)]


def matrix_sheet(summary: Summary) -> Sheet:
    matrix, size, positive = summary.matrix, summary.grid.size, summary.classes.positive
    counts = dict(zip(zip(matrix.actual.tolist(), matrix.predicted.tolist()), matrix.counts.tolist()))
    columns = range(size + bool(matrix.column_totals[-1]))

    def cell(row: int, column: int) -> str:
        text = count_text(counts.get((row, column), 0))
        return (
            f"{cell_name(row == positive, column == positive)} {text}" if summary.is_binary and column < size else text
        )

    names = [label_text(label, _NAME) for label in summary.classes.labels]
    body = [[*(cell(row, column) for column in columns), count_text(matrix.row_totals[row])] for row in range(size)]
    body.append(
        [*(count_text(matrix.column_totals[column]) for column in columns), count_text(matrix.row_totals.sum())]
    )
    header = [*[*names, UNANSWERED][: len(columns)], "total"]
    if (
        sum(max(len(name), len(total)) + 2 for name, total in zip(header, body[-1])) + max(18, *map(len, names))
        > WIDTH - 6
    ):
        header[:size] = [f"({place + 1})" for place in range(size)]
        names = [f"({place + 1}) {name}" for place, name in enumerate(names)]
    return Sheet(["actual \\ predicted", *header], [[name, *row] for name, row in zip([*names, "total"], body)])


def _class_sheet(summary: Summary) -> Sheet:
    size, tagged = summary.grid.size, summary.evaluation.tagged
    places = range(size) if size <= _MOST_CLASSES else summary.worst_first[:_WORST].tolist()
    names = summary.class_names[:3] if summary.class_names != list(PER_CLASS) else ["precision", "recall", "f1"]
    metrics, counts = [summary.for_each_class(name) for name in names], summary.evaluation.counts
    tallied = (
        {"TP": counts.tp, "FP": counts.fp, "FN": counts.fn, "TN": counts.tn}
        if tagged
        else {"rows": summary.evaluation.support}
    )
    rows = [
        [
            label_text(summary.classes.labels[place], 16 if tagged else _NAME),
            *(count_text(column[place]) for column in tallied.values()),
            *(brief(metric.at(place)) for metric in metrics),
        ]
        for place in places
    ]
    title = f"The worst {len(rows)} of {size:,}, by F1" if size > _MOST_CLASSES else ""
    return Sheet(["tag" if tagged else "class", *tallied, *names], rows, title, "<" + ">" * len(tallied) + "<<<")


def confusion_sheet(summary: Summary, most: int) -> Sheet:
    matrix, labels, shares = summary.matrix, summary.classes.labels, summary.matrix.shares("actual")
    rows = [
        [
            label_text(labels[matrix.actual[cell]], 32),
            label_text(labels[matrix.predicted[cell]], 32),
            count_text(matrix.counts[cell]),
            percent(shares[cell]),
        ]
        for cell in matrix.largest_errors(most)
    ]
    header = ["missed", "predicted in its place"] if summary.evaluation.tagged else ["actual", "predicted"]
    return Sheet([*header, "count", "of actual"], rows, "The largest confusions", "<<")


def metric_sheet(summary: Summary | ScoreSummary) -> Sheet:
    header = ["metric", "value", f"{level(summary.settings.confidence)} interval", "method"]
    rows = [
        [metric_title(name), figure(found.value), found.bounds, found.method] for name, found in summary.metrics.items()
    ]
    shown = slice(None if summary.settings.methods else -1)
    return Sheet(
        header[shown], [row[shown] for row in rows], align="<><<", beside=len(rows) > 6 and summary.grid.size > 2
    )


def group_sheets(summary: AnySummary, most: int | None = None) -> list[Block]:
    if not summary.groups:
        return []
    names, groups = summary.group_names[: 4 if most else None], list(summary.groups.items())
    differences = isinstance(summary, ContrastSummary | ScoreContrastSummary)
    title = "Candidate less baseline, by group" if differences else ""
    if most and len(groups) > most:
        groups = sorted(
            groups, key=lambda group: -math.inf if math.isnan(value := group[1].estimate(names[0]).value) else value
        )[:most]
        title = (
            f"The {most} of {len(summary.groups):,} groups with the lowest {'difference in ' * differences}{names[0]}"
        )
    rows = [
        [
            label_text(key, 16 if most else None) + " *" * group.is_small,
            f"{group.grid.n:,}",
            *(brief(group.estimate(name)) for name in names),
        ]
        for key, group in groups
    ]
    if isinstance(summary, Summary) and summary.gaps:
        rows.append(["widest gap", "", *(brief(summary.gaps[name]) for name in names)])
    by = label_text(", ".join(summary.grid.table.schema.by) or "group", 16 if most else None)
    small = [f"* A small group, of fewer than {SMALL_GROUP} rows."] * any(group.is_small for _, group in groups)
    return [Sheet([by, "rows", *names], rows, title, "<><<<<<<<<"), *small]


def _of_scores(summary: ScoreSummary) -> list[Block]:
    blocks: list[Block] = [metric_sheet(summary)]
    if summary.class_metrics:
        blocks.append(score_class_sheet(summary, _MOST_CLASSES))
    if summary.choice and summary.decided:
        return [*blocks, *findings.of_choice(summary), *_of_matrix(summary.decided)]
    return [*blocks, *group_sheets(summary, _MOST_GROUPS)]


def score_class_sheet(summary: ScoreSummary, most: int) -> Sheet:
    metrics, many = summary.class_metrics, summary.grid.size > most
    places = metrics["roc_auc"].value.argsort()[:most].tolist() if many else range(summary.grid.size)
    rows = [
        [
            label_text(summary.classes.labels[place], _NAME),
            f"{summary.support[place]:,}",
            *(brief(metric.at(place)) for metric in metrics.values()),
        ]
        for place in places
    ]
    return Sheet(
        ["class", "rows", *metrics], rows, f"The worst {most} of {summary.grid.size:,}" if many else "", "<><<"
    )


def _signed(estimate: Estimate) -> list[str]:
    p_value = p_text(math.nan if estimate.p_value is None else estimate.p_value)
    return [
        "+" * (estimate.value > 0) + figure(estimate.value),
        estimate.bounds,
        p_value.removeprefix("p ").removeprefix("= "),
    ]


def difference_sheet(summary: ContrastSummary | ScoreContrastSummary) -> Sheet:
    sides = (summary.baseline, summary.candidate)
    rows = [
        [label_text(name), *(figure(side.estimate(name).value) for side in sides), *_signed(summary.estimate(name))]
        for name in summary.names
    ]
    return Sheet(
        ["metric", "baseline", "candidate", "difference", f"{level(summary.settings.confidence)} interval", "p"],
        rows,
        align="<>>><",
    )


def recall_sheet(summary: ContrastSummary, most: int) -> Sheet:
    rows = [
        [
            label_text(summary.classes.labels[place], _NAME),
            *(figure(side[place]) for side in summary.recalls),
            *_signed(summary.recall_change(place))[:2],
            "fell" * (place in summary.regressions),
        ]
        for place in summary.most_changed(most).tolist()
    ]
    title = "Recall by class" if summary.grid.size <= most else "The largest changes in recall"
    return Sheet(
        ["class", "baseline", "candidate", "difference", f"{level(summary.settings.confidence)} interval", ""],
        rows,
        title,
        "<>>><<",
    )


def moved_sheet(summary: ContrastSummary, most: int) -> Sheet:
    def name(place: int) -> str:
        return label_text(summary.classes.labels[place], 28) if place < summary.grid.size else UNANSWERED

    rows = [
        [
            name(actual),
            name(predicted),
            count_text(before),
            count_text(after),
            "+" * (after > before) + count_text(after - before),
        ]
        for actual, predicted, before, after in summary.moved(most)
    ]
    return Sheet(["actual", "predicted", "baseline", "candidate", "change"], rows, "The errors that moved most", "<<")


def _of_contrast(summary: ContrastSummary | ScoreContrastSummary) -> list[Block]:
    sheets = [difference_sheet(summary)]
    if isinstance(summary, ContrastSummary):
        sheets += [recall_sheet(summary, 5)] * (summary.grid.size > 2) + [moved_sheet(summary, 5)]
    return [
        *(sheet for sheet in sheets if sheet.rows),
        *group_sheets(summary, _MOST_GROUPS),
        *findings.of_contrast(summary),
    ]
