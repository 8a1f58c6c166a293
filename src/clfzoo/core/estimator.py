"""What turns a Learner into a scikit-learn estimator. Input is checked here, and only here."""

from dataclasses import fields
from numbers import Real
from typing import Any, Literal, Self, cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from clfzoo.arrays import Floats
from clfzoo.core.features import Features
from clfzoo.core.learner import Learner, Linear, Prediction
from clfzoo.core.odds_ratios import with_intervals
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample, as_counts
from clfzoo.data.dataset import Schema, Target
from clfzoo.errors import InputError

DEFAULT_SEED = 1


class Estimator(ClassifierMixin, BaseEstimator, Learner):
    """What each class in `clfzoo.classifiers` has, besides scikit-learn's usual methods.

    Such a class derives from this and a Learner, in that order. `fit` sets `classes_`, `schema_`
    and `model_`.
    """

    class_weight: Literal["balanced"] | dict | None = parameter(
        default=None,
        doc="Multiplies each row's weight by that of its class: a dict from label to weight, or "
        "'balanced' to give every class the same total.",
        kw_only=True,
    )

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Learn from an array, or a pandas, Polars or Arrow table, read as `compare` reads it.

        A `sample_weight` counts as that many rows, but weights too small to be counts are relative.
        Rows that share a value of `groups` stay on one side of any inner validation.
        """
        self.check_parameters()
        features = Features.of(X, self)
        validate_data(self, features.named, y, skip_check_array=True)
        name = str(getattr(y, "name", None) or "class")
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(features.named, y, groups)
        check_classification_targets(y)
        labels, classes = pd.factorize(y, sort=True)  # several times as fast as np.unique
        self.classes_ = classes.astype(y.dtype)
        target = Target(name, tuple(self.classes_.tolist()), 1 if len(self.classes_) == 2 else None)
        table = features.for_training()
        self.schema_ = Schema(table.columns, target)
        weights = _weights(sample_weight, len(labels))
        groups = None if groups is None else pd.factorize(np.asarray(groups))[0]
        sample = Sample(table, np.arange(len(labels)), target, labels, weights, groups)
        with with_intervals():
            self.model_ = self.learn(_weighted(sample, weights), DEFAULT_SEED)
        return self

    def learn(self, train: Sample, seed: int) -> Any:
        if self.class_weight is not None:
            factors = _class_factors(self.class_weight, train)
            train = _weighted(train, train.weights * factors[train.labels])
        return cast(Any, super()).learn(train, seed)

    def learn_for(self, train: Sample, seed: int, test: Rows) -> Any:
        if self.class_weight is not None:
            return self.learn(train, seed)
        return super().learn_for(train, seed, test)

    def predict(self, X: Any) -> np.ndarray:
        labels = self._predict(X).labels
        return self.classes_[labels]

    @available_if(lambda self: self.gives_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        return self._predict(X).distribution(len(self.classes_))

    @available_if(lambda self: not self.gives_probabilities)
    def decision_function(self, X: Any) -> Floats:
        scores = self._predict(X).scores
        if scores is None:
            raise AttributeError(f"{self!r} gives labels alone.")
        return scores[:, 1] if len(self.classes_) == 2 else scores

    @property
    def coef_(self) -> Floats:
        """The weight of each term, in its column's own units, if the model is linear.

        With two classes there is one row, for the second. With more, logistic models have a row
        for each class, and the SVM one for each pair, as in scikit-learn.
        """
        return self._linear("coef_").slopes

    @property
    def intercept_(self) -> Floats:
        """The constant that goes with each row of `coef_`."""
        return self._linear("intercept_").intercepts

    @property
    def terms_(self) -> np.ndarray:
        """The name of each column of `coef_`. A nominal column has a 0/1 term for each value, or
        for the second of two."""
        return np.array(self._linear("terms_").terms, dtype=object)

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of what the splits gained. A wrapper has it if its classifier has."""
        check_is_fitted(self)
        shares = self.model_.feature_importances(len(self.schema_.columns))
        if shares is None:
            raise AttributeError(f"{self!r} has no feature_importances_, as it holds no trees.")
        return shares

    def _linear(self, attribute: str) -> Linear:
        check_is_fitted(self)
        if (linear := self.model_.linear(self.schema_)) is None:
            raise AttributeError(f"{self!r} has no {attribute}, as it is not linear.")
        return linear

    def to_graphviz(self) -> str:
        """Return the fitted tree in the DOT language."""
        check_is_fitted(self)
        if (graph := self.model_.graphviz(self.schema_)) is None:
            raise TypeError(f"{self!r} is not a single tree.")
        return graph

    def __str__(self) -> str:
        text = self.model_.describe(self.schema_) if hasattr(self, "model_") else None
        return text or repr(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.classifier_tags.poor_score = self.is_weak
        return tags

    @classmethod
    def like(cls, learner: Learner) -> Self:
        """The estimator with a learner's parameters."""
        return cls(**{f.name: getattr(learner, f.name) for f in fields(cast(Any, learner))})

    def _predict(self, X: Any) -> Prediction:
        check_is_fitted(self)
        features = Features.of(X, self).in_order(getattr(self, "feature_names_in_", None))
        validate_data(self, features.named, reset=False, skip_check_array=True)
        return self.model_.predict(features.as_trained(self.schema_.columns).rows())


class SeededEstimator(Estimator):
    """An Estimator whose learner draws random numbers."""

    random_state: Any = parameter(
        default=None,
        doc="The seed. None gives the same fixed seed each time or, in a comparison, the fold's.",
        weka="-S",
    )

    def learn(self, train: Sample, seed: int) -> Any:
        if self.random_state is not None:
            seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        return cast(Any, super()).learn(train, seed)

    def learn_for(self, train: Sample, seed: int, test: Rows) -> Any:
        if self.random_state is not None:
            return self.learn(train, seed)
        return super().learn_for(train, seed, test)


def _weighted(sample: Sample, weights: Floats) -> Sample:
    """Give the rows these weights, as counts, and drop those with none."""
    if not weights.any():
        raise InputError("class_weight leaves no training row with any weight.")
    sample = sample.reweighted(as_counts(weights))
    return sample if weights.all() else sample.take(np.flatnonzero(weights))


def _class_factors(class_weight: Any, train: Sample) -> Floats:
    totals, classes = train.class_weights, train.target.classes
    if class_weight == "balanced":
        return totals[totals > 0].mean() / np.where(totals > 0, totals, 1)
    # As in scikit-learn, a label may be absent from a fold as long as each class is given.
    if (unknown := class_weight.keys() - set(classes)) and set(classes) - class_weight.keys():
        raise InputError(f"class_weight names {unknown.pop()!r}, but the classes are {classes}.")
    factors = [class_weight.get(label, 1) for label in classes]
    if not all(isinstance(factor, Real) and 0 <= float(factor) < np.inf for factor in factors):
        raise InputError(f"class_weight must hold numbers from 0, not {class_weight!r}.")
    return np.array(factors, dtype=np.float64)


def _weights(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=float, copy=True, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise InputError(f"sample_weight has the shape {weights.shape}, for {n_rows} rows.")
    if (weights < 0).any() or not weights.any():
        raise InputError("sample_weight must have no negative weight, and not be all zero.")
    return weights
