"""The look that the figures share, and their files.

Margins are set in inches, as a layout engine would draw each figure a second time.
"""

import io
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clfzoo.report.text import harmless

INK, MUTED, FAINT, GRID = "#1c2430", "#5d6878", "#b4bcc8", "#e6e9ee"
BLUE, ORANGE, GREEN = "#1f66b3", "#d55e00", "#00875f"
# After Okabe and Ito, whose colours stay apart for colour-blind readers.
COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9")

WIDTH = 9.0
ROW = 0.19  # inches for a line of text
CHARACTER = 0.068  # and for a character, at most on average
BOLD_CHARACTER = 0.076
_DPI = 150
_STYLE: Any = {
    "text.parse_math": False,  # users' text stays text
    "font.size": 9,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "svg.fonttype": "none",
    "svg.hashsalt": "clfzoo",
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": GRID,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
}


class Chart(NamedTuple):
    name: str  # of its files
    title: str
    caption: str
    figure: Figure

    def files(self) -> dict[str, bytes]:
        """The contents of each, by suffix."""
        svg, png = io.BytesIO(), io.BytesIO()
        self.figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        self.figure.savefig(png, format="png", dpi=_DPI, pil_kwargs={"compress_level": 2})
        return {"svg": svg.getvalue(), "png": png.getvalue()}


@contextmanager
def styled() -> Iterator[None]:
    """Build and save charts inside this. The user's own settings come back afterwards."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has it for the SVG
        yield


def label(text: object, most: int = 40) -> str:
    """Users' text, with its middle left out if it is long."""
    text = harmless(text)
    tail = most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[len(text) - tail :]}"


def wrapped(title: str, width: float) -> str:
    """In bold, on at most two lines of that many inches."""
    most = int(width / BOLD_CHARACTER)
    return "\n".join(textwrap.wrap(label(title, 2 * most), most, max_lines=2, placeholder="…"))


def width_of(labels: Iterable[str]) -> float:
    return CHARACTER * max(map(len, labels), default=0)


def axes_at(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, up = figure.get_size_inches()
    # A title's place is otherwise found by measuring every label of the axes.
    with matplotlib.rc_context({"axes.titley": 1.0}):
        return figure.add_axes((left / across, bottom / up, width / across, height / up))


def sheet(height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    """A figure to draw on in inches, from its top left corner. Axes for each panel are slow."""
    figure = Figure(figsize=(width, height))
    axes = axes_at(figure, 0, 0, width, height)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def rows_of(names: Sequence[str], quantity: str) -> tuple[Figure, Axes]:
    """Axes with a named row at each y from 0 down, and room above for a legend."""
    labels = [label(name) for name in names]
    left, height = width_of(labels) + 0.3, ROW * (len(labels) + 0.6)
    figure = Figure(figsize=(WIDTH, height + 0.85))
    axes = axes_at(figure, left, 0.5, WIDTH - left - 0.25, height)
    axes.set(ylim=(len(labels) - 0.2, -0.8), yticks=[], xlabel=label(quantity, 90))
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    for row, text in enumerate(labels):
        axes.text(-0.01, row, text, ha="right", va="center", transform=axes.get_yaxis_transform())
    return figure, axes


def legend(figure: Figure, handles: Sequence[Any], names: Sequence[str], across: int = 4) -> None:
    figure.legend(handles, [*map(harmless, names)], loc="upper center", ncols=across)
