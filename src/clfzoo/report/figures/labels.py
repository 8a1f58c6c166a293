"""Measure text, and shorten names to a width so that they still differ.

Text is measured in DejaVu Sans, which comes with Matplotlib. It is wider than the Helvetica or
Arial that a browser takes in its place, so a label that fits here fits there.
"""

import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import LoadFlags

from clfzoo.report.text import harmless

SIZE = 9  # points
FONT = "DejaVu Sans"
# For Chinese, Japanese and Korean, as Linux, macOS and Windows install them.
_CJK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei"),
    *("Arial Unicode MS", "Hiragino Sans GB", "Hiragino Sans", "Apple SD Gothic Neo"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
)
_WORD = re.compile(r"[\W_]*(?:[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+|$)")
_LONGEST = 400  # characters that are considered of a name


@cache
def fallback_fonts() -> list[str]:
    """The installed families that draw what DejaVu Sans cannot."""
    installed = set(font_manager.get_font_names())
    return [name for name in _CJK_FONTS if name in installed][:3]


def width_of(texts: Iterable[str], size: float = SIZE) -> float:
    """That of the widest, in inches."""
    return size / 72 * max((sum(map(_advance, text)) for text in texts), default=0)


def fitted(
    names: Iterable[object], width: float, endings: Sequence[str] = (), size: float = SIZE
) -> list[str]:
    """A different label for each name, of at most `width` inches.

    A name that is too long keeps the words in which it differs from the others, then its start
    and its end. Labels that are still alike are numbered. `endings` are added uncut.
    """
    texts = [*map(_plain, names)]
    found: list[str] = []
    for text, ending in zip(texts, endings or [""] * len(texts), strict=True):
        for number in range(1, len(texts) + 1):
            suffix = f" ({number})" * (number > 1) + ending
            label = _shortened(text, texts, (width - width_of([suffix], size)) * SIZE / size)
            if label + suffix not in found:
                break
        found.append(label + suffix)
    return found


def one_of(names: Sequence[str], position: int, width: float) -> str:
    """The label of one name, which keeps what tells it from those that are not shown."""
    return _shortened(_plain(names[position]), [*map(_plain, names)], width)


def with_values(
    names: Sequence[str], values: Sequence[tuple[Sequence[str], int] | None], width: float
) -> list[str]:
    """Labels such as `smoker = no`. A value is given as all of its column's, and its position."""
    endings = [
        f" = {one_of(*value, max(0.4 * width, width - width_of([f'{name} = '])))}" if value else ""
        for name, value in zip(names, values, strict=True)
    ]
    return fitted(names, width, endings)


def _plain(name: object) -> str:
    return " ".join(harmless(name).split())


def _fork(text: str, other: str) -> int:
    """The place at which two texts part."""
    unlike = (at for at, (a, b) in enumerate(zip(text, other, strict=False)) if a != b)
    return next(unlike, min(len(text), len(other)))


def _shortened(text: str, others: Sequence[str], width: float) -> str:
    if width_of([text]) <= width + 1e-9:
        return text
    # How soon each character is given up: the middle first, and last the words that differ.
    places = np.arange(len(text), dtype=float)
    cost = np.minimum(places + 1, 2 * (len(text) - places))
    forks = {_fork(text, other) for other in others if other != text}
    for word in _WORD.finditer(text):
        start, end = word.span()
        letters = end - len(word[0].lstrip(" _"))
        for fork in (max(fork, letters) for fork in forks if start <= fork < end):
            cost[letters:end] = np.minimum(cost[letters:end], 0.4 * abs(places[letters:end] - fork))
    order, best = np.argsort(cost, kind="stable")[:_LONGEST].tolist(), "…"
    low, high = 0, len(order)
    while high - low > 1:
        middle = (low + high) // 2
        if width_of([label := _keeping(text, order[:middle])]) <= width:
            low, best = middle, label
        else:
            high = middle
    return best


def _keeping(text: str, places: list[int]) -> str:
    parts, last = [], -1
    for place in sorted(places):
        parts.append("…" + text[place] if place > last + 2 else text[last + 1 : place + 1])
        last = place
    return "".join(parts) + ("…" if last < len(text) - 2 else text[last + 1 :])


@cache
def _advance(character: str) -> float:
    """In ems. What no font has is drawn as a box, which is wider than any Chinese character."""
    families = [font_manager.FontProperties(family=[name]) for name in (FONT, *fallback_fonts())]
    font = font_manager.get_font([*map(font_manager.findfont, families)])
    font.set_size(100, 72)
    widths = []
    for text in (f"H{character}H", "HH"):  # alone, only its ink would be measured
        with warnings.catch_warnings(action="ignore"):
            font.set_text(text, flags=LoadFlags.NO_HINTING)
        widths.append(font.get_width_height()[0] / 64 / 100)
    return widths[0] - widths[1]
