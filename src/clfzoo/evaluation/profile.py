"""The features in summary, as JSON data, so that a report needs no access to the rows."""

from typing import Any

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.data.dataset import Column, Dataset

MAX_COLUMNS = 30
MAX_ROWS = 20_000
MAX_BINS = 16


def profile_of(dataset: Dataset) -> dict[str, Any]:
    """Missing shares of all columns; histograms and correlations of the first, on spaced rows."""
    columns = dataset.schema.columns
    stride = -(-dataset.n_rows // MAX_ROWS)
    values, labels = dataset.values[:MAX_COLUMNS, ::stride], dataset.labels[::stride]
    n_classes = len(dataset.schema.target.classes)
    ordered = [i for i, column in enumerate(columns[:MAX_COLUMNS]) if len(column.values or ()) <= 2]
    return {
        "columns": [column.name for column in columns],
        "missing": np.isnan(dataset.values).mean(axis=1).tolist(),
        "rows_counted": len(labels),
        "histograms": [
            _histogram(column, cells, labels, n_classes)
            for column, cells in zip(columns, values, strict=False)
        ],
        "correlated": [columns[position].name for position in ordered],
        "correlations": _correlations(values[ordered]).round(4).tolist(),
    }


def _histogram(column: Column, cells: Floats, labels: Ints, n_classes: int) -> dict[str, Any]:
    """Counts are classes x bins. The bins are named `values`, or evenly span the `ends`."""
    known = ~np.isnan(cells)
    cells, labels = cells[known], labels[known]
    distinct, bins, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    if column.values is None and len(distinct) > MAX_BINS:
        edges = np.linspace(distinct[0], distinct[-1], MAX_BINS + 1)
        bins, shown = np.searchsorted(edges[1:-1], cells, "right"), np.arange(MAX_BINS)
        described: dict[str, Any] = {"ends": [_name(column, edge) for edge in edges[[0, -1]]]}
    else:
        shown = np.sort(np.argsort(-sizes, kind="stable")[:MAX_BINS])
        names = [_name(column, value) for value in distinct[shown]]
        described = {"values": names}
    counts = [np.bincount(labels[bins == each], minlength=n_classes) for each in shown]
    return {"column": column.name, **described, "counts": np.transpose(counts).tolist()}


def _name(column: Column, cell: float) -> str:
    if column.is_date:
        return str(np.datetime64(int(cell // 1), "D"))
    return column.values[int(cell)] if column.values else f"{cell:g}"


def _correlations(values: Floats) -> Floats:
    """Pearson's, over the rows where both columns are known, and 0 where one is constant."""
    known = (~np.isnan(values)).astype(np.float64)
    with np.errstate(all="ignore"):
        centred = np.nan_to_num(values - (np.nansum(values, 1) / known.sum(1))[:, np.newaxis])
        count, sums = known @ known.T, centred @ known.T
        spread = np.square(centred) @ known.T - np.square(sums) / count
        covariance = centred @ centred.T - sums * sums.T / count
        return np.nan_to_num(covariance / np.sqrt(spread * spread.T), posinf=0, neginf=0)
