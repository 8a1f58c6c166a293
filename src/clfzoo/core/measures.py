"""The measures. Each takes Outcomes, and returns NaN where it is undefined.

With two classes a per-class measure is the positive class's; with more it is the macro average.
scikit-learn has the same measures, but checks its input for longer than these take to compute.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core.learner import Prediction
from clfzoo.data.dataset import Target


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Actual and predicted classes, as positions among the target's classes."""

    actual: Ints
    predicted: Ints
    scores: Floats | None  # rows x classes
    calibrated: bool  # whether the scores are probabilities
    n_classes: int
    positive: int | None  # None with more than two classes

    @classmethod
    def of(cls, actual: Ints, prediction: Prediction, target: Target) -> "Outcomes":
        return cls(actual, *prediction, len(target.classes), target.positive)

    @cached_property
    def confusion(self) -> Ints:
        """Actual x predicted."""
        cells = self.actual * self.n_classes + self.predicted
        return np.bincount(cells, minlength=self.n_classes**2).reshape(-1, self.n_classes)

    @cached_property
    def counts(self) -> tuple[Ints, Ints, Ints]:
        """For each class: its rows predicted rightly, its rows, and the rows predicted as it."""
        hits = self.actual[self.actual == self.predicted]
        right, actual, predicted = (
            np.bincount(labels, minlength=self.n_classes)
            for labels in (hits, self.actual, self.predicted)
        )
        return right, actual, predicted


def accuracy(outcomes: Outcomes) -> float:
    return _ratio(np.count_nonzero(outcomes.actual == outcomes.predicted), len(outcomes.actual))


def balanced_accuracy(outcomes: Outcomes) -> float:
    right, actual, _ = outcomes.counts
    return _macro(right, actual, actual > 0)


def precision(outcomes: Outcomes) -> float:
    right, _, predicted = outcomes.counts
    return _per_class(outcomes, right, predicted)


def recall(outcomes: Outcomes) -> float:
    right, actual, _ = outcomes.counts
    return _per_class(outcomes, right, actual)


def specificity(outcomes: Outcomes) -> float:
    _, actual, _ = outcomes.counts
    return _per_class(outcomes, _true_negatives(outcomes), actual.sum() - actual)


def npv(outcomes: Outcomes) -> float:
    _, _, predicted = outcomes.counts
    return _per_class(outcomes, _true_negatives(outcomes), predicted.sum() - predicted)


def f_measure(outcomes: Outcomes) -> float:
    right, actual, predicted = outcomes.counts
    if outcomes.positive is not None and not predicted[outcomes.positive]:
        return math.nan
    return _per_class(outcomes, 2 * right, actual + predicted)


def f_macro(outcomes: Outcomes) -> float:
    right, actual, predicted = outcomes.counts
    return _macro(2 * right, actual + predicted, actual + predicted > 0)


def f_weighted(outcomes: Outcomes) -> float:
    """Weka's weighted average, which is undefined if a class with rows is never predicted."""
    right, actual, predicted = outcomes.counts
    if not predicted[actual > 0].all():
        return math.nan
    return float(np.average(2 * right / np.maximum(actual + predicted, 1), weights=actual))


def mcc(outcomes: Outcomes) -> float:
    right, actual, predicted = (counts / len(outcomes.actual) for counts in outcomes.counts)
    spread = (1 - actual @ actual) * (1 - predicted @ predicted)
    return _ratio(right.sum() - actual @ predicted, math.sqrt(spread))


def kappa(outcomes: Outcomes) -> float:
    right, actual, predicted = (counts / len(outcomes.actual) for counts in outcomes.counts)
    return _ratio(right.sum() - actual @ predicted, 1 - actual @ predicted)


def roc_auc(outcomes: Outcomes) -> float:
    def area(inside: Floats, outside: Floats) -> float:
        beaten = outside.searchsorted(inside, "left") + outside.searchsorted(inside, "right")
        return beaten.sum() / (2 * len(inside) * len(outside))

    return _against_the_rest(outcomes, area)


def pr_auc(outcomes: Outcomes) -> float:
    """Average precision."""

    def area(inside: Floats, outside: Floats) -> float:
        found = len(inside) - inside.searchsorted(inside)
        return float(np.mean(found / (found + len(outside) - outside.searchsorted(inside))))

    return _against_the_rest(outcomes, area)


def log_loss(outcomes: Outcomes) -> float:
    if outcomes.scores is None or not outcomes.calibrated:
        return math.nan
    likelihood = outcomes.scores[np.arange(len(outcomes.actual)), outcomes.actual]
    return float(-np.log(np.maximum(likelihood, np.finfo(float).eps)).mean())


def brier(outcomes: Outcomes) -> float:
    """The squared error of the positive class's probability, or the sum over more classes."""
    if outcomes.scores is None or not outcomes.calibrated:
        return math.nan
    errors = np.square(
        outcomes.scores - (outcomes.actual[:, None] == np.arange(outcomes.n_classes))
    )
    return float(
        (errors.sum(1) if outcomes.positive is None else errors[:, outcomes.positive]).mean()
    )


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def _macro(part: Ints, whole: Ints, counted: Flags) -> float:
    """A class whose own ratio is undefined counts as 0, so that ignoring a class never pays."""
    return float((part / np.maximum(whole, 1))[counted].mean())


def _per_class(outcomes: Outcomes, part: Ints, whole: Ints) -> float:
    if outcomes.positive is not None:
        return _ratio(part[outcomes.positive], whole[outcomes.positive])
    _, actual, predicted = outcomes.counts
    return _macro(part, whole, actual + predicted > 0)


def _true_negatives(outcomes: Outcomes) -> Ints:
    right, actual, predicted = outcomes.counts
    return actual.sum() - actual - predicted + right


def _against_the_rest(outcomes: Outcomes, area: Callable[[Floats, Floats], float]) -> float:
    """Average `area` of the sorted scores inside and outside each class that has both."""
    if outcomes.scores is None:
        return math.nan
    areas = []
    for label in np.unique(outcomes.actual) if outcomes.positive is None else [outcomes.positive]:
        member, scores = outcomes.actual == label, outcomes.scores[:, label]
        inside, outside = np.sort(scores[member]), np.sort(scores[~member])
        if len(inside) and len(outside):
            areas.append(area(inside, outside))
    return _ratio(sum(areas), len(areas))
