"""The expected figures are the output of Weka 3.8's evaluators, with their defaults."""

import numpy as np
import pytest

from tests.samples import mixed_frame, sample_of
from tests.steps.making import selected, step

SCORES = {
    "info-gain": [0.7391205, 0.0609937, 0.0, 0.3172115, 0.0046664, 0.4787533],
    "gain-ratio": [0.3330312, 0.0858247, 0.0, 0.2006379, 0.0046664, 0.3111427],
    "symmetrical-uncertainty": [0.3885712, 0.0531395, 0.0, 0.20039, 0.0036105, 0.3065375],
    "correlation": [0.4733325, 0.1820431, 0.0100305, 0.3013172, 0.0468165, 0.4365535],
    "relieff": [0.1372651, 0.0136552, 0.0146575, 0.201787, 0.0392735, 0.1007282],
}


@pytest.fixture(scope="module")
def train():
    frame, labels = mixed_frame(200, 3, 0.1, seed=4)
    frame["echo"] = frame["dose"] + np.random.default_rng(4).normal(size=200).round(3)
    return sample_of(frame, labels)


@pytest.mark.parametrize("name", SCORES)
def test_scores(name, train):
    assert step(name).select(train, 1).scores == pytest.approx(SCORES[name], abs=1e-7)


def test_cfs(train):
    assert selected("cfs", train) == ["dose", "visits", "colour", "echo"]
    assert selected("cfs:locally_predictive=false", train) == ["dose", "colour", "echo"]
