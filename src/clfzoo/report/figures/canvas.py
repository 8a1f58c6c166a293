"""The look that the figures share, and their files.

Margins are set in inches, as a layout engine would draw each figure a second time. A figure is
laid out twice: wide for its files and a screen, and narrow for a phone.
"""

import io
import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

from clfzoo.report.figures.labels import FONT, SIZE, fallback_fonts, fitted, width_of
from clfzoo.report.ownership import MAKER

INK, MUTED, FAINT, GRID = "#1c2430", "#5d6878", "#b4bcc8", "#e6e9ee"
BLUE, ORANGE, GREEN = "#1f66b3", "#d55e00", "#00875f"
# After Okabe and Ito, whose colours stay apart for colour-blind readers.
COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9")

WIDTH = 9.0  # inches
NARROW = 4.2  # at which the text has 10 pixels on a screen of 360
ROW = 0.19  # for a line of text
_CHARACTER = 0.07
_KEY = 0.42  # a legend's mark, and the space around it
_DPI = 150
_STYLE: Any = {
    "text.parse_math": False,  # users' text stays text
    "text.hinting": "no_hinting",  # or a PNG's text is wider than was measured
    "font.size": SIZE,
    "font.sans-serif": [FONT, "Helvetica", "Arial"],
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
    "legend.handlelength": 1.5,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "legend.borderpad": 0,
}


class Chart(NamedTuple):
    name: str  # of its files
    title: str
    caption: str
    figure: Figure
    narrow: Figure | None = None  # without it, a phone scrolls across the figure

    @classmethod
    def drawn(
        cls, name: str, title: str, caption: str, draw: Callable[[float], Figure | None]
    ) -> "Chart":
        """`draw` takes a width. It may return None for the narrow one."""
        return cls(name, title, caption, cast(Figure, draw(WIDTH)), draw(NARROW))


class _NotebookFigure(Figure):
    """A notebook draws a plain Figure only once pyplot has set up its backend."""

    def _repr_png_(self) -> bytes:
        with styled():
            return files_of(self)["png"]


class _SpacedTicks(AutoLocator):
    """As many round numbers as have room on an x axis, however many digits they need."""

    def __init__(self, inches: float) -> None:
        super().__init__()
        self._inches = inches

    def tick_values(self, vmin: float, vmax: float) -> Any:
        for n_bins in range(min(9, int(self._inches / 0.4)), 0, -1):
            self.set_params(nbins=n_bins, min_n_ticks=min(2, n_bins))
            ticks = super().tick_values(vmin, vmax)
            widest = width_of(f"{tick:.6g}" for tick in np.round(ticks, 10))
            if (ticks[1] - ticks[0]) * self._inches >= max(0.45, widest + 0.15) * (vmax - vmin):
                break
        return ticks


def files_of(figure: Figure) -> dict[str, bytes]:
    """The contents of each, by suffix."""
    png = io.BytesIO()
    metadata = {"Software": MAKER}
    figure.savefig(png, format="png", dpi=_DPI, metadata=metadata, pil_kwargs={"compress_level": 2})
    return {"png": png.getvalue(), "svg": svg_of(figure)}


def svg_of(figure: Figure) -> bytes:
    svg = io.BytesIO()
    metadata = {"Creator": MAKER, "Date": None, "Format": None, "Type": None}
    figure.savefig(svg, format="svg", metadata=metadata)
    return svg.getvalue()


@contextmanager
def styled() -> Iterator[None]:
    """Build and save charts inside this. The user's own settings come back afterwards."""
    fonts = logging.getLogger("matplotlib.font_manager")
    level = fonts.level
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({**_STYLE, "font.family": ["sans-serif", *fallback_fonts()]})
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has it for the SVG
        fonts.setLevel(logging.ERROR)  # it warns of a fallback font that comes in one weight
        try:
            yield
        finally:
            fonts.setLevel(level)


def label(text: object, most: int = 40) -> str:
    """One text, as wide as `most` characters. Names that must differ go through `fitted`."""
    return fitted([text], most * _CHARACTER)[0]


def axes_at(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, up = figure.get_size_inches()
    # The places of the title and the x label are otherwise found by measuring every other label.
    with matplotlib.rc_context({"axes.titley": 1.0}):
        axes = figure.add_axes((left / across, bottom / up, width / across, height / up))
    axes.xaxis.set_label_coords(0.5, -0.29 / height)
    axes.xaxis.set_major_locator(_SpacedTicks(width))
    return axes


def sheet(height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    """A figure to draw on in inches, from its top left corner. Axes for each panel are slow."""
    figure = _NotebookFigure(figsize=(width, height))
    axes = axes_at(figure, 0, 0, width, height)
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def room_for_names(width: float) -> float:
    """How much of a figure's width the names of its rows may take."""
    return 0.48 * width


def rows_of(
    names: Sequence[str], quantity: str, width: float = WIDTH, row: float = ROW
) -> tuple[Figure, Axes]:
    """Axes with a named row at each y from 0 down. `quantity` names the x axis."""
    labels = fitted(names, room_for_names(width))
    # The 4% are for a figure that its user draws, with hinting.
    left, height = max(1.04 * width_of(labels) + 0.1, 0.3), row * (len(labels) + 0.6)
    across = width - left - 0.28
    figure = _NotebookFigure(figsize=(width, height + 0.6))
    axes = axes_at(figure, left, 0.5, across, height)
    axes.set(ylim=(len(labels) - 0.2, -0.8), yticks=[], xlabel=fitted([quantity], width - 0.2)[0])
    overhang = max(0, width_of([axes.get_xlabel()]) / 2 - across / 2 - 0.2)
    axes.xaxis.set_label_coords(0.5 - overhang / across, -0.29 / height)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    place = axes.get_yaxis_transform()
    for y, text in enumerate(labels):
        axes.text(-0.07 / across, y, text, ha="right", va="center", transform=place)
    return figure, axes


def title(axes: Axes, text: str) -> None:
    """For a figure that stands alone. On a page, the chart's title does this."""
    figure = _figure_of(axes)
    left, _, across, height = _inches(axes)
    width = figure.get_figwidth()
    _enlarge(figure, top=0.25)
    (text,) = fitted([text], width - 0.2, size=SIZE + 2)
    place = (width / 2 - left) / across, 1 + 0.1 / height
    axes.text(*place, text, size=SIZE + 2, ha="center", transform=axes.transAxes)


def name_y_axis(axes: Axes, name: str) -> None:
    """Call this once the limits are set. Long numbers on the axis widen the figure."""
    figure = _figure_of(axes)
    left, _, across, height = _inches(axes)
    numbers = axes.yaxis.get_major_formatter().format_ticks([*axes.yaxis.get_majorticklocs()])
    distance = width_of(numbers) + 0.16
    axes.set_ylabel(fitted([name], height)[0])
    axes.yaxis.set_label_coords(-distance / across, 0.5)
    _enlarge(figure, left=distance + ROW - left)


def legend(
    figure: Figure, handles: Sequence[Any], names: Sequence[str], across: int = 4, gap: float = 0
) -> None:
    """Above the axes and `gap` inches over them, in as many columns as fit. The figure grows."""
    width, height = figure.get_size_inches()
    labels = fitted(names, width - _KEY - 0.1)

    def fits(n_columns: int) -> bool:
        columns = np.array_split(np.arange(len(labels)), n_columns)
        return sum(width_of(labels[i] for i in each) + _KEY for each in columns) <= width

    n_columns = max(filter(fits, range(1, min(across, len(labels)) + 1)), default=1)
    top = max(axes.get_position().y1 for axes in figure.axes) * height
    _enlarge(figure, top=top + gap + 0.2 * -(-len(labels) // n_columns) + 0.12 - height)
    figure.legend(handles, labels, loc="upper center", ncols=n_columns)


def size_of(axes: Axes) -> Any:
    """Its width and height, in inches."""
    return _inches(axes)[2:]


def _inches(axes: Axes) -> Any:
    return axes.get_position().bounds * np.tile(_figure_of(axes).get_size_inches(), 2)


def _figure_of(axes: Axes) -> Figure:
    return cast(Figure, axes.figure)


def _enlarge(figure: Figure, left: float = 0, top: float = 0) -> None:
    """Add margins, while the axes keep their sizes."""
    left, top = max(left, 0), max(top, 0)
    places = [_inches(axes) + np.array([left, 0, 0, 0]) for axes in figure.axes]
    figure.set_size_inches(figure.get_size_inches() + np.array([left, top]))
    for axes, place in zip(figure.axes, places, strict=True):
        axes.set_position(place / np.tile(figure.get_size_inches(), 2))
