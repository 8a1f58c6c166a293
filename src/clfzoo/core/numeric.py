"""Rows as plain numbers, for learners that take neither nominal nor missing values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core.sample import Rows, Sample

# Rarer values of a nominal column get no indicator, which bounds the width.
MAX_INDICATORS = 100

Scale = Literal["none", "min-max", "standard"]


@dataclass(frozen=True, eq=False)
class NumericEncoder:
    """Fills gaps with the training mean or mode, turns nominal values into 0/1, and scales.

    A column with two values gives one indicator, of its second value.
    """

    fill: Floats  # for each input column; NaN leaves the gaps
    source: Ints  # for each output column: the input column that it comes from,
    value: Ints  # the nominal value that it indicates, or -1,
    offset: Floats  # and its scaling
    factor: Floats

    def encode(self, rows: Rows) -> Floats:
        """Return rows x output columns."""
        encoded = _expand(rows, self.fill, self.source, self.value)
        encoded -= self.offset
        encoded *= self.factor
        return encoded


def encode_training(
    train: Sample, scale: Scale = "none", *, impute: bool = True
) -> tuple[NumericEncoder, Floats]:
    """Return an encoder fitted to the sample, and the sample encoded. Neither may be changed."""
    return train.shared(("numeric", scale, impute), lambda: _fit(train, scale, impute))


def typical_values(train: Sample) -> Floats:
    """Each column's weighted mean or mode, or 0 where it has no value."""
    typical = np.zeros(len(train.columns))
    for column, (cells, arity) in enumerate(zip(train.values, train.arity, strict=True)):
        known = ~np.isnan(cells)
        cells, weights = cells[known], train.weights[known]
        if arity:
            typical[column] = np.bincount(cells.astype(np.int64), weights, arity).argmax()
        elif len(cells):
            typical[column] = cells @ weights / weights.sum()
    return typical


def _fit(train: Sample, scale: Scale, impute: bool) -> tuple[NumericEncoder, Floats]:
    fill = typical_values(train) if impute else np.full(len(train.columns), np.nan)
    indicated = [_indicated(*column) for column in zip(train.values, train.arity, strict=True)]
    source = np.repeat(np.arange(len(indicated)), [len(values) for values in indicated])
    value = np.concatenate(indicated)
    encoded = _expand(train, fill, source, value)
    offset, spread = _offset_and_spread(encoded, train.weights, scale)
    factor = np.divide(1.0, spread, out=np.zeros_like(spread), where=spread > 0)
    encoded -= offset
    encoded *= factor
    return NumericEncoder(fill, source, value, offset, factor), encoded


def _indicated(cells: Floats, arity: int) -> Ints:
    if arity <= 2:
        return np.array([arity - 1])
    if arity <= MAX_INDICATORS:
        return np.arange(arity)
    counts = np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=arity)
    return np.sort(np.argsort(-counts, kind="stable")[:MAX_INDICATORS])


def _expand(rows: Rows, fill: Floats, source: Ints, value: Ints) -> Floats:
    filled = np.where(np.isnan(rows.by_row), fill, rows.by_row)
    if value.max() < 0:
        return filled
    encoded = filled.take(source, axis=1)
    np.copyto(encoded, encoded == value, where=(value >= 0) & ~np.isnan(encoded))
    return encoded


def _offset_and_spread(encoded: Floats, weights: Floats, scale: Scale) -> tuple[Floats, Floats]:
    if scale == "none":
        return np.zeros(encoded.shape[1]), np.ones(encoded.shape[1])
    low, high = np.fmin.reduce(encoded), np.fmax.reduce(encoded)
    if scale == "min-max":
        return np.nan_to_num(low), np.nan_to_num(high - low)
    total = weights.sum()
    mean = weights @ encoded / total
    variance = weights @ np.square(encoded - mean) / (total - 1 if total > 1 else total)
    return mean, np.where(high > low, np.sqrt(variance), 0.0)
