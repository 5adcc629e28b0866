"""`confmat sweep`."""

from dataclasses import dataclass
from typing import Annotated, Any

import confmat
from confmat.cli import delivery
from confmat.cli.flags import (
    Counting,
    Labels,
    Measures,
    Text,
    Texts,
    check_amount_flag,
    flag,
    one_or_several,
    prices,
    refuse_given,
)
from confmat.cli.outputs import Outputs
from confmat.cli.program import command
from confmat.cli.reading import Amount, Files, Multilabel, Score, TagSeparator, count_files
from confmat.errors import ConfmatError, shown


@dataclass
class _Measures(Measures):
    confidence: Annotated[str, flag("Metrics", "LEVEL", "Of the intervals and of --subject-to: 0.95 by default.")] = (
        "0.95"
    )
    cost: Annotated[
        Texts, flag("Threshold", "fp=5,fn=100", "Choose the cheapest threshold. A cost of amount is the row's own.")
    ] = None


@command(
    "sweep",
    "scores.csv --score risk --plot curves.png",
    'scores.csv --score risk --maximize recall --subject-to "precision>=0.9"',
    "scores.csv --score risk --amount value --cost fp=5,fn=amount --held-out test.csv",
)
def sweep(
    files: Files,
    counting: Counting,
    labels: Labels,
    text: Text,
    measures: _Measures,
    outputs: Outputs,
    score: Score = None,
    amount: Amount = None,
    multilabel: Multilabel = False,
    tag_separator: TagSeparator = None,
    bins: Annotated[
        str | None, flag("Columns", "N[,LOW,HIGH]", "Round scores down to N steps, to bound memory.")
    ] = None,
    maximize: Annotated[str | None, flag("Threshold", "METRIC", "Choose the threshold where this is highest.")] = None,
    minimize: Annotated[str | None, flag("Threshold", "METRIC", "Choose the threshold where this is lowest.")] = None,
    subject_to: Annotated[
        Texts,
        flag("Threshold", "CONDITION", 'Keep to this on the population, as "precision>=0.9"; or to "alerts<=200".'),
    ] = None,
    held_out: Annotated[
        Texts, flag("Threshold", "FILE", "Judge the chosen threshold on these rows, which have the same columns.")
    ] = None,
) -> None:
    """Scores at every threshold: ROC AUC and its kin, and the choice of a threshold."""
    cost = prices(measures.cost)
    goal: dict[str, Any] = {"maximize": maximize, "minimize": minimize, "cost": cost, "subject_to": subject_to}
    options: dict[str, Any] = measures.options(for_constraints=bool(subject_to)) | {"cost": None}
    if not outputs.save:
        check_amount_flag(amount, cost)
    if not any(goal.values()):
        refuse_given(
            "applies at a threshold. Choose one with --maximize, --minimize or --cost.",
            prevalence=measures.prevalence,
            beta=measures.beta,
            held_out=held_out,
        )
    delivery.check_outputs(outputs, [held_out])
    columns: dict[str, Any] = {"score": one_or_several(score), "amount": amount, "bins": _bins(bins)}
    columns |= {"multilabel": multilabel, "tag_separator": tag_separator}
    result, _ = count_files(confmat.sweep, files, counting, labels, text, outputs, **columns)
    scores = delivery.named(result, outputs)
    if not any(goal.values()):
        delivery.deliver(result, scores.summary(**options), outputs)
        return
    if isinstance(scores, confmat.ClassSweep):
        raise ConfmatError(
            "A threshold is for one column of scores. Name it with --score, and its class with --positive."
        )
    confidence = measures.level if subject_to else None
    chosen = scores.choose(**goal, prevalence=measures.prevalence, beta=measures.beta, confidence=confidence)
    if held_out:
        result, _ = count_files(confmat.sweep, held_out, counting, labels, text, outputs, **columns)
        scores = delivery.named(result, outputs)
    judged = scores.at(chosen) if held_out or isinstance(scores, confmat.MultilabelSweep) else chosen
    delivery.deliver(result, judged.summary(**options), outputs)


def _bins(text: str | None) -> Any:
    if text is None:
        return None
    try:
        count, *ends = text.split(",")
        return (int(count), *map(float, ends)) if ends else int(count)
    except ValueError:
        raise ConfmatError(
            f"--bins takes a count such as 1000, or count,lowest,highest, but got {shown(text)}."
        ) from None
