import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax

from clfzoo.classifiers.modern.blending import mixture_weights
from clfzoo.classifiers.modern.temperature import LEAST_SLOPE, fit_temperature

SHARES = np.array([0.5, 0.3, 0.2])


def drawn(slope, shifts, n_rows=20_000):
    rng = np.random.default_rng(0)
    evidence = rng.normal(0, 2, (3, n_rows))
    chances = softmax(slope * evidence + np.reshape(shifts, (3, 1)), axis=0)
    return evidence, (rng.random(n_rows) > chances.cumsum(axis=0)).sum(axis=0)


@pytest.mark.parametrize("slope", [0.1, 0.5, 3])
def test_the_true_temperature_and_shifts_are_found(slope):
    evidence, labels = drawn(slope, [0, 1, -1])
    found = fit_temperature(evidence, labels, np.ones(len(labels)), SHARES, 4)
    assert found.slope == pytest.approx(slope, rel=0.06)
    np.testing.assert_allclose(found.shifts - found.shifts[0], [0, 1, -1], atol=0.1)


def test_a_weight_counts_as_copies_of_the_row():
    evidence, labels = drawn(1, [0, 0, 0], 60)
    copies = np.arange(60) % 3 + 1
    rows = np.repeat(np.arange(60), copies)
    weighted = fit_temperature(evidence, labels, copies * 1.0, SHARES, 4)
    copied = fit_temperature(evidence[:, rows], labels[rows], np.ones(len(rows)), SHARES, 4)
    np.testing.assert_allclose(weighted.apply(evidence), copied.apply(evidence))


def test_misleading_evidence_is_not_turned_round_and_perfect_evidence_stays_finite():
    evidence, labels = drawn(-1, [0, 0, 0], 500)
    assert fit_temperature(evidence, labels, np.ones(500), SHARES, 4).slope == pytest.approx(
        LEAST_SLOPE
    )
    assert 1 < fit_temperature(evidence, evidence.argmax(0), np.ones(500), SHARES, 4).slope < 10


@pytest.mark.parametrize("n_rows", [5, 300, 20_000])
def test_the_weights_are_the_optimum_that_scipy_finds(n_rows):
    rng = np.random.default_rng(n_rows)
    right = rng.beta([[4], [3], [1], [4]], [[2], [2], [3], [2]], (4, n_rows))
    weights = rng.uniform(0.5, 1.5, n_rows)

    def loss(free):
        mixture = softmax(free)
        return (-np.log(mixture @ right) @ weights - np.log(mixture).sum()) / n_rows

    expected = softmax(minimize(loss, np.zeros(4), tol=1e-10).x)
    np.testing.assert_allclose(mixture_weights(right, weights), expected, atol=1e-3)
