"""The label that an answer in free text names."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby

from confmat.labels.identity import NO_LABEL, SEVERAL_LABELS, Missing, Value, jsonable, name_of

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han put no space between words, and Hangul none before a particle.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_ONE_UNSPACED = re.compile(f"[{_UNSPACED}]")
_JOINER = "[-_'./&+]"  # makes one word of non-toxic, I'd, comp.graphics, N/A and R&D
_GAP_MARKS = r'-\s_*`"'  # may part a label's words, as in not_spam and **not** spam
_GAP = re.compile(f"(?<=[^{_GAP_MARKS}])[{_GAP_MARKS}]++(?=.)", re.DOTALL)
_ANY_GAP = "\0"  # stands for one in a key
# Hyphens, dashes and quotes as typesetters and models write them, and marks that have no width.
_PLAIN = {**dict.fromkeys("\u2010\u2013\u2212", "-"), "\u2019": "'", "\u201c": '"', "\u201d": '"'}
_PLAIN |= dict.fromkeys("\xad\u200b\ufe0f", "")

# English in which a label's spelling is not an answer.
_DENIAL = re.compile(rf"(?:\b(?:not?|non|never|neither|cannot|out of)|n't)(?: an?| the)?[{_GAP_MARKS}']+\Z")
_RUNS_ON = re.compile(r""" [*_`"']*+(?!(?:is|and|or|but|because|since)\b)[^\W_]""")
_INSIDE_A_SENTENCE = re.compile(r"[\w,] \Z")
_LOOK_BACK = 20  # characters


class Extractor:
    """Reads answers in time that follows their length, and hardly the number of labels.

    >>> Extractor(["spam", "not spam"]).read("I'd say **Not Spam**.")
    'not spam'
    """

    def __init__(self, labels: Iterable[Value], case: str | None = None, pattern: re.Pattern[str] | None = None):
        self._case, self._pattern = case, pattern
        self._spellings: dict[str, dict[str, Value]] = {}
        for label in labels:
            for name in filter(None, (_plain(name_of(label)), _plain(str(jsonable(label))))):
                self._spellings.setdefault(_key(name), {}).setdefault(name, label)
        start, end = _edges()
        self._finder = re.compile(start + _any_of(sorted(self._spellings)) + end)

    def read(self, answer: str) -> Value:
        """The one label that the answer names, or else why there is none."""
        named, is_sure = set(), False
        for part in self._parts(answer):
            for label, sure in self._mentions(_plain(part)):
                named.add(label)
                is_sure |= sure
                if len(named) > 1:
                    return Missing(SEVERAL_LABELS, answer)
        return named.pop() if is_sure else Missing(NO_LABEL, answer)

    def _parts(self, answer: str) -> Iterable[str]:
        if self._pattern is None:
            return [answer]
        return (part for match in self._pattern.finditer(answer) for part in match.groups() or [match[0]] if part)

    def _mentions(self, text: str) -> Iterator[tuple[Value, bool]]:
        """Each label in the text, and whether it is sure to be meant. A doubtful one is still a rival to others."""
        lowered = _lowered(text)
        for match in self._finder.finditer(lowered):
            start, end = match.span()
            written, near = text[start:end], max(start - _LOOK_BACK, 0)
            if _is_part_of_unspaced_word(text, start, end):
                continue
            # Before another word, these are most often the pronoun and the articles.
            is_prose = match[0] in ("i", "a", "no") and bool(_RUNS_ON.match(lowered, end))
            if is_prose and match[0] == "i":
                continue
            if is_prose and written == "A":
                is_prose = not _INSIDE_A_SENTENCE.search(text, near, start)
            is_sure = not is_prose and not _DENIAL.search(lowered, near, start)
            for label in self._labels_for(written):
                yield label, is_sure

    def _labels_for(self, written: str) -> list[Value]:
        spellings = self._spellings.get(_key(written), {})
        if written in spellings:
            return [spellings[written]]
        return [
            label
            for name, label in spellings.items()
            if not self._keeps_case(name) or _GAP.sub(" ", name) == _GAP.sub(" ", written)
        ]

    def _keeps_case(self, name: str) -> bool:
        """In another case, a letter is often another label, and IT or US another word."""
        if self._case is not None:
            return self._case == "keep"
        return len(name) == 1 or (len(name) == 2 and name.isupper() and name != "NO")


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for mark, plain in _PLAIN.items():
            text = text.replace(mark, plain)
    return text.strip()


def _lowered(text: str) -> str:
    """With each character at its old place. Turkish has two letters i, and Greek two small sigmas."""
    return text.replace("\u0130", "i").lower().replace("\u0131", "i").replace("\u03c2", "\u03c3")


def _key(name: str) -> str:
    return _GAP.sub(_ANY_GAP, _lowered(name))


def _is_part_of_unspaced_word(text: str, start: int, end: int) -> bool:
    """One character is found in too many words: 是 is yes, but 不是 is no."""
    if not _ONE_UNSPACED.fullmatch(text, start, end):
        return False
    return text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()


def _any_of(keys: Sequence[str]) -> str:
    """A pattern for the longest of some sorted keys. They share their beginnings, so that few are tried at a place."""
    branches = []
    for _, group in groupby(filter(None, keys), key=lambda key: key[0]):
        alike = list(group)
        shared = os.path.commonprefix(alike)  # noqa: RUF071 (these are no paths)
        words = f"[{_GAP_MARKS}]++".join(map(re.escape, shared.split(_ANY_GAP)))
        branches.append(words + _any_of([key[len(shared) :] for key in alike]))
    if "" in keys:
        branches.append("")
    return f"(?:{'|'.join(branches)})"


@cache
def _edges() -> tuple[str, str]:
    """Patterns for where a whole word or number starts, and for where it ends."""
    # To `re`, the vowel signs of Hindi or Arabic are no part of a word.
    signs = "".join(sign for sign in map(chr, range(0x300, 0xE00)) if unicodedata.category(sign) in ("Mn", "Mc"))
    letter, unspaced = rf"(?:[^\W_{_UNSPACED}]|[{signs}])", f"[{_UNSPACED}]"
    in_number = r"(?:(?<=-)|(?<=\.)(?<!\.\.)|(?<=\d[,:]))\d"  # -4, .4, 1,400 and 12:04
    start = rf"(?:(?<!{letter})(?<!{letter}{_JOINER})(?!{in_number})|(?={unspaced}))"
    end = rf"(?:(?!{_JOINER}?{letter}|[+#%]|(?<=\d)[,:]\d)|(?<={unspaced}))"
    return start, end
