"""Every network as one scikit-learn classifier. Its fitted state holds nothing of JAX's."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

import clfzoo
from clfzoo_deep import backend
from clfzoo_deep.folds import validation_rows
from clfzoo_deep.shapes import Layout
from clfzoo_deep.trees import fit_trees, tree_probabilities

ARCHITECTURES = ("dnn", "cnn", "rnn", "lstm", "gru", "autoencoder", "patro-cnn")

# Standardised values are cut off here, so that a wild one cannot overflow single precision.
MAX_DEVIATIONS = 20.0

_COUNTS = ("units", "epochs", "patience", "batch_size")
_RANGES = {
    "learning_rate": ("above 0", lambda value: 0 < value < math.inf),
    "weight_decay": ("of at least 0", lambda value: 0 <= value < math.inf),
    "dropout": ("of at least 0 and below 1", lambda value: 0 <= value < 1),
    "validation_share": ("from 0 to 0.5", lambda value: 0 <= value <= 0.5),
}


@dataclass(eq=False, repr=False)
class NeuralClassifier(ClassifierMixin, BaseEstimator):
    """A network on standardised numbers, trained by AdamW until its held-out loss stops falling.

    `trees` names a clfzoo classifier whose out-of-fold probabilities become more inputs. After
    `fit`, `losses_` holds each epoch's held-out loss.
    """

    architecture: str = "dnn"
    trees: str | None = None
    units: int = 32
    epochs: int = 100
    patience: int = 10
    batch_size: int = 32
    learning_rate: float = 0.003
    weight_decay: float = 0.01
    dropout: float = 0.2
    validation_share: float = 0.15
    random_state: Any = None

    def check_parameters(self) -> None:
        """clfzoo calls this before a run starts."""
        if self.architecture not in ARCHITECTURES:
            self._refuse("architecture", f"one of {', '.join(ARCHITECTURES)}")
        if self.trees is not None and not hasattr(clfzoo.make(str(self.trees)), "predict_proba"):
            self._refuse("trees", "the name of a classifier that gives probabilities, or None")
        for name in _COUNTS:
            if not isinstance(value := getattr(self, name), Integral) or int(value) < 1:
                self._refuse(name, "a whole number of at least 1")
        for name, (wanted, holds) in _RANGES.items():
            if not isinstance(value := getattr(self, name), Real) or not holds(value):
                self._refuse(name, f"a number {wanted}")

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Rows that share a value of `groups` stay on one side of every inner split."""
        self.check_parameters()
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        weights = _weights(sample_weight, len(y))
        check_consistent_length(y, groups)
        X, y, used = X[weights > 0], y[weights > 0], weights > 0
        weights = weights[used] / weights[used].mean()
        groups = None if groups is None else np.asarray(groups)[used]
        self.classes_, labels = np.unique(y, return_inverse=True)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        if self.trees is not None:
            self.trees_, probabilities = fit_trees(self.trees, X, labels, weights, groups, rng)
            X = np.hstack([X, probabilities])
        self.scaler_ = StandardScaler().fit(X, sample_weight=weights)
        training = backend.training()
        examples = training.Examples(
            self._scaled(X), labels.astype(np.int32), weights.astype(np.float32)
        )
        held_out = validation_rows(labels, groups, self.validation_share, rng)
        self.weights_, self.losses_ = training.train(self._layout(), examples, held_out, self, rng)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        n_classes = len(self.classes_)
        if self.trees is not None:
            X = np.hstack([X, tree_probabilities(self.trees_, X, n_classes)])
        logs = backend.training().log_probabilities(
            self._layout(), self.weights_, self._scaled(X), n_classes
        )
        return np.exp(logs)

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _layout(self) -> Layout:
        n_columns = self.scaler_.n_features_in_
        return Layout.of(self.architecture, self.units, n_columns, len(self.classes_))

    def _scaled(self, X: np.ndarray) -> np.ndarray:
        scaled = np.asarray(self.scaler_.transform(X))
        return scaled.clip(-MAX_DEVIATIONS, MAX_DEVIATIONS).astype(np.float32)

    def _refuse(self, name: str, wanted: str) -> None:
        value = getattr(self, name)
        raise clfzoo.InputError(f"The parameter {name!r} must be {wanted}, not {value!r}.")


def _weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    weights = np.ones(n_rows) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if weights.shape != (n_rows,) or not 0 <= weights.min() <= weights.max() < math.inf:
        raise clfzoo.InputError("sample_weight needs one finite number of at least 0 for each row.")
    if not weights.any():
        raise clfzoo.InputError("sample_weight must not be all zero.")
    return weights
