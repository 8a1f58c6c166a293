import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from clfzoo.classifiers.trees.j48 import J48Learner
from clfzoo.classifiers.trees.random_tree import RandomTreeLearner
from clfzoo.classifiers.trees.reptree import REPTreeLearner
from clfzoo.classifiers.trees.stump import DecisionStumpLearner
from tests.classifiers.trees import naive
from tests.samples import sample_of, samples


@pytest.mark.parametrize(
    "learner", [REPTreeLearner(unpruned=True), J48Learner(unpruned=True, binary_splits=True)]
)
@given(samples())
def test_predicts_as_the_naive_version_does(learner, whole):
    model = learner.learn(whole.take(np.arange(len(whole) // 2)), 0)
    expected = naive.probabilities(whole, naive.unpack(model), np.ones(len(whole)))
    np.testing.assert_allclose(model.predict(whole).scores, expected, atol=1e-12)


def test_a_value_without_a_child_is_predicted_by_its_node():
    frame = pd.DataFrame({"x": pd.Categorical(list("bbdfacge"))})
    whole = sample_of(frame, [0, 0, 1, 2, 0, 0, 0, 0])
    model = RandomTreeLearner().learn(whole.take(np.arange(4)), 0)
    assert len(model.nodes) == 4
    expected = [*np.eye(3)[[0, 0, 1, 2]], *[[0.5, 0.25, 0.25]] * 4]
    np.testing.assert_allclose(model.predict(whole).scores, expected)


@pytest.mark.parametrize(
    ("learner", "side"), [(DecisionStumpLearner(), 0), (RandomTreeLearner(), 1)]
)
def test_a_value_on_the_cut_goes_where_weka_sends_it(learner, side):
    whole = sample_of(pd.DataFrame({"x": [1.0, 3, 2]}), [0, 1, 0])
    assert learner.learn(whole.take(np.arange(2)), 0).predict(whole).labels[-1] == side


@pytest.mark.parametrize("learner", [DecisionStumpLearner(), RandomTreeLearner()])
@pytest.mark.parametrize("pair", [(1 + 2**-52, 1 + 2**-51), (1e308, 1.7e308), (0, 5e-324)])
def test_neighbouring_and_extreme_numbers_stay_apart(learner, pair):
    train = sample_of(pd.DataFrame({"x": pair}), [0, 1])
    assert learner.learn(train, 0).predict(train).labels.tolist() == [0, 1]
