"""Square matrices of shaded cells, side by side."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from clfzoo.arrays import Floats
from clfzoo.report.figures import canvas
from clfzoo.report.figures.canvas import BLUE, CHARACTER, INK, MUTED, ORANGE

_SHADES = LinearSegmentedColormap.from_list("signed", [ORANGE, "#f6f7f9", BLUE])
_LARGEST_CELL = 0.62  # inches


class Matrix(NamedTuple):
    title: str
    names: Sequence[str]  # of both rows and columns
    shades: Floats  # from -1 to 1; a NaN is not drawn
    texts: Sequence[Sequence[str]]


def draw_matrices(matrices: Sequence[Matrix], key: str = "") -> Figure:
    """All have the same names, which are given once for the rows. `key` goes below."""
    names = [canvas.label(name, 26) for name in matrices[0].names]
    n, margin, gap = len(names), canvas.width_of(names) + 0.2, 0.3
    room = (canvas.WIDTH - margin - 0.1) / len(matrices)
    cell = min(_LARGEST_CELL * (1.3 if n == 2 else 1), (room - gap) / n, 7.0 / n, 4.2 / min(n, 12))
    slanted = canvas.width_of(names) > cell
    step = min(room, max(n * cell + gap, 2.1)) if len(matrices) > 1 else n * cell
    titles = [canvas.wrapped(matrix.title, max(step - 0.1, 1.7)) for matrix in matrices]
    top = 0.15 + 0.16 * max(len(title.splitlines()) for title in titles)
    bottom = top + n * cell + (0.72 * margin + 0.1 if slanted else 0.3)
    figure, axes = canvas.sheet(bottom + (0.25 if key else 0))
    axes.text(canvas.WIDTH / 2, bottom + 0.13, key, ha="center", color=MUTED)
    start = margin + max(0, canvas.WIDTH - margin - step * len(matrices)) / 2
    edges, centres = cell * np.arange(n + 1), cell * (np.arange(n) + 0.5)
    for name, y in zip(names, top + centres, strict=True):
        axes.text(start - 0.07, y, name, ha="right", va="center", color=MUTED)
    slant: Any = {"ha": "right", "rotation": 45, "rotation_mode": "anchor"}
    for position, matrix in enumerate(matrices):
        left = start + position * step
        axes.text(left, top - 0.1, titles[position], weight="bold", size=8.5, color=MUTED)
        look: Any = {"cmap": _SHADES, "vmin": -1, "vmax": 1, "edgecolors": "white", "lw": 0.6}
        axes.pcolormesh(left + edges, top + edges, matrix.shades, **look)
        for name, x in zip(names, left + centres, strict=True):
            side = slant if slanted else {"ha": "center"}
            axes.text(x, top + n * cell + 0.06, name, va="top", color=MUTED, **side)
        longest = max(len(text) for row in matrix.texts for text in row)
        size = min(9, 8.5 * cell / (CHARACTER * max(longest, 1)))
        for (row, column), text in np.ndenumerate(np.array(matrix.texts)):
            if text:
                colour = "white" if abs(matrix.shades[row, column]) > 0.65 else INK
                x, y = left + cell * (column + 0.5), top + cell * (row + 0.5)
                axes.text(x, y, str(text), ha="center", va="center", size=size, color=colour)
    return figure
