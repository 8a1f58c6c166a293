import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import clfzoo
from clfzoo import classifiers
from docs import write_classifiers
from tests.samples import mixed_frame

ESTIMATORS = [getattr(classifiers, name)() for name in classifiers.__all__ if name != "Adapted"]
ESTIMATORS.append(clfzoo.make("cart"))


def expected_failures(estimator):
    return write_classifiers.EXPECTED_FAILURES.get(type(estimator).__name__, {})


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures, xfail_strict=True)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)
def test_text_columns_gaps_unseen_values_and_weights(estimator):
    X, y = mixed_frame()
    X, y = X.astype({"colour": "str"}), y.map({0: "well", 1: "ill"})
    model = clone(estimator).fit(X, y, sample_weight=np.linspace(0.5, 2, len(y)))
    new = X.assign(colour=X["colour"].replace("red", "violet"))
    assert set(model.predict(new)) <= {"well", "ill"}
    assert (model.predict(new) == model.predict(new.replace("violet", None))).all()
    assert (pickle.loads(pickle.dumps(model)).predict(X) == model.predict(X)).all()


def test_a_wrapper_can_be_searched_inside_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(), clfzoo.make("bagging-j48:rounds=3"))
    search = GridSearchCV(pipeline, {"bagging__base__min_leaf": [2, 500]}, cv=3).fit(*mixed_frame())
    assert search.best_params_ == {"bagging__base__min_leaf": 2}


def test_make_takes_wekas_names_and_parameters():
    assert isinstance(clfzoo.make("weka.classifiers.rules.JRip"), classifiers.JRip)
    assert clfzoo.make("IBk:k=3").k == 3 and clfzoo.make("Bagging-IBk").base.k == 5
    model = clfzoo.make("bagging-j48:rounds=50:base.confidence=0.1", random_state=3)
    assert (model.rounds, model.base.confidence, model.random_state) == (50, 0.1, 3)


@pytest.mark.parametrize("params", [{"confidence": 2}, {"confidence": "high"}, {"min_leaf": -1}])
def test_a_wrong_parameter_is_named(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        classifiers.J48(**params).fit(*mixed_frame())


@pytest.mark.parametrize(
    "name",
    [
        *("oner", "jrip", "decision-table", "j48", "reptree", "decision-stump", "random-tree"),
        *("naive-bayes", "bayes-net", "logistic"),
    ],
)
def test_a_fitted_model_prints_itself_in_the_users_names(name):
    X, y = mixed_frame(200)
    model = clfzoo.make(name)
    assert str(model) == repr(model)
    text = str(model.fit(X, pd.Series(np.where(y, "ill", "well"))))
    assert "dose" in text and "ill" in text


def test_only_a_tree_exports_to_graphviz():
    assert classifiers.J48().fit(*mixed_frame()).to_graphviz().startswith("digraph")
    with pytest.raises(TypeError, match="not a single tree"):
        classifiers.JRip().fit(*mixed_frame()).to_graphviz()


def test_the_reference_page_is_up_to_date():
    assert write_classifiers.PAGE.read_text("utf-8") == write_classifiers.page(), "run `make docs`"


def test_whole_numbers_that_look_like_a_regression_target_get_a_warning():
    with pytest.warns(UserWarning, match="unique classes"):
        clfzoo.make("zeror").fit(np.zeros((40, 1)), np.arange(40))
