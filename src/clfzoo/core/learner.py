"""The layer beneath the public estimators: no input checks, and no import of scikit-learn."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core.odds_ratios import OddsRatios, with_notes
from clfzoo.core.parameters import Configurable
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.timing import Timer, charge, timed
from clfzoo.data.dataset import Schema


class Prediction(NamedTuple):
    """What a `Model` says of some rows.

    Attributes
    ----------
    labels : ndarray of int
        Each row's class, as a position among the target's classes.
    scores : ndarray of shape (rows, classes), or None
        The higher, the likelier.
    is_probability : bool
        Whether the scores are probabilities, rather than decision scores.
    """

    labels: Ints
    scores: Floats | None
    is_probability: bool

    @classmethod
    def of(cls, probabilities: Floats) -> "Prediction":
        """Predict the likeliest class. A tie goes to the earlier one, as in Weka."""
        return cls(probabilities.argmax(axis=1), probabilities, True)

    def distribution(self, n_classes: int) -> Floats:
        """The probabilities or, without any, all the weight on the predicted class."""
        if self.is_probability and self.scores is not None:
            return self.scores
        return np.eye(n_classes)[self.labels]


class Linear(NamedTuple):
    """A linear model in the columns' own units, laid out as scikit-learn does."""

    terms: list[str]  # `age`, or `colour=red`
    slopes: Floats  # scores x terms; two classes have one score, that of the second
    intercepts: Floats


class Model(ABC):
    """What was learned. Subclasses are dataclasses of arrays, numbers and other models.

    A model keeps no Sample or Table, since those reach rows that it was not trained on.
    """

    @abstractmethod
    def predict(self, rows: Rows) -> Prediction:
        """Predict the rows, whose `values` are columns x rows, with NaN for a missing cell."""

    def describe(self, schema: Schema) -> str | None:
        """The model as text, if a person could read it."""
        return None

    def graphviz(self, schema: Schema) -> str | None:
        """The model in the DOT language, if it is a tree."""
        return None

    def details(self) -> dict[str, Any]:
        """Choices that a comparison records for each fold, such as tuned values, as JSON data."""
        return {}

    def feature_importances(self, n_columns: int) -> Floats | None:
        """Each input column's share of what the model learned, if it can tell.

        The shares sum to 1, or are all 0 where the model uses no column.
        """
        return None

    def linear(self, schema: Schema) -> Linear | None:
        """The weights of its scores, if those are linear in the columns."""
        return None

    def odds_ratios(self, schema: Schema) -> OddsRatios | None:
        """Its table of odds ratios, if it is a logistic model."""
        return None


class WrappingModel(Model):
    """A model around one other, which it shows as its own."""

    @property
    def inner(self) -> Model:
        return self.model  # type: ignore[attr-defined]

    def inner_schema(self, schema: Schema) -> Schema:
        return schema

    def odds_ratio_notes(self) -> tuple[str, ...]:
        """How the wrapper bears on the odds ratios of the model inside."""
        return ()

    def describe(self, schema: Schema) -> str | None:
        text = self.inner.describe(self.inner_schema(schema))
        notes = self.odds_ratio_notes()
        return with_notes(text, notes) if text and notes and self.odds_ratios(schema) else text

    def graphviz(self, schema: Schema) -> str | None:
        return self.inner.graphviz(self.inner_schema(schema))

    def details(self) -> dict[str, Any]:
        return self.inner.details()

    def feature_importances(self, n_columns: int) -> Floats | None:
        return self.inner.feature_importances(n_columns)

    def linear(self, schema: Schema) -> Linear | None:
        return self.inner.linear(self.inner_schema(schema))

    def odds_ratios(self, schema: Schema) -> OddsRatios | None:
        table = self.inner.odds_ratios(self.inner_schema(schema))
        return table and table._replace(notes=table.notes + self.odds_ratio_notes())


@dataclass(frozen=True, eq=False)
class Answer(Model):
    """All that is left of a model once it has predicted the only rows that it is for."""

    prediction: Prediction
    timer: Timer

    @classmethod
    def of(cls, model: Model, rows: Rows) -> "Answer":
        with timed() as timer:
            return cls(model.predict(rows), timer)

    def predict(self, rows: Rows) -> Prediction:
        charge(self.timer)
        return self.prediction


class Learner(Configurable, ABC):
    """An algorithm and its parameters. It takes nominal and missing values and any class count."""

    # These three shape its scikit-learn estimator.
    is_random: ClassVar[bool] = False  # it uses the seed, so the estimator takes `random_state`
    is_weak: ClassVar[bool] = False  # too simple for the accuracy that scikit-learn's checks demand
    fitted_attributes: ClassVar[tuple[str, ...]] = ()  # such as "coef_", for the docstring

    @abstractmethod
    def learn(self, train: Sample, seed: int) -> Model:
        """Fit a model, changing neither this learner nor the sample. The seed is below 2**31."""

    def learn_for(self, train: Sample, seed: int, test: Rows) -> Model:
        """Like `learn`, for a model that will predict these rows alone, and predict the same.

        An ensemble can then ask each member and drop it, which saves gigabytes on large tables.
        """
        return self.learn(train, seed)

    @property
    def gives_probabilities(self) -> bool:
        """If not, its models give decision scores, or labels alone."""
        return True

    @property
    def takes_weights(self) -> bool:
        """If not, boosting resamples the rows instead of weighting them."""
        return True

    @property
    def weights_are_copies(self) -> bool:
        """Whether a weight of 2 acts as two copies of a row. If so, bagging passes weights."""
        return False


def as_shares(amounts: Floats) -> Floats:
    """Scale importances to sum to 1, unless they are all 0."""
    return amounts / (amounts.sum() or 1.0)


def child_seeds(seed: int, count: int) -> list[int]:
    """Independent seeds for the members of an ensemble."""
    return [int(child) for child in np.random.default_rng(seed).integers(2**31, size=count)]
