import numpy as np
import pandas as pd
import pytest

from clfzoo.classifiers import Logistic, Network
from clfzoo.classifiers.modern import network_passes as passes
from clfzoo.classifiers.modern.network_passes import MEMORY, MOMENTUM, WIDTH
from clfzoo.classifiers.modern.terms import TermEncoder
from clfzoo.kernels.random import new_state
from tests.classifiers.modern.test_terms import dense
from tests.samples import mixed_frame, sample_of

N_CLASSES = 3


def layers(weights, n_terms):
    lines, biases = np.split(weights, [WIDTH * (n_terms + WIDTH + 1 + N_CLASSES)])
    first, second, bias, last = np.split(lines.reshape(-1, WIDTH), n_terms + np.array([0, 64, 65]))
    return first, second, bias, last, biases[:N_CLASSES]


def naive_probabilities(weights, terms):
    first, second, bias, last, biases = layers(weights, terms.shape[1])
    low = np.maximum(terms @ first, 0)
    high = np.maximum(low @ second + bias, 0)
    odds = np.exp(high @ last.T + biases)
    return odds / odds.sum(axis=1, keepdims=True), low, high


def naive_epoch(weights, terms, train, settings, n_epochs):
    """Whole-batch AdamW without dropout. Returns the average of the weights."""
    mean = square = averaged = 0
    for step in range(1, n_epochs + 1):
        _, second, _, last, _ = layers(weights, terms.shape[1])
        chances, low, high = naive_probabilities(weights, terms)
        misses = (chances - np.eye(N_CLASSES)[train.labels]) * train.weights[:, None] / len(train)
        high_error = misses @ last * (high > 0)
        low_error = high_error @ second.T * (low > 0)
        parts = terms.T @ low_error, low.T @ high_error, high_error.sum(0), misses.T @ high
        gradient = np.concatenate([*map(np.ravel, parts), misses.sum(0), np.zeros(13)])
        mean = MOMENTUM * mean + (1 - MOMENTUM) * gradient
        square = MEMORY * square + (1 - MEMORY) * gradient**2
        rate = settings.rate * (1 - MEMORY**step) ** 0.5 / (1 - MOMENTUM**step)
        decay = settings.rate * settings.decay * (np.arange(len(weights)) < len(weights) - 16)
        weights = weights * (1 - decay) - rate * mean / (square**0.5 + 1e-7)
        averaged = settings.averaging * averaged + (1 - settings.averaging) * weights
    return averaged / (1 - settings.averaging**n_epochs)


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    train = sample_of(*mixed_frame(40, N_CLASSES), rng.uniform(0.5, 2, 40))
    encoder = TermEncoder.fit(train, (1.0,))
    weights = rng.normal(0, 0.2, passes.size_of(encoder.n_terms, N_CLASSES)).astype(np.float32)
    return train, encoder, weights


def trained(train, encoder, weights, settings, n_epochs):
    blanks = np.zeros((4, len(weights)), dtype=np.float32)
    optimiser = passes.Optimiser(weights.copy(), *blanks, np.zeros(1, np.int64), new_state(0))
    rows, work = (train.labels, train.weights, np.arange(len(train))), passes.Work.empty(N_CLASSES)
    for _ in range(n_epochs):
        passes.train_epoch(encoder.encode(train), encoder.n_terms, *rows, settings, optimiser, work)
    return optimiser.averaged, work


def test_predictions_are_those_of_plain_matrices(problem):
    train, encoder, weights = problem
    found, work = np.empty((len(train), N_CLASSES)), passes.Work.empty(N_CLASSES)
    passes.predict_rows(weights, encoder.n_terms, encoder.encode(train), new_state(0), work, found)
    expected = naive_probabilities(weights, dense(encoder, train))[0]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_training_is_plain_adamw(problem):
    train, encoder, weights = problem
    settings = passes.Settings(len(train), 0.01, 0.5, 0.0, 0.7)
    expected = naive_epoch(weights.astype(float), dense(encoder, train), train, settings, 4)
    found, _ = trained(train, encoder, weights, settings, 4)
    np.testing.assert_allclose(found, expected, atol=2e-4)
    assert np.abs(found - weights).max() > 0.01


def test_dropout_drops_its_share_of_the_units_independently():
    state, kept = new_state(1), np.ones((400, WIDTH), dtype=np.float32)
    with np.errstate(over="ignore"):
        for units in kept:
            passes._activate(units, 0.25, state)
    assert kept.mean() == pytest.approx(1, abs=0.02)
    assert (kept == 0).mean() == pytest.approx(0.25, abs=0.02)
    assert np.abs(np.corrcoef(kept.T) - np.eye(WIDTH)).max() < 0.25


def test_it_learns_an_interaction():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 3)))
    y = X[0] * X[1] > 0
    linear, network = (kind().fit(X[:600], y[:600]) for kind in (Logistic, Network))
    assert network.score(X[600:], y[600:]) > 0.9 > 0.65 > linear.score(X[600:], y[600:])
