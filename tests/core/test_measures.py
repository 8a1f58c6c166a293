import math
from functools import partial

import numpy as np
import pytest
from sklearn import metrics

from clfzoo.core import measures
from clfzoo.core.measures import Outcomes, Tallies

COUNTING = sorted(measures.READ_ONLY_COUNTS, key=lambda measure: measure.__name__)


def outcomes_of(n_classes, n_rows=200, seed=0):
    """Rounded scores, so that many tie."""
    rng = np.random.default_rng(seed)
    actual = rng.choice(n_classes, n_rows, p=rng.dirichlet([8] * n_classes))
    odds = rng.integers(1, 5, size=(n_rows, n_classes)) + np.eye(n_classes)[actual]
    scores = odds / odds.sum(axis=1, keepdims=True)
    return Outcomes(
        actual, scores.argmax(1), scores, True, n_classes, 1 if n_classes == 2 else None
    )


def labelled(actual, predicted, n_classes=2):
    positive = 1 if n_classes == 2 else None
    return Outcomes(np.array(actual), np.array(predicted), None, False, n_classes, positive)


@pytest.mark.parametrize("n_classes", [2, 3, 7])
def test_label_measures_are_scikit_learns(n_classes):
    outcomes = outcomes_of(n_classes)
    average = "binary" if n_classes == 2 else "macro"
    expected = {
        measures.accuracy: metrics.accuracy_score,
        measures.balanced_accuracy: metrics.balanced_accuracy_score,
        measures.precision: partial(metrics.precision_score, average=average),
        measures.recall: partial(metrics.recall_score, average=average),
        measures.f_measure: partial(metrics.f1_score, average=average),
        measures.f_macro: partial(metrics.f1_score, average="macro"),
        measures.f_weighted: partial(metrics.f1_score, average="weighted"),
        measures.mcc: metrics.matthews_corrcoef,
        measures.kappa: metrics.cohen_kappa_score,
    }
    for ours, theirs in expected.items():
        assert isinstance(ours(outcomes), float)
        assert ours(outcomes) == pytest.approx(theirs(outcomes.actual, outcomes.predicted)), ours
    others = [(outcomes.actual != c, outcomes.predicted != c) for c in range(n_classes)]
    others = others[1:] if n_classes == 2 else others
    for ours, theirs in [("specificity", metrics.recall_score), ("npv", metrics.precision_score)]:
        mean = np.mean([theirs(*pair) for pair in others])
        assert getattr(measures, ours)(outcomes) == pytest.approx(mean)


def summed_brier(actual, scores):
    return sum(metrics.brier_score_loss(actual == c, each) for c, each in enumerate(scores.T))


@pytest.mark.parametrize("n_classes", [2, 3, 7])
def test_score_measures_are_scikit_learns(n_classes):
    outcomes = outcomes_of(n_classes)
    scores = outcomes.scores[:, 1] if n_classes == 2 else outcomes.scores
    expected = {
        measures.roc_auc: partial(metrics.roc_auc_score, multi_class="ovr"),
        measures.pr_auc: metrics.average_precision_score,
        measures.log_loss: metrics.log_loss,
        measures.brier: metrics.brier_score_loss if n_classes == 2 else summed_brier,
    }
    for ours, theirs in expected.items():
        assert ours(outcomes) == pytest.approx(theirs(outcomes.actual, scores)), ours


@pytest.mark.parametrize("measure", COUNTING)
@pytest.mark.parametrize("n_classes", [2, 4])
def test_tallies_score_as_their_outcomes_do(measure, n_classes):
    many = [outcomes_of(n_classes, 4, seed) for seed in range(60)]
    counts = np.array([each.counts for each in many], dtype=float).swapaxes(0, 1)
    scores = measure(Tallies(tuple(counts), many[0].positive))
    np.testing.assert_allclose(scores, [measure(each) for each in many])


@pytest.mark.parametrize(
    "name",
    ["precision", "f_measure", "f_weighted", "mcc", "roc_auc", "pr_auc", "log_loss", "brier"],
)
def test_what_is_undefined_is_nan_not_zero(name):
    assert math.isnan(getattr(measures, name)(labelled([0, 1, 1], [0, 0, 0])))


def test_ignoring_a_class_costs_its_share_of_the_macro_average():
    assert measures.precision(labelled([0, 1, 2], [0, 1, 1], 4)) == pytest.approx((1 + 0.5 + 0) / 3)


def test_mcc_does_not_overflow_on_many_rows():
    actual = np.arange(1_000_000) % 2
    assert measures.mcc(labelled(actual, actual)) == pytest.approx(1)
