"""The expected figures are the output of Weka 3.8's evaluators, with their defaults."""

import numpy as np
import pytest

from clfzoo.core.sample import Sample
from clfzoo.data.options import DataOptions
from clfzoo.evaluation.sources import open_dataset
from tests.samples import mixed_frame, sample_of
from tests.steps.making import selected, step

SCORES = {
    "info-gain": [0.7391205, 0.0609937, 0.0, 0.3172115, 0.0046664, 0.4787533],
    "gain-ratio": [0.3330312, 0.0858247, 0.0, 0.2006379, 0.0046664, 0.3111427],
    "symmetrical-uncertainty": [0.3885712, 0.0531395, 0.0, 0.20039, 0.0036105, 0.3065375],
    "correlation": [0.4733325, 0.1820431, 0.0100305, 0.3013172, 0.0468165, 0.4365535],
    "relieff": [0.1372651, 0.0136552, 0.0146575, 0.201787, 0.0392735, 0.1007282],
}
PIMA_SCORES = {
    "info-gain":
        [0.0391803, 0.1900825, 0.0140491, 0.044287, 0.0595046, 0.0748986, 0.0207964, 0.0724727],
    "gain-ratio":
        [0.0515352, 0.0985748, 0.0143566, 0.0223843, 0.0393801, 0.0863377, 0.022552, 0.0725753],
    "symmetrical-uncertainty":
        [0.0462742, 0.1328578, 0.0146979, 0.0304209, 0.0486911, 0.083191, 0.0224185, 0.0750344],
    "relieff":
        [0.0115579, 0.027527, 0.0056267, 0.0125118, 0.0042586, 0.0155381, 0.0079624, 0.0099002],
}  # fmt: skip


@pytest.fixture(scope="module")
def pima():
    return Sample.of(open_dataset("pima", DataOptions()))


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


@pytest.mark.parametrize("name", PIMA_SCORES)
def test_scores_on_pima(name, pima):
    assert step(name).select(pima, 1).scores == pytest.approx(PIMA_SCORES[name], abs=1e-7)


def test_cfs_on_pima(pima):
    assert selected("cfs", pima) == ["Glucose", "BMI", "DiabetesPedigreeFunction", "Age"]
