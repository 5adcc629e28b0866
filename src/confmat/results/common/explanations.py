"""The commonest proportions, explained by their own counts."""

from confmat.arrays import Array
from confmat.formulas.tally import Proportion, Tally

_F1 = "2 × precision × recall / (precision + recall), or 2 × {part} / (2 × {part} + {fp} + {fn})."
_OF_ROWS = {
    "recall": "Of the {whole} {label} cases, {part} were found.",
    "precision": "Of the {whole} rows predicted as {label}, {part} really were.",
    "specificity": "Of the {whole} cases that are not {label}, {part} were cleared.",
    "npv": "Of the {whole} rows that were cleared, {part} really were not {label}.",
    "f1": _F1,
    "accuracy": "{part} of all {whole} rows were predicted right.",
}
_OF_WEIGHTS = {
    "recall": "The {label} cases weigh {whole}, and those that were found weigh {part}.",
    "precision": "The rows predicted as {label} weigh {whole}, and those that really were weigh {part}.",
    "specificity": "The cases that are not {label} weigh {whole}, and those that were cleared weigh {part}.",
    "npv": "The rows that were cleared weigh {whole}, and those that really were not {label} weigh {part}.",
    "f1": _F1,
    "accuracy": "All rows weigh {whole}, and those predicted right weigh {part}.",
}


def explanations(is_weighted: bool) -> dict[str, str]:
    """By metric. Each has gaps for a `label` and for `counts_of`."""
    return _OF_WEIGHTS if is_weighted else _OF_ROWS


def counts_of(fraction: Proportion, tally: Tally) -> dict[str, Array]:
    return {"part": fraction.part, "whole": fraction.whole, "fp": tally.fp, "fn": tally.fn}
