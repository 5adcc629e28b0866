"""Text in a picture: shown as it was typed, in a font that has it, and measured before it is drawn."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.textpath import text_to_path

POINTS = 72.0  # in an inch
LEADING = 1.25  # a line's height, over the size of its font


def label_style(texts: Iterable[str]) -> dict[str, Any]:
    """Keywords for text from the user: `$` is no formula, and other scripts get a font that has them."""
    foreign = frozenset(char for text in texts if not text.isascii() for char in text)
    families = [*matplotlib.rcParams["font.family"], *_fonts_for(foreign)]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


@functools.cache
def _fonts_for(characters: frozenset[str]) -> list[str]:
    def lacking(path: str, among: Iterable[str]) -> set[str]:
        font = font_manager.get_font(path)
        return {char for char in among if not font.get_char_index(ord(char))}

    missing = lacking(font_manager.findfont(font_manager.FontProperties()), characters)
    families: list[str] = []
    if not missing:
        return families
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:  # installed since Matplotlib last looked
        try:
            font_manager.fontManager.addfont(path)
        except (OSError, RuntimeError):
            continue
    upright = [
        entry
        for entry in font_manager.fontManager.ttflist
        if entry.style == "normal" and "Last Resort" not in entry.name
    ]
    for entry in sorted(
        upright, key=lambda entry: (entry.weight != 400, "Sans" not in entry.name, "Mono" in entry.name, entry.name)
    ):
        if missing and entry.name not in families and len(rest := lacking(entry.fname, missing)) < len(missing):
            families.append(entry.name)
            missing = rest
    return families


def widest(texts: Sequence[str], size: float) -> float:
    """The width in points of the widest text. Only the longest few are measured."""
    longest = sorted(set(texts), key=lambda text: (-len(text.encode()) - sum(map(str.isupper, text)) / 2, text))[:12]
    font = font_manager.FontProperties(family=label_style(longest)["fontfamily"], size=10)
    return max((_width(text, font) for text in longest), default=0) * size / 10


@functools.lru_cache(4096)
def _width(text: str, font: font_manager.FontProperties) -> float:
    """With an allowance for hinting, which widens small text on a screen."""
    return 1.08 * text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def fitted(wordings: Sequence[str], width: float, size: float) -> str:
    """The first wording that fits the width or, if none does, the last one on several lines."""
    for wording in wordings:
        if widest(wording.splitlines(), size) <= width:
            return wording
    lines = []
    for paragraph in wordings[-1].splitlines():
        line, *words = paragraph.split(" ")
        for word in words:
            if widest([f"{line} {word}"], size) <= width:
                line += f" {word}"
            else:
                lines.append(line)
                line = word
        lines.append(line)
    return "\n".join(lines)


def height_of(texts: Iterable[str], size: float) -> float:
    """The height in points of the text with the most lines."""
    return max(len(text.splitlines()) for text in texts) * LEADING * size
