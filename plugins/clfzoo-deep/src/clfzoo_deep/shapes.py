"""Padding. JAX compiles a program for each shape, so no shape may depend on the fold."""

from typing import NamedTuple

import numpy as np


class Layout(NamedTuple):
    """All that decides what a network's programs look like."""

    architecture: str
    units: int
    n_inputs: int
    n_outputs: int

    @classmethod
    def of(cls, architecture: str, units: int, n_columns: int, n_classes: int) -> "Layout":
        """Round up the columns and classes, which selectors and rare classes vary by fold."""
        return cls(architecture, int(units), rounded_up(n_columns), rounded_up(n_classes))


def rounded_up(count: int) -> int:
    """The first of 8, 12, 16, 24, 32, 48, 64 and so on that holds `count`."""
    power = max(8, 1 << (count - 1).bit_length())
    return power * 3 // 4 if power > 8 and count <= power * 3 // 4 else power


def padded(array: np.ndarray, *shape: int) -> np.ndarray:
    """Extend the leading axes with zeros."""
    result = np.zeros(shape + array.shape[len(shape) :], array.dtype)
    result[tuple(map(slice, array.shape))] = array
    return result
