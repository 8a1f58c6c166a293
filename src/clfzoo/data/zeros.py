"""Zeros that stand for a measurement that was never taken, as in Pima's blood pressure."""

import numpy as np

from clfzoo.arrays import Floats

_MIN_DISTINCT = 10  # fewer is a code or a short scale, where 0 is a value like any other
_MAX_ZEROS = 0.7  # a column that is nearly all zeros records something rare
_MIN_STEPS = 4.5  # from zero to the lowest measurement, in steps between measurements
_MIN_TAIL_STEPS = 2  # the same gap, in the wider steps between the lowest few
_MIN_SHARE = 0.03  # the same gap, as a share of the median


def suspect_zeros(cells: Floats) -> bool:
    """Say whether a column's zeros stand apart from its other values. NaN is ignored.

    A count or an amount runs down to zero: its smallest values are as close to 0 as to each other.
    A measurement stops well short of zero, so the zeros are no part of it.
    """
    n_zeros = np.count_nonzero(cells == 0)
    if not n_zeros or (cells < 0).any():
        return False
    measured = cells[cells > 0]
    levels = np.unique(measured)
    if len(levels) < _MIN_DISTINCT or n_zeros > _MAX_ZEROS * (n_zeros + len(measured)):
        return False
    steps = np.diff(levels[: len(levels) // 2 + 1])
    return bool(
        levels[0] > _MIN_STEPS * np.median(steps)
        and levels[0] > _MIN_TAIL_STEPS * np.median(steps[:5])
        and levels[0] > _MIN_SHARE * np.median(measured)
    )
