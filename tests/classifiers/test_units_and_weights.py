"""Neither a column's unit nor the scale of small weights may change what is learned."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import clfzoo
from clfzoo.core.sample import as_counts
from clfzoo.registry import registry
from tests.samples import mixed_frame

# Fewer rounds keep this quick. A wrapper only hands its rows on, so each is tried around one.
QUICK = {
    "mlp": ":epochs=50",
    "rotation-forest": ":rounds=10",
    **dict.fromkeys(["random-forest", "balanced-random-forest", "extra-trees"], ":trees=10"),
    **dict.fromkeys(["xgboost", "lightgbm", "adaboost", "gradient-boosting"], ":n_estimators=5"),
    **dict.fromkeys(["lasso", "elastic-net"], ":penalty=0.1"),
    **dict.fromkeys(["rask-grade", "rask-gradel"], ":members=cart+knn"),
}
NAMES = [
    spec.name + "-j48" * spec.wrapper + QUICK.get(spec.name, "")
    for plugin in registry().plugins
    if plugin.name == "clfzoo-classifiers"
    for spec in plugin.provides
    if not spec.base
] + ["naive-bayes:numeric=kernel", "lwl", "knn:distance=manhattan"]
COUNTING = "naive-bayes-multinomial"  # it takes cells as counts, so their size is what it learns
TRAIN, TEST = mixed_frame(150), mixed_frame(400, seed=1)
WEIGHTS = np.random.default_rng(0).uniform(0.5, 1.5, 150)
NOISE = 0.04  # ignoring the column `dose` costs over 0.1


@cache
def accuracy(name, column="dose", unit=1.0, weight=None):
    (X, y), (new, actual) = ((X.assign(**{column: X[column] * unit}), y) for X, y in (TRAIN, TEST))
    weights = None if weight is None else WEIGHTS * weight
    return clfzoo.make(name).fit(X, y, weights).score(new, actual)


@pytest.mark.parametrize("name", [name for name in NAMES if name != COUNTING])
@settings(max_examples=2)
@given(column=st.sampled_from(["dose", "noise", "visits"]), power=st.integers(-12, 12))
@example(column="dose", power=-12)
@example(column="noise", power=12)
@example(column="dose", power=-200)
@example(column="dose", power=307)
def test_a_columns_unit_changes_no_accuracy(name, column, power):
    assert accuracy(name, column, 10.0**power) == pytest.approx(accuracy(name), abs=NOISE)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=1)
@given(factor=st.floats(1e-12, 0.6))
@example(factor=1 / WEIGHTS.sum())
def test_the_scale_of_small_weights_changes_no_accuracy(name, factor):
    expected = accuracy(name, weight=1 / WEIGHTS.mean())
    assert accuracy(name, weight=factor) == pytest.approx(expected, abs=NOISE)


@pytest.mark.parametrize("name", NAMES)
def test_a_wild_cell_in_any_row_leaves_every_score_finite(name):
    X, y = TRAIN[0].copy(), TRAIN[1]
    X.loc[:1, "noise"], X.loc[2, "visits"] = [1.7e308, -1.7e308], 1e39
    new = X.assign(dose=X["dose"].mask(X.index == 5, -1.7e308))
    model = clfzoo.make(name).fit(X, y)
    scores = model.predict_proba if model.gives_probabilities else model.decision_function
    assert np.isfinite(scores(new)).all()
    assert model.score(new, y) > (0.4 if name in ("zeror", COUNTING) else 0.65)


def test_weights_of_an_ordinary_size_are_counts():
    for weights in ([0.5, 1, 1], [0.2, 0.2, 3], [0, 0, 0, 0, 0, 1], [1000, 5000]):
        assert as_counts(np.array(weights)).tolist() == weights
    assert as_counts(np.array([1 / 3, 1 / 3, 0, 1 / 3])).tolist() == [1, 1, 0, 1]
    assert as_counts(np.array([1, *[1e-3] * 99])).mean() == pytest.approx(1)


def test_an_arff_files_small_weights_are_relative(tmp_path):
    rows = "".join(f"{row},{'ab'[row >= 20]},{{0.025}}\n" for row in range(40))
    path = tmp_path / "survey.arff"
    path.write_text(f"@relation s\n@attribute x real\n@attribute c {{a,b}}\n@data\n{rows}")
    assert clfzoo.train(path, "j48", as_is=True).predict(path)["predicted"].nunique() == 2
