import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfzoo.classifiers.bayes.bayes_net import BayesNetLearner
from clfzoo.classifiers.discretize import discretize
from tests.samples import sample_of, samples


@given(samples(max_rows=40), st.integers(1, 3), st.sampled_from([0.5, 2.0]))
def test_probabilities_match_the_naive_version(train, max_parents, alpha):
    model = BayesNetLearner(max_parents, "entropy", alpha).learn(train, 0)
    parents = {node.family.columns[-1]: node.parents.columns for node in model.linked}
    assert all(len(chosen) < max_parents and max(chosen) < node for node, chosen in parents.items())

    discretizer, codes = discretize(train)
    codes = codes.copy()
    for cells, arity in zip(codes, discretizer.arity, strict=True):
        cells[cells == arity] = np.bincount(cells, train.weights, arity)[:arity].argmax()
    by_class = np.eye(train.n_classes)[train.labels] * train.weights[:, np.newaxis]
    odds = np.tile(train.class_weights + alpha, (len(train), 1))
    same = codes[:, :, np.newaxis] == codes[:, np.newaxis, :]
    for node, arity in enumerate(discretizer.arity):
        context = same[parents.get(node, [])].all(axis=0)
        odds *= ((context & same[node]) @ by_class + alpha) / (context @ by_class + alpha * arity)
    np.testing.assert_allclose(model.predict(train).scores, odds / odds.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("score", ["bayes", "bdeu", "mdl", "aic", "entropy"])
def test_a_second_parent_solves_exclusive_or(score):
    noise, left, right = (np.arange(80) >> bit & 1 for bit in range(3))
    frame = pd.DataFrame({"noise": noise, "left": left, "right": right}).astype(str)
    train = sample_of(frame, left ^ right)
    assert np.allclose(BayesNetLearner().learn(train, 0).predict(train).scores, 0.5)

    model = BayesNetLearner(max_parents=2, structure_score=score).learn(train, 0)
    assert (model.predict(train).labels == train.labels).all()
    assert [node.family.columns.tolist() for node in model.linked] == [[1, 2]]
    assert model.describe(train.schema).splitlines()[-5:-3] == [
        "right | left",
        "  0 | 0       0.976 (20)  0.024 (0)",
    ]
