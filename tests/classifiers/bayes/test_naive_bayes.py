import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr, softmax

from clfzoo.classifiers.bayes import densities
from clfzoo.classifiers.bayes.naive_bayes import NaiveBayesLearner
from tests.samples import sample_of, samples


def naive_chances(cells, own, weights, arity, numeric):
    """The chance of each known cell in the class whose rows `own` marks."""
    if arity:
        counts = 1 + np.bincount(cells[own].astype(int), weights[own], arity)
        return (counts / counts.sum())[cells.astype(int)]
    step = sum(gaps) / len(gaps) if len(gaps := np.diff(np.unique(cells))) else 0.01
    cells = np.rint(cells / step) * step
    centres, weights = (cells[own], weights[own]) if own.any() else (np.zeros(1), np.ones(1))
    if numeric == "kernel":
        width = np.ptp(centres) / np.sqrt(weights.sum())
        distances = centres - cells[:, np.newaxis]
    else:
        mean = np.average(centres, weights=weights)
        width = np.sqrt(np.average((centres - mean) ** 2, weights=weights))
        distances, weights = cells[:, np.newaxis] - mean, np.ones(1)
    width = max(width, step / 6)
    areas = ndtr((distances + step / 2) / width) - ndtr((distances - step / 2) / width)
    return np.maximum(np.average(areas, axis=1, weights=weights), 1e-75)


@given(samples(), st.sampled_from(["normal", "kernel"]))
def test_matches_the_naive_version(train, numeric):
    log_odds = np.tile(np.log(train.class_weights + 1), (len(train), 1))
    for cells, arity in zip(train.values, train.arity, strict=True):
        known = ~np.isnan(cells)
        for label in range(train.n_classes):
            own = train.labels[known] == label
            chances = naive_chances(cells[known], own, train.weights[known], arity, numeric)
            log_odds[known, label] += np.log(chances)
    scores = NaiveBayesLearner(numeric).learn(train, 0).predict(train).scores
    np.testing.assert_allclose(scores, softmax(log_odds, axis=1), atol=1e-5)


def test_the_series_for_a_narrow_step_gives_its_area():
    z = np.linspace(-densities.NEAR, 0, 101)
    width = densities.NARROW / (np.abs(z) + 2)
    areas = ndtr(z + width / 2) - ndtr(z - width / 2)
    found = densities.log_mean_density(z, width) + np.log(width)
    np.testing.assert_allclose(found, np.log(areas), atol=1e-8, rtol=0)


def test_kernels_give_the_chances_that_weka_prints():
    frame = pd.DataFrame({"a": [0, 1, 1, 4, 2, 3, 5, 6, 6, 0, 2, 2.3, 4, 9, -3]})
    whole = sample_of(frame, list("xxxxyyyyy" + "xxxxxx"))
    model = NaiveBayesLearner("kernel").learn(whole.take(np.arange(9)), 0)
    chances = model.predict(whole.unlabelled(np.arange(9, 15))).scores[:, 0]
    assert chances == pytest.approx([0.76644, 0.55014, 0.55014, 0.3349, 0.06905, 0.95616], abs=2e-5)


def test_thousands_of_columns_do_not_underflow():
    rng = np.random.default_rng(0)
    labels = np.arange(40) % 2
    train = sample_of(pd.DataFrame(rng.normal(size=(40, 2000)) + labels[:, np.newaxis]), labels)
    assert (NaiveBayesLearner().learn(train, 0).predict(train).labels == labels).all()


def test_prints_its_tables():
    frame = pd.DataFrame({"dose": [1.0, 3, 5, 7], "smoker": ["no", "no", "no", "yes"]})
    train = sample_of(frame, ["well", "well", "ill", "ill"])
    assert NaiveBayesLearner().learn(train, 0).describe(train.schema).splitlines()[2:] == [
        "class        ill        well",
        "  prior      0.500 (2)  0.500 (2)",
        "dose",
        "  mean       6          2",
        "  deviation  2          2",
        "  weight     2          2",
        "smoker",
        "  no         0.500 (1)  0.750 (2)",
        "  yes        0.500 (1)  0.250 (0)",
    ]
