"""The measures. Each takes Outcomes, and returns NaN where it is undefined.

With two classes a per-class measure is the positive class's; with more it is the macro average.
scikit-learn has the same measures, but checks its input for longer than these take to compute.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core.learner import Prediction
from clfzoo.data.dataset import Target


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Actual and predicted classes, as positions among the target's classes.

    Attributes
    ----------
    actual, predicted : ndarray of int
        One for each test row.
    scores : ndarray of shape (rows, classes), or None
        The higher, the likelier.
    is_probability : bool
        Whether the scores are probabilities.
    n_classes : int
        How many classes the target has.
    positive : int or None
        The positive class. None with more than two.
    """

    actual: Ints
    predicted: Ints
    scores: Floats | None
    is_probability: bool
    n_classes: int
    positive: int | None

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


class Tallies(NamedTuple):
    """The counts of many sets of outcomes, with the classes on the last axis.

    A measure that reads only counts gives an array of scores for these, so a bootstrap is one call.
    """

    counts: tuple[Floats, Floats, Floats]
    positive: int | None


Counted = Outcomes | Tallies
Score = Any  # a float for Outcomes, and an array for Tallies


def accuracy(outcomes: Counted) -> Score:
    right, actual, _ = outcomes.counts
    return _ratio(right.sum(-1), actual.sum(-1))


def balanced_accuracy(outcomes: Counted) -> Score:
    right, actual, _ = outcomes.counts
    return _macro(right, actual, actual > 0)


def precision(outcomes: Counted) -> Score:
    right, _, predicted = outcomes.counts
    return _per_class(outcomes, right, predicted)


def recall(outcomes: Counted) -> Score:
    right, actual, _ = outcomes.counts
    return _per_class(outcomes, right, actual)


def specificity(outcomes: Counted) -> Score:
    right, actual, predicted = outcomes.counts
    negatives = actual.sum(-1, keepdims=True) - actual
    return _per_class(outcomes, negatives - predicted + right, negatives)


def npv(outcomes: Counted) -> Score:
    right, actual, predicted = outcomes.counts
    cleared = predicted.sum(-1, keepdims=True) - predicted
    return _per_class(outcomes, cleared - actual + right, cleared)


def f_measure(outcomes: Counted) -> Score:
    right, actual, predicted = outcomes.counts
    whole = actual + predicted
    if outcomes.positive is not None:
        whole = whole * (predicted > 0)
    return _per_class(outcomes, 2 * right, whole)


def f_macro(outcomes: Counted) -> Score:
    right, actual, predicted = outcomes.counts
    return _macro(2 * right, actual + predicted, actual + predicted > 0)


def f_weighted(outcomes: Counted) -> Score:
    """Weka's weighted average, which is undefined if a class with rows is never predicted."""
    _, actual, predicted = outcomes.counts
    ignores_a_class = ((actual > 0) & (predicted == 0)).any(-1)
    return np.where(ignores_a_class, np.nan, f_by_class_size(outcomes))[()]


def f_by_class_size(outcomes: Counted) -> Score:
    """`f_weighted`, with 0 for a class that is never predicted."""
    right, actual, predicted = outcomes.counts
    return _macro(2 * right, actual + predicted, actual)


def mcc(outcomes: Counted) -> Score:
    right, actual, predicted = _in_floats(outcomes)
    n_rows = actual.sum(-1)
    spread = (n_rows**2 - np.vecdot(actual, actual)) * (n_rows**2 - np.vecdot(predicted, predicted))
    return _ratio(n_rows * right.sum(-1) - np.vecdot(actual, predicted), np.sqrt(spread))


def kappa(outcomes: Counted) -> Score:
    right, actual, predicted = _in_floats(outcomes)
    n_rows, by_chance = actual.sum(-1), np.vecdot(actual, predicted)
    return _ratio(n_rows * right.sum(-1) - by_chance, n_rows**2 - by_chance)


READ_ONLY_COUNTS = frozenset(
    {accuracy, balanced_accuracy, precision, recall, specificity, npv, mcc, kappa}
    | {f_measure, f_macro, f_weighted}
)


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
    if outcomes.scores is None or not outcomes.is_probability:
        return math.nan
    return float(log_losses(outcomes).mean())


def brier(outcomes: Outcomes) -> float:
    if outcomes.scores is None or not outcomes.is_probability:
        return math.nan
    return float(squared_errors(outcomes).mean())


def log_losses(outcomes: Outcomes) -> Floats:
    assert outcomes.scores is not None
    likelihood = outcomes.scores[np.arange(len(outcomes.actual)), outcomes.actual]
    return -np.log(np.maximum(likelihood, np.finfo(float).eps))


def squared_errors(outcomes: Outcomes) -> Floats:
    """Of each row's probability of the positive class, or summed over more classes."""
    assert outcomes.scores is not None
    is_actual = outcomes.actual[:, None] == np.arange(outcomes.n_classes)
    errors = np.square(outcomes.scores - is_actual)
    return errors.sum(1) if outcomes.positive is None else errors[:, outcomes.positive]


def _ratio(part: Any, whole: Any) -> Score:
    return part / np.where(whole, whole, np.nan)


def _macro(part: Any, whole: Any, weights: Any) -> Score:
    """A class whose own ratio is undefined counts as 0, so that ignoring a class never pays."""
    return _ratio((part / np.where(whole, whole, 1) * weights).sum(-1), weights.sum(-1))


def _per_class(outcomes: Counted, part: Any, whole: Any) -> Score:
    if outcomes.positive is not None:
        return _ratio(part[..., outcomes.positive], whole[..., outcomes.positive])
    _, actual, predicted = outcomes.counts
    return _macro(part, whole, actual + predicted > 0)


def _in_floats(outcomes: Counted) -> list[Floats]:
    """Products of four counts overflow integers."""
    return [np.asarray(counts, dtype=np.float64) for counts in outcomes.counts]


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
