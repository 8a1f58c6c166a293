"""Rows as plain numbers, for learners that take neither nominal nor missing values."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core.sample import Rows, Sample
from clfzoo.data.dataset import Column
from clfzoo.kernels.jit import inlined, lean_kernel

# Rarer values of a nominal column get no indicator, which bounds the width.
MAX_INDICATORS = 100
_TILE = 128  # rows that stay in the cache while they are written, in either layout
# Numbers are multiplied by this before they are added, so that no sum overflows. Being a power
# of two, it changes no digit.
SHRINK = 2.0**-64
_FARTHEST = 1e30  # of a scaled value, so that a row far outside the training range has a score

Scale = Literal["none", "min-max", "standard"]


@dataclass(frozen=True, eq=False)
class NumericEncoder:
    """Imputes the training mean or mode, turns nominal values into 0/1, and scales.

    A column with two values gives one indicator, of its second value.
    """

    fill: Floats  # for each input column; NaN leaves its missing cells
    source: Ints  # for each output column: the input column that it comes from,
    value: Ints  # the nominal value that it indicates, or -1,
    offset: Floats  # and its scaling
    factor: Floats
    is_scaled: bool = False

    @classmethod
    def fit(cls, train: Sample, scale: Scale = "none", *, impute: bool = True) -> "NumericEncoder":
        fill = typical_values(train) if impute else np.full(len(train.columns), np.nan)
        source, value = _output_columns(train)
        offset, factor = np.zeros(len(source)), np.ones(len(source))
        if scale != "none":
            standard = scale == "standard"
            _fit_scaling(train.values, train.weights, fill, source, value, standard, offset, factor)
        return cls(fill, source, value, offset, factor, scale != "none")

    def encode(self, rows: Rows, into: Floats | None = None) -> Floats:
        """Return rows x output columns."""
        encoded = np.empty((len(rows), len(self.source))) if into is None else into
        scaling = self.offset, self.factor, _FARTHEST if self.is_scaled else np.inf
        _encode(rows.values, self.fill, self.source, self.value, *scaling, encoded)
        return encoded

    def in_original_units(self, slopes: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
        """Restate linear scores of the scaled columns, whose slopes are scores x columns."""
        slopes = slopes * self.factor
        return slopes, intercepts - slopes @ self.offset

    def names(self, columns: tuple[Column, ...]) -> list[str]:
        """Name each output column, as `age` or `colour=red`."""
        sources = (columns[source] for source in self.source)
        return [
            f"{column.name}={column.values[value]}" if column.values else column.name
            for column, value in zip(sources, self.value, strict=True)
        ]


def encode_training(
    train: Sample, scale: Scale = "none", *, impute: bool = True
) -> tuple[NumericEncoder, Floats]:
    """Return an encoder fitted to the sample, and the sample encoded. Neither may be changed."""

    def fit() -> tuple[NumericEncoder, Floats]:
        encoder = NumericEncoder.fit(train, scale, impute=impute)
        return encoder, encoder.encode(train)

    return train.shared(("numeric", scale, impute), fit)


def typical_values(train: Sample) -> Floats:
    """Each column's weighted mean or mode, or 0 where it has no value."""
    typical = np.zeros(len(train.columns))
    _find_typical(train.values, train.weights, train.arity, np.empty(train.arity.max()), typical)
    return typical


def _output_columns(train: Sample) -> tuple[Ints, Ints]:
    arity = train.arity
    counts = np.where(arity <= 2, 1, np.minimum(arity, MAX_INDICATORS))
    source, firsts = np.repeat(np.arange(len(arity)), counts), counts.cumsum() - counts
    value = np.arange(len(source)) - np.where(arity <= 2, firsts + 1 - arity, firsts)[source]
    for column in np.flatnonzero(arity > MAX_INDICATORS):
        known = ~np.isnan(cells := train.values[column])
        totals = np.bincount(cells[known].astype(np.int64), train.weights[known], arity[column])
        commonest = np.argsort(-totals, kind="stable")[:MAX_INDICATORS]
        value[firsts[column] :][:MAX_INDICATORS] = np.sort(commonest)
    return source, value


@lean_kernel
def _find_typical(
    values: Floats, weights: Floats, arity: Ints, totals: Floats, typical: Floats
) -> None:
    """Naive twin: `naive_encoding` in test_numeric.py."""
    for column in range(len(values)):
        for value in range(arity[column]):
            totals[value] = 0.0
        # Measured from one of its cells, a constant column's mean is exact.
        origin, excess, known = np.nan, 0.0, 0.0
        for row in range(len(weights)):
            cell = values[column, row]
            if cell != cell:
                continue
            if arity[column]:
                totals[int(cell)] += weights[row]
            else:
                if not known:
                    origin = cell * SHRINK
                excess += weights[row] * (cell * SHRINK - origin)
                known += weights[row]
        mode = 0
        for value in range(arity[column]):
            mode = value if totals[value] > totals[mode] else mode
        typical[column] = (origin + excess / known) / SHRINK if known else float(mode)


@inlined
def _unscaled(cell: float, fill: float, indicated: int) -> float:
    cell = fill if cell != cell else cell
    indicator = 1.0 if cell == indicated else 0.0
    return cell if (indicated < 0) | (cell != cell) else indicator


@lean_kernel
def _fit_scaling(
    values: Floats,
    weights: Floats,
    fill: Floats,
    source: Ints,
    value: Ints,
    standard: bool,
    offset: Floats,
    factor: Floats,
) -> None:
    """Scale by the weighted mean and deviation, or by the range. A constant column becomes 0.

    Naive twin: `test_scales_span_the_range_or_have_unit_variance` in test_numeric.py.
    """
    for output in range(len(source)):
        cells, filler, indicated = values[source[output]], fill[source[output]], value[output]
        low, high, total, known = np.inf, -np.inf, 0.0, 0.0
        for row in range(len(cells)):
            cell = _unscaled(cells[row], filler, indicated)
            if cell == cell:
                cell *= SHRINK
                low, high = cell if cell < low else low, cell if cell > high else high
                total += weights[row] * cell
                known += weights[row]
        centre, spread = low if known else 0.0, high - low
        if standard and spread > 1e-300:
            centre, squares = total / known, 0.0
            per_range = 2.0 ** -math.floor(math.log2(spread))  # keeps the squares finite
            for row in range(len(cells)):
                distance = (_unscaled(cells[row], filler, indicated) * SHRINK - centre) * per_range
                squares += weights[row] * distance * distance if distance == distance else 0.0
            spread = np.sqrt(squares / (known - 1 if known > 1 else known)) / per_range
        offset[output], factor[output] = (
            centre / SHRINK,
            SHRINK / spread if spread > 1e-300 else 0.0,
        )


@lean_kernel
def _encode(
    values: Floats,
    fill: Floats,
    source: Ints,
    value: Ints,
    offset: Floats,
    factor: Floats,
    limit: float,
    encoded: Floats,
) -> None:
    """Naive twin: `naive_encoding` in test_numeric.py."""
    for first in range(0, len(encoded), _TILE):
        tile = encoded[first : first + _TILE]
        for output in range(len(source)):
            cells, filler = values[source[output], first:], fill[source[output]]
            indicated, centre, stretch = value[output], offset[output], factor[output]
            for row in range(len(tile)):
                half = 0.5 * _unscaled(cells[row], filler, indicated) - 0.5 * centre
                cell = half * (2 * stretch)
                tile[row, output] = limit if cell > limit else -limit if cell < -limit else cell
