"""The features in summary, as JSON data, so that a report needs no access to the rows.

People pass run folders and reports on. So a profile names no value that only a few subjects hold,
and none of a column that may identify them.
"""

from typing import Any

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.data.audit.privacy import MIN_HOLDERS, may_identify
from clfzoo.data.dataset import Column, Dataset
from clfzoo.data.notes import counted

MAX_COLUMNS = 30
MAX_ROWS = 20_000
MAX_BINS = 16
MAX_VALUES = 24  # a nominal column with more may well hold names, whatever it is called
MAX_COUNT = 40  # whole numbers that get a bar each
_TAIL = 0.05  # of the rows
_MIN_SUBJECTS = 20  # fewer groups are sites or batches
_WITHHELD = {"values": [], "counts": [], "is_withheld": True}

Binned = tuple[Ints, dict[str, Any]]  # each distinct value's bin, and the bins' description


def profile_of(dataset: Dataset) -> dict[str, Any]:
    """Missing shares of all columns; histograms and correlations of the first, on spaced rows."""
    columns = dataset.schema.columns
    stride = -(-dataset.n_rows // MAX_ROWS)
    values, labels = dataset.values[:MAX_COLUMNS, ::stride], dataset.labels[::stride]
    n_classes = len(dataset.schema.target.classes)
    holders = np.arange(len(labels))
    if dataset.groups is not None and len(np.unique(dataset.groups)) >= _MIN_SUBJECTS:
        holders = dataset.groups[::stride].astype(np.int64)
    ordered = [i for i, column in enumerate(columns[:MAX_COLUMNS]) if len(column.values or ()) <= 2]
    return {
        "columns": [column.name for column in columns],
        "missing": np.isnan(dataset.values).mean(axis=1).tolist(),
        "rows_counted": len(labels),
        "histograms": [
            _histogram(column, cells, labels, holders, n_classes)
            for column, cells in zip(columns, values, strict=False)
        ],
        "correlated": [columns[position].name for position in ordered],
        "correlations": _correlations(values[ordered]).round(4).tolist(),
    }


def withhold_rare_values(profile: dict[str, Any]) -> None:
    """Empty the histograms of release 0.1.0 that name a rare value, or may name people."""
    for histogram in profile["histograms"]:
        values, sizes = histogram.get("values", []), np.sum(histogram["counts"], axis=0)
        if values and (
            sizes.min() < MIN_HOLDERS or may_identify(histogram["column"], values, len(values))
        ):
            histogram.update(_WITHHELD)


def _histogram(
    column: Column, cells: Floats, labels: Ints, holders: Ints, n_classes: int
) -> dict[str, Any]:
    """Counts are classes x bins. The bins are named `values`, or evenly span the `ends`.

    With `is_count`, the values are consecutive whole numbers, and the last may be open: `40+`.
    """
    known = ~np.isnan(cells)
    cells, labels = cells[known], labels[known]
    distinct, codes = np.unique(cells, return_inverse=True)
    sizes = np.bincount(np.unique(holders[known] * len(distinct) + codes) % max(len(distinct), 1))
    values = [column.values[int(cell)] for cell in distinct] if column.values else []
    if len(values) > MAX_VALUES or may_identify(column.name, values, len(distinct)):
        return {"column": column.name, **_WITHHELD}
    places, described = _as_scale(column, distinct, sizes) or _as_values(column, distinct, sizes)
    n_bins = len(described["values"]) if "values" in described else described.pop("n_bins")
    bins = places[codes]
    counts = [np.bincount(labels[bins == each], minlength=n_classes) for each in range(n_bins)]
    return {"column": column.name, **described, "counts": np.transpose(counts).tolist()}


def _as_values(column: Column, distinct: Floats, sizes: Ints) -> Binned:
    """A bar for each common value, and one for the rest."""
    is_common = sizes >= MIN_HOLDERS
    names = [_name(column, value) for value in distinct[is_common]]
    places = np.where(is_common, is_common.cumsum() - 1, len(names))
    if n_rare := len(distinct) - len(names):
        names.append(f"({counted(n_rare, 'rare value')})")
    return places, {"values": names}


def _as_scale(column: Column, distinct: Floats, sizes: Ints) -> Binned | None:
    """Bars along a scale that stops short of the few extreme rows, which join the outer bars."""
    if column.is_nominal or len(distinct) <= 2 or sizes.sum() < 2 * MIN_HOLDERS:
        return None
    low = distinct[sizes.cumsum() >= MIN_HOLDERS][0]
    high = distinct[::-1][sizes[::-1].cumsum() >= MIN_HOLDERS][0]
    if not 0 < high / 2 - low / 2 < 1e300:
        return None
    is_whole = (distinct % 1 == 0).all() and max(-low, high) < 1e9 and not column.is_date
    if is_whole and low == distinct[0] and (binned := _as_counts(distinct, sizes, high)):
        return binned
    if len(distinct) <= MAX_BINS and sizes[sizes < MIN_HOLDERS].sum() <= _TAIL * sizes.sum():
        return None
    edges = _month_edges(low, high) if column.is_date else _round_edges(low, high, is_whole)
    ends = [_name(column, edges[0]), _name(column, edges[-1])]
    ends[0] = f"≤{ends[0]}" if distinct[0] < edges[0] else ends[0]
    ends[1] += "+" * bool(distinct[-1] > edges[-1])
    return edges[1:-1].searchsorted(distinct, "right"), {"ends": ends, "n_bins": len(edges) - 1}


def _as_counts(distinct: Floats, sizes: Ints, high: float) -> Binned | None:
    """A bar for each of some small whole numbers. The last takes in a thin tail."""
    low, rare = int(distinct[0]), distinct[sizes < MIN_HOLDERS]
    last = int(min(high, low + MAX_COUNT, *rare[:1]))
    if last < high and sizes[distinct >= last].sum() > _TAIL * sizes.sum():
        return None
    if last - low >= 2 * np.count_nonzero(distinct <= last):  # few and far apart, they are codes
        return None
    names = [*map(str, range(low, last)), f"{last}{'+' if last < distinct[-1] else ''}"]
    places = (np.minimum(distinct, last) - low).astype(np.int64)
    return places, {"values": names, "is_count": True}


def _round_edges(low: float, high: float, is_whole: bool) -> Floats:
    """For whole numbers, each bar covers equally many, and at least two."""
    least = max((high - low) / MAX_BINS, 2 if is_whole else 1e-300)
    power = 10 ** np.floor(np.log10(least))
    step = next(each * power for each in (1, 2, 3, 4, 5, 10) if each * power >= least)
    first, last = np.floor(low / step), np.floor(high / step)
    return (first + np.arange(last - first + 2)) * step


def _month_edges(low: float, high: float) -> Floats:
    first, last = np.floor([low, high]).astype("datetime64[D]").astype("datetime64[M]").view(int)
    step = (last - first) // MAX_BINS + 1
    months = np.arange(first, last + step + 1, step).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(np.float64)


def _name(column: Column, cell: float) -> str:
    if column.is_date:
        return str(np.datetime64(int(cell // 1), "D"))
    if column.values:
        return column.values[int(cell)]
    return f"{cell:z.10g}" if cell % 1 == 0 else f"{cell:g}"


def _correlations(values: Floats) -> Floats:
    """Pearson's, over the rows where both columns are known, and 0 where one is constant."""
    known = (~np.isnan(values)).astype(np.float64)
    with np.errstate(all="ignore"):
        centred = np.nan_to_num(values - (np.nansum(values, 1) / known.sum(1))[:, np.newaxis])
        count, sums = known @ known.T, centred @ known.T
        spread = np.square(centred) @ known.T - np.square(sums) / count
        covariance = centred @ centred.T - sums * sums.T / count
        return np.nan_to_num(covariance / np.sqrt(spread * spread.T), posinf=0, neginf=0)
