"""Names for the array types that every package passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Codes = NDArray[np.uint32]
Flags = NDArray[np.bool_]


def dense(cells: np.ndarray) -> np.ndarray:
    """As kernels take it. A read-only array would be another type, and compile them again."""
    return np.require(np.asarray(cells), requirements=["C", "W"])
