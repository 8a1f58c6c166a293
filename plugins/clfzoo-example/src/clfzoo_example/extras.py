"""A step, a selector, a measure and a dataset."""

import math
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.datasets import make_moons
from sklearn.feature_selection import SelectPercentile

import clfzoo


class SignedLog(TransformerMixin, BaseEstimator):
    """A step is any scikit-learn transformer. `fit` sees only a fold's training rows."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.units_ = np.abs(X).mean(axis=0) + 1e-12
        return self

    def transform(self, X: Any) -> Any:
        return np.sign(X) * np.log1p(np.abs(X) / self.units_)


def top_half() -> SelectPercentile:
    """A selector is anything with `fit` and `get_support`."""
    return SelectPercentile(percentile=50)


def youden(outcomes: clfzoo.Outcomes) -> float:
    """A measure returns NaN where it is undefined."""
    rows_of_class = outcomes.confusion.sum(axis=1)
    if outcomes.n_classes != 2 or not rows_of_class.all():
        return math.nan
    return float((outcomes.confusion.diagonal() / rows_of_class).sum() - 1)


def moons() -> pd.DataFrame:
    """A dataset is a DataFrame, or the path of a file."""
    points, moon = make_moons(300, noise=0.25, random_state=0)
    return pd.DataFrame(points, columns=["x", "y"]).assign(moon=np.where(moon, "lower", "upper"))
