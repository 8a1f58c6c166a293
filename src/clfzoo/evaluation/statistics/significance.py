"""Tests on plain arrays.

Student's distribution is computed here because importing SciPy's takes longer than all the
statistics of a small comparison.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Floats

ALPHA = 0.05
_ROUNDING = 1e-12  # scores that differ by less are the same
_MAX_TERMS = 500


class Difference(NamedTuple):
    """The first's score less the second's. The fields are numbers, or arrays for many pairs."""

    difference: Any
    standard_error: Any
    degrees_of_freedom: Any

    @property
    def p_value(self) -> Any:
        """Two-sided. NaN where there is too little to test."""
        size = np.abs(self.difference)
        with np.errstate(all="ignore"):
            t = np.where(size < _ROUNDING, 0, size / self.standard_error)
        return t_tails(np.where(self.degrees_of_freedom > 0, t, np.nan), self.degrees_of_freedom)

    def interval(self) -> tuple[Any, Any]:
        """The difference's 95% confidence interval."""
        from scipy.special import stdtrit

        margin = stdtrit(self.degrees_of_freedom, 1 - ALPHA / 2) * self.standard_error
        return self.difference - margin, self.difference + margin


def corrected_t_test(differences: Floats, test_to_train: float) -> Difference:
    """Nadeau and Bengio's (2003) test of the folds on the last axis, leaving out those with NaN.

    Training sets overlap, so the variance of the mean is (1/folds + test/train) times the folds'.
    """
    mean, variance, count = moments(differences)
    error = np.sqrt(variance * (1 / np.maximum(count, 1) + test_to_train))
    return Difference(mean, error, count - 1)


def moments(values: Floats) -> tuple[Any, Any, Any]:
    """The mean, variance and count of the numbers on the last axis."""
    count = np.count_nonzero(~np.isnan(values), axis=-1)
    with np.errstate(all="ignore"):
        mean = np.nansum(values, -1) / count
        squares = np.nansum(np.square(values - np.expand_dims(mean, -1)), -1)
        return mean, squares / np.maximum(count - 1, 0), count


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) adjusted p-values. A NaN is no test, and stays."""
    order = np.argsort(p_values)  # NaN sorts last
    remaining = np.count_nonzero(~np.isnan(p_values)) - np.arange(len(order))
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * remaining), 1)
    return adjusted


def t_tails(t: Any, degrees_of_freedom: Any) -> Any:
    """P(|T| > |t|), which is the incomplete beta function I(df / (df + t²); df / 2, 1/2)."""
    half = np.maximum(degrees_of_freedom, 1) / 2
    log_gamma = np.vectorize(math.lgamma, otypes=[float])
    log_beta = log_gamma(half) + math.lgamma(0.5) - log_gamma(half + 0.5)
    with np.errstate(all="ignore"):
        ratio = np.square(t) / (2 * half)
        x, rest = 1 / (1 + ratio), 1 / (1 + 1 / ratio)
        direct = x < (half + 1) / (half + 2.5)  # elsewhere the complement converges sooner
        a, b = np.where(direct, half, 0.5), np.where(direct, 0.5, half)
        front = np.exp(half * np.log(x) + 0.5 * np.log(rest) - log_beta) / a
        area = front * _beta_fraction(a, b, np.where(direct, x, rest))
    return np.where(direct, area, 1 - area)[()]


def _beta_fraction(a: Floats, b: Floats, x: Floats) -> Floats:
    """The continued fraction of DLMF 8.17.22, by Lentz's method."""
    value, upper, lower = np.ones_like(x), np.ones_like(x), np.zeros_like(x)
    for term in range(1, _MAX_TERMS):
        m = term // 2
        numerator = -(a + m) * (a + b + m) if term % 2 else m * (b - m)
        d = numerator * x / ((a + term - 1) * (a + term))
        upper, lower = 1 + d / upper, 1 / (1 + d * lower)
        value = value * upper * lower
        if not np.any(np.abs(upper * lower - 1) > 1e-15):
            break
    return 1 / value
