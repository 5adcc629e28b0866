"""A result in plain words."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from confmat.errors import plural
from confmat.stats.contrast_summary import AnySummary, ContrastSummary, ScoreContrastSummary
from confmat.stats.interval import Estimate, figure, p_text
from confmat.stats.score_summary import ScoreSummary
from confmat.stats.summary import Summary
from confmat.views.wording import count_text, label_text, level, percent, threshold_text

# Each is filled with a proportion's own part and whole.
EXPLANATIONS = {
    "accuracy": "{part} of all {whole} rows were predicted right.",
    "precision": "Of the {whole} rows predicted as {label}, {part} really were.",
    "recall": "Of the {whole} rows that are {label}, {part} were found.",
    "specificity": "Of the {whole} rows that are not {label}, {part} were cleared.",
    "npv": "Of the {whole} rows predicted as not {label}, {part} really were not.",
    "f1": "Of {whole} rows that are or were called {label}, {part} are both: 2 × {part} / ({part} + {whole}).",
}


def quoted(label: object) -> str:
    return f'"{label_text(label, 40)}"'


def heading(summary: AnySummary) -> str:
    grid = summary.grid
    facts = [plural(grid.n, "row"), plural(grid.size, "tag" if grid.table.cells.tags else "class")]
    if isinstance(summary, ContrastSummary) and not summary.contrast.joint:
        facts[0] = f"Unpaired: {summary.baseline.grid.n:,} and {facts[0]}"
    if summary.classes.positive is not None:
        facts[1:] = [*facts[1:][: grid.size > 2], f"positive class {quoted(summary.classes.positive_label)}"]
    unanswered = grid.gaps("predicted").total() if "predicted" in grid.table.answers else 0
    counted = {"unanswered": unanswered, "skipped": grid.gaps("actual").total()}
    facts += [f"{rows:,} {what}" for what, rows in counted.items() if rows]
    return ", ".join([*facts, *["weighted"] * (grid.table.cells.mass.weight is not None)])


def against_baseline(summary: Summary) -> list[str]:
    """Whether accuracy beats always giving the commonest answer."""
    if summary.evaluation.tagged or math.isnan((accuracy := summary.estimate("accuracy")).value) or not summary.grid.n:
        return []
    rate = summary.evaluation.value(summary.evaluation.query("no_information_rate"))
    rival = f"always giving the commonest answer, {quoted(summary.classes.labels[summary.commonest])} ({figure(rate)})"
    if accuracy.low > rate:
        return [f"Accuracy beats {rival}."]
    if accuracy.value > rate:
        return [f"Accuracy does not clearly beat {rival}: the difference could be chance."]
    return [f"Accuracy ({figure(accuracy.value)}) does not beat {rival}."]


def _range(estimate: Estimate) -> str:
    return f"{percent(estimate.low)} to {percent(estimate.high)}"


def _of_matrix(summary: Summary) -> list[str]:
    if not summary.evaluation.sample.values.any():
        return ["There are no rows to score."]
    accuracy, labels = summary.estimate("accuracy"), summary.classes.labels
    what = "has exactly the right tags for" if summary.evaluation.tagged else "is right on"
    found = [
        f"The model {what} {percent(accuracy.value)} of rows. On more rows like these, expect {_range(accuracy)} "
        f"({level(summary.settings.confidence)} confidence).",
        *against_baseline(summary),
    ]
    if summary.is_binary:
        found += _of_positives(summary)
    elif len(worst := summary.worst_first[:3]) > 1:
        f1 = summary.class_f1
        if named := [f"{quoted(labels[place])} ({figure(f1[place], 2)})" for place in worst if f1[place] < 1]:
            found.append(f"By F1 it is weakest on {_joined(named)}.")
        matrix = summary.matrix
        if errors := [
            f"{quoted(labels[matrix.actual[cell]])} for {quoted(labels[matrix.predicted[cell]])} "
            f"({count_text(matrix.counts[cell])})"
            for cell in matrix.largest_errors(3)
        ]:
            found.append(f"Most often it mistakes {_joined(errors)}.")
    return found + _of_gaps(summary)


def _of_positives(summary: Summary) -> list[str]:
    recall, precision = summary.estimate("recall"), summary.estimate(summary.at_prevalence("precision"))
    name, setting = quoted(summary.classes.positive_label), _setting(summary.settings.keywords)
    found = (
        []
        if math.isnan(recall.value)
        else [f"It finds {percent(recall.value)} of the rows that are {name} ({_range(recall)})."]
    )
    if math.isnan(precision.value):
        return [*found, f"It never predicts {name}."]
    return [
        *found,
        f"When it predicts {name}, it is right {percent(precision.value)} of the time{setting} ({_range(precision)}).",
    ]


def _setting(keywords: Mapping[str, Any]) -> str:
    return f" at a prevalence of {level(keywords['prevalence'])}" if "prevalence" in keywords else ""


def _of_gaps(summary: Summary) -> list[str]:
    if not summary.gaps:
        return []
    clear = [
        f"Groups differ in {name}: {quoted(gap.highest)} is {figure(gap.value)} above {quoted(gap.lowest)}."
        for name, gap in summary.gaps.items()
        if gap.low > 0
    ]
    return clear or ["No gap between groups is larger than chance could explain."]


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def of_choice(summary: ScoreSummary) -> list[str]:
    if not (choice := summary.choice):
        return []
    threshold = threshold_text(choice.threshold, summary.next_lower(np.array([choice.threshold]))[0])
    sure = f"with {level(choice.confidence)} confidence" if choice.confidence else "on these rows"
    terms = f" while keeping {_joined(list(choice.constraints))} {sure}" if choice.constraints else ""
    cost = "" if choice.cost is None else f" ({count_text(choice.cost)} in all)"
    found = [f"The threshold {threshold} gives {choice.goal}{cost}{terms}."]
    if setting := _setting(choice.keywords):
        found.append(f"That holds{setting}. Figures that do not name this prevalence are of the rows as they are.")
    return found


def _of_scores(summary: ScoreSummary) -> list[str]:
    area, found = summary.estimate("roc_auc"), of_choice(summary)
    if summary.choice and summary.decided:
        flagged = summary.decided.estimate(summary.decided.at_prevalence("flagged"))
        found += [
            *_of_positives(summary.decided),
            f"It flags {percent(flagged.value)} of all rows{_setting(summary.decided.settings.keywords)}.",
            *_of_gaps(summary.decided),
        ]
    if not math.isnan(area.value):
        name = "of a class" if summary.scoring.per_class else f"that is {quoted(summary.classes.positive_label)}"
        verdict = (
            "Guessing gives 50%."
            if area.low > 0.5
            else "That is worse than guessing: is the positive class the right one?"
            if area.high < 0.5
            else "That is not clearly better than guessing (50%)."
        )
        found.append(
            f"A row {name} outscores another row {percent(area.value)} of the time ({_range(area)}, "
            f"with {level(summary.settings.confidence)} confidence). {verdict}"
        )
    return found + (_of_matrix(summary.decided) if summary.decided and not summary.choice else [])


def of_contrast(summary: ContrastSummary | ScoreContrastSummary) -> list[str]:
    name = "accuracy" if isinstance(summary, ContrastSummary) else "roc_auc"
    change = summary.estimate(name)
    if change.p_value is None or math.isnan(change.value):
        return [f"The difference in {name} is undefined."]
    before, after = (figure(side.estimate(name).value) for side in (summary.baseline, summary.candidate))
    real = change.p_value <= 1 - summary.settings.confidence
    verdict = (
        "The candidate is neither clearly better nor clearly worse"
        if not real
        else f"The candidate is {'better' if change.value > 0 else 'worse'}"
    )
    found = [f"{verdict}: {name} goes from {before} to {after} ({p_text(change.p_value)})."]
    if isinstance(summary, ContrastSummary):
        if changed := summary.contrast.changed_rows:
            found.append(f"It fixes {plural(changed[0], 'row')} and breaks {changed[1]:,}.")
        fallen = [quoted(summary.classes.labels[place]) for place in summary.regressions]
        fallen = fallen if len(fallen) <= 6 else [*fallen[:5], f"{len(fallen) - 5:,} more"]
        found.append(
            f"Recall really fell for {_joined(fallen)}."
            if fallen
            else "No class's recall fell by more than chance could explain."
        )
    return found


def findings(summary: AnySummary) -> list[str]:
    if isinstance(summary, Summary):
        found = _of_matrix(summary)
    else:
        found = _of_scores(summary) if isinstance(summary, ScoreSummary) else of_contrast(summary)
    return [*found, *summary.grid.cautions]
