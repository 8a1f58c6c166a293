from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from clfzoo.classifiers.functions.backpropagation import Examples, Network, SpannedNetwork
from clfzoo.classifiers.functions.mlp import MLPLearner
from clfzoo.errors import InputError
from tests.samples import mixed_frame, sample_of

RATES = np.array([0.3, 0.2, 0.1])


def naive_training(layers, examples, rates, momentum):
    layers, changes = [layer.copy() for layer in layers], [0.0] * len(layers)
    for rate in rates:
        for signal, target, weight in zip(*examples, strict=True):
            inputs = []
            for layer in layers:
                inputs.append(np.append(1, signal))
                signal = expit(inputs[-1] @ layer)
            error = (target - signal) * signal * (1 - signal)
            for i in reversed(range(len(layers))):
                changes[i] = rate * weight * np.outer(inputs[i], error) + momentum * changes[i]
                error = (layers[i] @ error * inputs[i] * (1 - inputs[i]))[1:]
                layers[i] += changes[i]
    return layers


def problem(sizes):
    rng = np.random.default_rng(sizes)
    layers = [rng.uniform(-1, 1, (a + 1, b)) for a, b in pairwise(sizes)]
    targets = np.eye(sizes[-1])[rng.integers(sizes[-1], size=7)]
    return layers, Examples(rng.uniform(-1, 1, (7, sizes[0])), targets, rng.uniform(0.2, 2, 7))


def trained(network):
    network.train(RATES[:1], 0.4)
    network.train(RATES[1:], 0.4)
    return network.layers()


def check_against_naive(found, layers, examples):
    for own, expected in zip(found, naive_training(layers, examples, RATES, 0.4), strict=True):
        np.testing.assert_allclose(own, expected, atol=2e-4)


@given(st.lists(st.integers(1, 40), min_size=2, max_size=4))
def test_any_network_matches_naive_backpropagation(sizes):
    layers, examples = problem(sizes)
    check_against_naive(trained(Network.of(layers, examples)), layers, examples)


@given(st.integers(8, 60), st.integers(1, 60), st.lists(st.integers(1, 40), min_size=1, max_size=3))
def test_a_network_in_the_span_of_its_rows_matches_naive_backpropagation(n_inputs, n_drawn, units):
    (first, *others), examples = problem([n_inputs, *units])
    drawn, signs = first[: 1 + n_drawn], np.sign(examples.inputs[0])
    network = SpannedNetwork.of([drawn, *others], signs, examples)
    start = np.resize(drawn[1:], first[1:].shape) * signs[:, None]
    moves, *found = trained(network)
    whole = np.vstack([moves[0], start + network.span.basis @ moves[1:]])
    check_against_naive([whole, *found], [np.vstack([first[0], start]), *others], examples)


def wide_sample(n_columns):
    labels = np.arange(40) % 2
    cells = np.random.default_rng(0).normal(size=(40, n_columns)) + 0.5 * labels[:, None]
    whole = sample_of(pd.DataFrame(cells).add_prefix("x"), labels)
    return whole.take(np.arange(30)), whole.take(np.arange(30, 40))


def test_the_span_predicts_new_rows_as_the_whole_network_does(monkeypatch):
    train, test = wide_sample(60)
    spanned = MLPLearner(epochs=20).learn(train, 0)
    monkeypatch.setattr(SpannedNetwork, "suits", lambda examples: False)
    whole = MLPLearner(epochs=20).learn(train, 0)
    assert (whole.span, len(spanned.span.basis)) == (None, 60)
    np.testing.assert_allclose(spanned.outputs(test), whole.outputs(test), atol=1e-4)


def test_a_first_layer_that_reuses_its_initial_weights_still_learns(monkeypatch):
    monkeypatch.setattr("clfzoo.classifiers.functions.mlp.MAX_DRAWN", 1)
    train, test = wide_sample(1000)
    model = MLPLearner(hidden=10, epochs=50).learn(train, 0)
    assert model.span.start.shape == (256, 10)
    np.testing.assert_array_equal(model.predict(test).labels, test.labels)


@pytest.mark.parametrize("bias", [-9.0, -12.0])
def test_a_saturated_network_creeps_as_far_in_merged_epochs(bias):
    layers, rates = [np.array([[bias], [0.0]])], np.full(500, 0.5)
    examples = Examples(np.full((1, 1), 4.0), np.ones((1, 1)), np.ones(1))
    network = Network.of(layers, examples)
    network.train(rates, 0.2)
    expected = naive_training(layers, examples, rates, 0.2)[0][1]
    np.testing.assert_allclose(network.layers()[0][1], expected, rtol=0.15)


@pytest.mark.parametrize(
    ("hidden", "units"),
    [("a", [4, 2]), (0, [2]), (3, [3, 2]), ((10, 5), [10, 5, 2]), ("i, t,o,20", [7, 9, 2, 20, 2])],
)
def test_layers_are_named_as_in_weka(hidden, units):
    learner = MLPLearner(hidden=hidden, epochs=1)
    learner.check_parameters()
    layers = learner.learn(sample_of(*mixed_frame()), 0).layers
    assert [layer.shape[1] for layer in layers] == units


@pytest.mark.parametrize("hidden", ["", "x", "3,,2", "3,0", -1, 2.5, (), (3, 0.5)])
def test_other_layers_are_refused(hidden):
    with pytest.raises(InputError, match="hidden"):
        MLPLearner(hidden=hidden).check_parameters()


def test_it_learns_exclusive_or_and_only_the_seed_varies_it():
    cells = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    sample = sample_of(pd.DataFrame(cells, columns=["x", "y"]), cells.prod(axis=1) > 0)
    first, again, other = (MLPLearner(hidden=6).learn(sample, s).predict(sample) for s in (1, 1, 2))
    assert (first.labels == sample.labels).mean() > 0.95
    np.testing.assert_array_equal(first.scores, again.scores)
    assert not np.array_equal(first.scores, other.scores)


@pytest.mark.parametrize("restraint", [{"early_stopping": True}, {"decay": True}])
def test_restraint_keeps_it_from_learning_noise_by_heart(restraint):
    rng = np.random.default_rng(0)
    whole = sample_of(pd.DataFrame(rng.normal(size=(600, 10))), rng.integers(2, size=600))
    train, test = whole.take(np.arange(150)), whole.take(np.arange(150, 600))
    free, restrained = (MLPLearner(**options).learn(train, 0) for options in ({}, restraint))
    assert restrained.squared_error(test) < 0.8 * free.squared_error(test)
