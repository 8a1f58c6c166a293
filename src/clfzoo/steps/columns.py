"""What steps need to know of training columns. Row weights count throughout."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core.numeric import typical_values
from clfzoo.core.sample import Sample


def listed(names: Any) -> list[Any]:
    """The items of a list parameter: a sequence, or text with `+` between them."""
    if isinstance(names, str):
        return [name.strip() for name in names.split("+")]
    return list(names) if np.iterable(names) else [names]


def quantiles(train: Sample, shares: Sequence[float]) -> Floats:
    """Return shares x columns, which are NaN for a nominal or empty column."""
    found = np.full((len(shares), len(train.columns)), np.nan)
    weighted = np.ptp(train.weights) > 0
    for column in np.flatnonzero(train.arity == 0):
        known = ~np.isnan(train.values[column])
        cells, weights = train.values[column, known], train.weights[known]
        if len(cells) and weighted:
            found[:, column] = np.quantile(cells, shares, weights=weights, method="inverted_cdf")
        elif len(cells):
            found[:, column] = np.quantile(cells, shares)
    return found


def extremes(train: Sample) -> tuple[Floats, Floats]:
    """Each column's lowest and highest value, or NaN for an empty one."""
    return np.fmin.reduce(train.values, axis=1), np.fmax.reduce(train.values, axis=1)


def moments(train: Sample) -> tuple[Floats, Floats]:
    """Each column's mean and population standard deviation, over its known cells."""
    mean = known_means(train.values, train.weights)
    variance = known_means(np.square(train.values - mean[:, None]), train.weights)
    return mean, np.where(_varies(train), np.sqrt(variance), 0.0)


def known_means(values: Floats, weights: Floats) -> Floats:
    """The mean of each line's known cells, or 0 if it has none."""
    known = ~np.isnan(values)
    if known.all():
        return values @ weights / weights.sum()
    return np.where(known, values, 0.0) @ weights / (known @ weights).clip(np.finfo(float).tiny)


def value_counts(train: Sample, codes: Ints, n_values: int) -> Floats:
    """The weight of each value in each class, as values x classes."""
    cells = codes * train.n_classes + train.labels
    counts = np.bincount(cells, train.weights, n_values * train.n_classes)
    return counts.reshape(n_values, train.n_classes).astype(np.float64, copy=False)


def class_correlations(train: Sample) -> Floats:
    """Each column's absolute Pearson correlation with the class. A gap counts as the mean or mode.

    Nominal columns and the class stand for one 0/1 column per value, averaged by frequency.
    """
    total = train.weights.sum()
    prior = train.class_weights / total
    class_spread = np.sqrt(prior * (1 - prior).clip(0))
    per_class = np.divide(prior, class_spread, out=np.zeros_like(prior), where=class_spread > 1e-7)

    mean, varies = known_means(train.values, train.weights), _varies(train)
    centred = train.values - mean[:, None]
    centred[np.isnan(centred)] = 0.0
    shares = np.eye(train.n_classes)[train.labels] * (train.weights / total)[:, None]
    spread = np.sqrt(np.square(centred) @ train.weights / total)
    covariance = np.abs(centred @ shares) @ per_class
    found = np.divide(covariance, spread, out=np.zeros_like(mean), where=varies & (spread > 0))

    nominal = np.flatnonzero((train.arity > 0) & varies)
    modes = typical_values(train) if len(nominal) else mean
    for column in nominal:
        cells = train.values[column]
        codes = np.where(np.isnan(cells), modes[column], cells).astype(np.int64)
        joint = value_counts(train, codes, train.arity[column]) / total
        share = joint.sum(axis=1)
        covariance = np.abs(joint - np.outer(share, prior)) @ per_class
        found[column] = covariance @ np.sqrt(share / (1 - share).clip(1e-12))
    return found


def _varies(train: Sample) -> Flags:
    """The spread cannot tell, since rounding gives a constant column a tiny one."""
    low, high = extremes(train)
    return high > low
