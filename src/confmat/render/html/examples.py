"""Rows' texts on a page: whole, or marked as cut."""

from collections.abc import Sequence
from typing import Any

from confmat.render.blocks import Example
from confmat.render.wording import printable

LONGEST = 2000  # characters
_SHORTEST = 100
_MOST_IN_A_LIST = 20


def shown(lists: Sequence[Sequence[object]], characters: int) -> list[dict[str, Any]]:
    """For each list, its texts and how many were left out. Long texts are cut first, and then the last lists go."""
    examples = [
        [each if isinstance(each, Example) else Example(str(each)) for each in own[:_MOST_IN_A_LIST]] for own in lists
    ]
    lengths = [len(text) for own in examples for example in own for text in example if text]
    longest = LONGEST
    while longest > _SHORTEST and sum(min(length, longest) for length in lengths) > characters:
        longest = max(longest * 3 // 4, _SHORTEST)
    found = []
    for given, own in zip(lists, examples):
        texts = [[_cut(text, longest) for text in example] for example in own] if characters > 0 else []
        characters -= sum(min(len(text), longest) for example in own for text in example)
        found.append({"texts": texts, "left_out": len(given) - len(texts)})
    return found


def _cut(text: str, longest: int) -> str:
    """Line breaks and tabs stay as they are."""
    lines = ("\t".join(map(printable, line.split("\t"))) for line in text[:longest].splitlines())
    return "\n".join(lines) + (" … [cut short]" if len(text) > longest else "")
