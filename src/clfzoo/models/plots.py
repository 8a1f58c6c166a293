"""The three SHAP plots. Users' names are drawn as they are: a `$` starts no formula."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from clfzoo.arrays import Floats, Ints
from clfzoo.data.dataset import Column
from clfzoo.data.notes import counted, shortened
from clfzoo.models.explanation import Explanation

MAX_COLUMNS = 20

_RAISES, _LOWERS, _NOMINAL, _MISSING = "#c0392b", "#2c6fb3", "#5b9e6b", "#999999"
_LOW_TO_HIGH = "coolwarm"
_PLAIN = {"parse_math": False, "usetex": False}


def bar(explanation: Explanation) -> Figure:
    sizes = explanation.sizes(explanation.label)
    shown = _largest(sizes)
    figure, axes = _chart(
        [_plain(explanation.schema.columns[at].name) for at in shown],
        f"What moves {explanation.quantity(explanation.label)}",
        f"Mean absolute SHAP value over {_extent(explanation)}",
    )
    axes.bar_label(axes.barh(range(len(shown)), sizes[shown], color=_LOWERS), fmt="%.3f", padding=3)
    axes.set_xlim(0, 1.15 * sizes.max() or 1)
    return figure


def beeswarm(explanation: Explanation, label: int) -> Figure:
    """A dot for each row and column. Numbers are coloured from low to high."""
    shown, columns = _largest(explanation.sizes(label)), explanation.schema.columns
    figure, axes = _chart(
        [_plain(columns[at].name) for at in shown],
        f"Each row's effects on {explanation.quantity(label)}",
        f"SHAP value for {_extent(explanation)}",
    )
    scale = ScalarMappable(cmap=_LOW_TO_HIGH)
    scale.set_clim(0, 1)
    effects = explanation.values[:, shown, label]
    for line, at in enumerate(shown):
        cells = explanation.cells[:, at]
        x, y = effects[:, line], line + _spread(effects[:, line], np.ptp(effects))
        known = ~np.isnan(cells)
        colours = _NOMINAL if columns[at].is_nominal else scale.to_rgba(_shades(cells[known]))
        axes.scatter(x[known], y[known], s=12, color=colours, linewidths=0.2, edgecolors="#555555")
        axes.scatter(x[~known], y[~known], s=12, color=_MISSING, marker="x", linewidths=0.8)
        if columns[at].is_nominal:
            _name_extremes(axes, line, columns[at], cells[known], x[known], np.ptp(effects))
    axes.axvline(0, color=_MISSING, linewidth=0.8, zorder=0)
    key = figure.colorbar(scale, ax=axes, ticks=[0, 1], aspect=30, label="The column's value")
    key.set_ticklabels(["low", "high"])
    marks = {
        ("o", _NOMINAL, "nominal"): any(columns[at].is_nominal for at in shown),
        ("x", _MISSING, "missing"): np.isnan(explanation.cells[:, shown]).any(),
    }
    if handles := [
        Line2D([], [], marker=marker, color=colour, label=text, linestyle="")
        for (marker, colour, text), is_used in marks.items()
        if is_used
    ]:
        figure.legend(handles=handles, loc="outside lower right", ncols=2, frameon=False)
    return figure


def waterfall(explanation: Explanation, label: int) -> Figure:
    """From the background's mean output, at the bottom, to the first row's."""
    effects, columns = explanation.values[0, :, label], explanation.schema.columns
    shown = _largest(np.abs(effects))
    names = [
        f"{_plain(columns[at].name)} = {_cell_text(columns[at], explanation.cells[0, at])}"
        for at in shown
    ]
    steps = effects[shown]
    if len(shown) < len(effects):
        names.append(counted(len(effects) - len(shown), "other column"))
        steps = np.append(steps, effects.sum() - steps.sum())
    base = explanation.base[label]
    output = base + effects.sum()
    figure, axes = _chart(
        names,
        f"Row {explanation.rows[0]}: {explanation.quantity(label)}",
        f"From the background's mean of {base:.3f} (dotted) to this row's {output:z.3f}",
    )
    colours = np.where(steps > 0, _RAISES, _LOWERS).tolist()
    bars = axes.barh(range(len(steps)), steps, left=output - np.cumsum(steps), color=colours)
    axes.bar_label(bars, [f"{step:+z.3f}" for step in steps], padding=3)
    axes.axvline(base, color=_MISSING, linestyle=":", zorder=0)
    axes.axvline(output, color=_MISSING, linewidth=0.8, zorder=0)
    axes.use_sticky_edges = False
    axes.margins(x=0.18)
    return figure


def _chart(names: list[str], title: str, x_label: str) -> tuple[Figure, Axes]:
    """Axes with a line for each name, from the top."""
    width = 6.5 + 0.08 * max(map(len, names))
    figure = Figure(figsize=(width, 1.6 + 0.38 * len(names)), layout="constrained")
    axes = figure.subplots()
    axes.set_yticks(range(len(names)), names, **_PLAIN)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.set_xlabel(x_label)
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(_plain(title, 80), fontdict=_PLAIN)
    return figure, axes


def _largest(sizes: Floats) -> Ints:
    return np.argsort(-sizes, kind="stable")[:MAX_COLUMNS]


def _extent(explanation: Explanation) -> str:
    n_rows, n_columns, _ = explanation.values.shape
    top = f"; the top {MAX_COLUMNS} of {n_columns:,} columns" if n_columns > MAX_COLUMNS else ""
    return counted(n_rows, "row") + top


def _spread(x: Floats, span: float) -> Floats:
    """Offsets that stack the dots of each narrow bin above and below their line."""
    bins = np.round(x / (span or 1) * 80)
    order = np.argsort(bins, kind="stable")
    place = np.empty(len(x))
    place[order] = np.arange(len(x)) - np.searchsorted(bins[order], bins[order])
    offsets = np.ceil(place / 2) * np.where(place % 2, 1, -1)
    return 0.38 * offsets / max(np.abs(offsets).max(), 5)


def _shades(cells: Floats) -> Floats:
    """From 0 to 1, such that a few extremes do not wash out the rest."""
    if not len(cells):
        return cells
    low, high = np.percentile(cells, [5, 95])
    low, high = (low, high) if low < high else (cells.min(), cells.max())
    return np.clip((cells - low) / (high - low), 0, 1) if low < high else np.full(len(cells), 0.5)


def _name_extremes(
    axes: Axes, line: int, column: Column, cells: Floats, x: Floats, span: float
) -> None:
    """Categories have no low and high, so name those that lower and raise the output most."""
    codes, group = np.unique(cells, return_inverse=True)
    means = np.bincount(group, x) / np.bincount(group)
    if len(codes) < 2 or np.ptp(means) <= 0.02 * span:
        return
    ends = [(means.argmin(), x.min(), -6, "right"), (means.argmax(), x.max(), 6, "left")]
    for at, edge, gap, side in ends:
        text = _cell_text(column, codes[at])
        style = {"textcoords": "offset points", "ha": side, "va": "center", "size": 8, **_PLAIN}
        axes.annotate(text, (edge, line), (gap, 0), **style)  # type: ignore[arg-type]
    axes.margins(x=0.15)


def _cell_text(column: Column, cell: float) -> str:
    if np.isnan(cell):
        return "missing"
    if column.values is not None:
        return _plain(column.values[int(cell)], 20)
    return str(np.datetime64(int(np.floor(cell)), "D")) if column.is_date else f"{cell:.6g}"


def _plain(text: str, width: int = 40) -> str:
    """One short line, without the control characters that an SVG file cannot hold."""
    return "".join(letter if letter.isprintable() else "?" for letter in shortened(text, width))
