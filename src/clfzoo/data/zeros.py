"""Zeros that stand for a measurement that was never taken, as in Pima's blood pressure."""

import numpy as np

from clfzoo.arrays import Floats

_MIN_DISTINCT = 10  # fewer is a code or a short scale, where 0 is a value like any other
_MIN_GAP = 4  # in steps between the lowest measurements


def suspect_zeros(cells: Floats) -> bool:
    """Say whether a column's zeros stand apart from its other values. NaN is ignored.

    A count or an amount runs down to zero: its smallest values are as close to 0 as to each other,
    and they are common. A measurement thins out well before zero, so a pile of zeros is no part of
    it.
    """
    n_zeros = np.count_nonzero(cells == 0)
    if not n_zeros or (cells < 0).any():
        return False
    measured = cells[cells > 0]
    levels = np.unique(measured)
    if len(levels) < _MIN_DISTINCT:
        return False
    step = np.median(np.diff(levels[:_MIN_DISTINCT]))
    return bool(levels[0] > _MIN_GAP * step)
