"""A histogram of each column, by class, from a dataset's profile."""

from itertools import count
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from numpy.lib.stride_tricks import sliding_window_view

from clfzoo.arrays import Floats
from clfzoo.data.notes import listing
from clfzoo.evaluation.records import DatasetRecord
from clfzoo.report.figures import canvas
from clfzoo.report.figures.canvas import COLOURS, FAINT, MUTED, ROW, Chart
from clfzoo.report.figures.features import about_profile
from clfzoo.report.figures.labels import fitted, width_of, with_values

# In inches.
_NARROWEST, _GAP, _EDGE = 1.85, 0.28, 0.1
_TITLE, _BARS = 0.3, 0.8
_SPACE = 0.08  # between two labels
_NAMES = 0.65  # the share of a panel's width that the names of its rows may take

Box = tuple[float, float, float, float]  # left, top, right, bottom


class _Panel(NamedTuple):
    """Places are from the panel's top left corner, below its title."""

    height: float
    axis: list[tuple[float, float]]
    bars: list[list[Box]]  # for each class
    labels: list[tuple[float, float, str, str]]  # x, y, text and alignment


def distributions(record: DatasetRecord) -> Chart | None:
    histograms = [each for each in record.profile["histograms"] if each["counts"]]
    if not histograms:
        return None
    classes = np.unique(record.labels)
    by_class = len(classes) <= len(COLOURS)
    shares = []
    for histogram in histograms:
        counts = np.array(histogram["counts"])
        counts = counts[classes] if by_class else counts.sum(axis=0, keepdims=True)
        shares.append(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    names = [str(record.target.classes[each]) for each in classes]

    def draw(width: float) -> Figure:
        figure = _draw(histograms, shares, width)
        if by_class:
            keys = names
            if len(names) == 2:
                keys = with_values([record.target.name] * 2, [(names, 0), (names, 1)], 3.6)
            canvas.legend(figure, [Patch(color=c) for c in COLOURS[: len(keys)]], keys, len(keys))
        return figure

    subject = "The share of each class's rows" if by_class else "The share of rows"
    caption = f"{subject} in each range, or at each value.{about_profile(record)}"
    if withheld := [h["column"] for h in record.profile["histograms"] if h.get("is_withheld")]:
        caption += f" Left out, since their values might identify someone: {listing(withheld)}."
    return Chart.drawn("distributions", "Distributions", caption, draw)


def _draw(histograms: list[dict[str, Any]], shares: list[Floats], width: float) -> Figure:
    """Each panel goes below the shortest stack. One with long names is as wide as two."""
    room = width - 2 * _EDGE + _GAP
    ends, placed = np.zeros(int(room / (_NARROWEST + _GAP))), []
    step = room / len(ends)
    for histogram, share in zip(histograms, shares, strict=True):
        names = width_of([histogram["column"]]), width_of(histogram.get("values", ())) / _NAMES
        span = 2 if max(names) > step - _GAP else 1
        tops = sliding_window_view(ends, span).max(axis=1)
        stack = int(np.argmin(tops.round(3)))
        panel = _panel(histogram, share / share.max(), span * step - _GAP)
        placed.append((_EDGE + stack * step, tops[stack] + _TITLE, panel))
        ends[stack : stack + span] = tops[stack] + _TITLE + panel.height
    titles = fitted([each["column"] for each in histograms], 2 * step - _GAP)
    figure, axes = canvas.sheet(max(ends), width)
    for (left, top, panel), title in zip(placed, titles, strict=True):
        axes.text(left, top - 0.08, title)
        for x, y, text, side in panel.labels:
            axes.text(left + x, top + y, text, ha=side, va="center", color=MUTED)
    lines = [np.add(panel.axis, (left, top)) for left, top, panel in placed]
    axes.add_collection(LineCollection(lines, colors=FAINT, linewidths=0.8), autolim=False)
    for label, colour in enumerate(COLOURS[: len(shares[0])]):
        boxes = [np.add(panel.bars[label], (x, y, x, y)) for x, y, panel in placed]
        _fill(axes, np.concatenate(boxes), colour)
    return figure


def _fill(axes: Axes, boxes: Floats, colour: str) -> None:
    """One path for all the bars of a colour, which keeps the file small."""
    boxes = boxes[(boxes[:, :2] != boxes[:, 2:]).all(axis=1)]
    corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    axes.add_artist(PathPatch(Path.make_compound_path_from_polys(corners), color=colour, lw=0))


def _panel(histogram: dict[str, Any], shares: Floats, width: float) -> _Panel:
    """Upright bars, or a row for each value where their names would not fit side by side."""
    n_classes, n_bins = shares.shape
    values, step = histogram.get("values", []), width / n_bins
    starts = np.arange(n_bins) + 0.08 + 0.84 * np.arange(n_classes)[:, np.newaxis] / n_classes
    ends, zeros = starts + 0.84 / n_classes, np.zeros_like(shares)
    if not histogram.get("is_count") and width_of(values) > step - _SPACE:
        names, row = fitted(values, _NAMES * width), max(ROW, 0.05 * n_classes)
        left = width_of(names) + 0.07
        sides = [zeros + left, row * starts, left + (width - left) * shares, row * ends]
        labels = [(left - 0.07, row * (i + 0.5), name, "right") for i, name in enumerate(names)]
        axis = [(left, 0), (left, row * n_bins)]
        return _Panel(row * n_bins + 0.08, axis, np.stack(sides, axis=-1).tolist(), labels)
    y = _BARS + 0.11
    if histogram.get("is_count"):
        labels = [(step * (i + 0.5), y, values[i], "center") for i in _ticks(values, step)]
        labels += [(width, y, values[-1], "right")] * values[-1].endswith("+")
    elif values:
        labels = [(step * (i + 0.5), y, v, "center") for i, v in enumerate(fitted(values, step))]
    else:
        first, last = fitted(histogram["ends"], (width - _SPACE) / 2)
        labels = [(0, y, first, "left"), (width, y, last, "right")]
    sides = [step * starts, _BARS * (1 - shares), step * ends, zeros + _BARS]
    axis = [(0, _BARS), (width, _BARS)]
    return _Panel(_BARS + 0.25, axis, np.stack(sides, axis=-1).tolist(), labels)


def _ticks(values: list[str], step: float) -> list[int]:
    """Which of consecutive whole numbers to name: round ones, clear of a last such as `40+`."""
    widest, last = width_of(values[:-1]), len(values) - 1
    rounds = (n * 10**power for power in count() for n in (1, 2, 5))
    every = next(n for n in rounds if n * step >= widest + _SPACE)
    is_open = values[-1].endswith("+")
    end = step * len(values) + (-width_of(values[-1:]) - _SPACE if is_open else _EDGE)
    half = (widest if is_open else width_of(values)) / 2
    inside = [
        i for i in range(last + 1 - is_open) if half - _EDGE <= step * (i + 0.5) <= end - half
    ]
    return [i for i in inside if int(values[i]) % every == 0] or inside[:1]
