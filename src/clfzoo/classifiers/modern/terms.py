"""Rows as a few bounded numbers for each column, for the network and the other smooth models.

A nominal cell sets the one term of its value, so the work does not grow with the number of values.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.core.numeric import MAX_INDICATORS, SHRINK
from clfzoo.core.sample import Rows, Sample
from clfzoo.kernels.jit import inlined, lean_kernel

KNOTS = 32
SOFT_LIMIT = 4.0  # standard scores bend toward this, so that no wild cell decides a prediction
_ROWS_FOR_SCALES = 20_000
_FARTHEST = 1e6
_TILE = 64


class Terms(NamedTuple):
    """Rows x entries. An entry gives one term a value, and a row's other terms are 0."""

    term: Codes
    value: NDArray[np.float32]

    def used(self, n_terms: int) -> Ints:
        """The terms that some row has."""
        is_used = np.zeros(n_terms, dtype=np.bool_)
        is_used[self.term] = True
        return np.flatnonzero(is_used)


class Layout(NamedTuple):
    """By column. Its terms are that for a missing cell, then its values or its score and curves."""

    first_term: Ints
    n_curves: Ints
    first_value: Ints  # in `value_terms`, or -1 for a numeric column
    value_terms: Ints  # the term of each nominal value, counted from the column's first
    centre: Floats
    factor: Floats
    knots: Floats  # columns x KNOTS: the training quantiles
    heights: Floats  # and the first curve there, which rises from -1 to 1 with the rank
    amplitudes: Floats  # of each curve


@dataclass(frozen=True, eq=False)
class TermEncoder:
    """Term 0 is the constant 1. A number gives its standard score, and some splines of its rank.

    The splines are cosines of rising frequency, so a plain ridge on ever smaller ones is a penalty
    on roughness. A cell that is missing, or a value that training lacked, has a term of its own.
    """

    layout: Layout
    source: Ints  # for each term: its column, or -1,
    order: Ints  # and which curve it is, or 0

    @classmethod
    def fit(cls, train: Sample, amplitudes: tuple[float, ...] = ()) -> "TermEncoder":
        step = -(-len(train) // _ROWS_FOR_SCALES)
        cells, weights = train.values[:, ::step] * SHRINK, train.weights[::step]
        knots, heights, n_distinct = _quantiles(cells)
        is_nominal = train.arity > 0
        n_curves = np.where(is_nominal, 0, (n_distinct - 2).clip(0, len(amplitudes)))
        by_value = [_value_terms(train, column) for column in np.flatnonzero(is_nominal).tolist()]
        widths = 2 + n_curves
        widths[is_nominal] = [1 + terms.max() for terms in by_value]
        first_term = 1 + widths.cumsum() - widths
        first_value = np.where(is_nominal, train.arity.cumsum() - train.arity, -1)
        value_terms = np.concatenate([first_term[:0], *by_value])
        scales = _standard_scales(cells, weights)
        curves = knots, heights, np.array(amplitudes, dtype=np.float64)
        source = np.repeat(np.arange(len(widths)), widths)
        order = (np.arange(len(source)) - first_term[source]).clip(0) * ~is_nominal[source]
        layout = Layout(first_term, n_curves, first_value, value_terms, *scales, *curves)
        return cls(layout, np.append(-1, source), np.append(0, order))

    @property
    def n_terms(self) -> int:
        return len(self.source)

    def encode(self, rows: Rows) -> Terms:
        shape = len(rows), 1 + len(rows.columns) + int(self.layout.n_curves.sum())
        terms = Terms(np.zeros(shape, dtype=np.uint32), np.ones(shape, dtype=np.float32))
        _encode(rows.values, self.layout, terms)
        return terms


def _value_terms(train: Sample, column: int) -> Ints:
    """The commonest values get a term each, the others one together, and unseen ones none."""
    known = ~np.isnan(cells := train.values[column])
    totals = np.bincount(cells[known].astype(np.int64), train.weights[known], train.arity[column])
    places = np.argsort(-totals, kind="stable").argsort()
    return np.where(totals > 0, 1 + places.clip(max=MAX_INDICATORS), 0)


def _quantiles(cells: Floats) -> tuple[Floats, Floats, Ints]:
    """Each column's knots, the first curve's heights at them, and how many of them differ."""
    last = (np.count_nonzero(~np.isnan(cells), axis=1) - 1).clip(0)
    places = (last[:, None] * np.linspace(0, 1, KNOTS)).round().astype(np.int64)
    knots = np.nan_to_num(np.take_along_axis(np.sort(cells, axis=1), places, axis=1))
    rises = np.pad(knots[:, 1:] > knots[:, :-1], ((0, 0), (1, 1)), constant_values=True)
    at = np.arange(KNOTS)
    first_equal = np.maximum.accumulate(np.where(rises[:, :-1], at, 0), axis=1)
    last_equal = np.minimum.accumulate(np.where(rises[:, 1:], at, KNOTS)[:, ::-1], axis=1)[:, ::-1]
    ranks = (first_equal + last_equal + 1) / (2 * KNOTS)
    return knots, -np.cos(np.pi * ranks), rises.sum(axis=1) - 1


def _standard_scales(cells: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each column's mean, and one over its deviation, which is 0 for a constant column."""
    low, high = np.fmin.reduce(cells, axis=1), np.fmax.reduce(cells, axis=1)
    varies = high - low > 1e-290
    width = np.where(varies, high - low, 1.0)
    known = ~np.isnan(cells)
    unit = np.where(known, (cells - low[:, None]) / width[:, None], 0.0)  # keeps the squares finite
    total = np.where(varies, known @ weights, 1.0)
    mean = unit @ weights / total
    deviation = np.sqrt((np.square(unit - mean[:, None]) * known) @ weights / total).clip(1e-9)
    return np.nan_to_num(low) + mean * width, varies / (deviation * width)


@lean_kernel
def _encode(values: Floats, layout: Layout, terms: Terms) -> None:
    """Naive twin: `naive_terms` in test_terms.py."""
    for start in range(0, values.shape[1], _TILE):
        entry = 1
        for column in range(len(values)):
            first, first_value = layout.first_term[column], layout.first_value[column]
            for row in range(start, min(start + _TILE, values.shape[1])):
                cell, index, value = values[column, row], terms.term[row], terms.value[row]
                if first_value < 0:
                    _encode_number(cell * SHRINK, layout, column, index[entry:], value[entry:])
                elif cell == cell:
                    index[entry] = first + layout.value_terms[first_value + int(cell)]
                else:
                    index[entry] = first
            entry += 1 + layout.n_curves[column]


@inlined
def _encode_number(cell: float, layout: Layout, column: int, index: Codes, value: Floats) -> None:
    first, n_curves, is_known = layout.first_term[column], layout.n_curves[column], cell == cell
    index[0], height = first + is_known, 0.0
    if is_known:
        score = (cell - layout.centre[column]) * layout.factor[column]
        score = max(-_FARTHEST, min(score, _FARTHEST))
        value[0] = score / math.sqrt(1 + (score / SOFT_LIMIT) ** 2)
        if n_curves:
            height = _interpolate(cell, layout.knots[column], layout.heights[column])
    before, curve = 1.0, height
    for order in range(n_curves):
        index[1 + order] = first + 2 + order
        value[1 + order] = curve * layout.amplitudes[order] if is_known else 0.0
        before, curve = curve, 2 * height * curve - before  # Chebyshev's recurrence


@inlined
def _interpolate(cell: float, knots: Floats, heights: Floats) -> float:
    below = 0
    for knot in range(1, KNOTS - 1):
        below += knots[knot] <= cell
    if cell <= knots[below]:
        return heights[below]
    if cell >= knots[below + 1]:
        return heights[below + 1]
    share = (cell - knots[below]) / (knots[below + 1] - knots[below])
    return heights[below] + share * (heights[below + 1] - heights[below])
