import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import clfzoo
from clfzoo.classifiers import ElasticNet, Lasso, Logistic
from clfzoo.core.numeric import encode_training
from clfzoo.registry import resolve_classifiers
from tests.samples import mixed_frame, sample_of


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("model", [Lasso(penalty=0.03), ElasticNet(penalty=0.03, l1_ratio=0.3)])
def test_it_finds_what_the_solver_finds_with_every_term(model, n_classes):
    frame, labels = mixed_frame(200, n_classes)
    weights = np.random.default_rng(0).integers(1, 30, 200)
    terms = encode_training(sample_of(frame, labels, weights), "standard")[1].repeat(weights, 0)
    full = LogisticRegression(
        C=1 / (0.03 * len(terms)), l1_ratio=model.l1_share, solver="saga", tol=1e-6, max_iter=500
    )
    if full.get_params().get("penalty") == "l2":  # as it is before scikit-learn 1.8
        full.set_params(penalty="elasticnet")
    full.fit(terms, labels.repeat(weights))
    found = model.fit(frame, labels, weights).predict_proba(frame).repeat(weights, 0)
    np.testing.assert_allclose(found, full.predict_proba(terms), atol=0.01)


def test_it_finds_three_columns_among_a_thousand():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1150, 1000))
    y = 2 * X[:, :3].sum(axis=1) + rng.logistic(size=len(X)) > 0
    model = Lasso().fit(X[:150], y[:150])
    assert (model.coef_[0, :3] > 0.3).all() and np.count_nonzero(model.coef_) < 100
    assert (
        model.score(X[150:], y[150:])
        > Logistic().fit(X[:150], y[:150]).score(X[150:], y[150:]) + 0.1
    )
    assert "left out" in str(model) and "no interval would be valid" in " ".join(str(model).split())


def test_copies_in_one_group_do_not_lower_the_penalty():
    rng = np.random.default_rng(0)
    groups = np.arange(40).repeat(4)
    X, y = pd.DataFrame(rng.normal(size=(40, 60))[groups]), groups % 2
    grouped, leaky = (Lasso().fit(X, y, groups=g).model_.penalty for g in (groups, None))
    assert grouped > 10 * leaky


def test_they_are_modern_and_not_default():
    modern, default = ({r.label for r in resolve_classifiers([g])} for g in ("@modern", "@default"))
    assert {"lasso", "elastic-net"} <= modern - default and len(default) == 38
    assert isinstance(clfzoo.make("elastic-net"), ElasticNet)
