"""What XGBoost and LightGBM share. Each has its own module, as each takes a second to import."""

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.core.learner import Prediction


def prediction_of(output: Floats) -> Prediction:
    """Both answer with one column for two classes, and XGBoost in single precision."""
    output = output.astype(np.float64)
    if output.ndim == 1:
        output = np.column_stack([1 - output, output])
    return Prediction.of(output / output.sum(axis=1, keepdims=True))
