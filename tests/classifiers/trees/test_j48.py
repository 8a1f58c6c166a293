import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfzoo.classifiers.trees.j48 import J48Learner
from clfzoo.classifiers.trees.pessimistic import expected_errors
from clfzoo.errors import InputError
from tests.classifiers.trees import naive
from tests.samples import mixed_frame, sample_of, samples


def naive_j48(train, confidence, raising):
    tree = naive.grow(train, train.weights, 2, naive.choose_by_ratio, binary=False)
    naive.collapse_and_lower_cuts(train, tree)
    return naive.prune(train, tree, train.weights, confidence, raising)


@given(samples(), st.sampled_from([0.05, 0.25, 0.5]), st.booleans())
def test_prunes_as_the_naive_version_does(train, confidence, raising):
    model = J48Learner(confidence=confidence, subtree_raising=raising).learn(train, 0)
    naive.assert_same(naive.unpack(model), naive_j48(train, confidence, raising))


def test_raises_subtrees_as_the_naive_version_does():
    n_changed = 0
    for seed in range(6):
        train = sample_of(*mixed_frame(150, 3, missing=0.2, seed=seed))
        model = J48Learner().learn(train, 0)
        naive.assert_same(naive.unpack(model), naive_j48(train, 0.25, raising=True))
        n_changed += len(J48Learner(subtree_raising=False).learn(train, 0).nodes) != len(
            model.nodes
        )
    assert n_changed


@pytest.mark.parametrize(("rows", "rate"), [(6, 0.206), (9, 0.143), (1, 0.75)])
def test_a_pure_leaf_has_the_error_rate_in_quinlans_example(rows, rate):
    assert expected_errors(rows, 0, 0.25, 0.6745) / rows == pytest.approx(rate, abs=5e-4)


def test_a_cut_is_a_training_value_and_never_a_test_rows():
    frame = pd.DataFrame({"x": [1.0, 2, 3, 11, 12, 13, 6]})
    train = sample_of(frame, [0, 0, 0, 1, 1, 1, 0]).take(np.arange(6))
    assert J48Learner().learn(train, 0).nodes[0].cut == 3


def test_laplace_adds_one_to_each_count():
    train = sample_of(pd.DataFrame({"x": [1.0, 2, 3, 11, 12, 13]}), [0, 0, 0, 1, 1, 1])
    scores = J48Learner(laplace=True).learn(train, 0).predict(train).scores
    np.testing.assert_allclose(scores[[0, -1]], [[0.8, 0.2], [0.2, 0.8]])


def test_a_confidence_above_a_half_is_refused():
    with pytest.raises(InputError, match="confidence"):
        J48Learner(confidence=0.6).check_parameters()
