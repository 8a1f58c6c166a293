"""For libraries whose trees hold numbers in single precision, or take 1e-7 as no difference."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.core.learner import Model, Prediction, WrappingModel
from clfzoo.core.sample import Rows, Sample, Table

AnyRows = TypeVar("AnyRows", bound=Rows)

LARGEST = 1e30  # single precision ends at 3e38, and scikit-learn adds up the cells
ORDINARY_EXPONENTS = (-6, 50)  # of 2: from about 0.01 to 1e15


def learn_in_single_precision(train: Sample, fit: Callable[[Sample], Model]) -> Model:
    """Call `fit` with each column of tiny or huge numbers brought near 1, and the extremes capped.

    A tree depends only on the order of a column's values, which both keep.
    """
    factors = scale_factors(train)
    return SinglePrecisionModel(fit(scaled(train, factors)), factors)


@dataclass(frozen=True, eq=False)
class SinglePrecisionModel(WrappingModel):
    model: Model
    factors: Floats  # for each column, a power of two

    def predict(self, rows: Rows) -> Prediction:
        return self.model.predict(scaled(rows, self.factors))


def scale_factors(train: Sample) -> Floats:
    return train.shared("single precision", lambda: _factors(train.values))


def _factors(values: Floats) -> Floats:
    """The mean exponent gives a column's usual size, which one wild cell hardly moves."""
    counted = (np.abs(values) > 0).sum(axis=1)
    exponents = (np.frexp(values)[1].sum(axis=1) / np.maximum(counted, 1)).round()
    low, high = ORDINARY_EXPONENTS
    is_ordinary = (low <= exponents) & (exponents <= high)
    return np.where(is_ordinary, 1.0, np.exp2(-exponents.clip(-1000, 1000)))


def scaled(rows: AnyRows, factors: Floats) -> AnyRows:
    """The rows in the units of the model."""
    if (factors == 1).all() and not (np.abs(rows.values) > LARGEST).any():
        return rows
    with np.errstate(over="ignore"):
        table = Table(rows.columns, (rows.values * factors[:, None]).clip(-LARGEST, LARGEST))
    return replace(rows, table=table, index=np.arange(len(rows)))
