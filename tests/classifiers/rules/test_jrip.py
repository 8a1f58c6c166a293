import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from clfzoo.classifiers.rules.jrip import JRipLearner
from tests.samples import mixed_frame, sample_of, samples


def planted(n_rows, noise):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "âge": rng.integers(10, size=n_rows),
            "colour": rng.choice(["red", "green", "blue", "grey"], n_rows),
            "noise": rng.normal(size=n_rows),
        }
    )
    truth = ((frame["âge"] >= 6) & (frame["colour"] == "red")) | (frame["âge"] == 0)
    labels = np.where(truth ^ (rng.random(n_rows) < noise), "ill", "well")
    return sample_of(frame, labels), truth.to_numpy()


def test_prints_the_planted_rules_with_their_coverage():
    train, truth = planted(600, noise=0)
    babies = (train.values[0] == 0).sum()
    assert JRipLearner().learn(train, 1).describe(train.schema).splitlines() == [
        f"âge <= 0 => class = ill ({babies} covered, 0 wrong)",
        f"colour = red and âge >= 6 => class = ill ({truth.sum() - babies} covered, 0 wrong)",
        f"otherwise => class = well ({600 - truth.sum()} covered, 0 wrong)",
    ]


def test_pruning_and_revision_see_through_noise():
    train, truth = planted(2000, noise=0.1)

    def mean_rules(**options):
        return np.mean([JRipLearner(**options).learn(train, seed).n_rules for seed in range(8)])

    assert 3 <= mean_rules() < mean_rules(optimizations=0)
    assert mean_rules() < 4
    assert ((JRipLearner().learn(train, 1).predict(train).labels == 0) == truth).mean() > 0.99


def test_the_seed_decides_the_rules_unless_pruning_is_off():
    train = sample_of(*mixed_frame(300, 3))

    def texts(**options):
        return [JRipLearner(**options).learn(train, s).describe(train.schema) for s in (1, 1, 2)]

    first, again, other = texts()
    assert first == again != other
    assert len(set(texts(prune=False))) == 1


@given(samples())
def test_the_counts_are_those_of_the_first_rule_that_fits(train):
    model = JRipLearner().learn(train, 1)
    expected = np.zeros_like(model.counts)
    for cells, label, weight in zip(train.by_row, train.labels, train.weights, strict=True):
        fits = [all(low <= cells[int(c)] <= high for c, low, high in rule) for rule in model.rules]
        expected[[*fits, True].index(True), label] += weight
    assert model.counts == pytest.approx(expected)
