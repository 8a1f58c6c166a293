"""The classifier under test: bare, without the adapters that would hide its faults."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clfzoo.arrays import Floats
from clfzoo.classifiers.estimators import as_estimator
from clfzoo.core.adapting import Capabilities
from clfzoo.core.foreign import ForeignLearner, seeded_clone
from clfzoo.core.learner import Learner
from clfzoo.registry import ClassifierRecipe
from clfzoo.testing.problems import Problem
from clfzoo.testing.rules import require

SEED = 7

# On the easy tables, ZeroR is right about 55% of the rows or fewer, and a single split about 90%.
MIN_ACCURACY = 0.75


class Subject:
    def __init__(self, recipe: ClassifierRecipe) -> None:
        self.recipe = recipe
        self.is_baseline = recipe.spec.baseline

    @cached_property
    def learner(self) -> Learner:
        """What a comparison runs."""
        return self.recipe.build()

    @cached_property
    def declared(self) -> Capabilities:
        learner = self.learner
        if isinstance(learner, ForeignLearner):
            weights = learner.takes_weights
            return Capabilities(learner.nominal, learner.missing, weights, learner.multiclass)
        return Capabilities(True, True, learner.takes_weights, True)

    def unfitted(self) -> Any:
        learner = self.learner
        bare = learner.classifier if isinstance(learner, ForeignLearner) else as_estimator(learner)
        return seeded_clone(bare, SEED)

    def given(self, features: pd.DataFrame) -> Any:
        """A copy, in the form that the spec asks for."""
        return features.copy() if self.declared.nominal else features.to_numpy(float, copy=True)

    def fitted(self, problem: Problem) -> Any:
        extra = {} if problem.weights is None else {"sample_weight": problem.weights.copy()}
        classifier = self.unfitted()
        classifier.fit(self.given(problem.features), problem.labels.copy(), **extra)
        return classifier

    def predicted(self, classifier: Any, problem: Problem) -> np.ndarray:
        predicted = np.asarray(classifier.predict(self.given(problem.new_features))).ravel()
        wanted = len(problem.new_labels)
        require(
            len(predicted) == wanted, f"predict gave {len(predicted)} labels for {wanted} rows."
        )
        for unknown in set(predicted.tolist()) - set(problem.labels.tolist()):
            require(False, f"predict gave {unknown!r}, which is none of the labels given to fit.")
        return predicted

    def scores(self, classifier: Any, features: pd.DataFrame) -> Floats | None:
        """Rows x classes in sorted order: probabilities, decision scores, or None for neither."""
        if hasattr(classifier, "predict_proba"):
            scores = np.asarray(classifier.predict_proba(self.given(features)), dtype=np.float64)
        elif self._gives_labels_alone(classifier, features):
            return None
        else:
            scores = np.asarray(classifier.decision_function(self.given(features)), np.float64)
            if scores.size == len(features):
                scores = np.column_stack([-scores.ravel(), scores.ravel()])
        require(scores.ndim == 2, "Its scores are not a table with a column for each class.")
        require(not np.isnan(scores).any(), "Some of its scores are NaN.")
        classes = getattr(classifier, "classes_", np.arange(scores.shape[1]))
        require(len(classes) == scores.shape[1], "Its scores lack a column for each of classes_.")
        return scores[:, np.argsort(classes)]

    def answers(self, classifier: Any, features: pd.DataFrame) -> Floats:
        """All that it says about each row: the label, then any scores."""
        labels = np.asarray(classifier.predict(self.given(features)), dtype=np.float64)
        scores = self.scores(classifier, features)
        return np.column_stack([labels] if scores is None else [labels, scores])

    def require_learning(self, problem: Problem) -> None:
        classifier = self.fitted(problem)
        self.require_accuracy(self.predicted(classifier, problem), problem)
        if (scores := self.scores(classifier, problem.new_features)) is not None:
            n_classes = len(np.unique(problem.labels))
            shape = (len(problem.new_labels), n_classes)
            require(
                scores.shape == shape, f"Its scores have the shape {scores.shape}, not {shape}."
            )

    def require_accuracy(self, predicted: np.ndarray, problem: Problem, of: str = "It") -> None:
        accuracy = np.mean(predicted == problem.new_labels)
        zeror = np.unique(problem.new_labels, return_counts=True)[1].max() / len(predicted)
        require(
            self.is_baseline or accuracy >= MIN_ACCURACY,
            f"{of} got {accuracy:.0%} of an easy table right. ZeroR gets {zeror:.0%}, and the"
            f" rule asks for {MIN_ACCURACY:.0%}.",
        )

    def _gives_labels_alone(self, classifier: Any, features: pd.DataFrame) -> bool:
        if not isinstance(classifier, Learner):
            return not hasattr(classifier, "decision_function")
        # A Learner shows only in a prediction whether it has decision scores.
        estimator: Any = classifier
        try:
            estimator.decision_function(self.given(features[:1]))
        except AttributeError:
            return True
        return False
