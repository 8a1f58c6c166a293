from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.optimize import minimize
from scipy.special import log_softmax

from clfzoo.classifiers.functions import logistic, newton, quasi_newton
from clfzoo.classifiers.functions.logistic import LogisticLearner
from clfzoo.core.numeric import encode_training
from tests.samples import mixed_frame, sample_of, samples


def probabilities(sample, **parameters):
    return LogisticLearner(**parameters).learn(sample, 0).predict(sample).scores


def naive_probabilities(sample):
    terms = np.column_stack([np.ones(len(sample)), encode_training(sample, "standard")[1]])

    def log_chances(flat):
        scores = terms @ flat.reshape(terms.shape[1], -1)
        return log_softmax(np.column_stack([scores, np.zeros(len(terms))]), axis=1)

    def loss(flat):
        own = log_chances(flat)[np.arange(len(sample)), sample.labels]
        return 0.5 * np.square(flat[sample.n_classes - 1 :]).sum() - sample.weights @ own

    best = minimize(loss, np.zeros(terms.shape[1] * (sample.n_classes - 1)), method="SLSQP").x
    return np.exp(log_chances(best))


@given(samples(max_rows=40))
def test_newton_finds_what_a_general_optimiser_finds(sample):
    expected = naive_probabilities(sample)
    np.testing.assert_allclose(probabilities(sample, ridge=0.5), expected, atol=2e-3)


@pytest.mark.parametrize("block_cells", [10**6, 3000], ids=["dense", "sparse"])
@pytest.mark.parametrize("plain_steps", [3, 1000])
def test_quasi_newton_reaches_the_same_optimum(monkeypatch, block_cells, plain_steps):
    frame, labels = mixed_frame(1100, n_classes=3)
    rng = np.random.default_rng(0)
    frame["ward"] = rng.integers(30, size=len(frame)).astype(str)
    sample = sample_of(frame, labels, rng.uniform(0.5, 2, len(frame)))
    expected = probabilities(sample, ridge=0.1)
    monkeypatch.setattr(logistic, "MAX_NEWTON", 0)
    monkeypatch.setattr(logistic, "BLOCK_CELLS", block_cells)
    monkeypatch.setattr(quasi_newton, "PLAIN_STEPS", plain_steps)
    np.testing.assert_allclose(probabilities(sample, ridge=0.1), expected, atol=2e-3)


@pytest.mark.parametrize("ridge", [1e-8, 5.0])
def test_the_span_of_few_rows_gives_the_fit_of_all_the_columns(monkeypatch, ridge):
    rng = np.random.default_rng(0)
    cells = rng.normal(size=(30, 400))
    cells[1] = cells[0]  # with another class
    sample = sample_of(pd.DataFrame(cells), np.arange(30) % 3, rng.uniform(0.5, 2, 30))
    spanned = LogisticLearner(ridge=ridge).learn(sample, 0).coefficients
    monkeypatch.setattr(quasi_newton, "SPANNED_FROM", np.inf)
    whole = LogisticLearner(ridge=ridge).learn(sample, 0).coefficients
    np.testing.assert_allclose(spanned, whole, atol=2e-3)


@pytest.mark.parametrize("rare_class", [False, True])
def test_starting_from_some_of_the_rows_reaches_the_same_optimum(monkeypatch, rare_class):
    frame, labels = mixed_frame(15_000)
    frame["rare"] = 0.0
    frame.loc[[1, 2, 3, 13, 26], "rare"] = 1.0  # the thinned rows see only one class of it
    labels[[1, 2, 3]], labels[[13, 26]] = 0, 1
    if rare_class:
        labels[[4, 5, 6, 7, 8, 9, 10]] = 2  # and none of this class
    sample = sample_of(frame, labels)
    found = probabilities(sample)
    monkeypatch.setattr(newton, "ROWS_FOR_EACH", 10**9)
    np.testing.assert_allclose(found, probabilities(sample), atol=1e-4)


def test_quasi_newton_converges_on_strongly_correlated_columns(monkeypatch):
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(600, 20))
    cells = causes * np.geomspace(1, 0.005, 20) @ rng.normal(size=(20, 20))
    scores = 0.3 * causes @ rng.normal(size=(20, 4)) + rng.gumbel(size=(600, 4))
    sample = sample_of(pd.DataFrame(cells), scores.argmax(axis=1))
    expected = probabilities(sample)
    monkeypatch.setattr(logistic, "MAX_NEWTON", 0)
    np.testing.assert_allclose(probabilities(sample), expected, atol=0.01)


@pytest.mark.parametrize("ridge", [0.0, 1e-8])
def test_separable_classes_and_collinear_columns_are_fitted(ridge):
    cells = np.arange(30.0)
    sample = sample_of(pd.DataFrame({"x": cells, "twice": 2 * cells}), cells // 10)
    expected = np.eye(3)[sample.labels]
    np.testing.assert_allclose(probabilities(sample, ridge=ridge), expected, atol=1e-3)


def test_a_last_class_without_rows_gets_no_probability():
    sample = sample_of(*mixed_frame())
    wider = replace(sample, target=replace(sample.target, classes=(0, 1, 2), positive=None))
    np.testing.assert_allclose(
        probabilities(wider), np.pad(probabilities(sample), [(0, 0), (0, 1)])
    )


@pytest.mark.parametrize("is_even", [True, False], ids=["from a warm start", "uneven penalties"])
def test_l_bfgs_finds_newtons_optimum_with_more_terms_than_rows(is_even):
    rng = np.random.default_rng(0)
    terms = np.vstack([np.ones(20), rng.normal(size=(80, 20))])
    penalty = np.append(0, np.ones(80) if is_even else rng.uniform(0.1, 10, 80))
    problem = newton.Likelihood(terms, np.arange(20) % 2, np.ones(20), penalty)
    best = newton.minimise(problem, np.zeros((1, 81)), 50)
    start, n_steps = (best, 1) if is_even else (np.zeros((1, 81)), 200)
    found = quasi_newton.minimise(problem, np.zeros(81), start, n_steps)
    np.testing.assert_allclose(found, best, atol=1e-3)
