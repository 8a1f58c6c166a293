import pickle
import re
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
import sklearn
from packaging.version import Version
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import clfzoo
from clfzoo import classifiers
from tests.samples import mixed_frame

ESTIMATORS = [getattr(classifiers, name)() for name in classifiers.__all__ if name != "Adapted"]
ESTIMATORS.append(clfzoo.make("cart"))

_WEIGHT_IS_NO_COPY = {
    ("RandomForest", "BalancedRandomForest", "Bagging"): "Other rows give other bootstrap draws.",
    (
        "REPTree",
        "Stacking",
        "Calibrated",
        "Threshold",
        "Lasso",
        "ElasticNet",
        "SimpleLogistic",
        "LMT",
        "Iterative",
        "Auto",
        "Additive",
        "BoostedTrees",
        "Network",
    ): "A row is held out whole; copies may part.",
    ("RandomSubspace",): "Its REPTree holds a row out whole; copies may part.",
    ("DecisionTable",): "Leave-one-out removes a row's whole weight, but only one copy.",
    ("KNN",): "As in Weka, k counts rows, whatever their weights.",
    (
        "PolySVM",
        "RBFSVM",
        "PukSVM",
        "NormalizedPolySVM",
    ): "The two agree to the solver's tolerance, not to seven digits.",
    ("XGBoost",): "The two agree to single precision, not to seven digits.",
    ("MLP", "SGD", "VotedPerceptron"): "Training takes one step for each row, in a random order.",
    ("RotationForest",): "Other rows give other samples for the axes.",
    ("KMeansFiltered",): "Other rows give other starting centres.",
}
EXPECTED_FAILURES = {
    name: {"check_sample_weight_equivalence_on_dense_data": reason}
    for names, reason in _WEIGHT_IS_NO_COPY.items()
    for name in names
}
for name, reason in {
    "BalancedRandomForest": "It draws equally from each class, whatever their weights.",
    "CostSensitive": "Its default costs balance the classes, whatever their weights.",
    "KMeansFiltered": "It drops rows by their cluster before the classifier sees their weights.",
    "KNN": "A weight counts only among the k nearest rows, which may all be of the other class.",
    "HoeffdingTree": "A leaf that has seen only the light class predicts it.",
    "LogitBoost": "A branch that holds only the light class predicts it.",
    "Iterative": "Its LogitBoost has branches that hold only the light class.",
    "Adapted": "The check needs a tree that is not grown until every leaf is pure.",
}.items():
    EXPECTED_FAILURES.setdefault(name, {})["check_class_weight_classifiers"] = reason
EXPECTED_FAILURES["Threshold"]["check_classifiers_train"] = (
    "It demands that the likeliest class be predicted, which a moved threshold is meant to change."
)


def expected_failures(estimator):
    return EXPECTED_FAILURES.get(type(estimator).__name__, {})


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)
def test_text_columns_missing_cells_unseen_values_and_weights(estimator):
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
    assert clfzoo.make("IBk:k=3").k == 3 and clfzoo.make("Bagging-IBk").base.k == 1
    assert clfzoo.make("bagging-knn").base.k == 5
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


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)
def test_the_docstring_explains_every_parameter(estimator):
    parameters, attributes = type(estimator).__doc__.split("\nAttributes\n----------\n")
    for name in estimator.get_params(deep=False):
        assert re.search(rf"\n{name} : .+, default=.+\n    \w*", parameters)
    assert "classes_ : " in attributes


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)
def test_wekas_flags_are_data_that_give_valid_values(estimator):
    places = []
    for declared in fields(estimator):
        for option in declared.metadata["weka"] * (declared.name != "random_state"):
            assert re.fullmatch(r"-[A-Za-z-]+", option.flag)
            places.append((option.flag, option.within, option.beside))
            for value in [*option.values.values(), *[option.sets] * (option.sets is not None)]:
                clone(estimator).set_params(**{declared.name: value}).check_parameters()
    assert len(set(places)) == len(places)


def test_another_process_unpickles_an_estimator_and_a_learner_needs_no_scikit_learn():
    program = (
        "import pickle, sys, clfzoo.registry\n"
        "clfzoo.registry.resolve_classifier('bagging-j48').build()\n"
        "assert 'sklearn' not in sys.modules\n"
        "print(pickle.load(sys.stdin.buffer), 'xgboost' in sys.modules)"
    )
    sent = pickle.dumps(classifiers.J48(min_leaf=5))
    done = subprocess.run([sys.executable, "-c", program], input=sent, capture_output=True)
    assert done.stdout.split() == [b"J48(min_leaf=5)", b"False"], done.stderr


@pytest.mark.skipif(
    Version(sklearn.__version__) < Version("1.7"), reason="the warning is scikit-learn's, from 1.7"
)
def test_whole_numbers_that_look_like_a_regression_target_get_a_warning():
    with pytest.warns(UserWarning, match="unique classes"):
        clfzoo.make("zeror").fit(np.zeros((40, 1)), np.arange(40))
