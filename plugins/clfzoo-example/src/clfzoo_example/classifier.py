"""A scikit-learn classifier. Put your own idea in `fit` and `predict_proba`."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data


class ExampleClassifier(ClassifierMixin, BaseEstimator):
    """The nearer a row is to a class's mean, the likelier that class."""

    # Set parameters with `-c example:sharpness=2`. If you draw random numbers, add
    # `random_state=None` and draw them from that: clfzoo sets it for each fold.
    def __init__(self, sharpness: float = 1.0) -> None:
        self.sharpness = sharpness

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        self.classes_ = np.unique(y)
        self.scaler_ = StandardScaler().fit(X, sample_weight=weights)
        scaled = self.scaler_.transform(X)
        self.means_ = np.array(
            [np.average(scaled[y == c], axis=0, weights=weights[y == c]) for c in self.classes_]
        )
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        scaled = self.scaler_.transform(validate_data(self, X, reset=False))
        distances = euclidean_distances(scaled, self.means_, squared=True)
        return softmax(-self.sharpness * distances / 2, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]
