import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.naive_bayes import GaussianNB

import clfzoo
from clfzoo.classifiers import Auto
from clfzoo.classifiers.modern.portfolio import plan_for
from clfzoo.core.learner import Learner, Model, Prediction
from clfzoo.core.sample import Sample, Table
from clfzoo.data.dataset import Column, Target
from clfzoo.errors import InputError, Notice
from tests.samples import mixed_frame, sample_of


class Probe(Learner):
    """Calls `look` with each training sample, and then predicts `score` for every class."""

    look: object
    score: object = 0.5

    def learn(self, train, seed):
        self.look(train)
        return Constant(self.score)


@dataclass(frozen=True, eq=False)
class Constant(Model):
    score: float

    def predict(self, rows):
        return Prediction.of(np.full((len(rows), 2), self.score))


def noise(n_rows, n_columns, seed, share=0.5):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
    return frame.assign(label=rng.permutation(np.arange(n_rows) < share * n_rows))


@pytest.mark.parametrize(
    ("rule", "favourites"),
    [
        (lambda X: X.sum(axis=1) > 0, {"additive", "network"}),
        (
            lambda X: (X[:, 0] > 0.5) & (X[:, 1] > -1) | (X[:, 2] > 1),
            {"boosted-trees", "random-forest"},
        ),
    ],
    ids=["a sum", "thresholds"],
)
def test_the_weights_follow_the_kind_of_truth(rule, favourites):
    X = np.random.default_rng(0).normal(size=(1500, 6))
    model = Auto().fit(X[:500], rule(X[:500]))
    assert max(model.weights_, key=model.weights_.get) in favourites
    assert sum(model.weights_.values()) == pytest.approx(1)
    assert log_loss(rule(X[500:]), model.predict_proba(X[500:])) < 0.1


def test_inner_folds_keep_groups_whole():
    (X, y), seen = mixed_frame(120), []
    Auto(members=[Probe(seen.append)], effort="low").fit(X, y, groups=np.arange(120) // 4)
    assert len(seen) == 3
    for train in seen:
        assert 60 < len(train) < 120 and set(np.bincount(train.groups)) == {0, 4}


@pytest.mark.parametrize("members", ["j48+svm-poly", "[j48,svm-poly]", ["j48", "svm-poly"]])
def test_members_are_added_by_name(members):
    weights = Auto(members=members, effort=0.25).fit(*mixed_frame()).weights_
    assert list(weights) == ["network", "additive", "j48", "svm-poly"]
    assert weights["svm-poly"] > 0.05


def test_members_may_be_groups_and_estimators_and_may_repeat():
    model = Auto(members=["@lazy", GaussianNB(), GaussianNB()], effort=0.25).fit(*mixed_frame())
    assert {"knn", "kstar", "GaussianNB", "GaussianNB'"} <= model.weights_.keys()


@pytest.mark.parametrize("params", [{"members": "j49"}, {"members": 3}, {"effort": 0}])
def test_a_wrong_parameter_is_refused(params):
    with pytest.raises(InputError, match=r"j49|members|effort"):
        Auto(**params).fit(*mixed_frame())


@pytest.mark.parametrize(
    ("member", "reason"),
    [(Probe(lambda train: 1 / 0), "ZeroDivisionError"), (Probe(id, np.nan), "not numbers")],
)
def test_a_member_that_fails_is_left_out_with_a_notice(member, reason):
    X, y = mixed_frame()
    with pytest.warns(Notice, match=f"auto left out Probe.*{reason}"):
        model = Auto(members=[member], effort=0.25).fit(X, y)
    assert (model.predict_proba(X) == Auto(effort=0.25).fit(X, y).predict_proba(X)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sizes", [(15, 15), (29, 1), (20, 9, 1), (2,) * 15, (1, 1)])
def test_tiny_tables_and_rare_classes(sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = mixed_frame(len(y))[0].assign(dose=y * 1.0, empty=np.nan, same=1.0)
    chances = Auto().fit(X, y).predict_proba(X)
    assert chances.shape == (len(y), len(sizes)) and (chances > 0).all()
    np.testing.assert_allclose(chances.sum(axis=1), 1)


def test_row_weights_move_the_probabilities_and_their_scale_does_not():
    X, y = noise(400, 3, 0).drop(columns="label"), np.arange(200) % 2
    models = [Auto().fit(X[:200], y, unit * (1 + 3 * y)) for unit in (1, 1e4)]
    means = [model.predict_proba(X[200:])[:, 1].mean() for model in models]
    np.testing.assert_allclose(means, 0.8, atol=0.03)


def test_a_few_columns_are_found_among_many():
    frame = noise(300, 1500, 0)
    y = frame.pop("label")
    frame.iloc[:, [7, 700, 1400]] += 1.5 * y.to_numpy()[:, None]
    model = Auto().fit(frame[:80], y[:80])
    assert roc_auc_score(y[80:], model.predict_proba(frame[80:])[:, 1]) > 0.9


def test_the_portfolio_goes_by_size_and_effort():
    def plan(n_rows, n_columns=20, n_classes=2, effort=1):
        table = Table((Column("x"),) * n_columns, np.empty((0, 0)))
        target, rows = Target("y", tuple(range(n_classes)), None), np.arange(n_rows)
        found = plan_for(Sample(table, rows, target, rows, rows), effort)
        return [member.name for member in found.members], found.n_folds * found.repeats

    assert plan(1_000_000) == (["network", "boosted-trees"], 5)
    assert plan(20_000, n_classes=500) == (["network"], 5)
    assert "lasso" in plan(100, 20_000)[0]
    fits = [len(names) * n for names, n in (plan(500, effort=e) for e in (0.25, 0.5, 1, 2, 4))]
    assert fits == sorted(set(fits))


def test_a_rows_answer_does_not_depend_on_the_others():
    X, y = mixed_frame(90, 3)
    model = Auto().fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X[5:6]), model.predict_proba(X)[5:6], atol=1e-12)


@pytest.mark.filterwarnings("ignore::clfzoo.errors.Notice")
def test_train_uses_it_and_says_what_to_expect(tmp_path):
    X, y = mixed_frame(3300)
    clfzoo.train(X[:300], y[:300], out=tmp_path / "m")
    model = clfzoo.load_model(tmp_path / "m")
    expected = model.expected_scores.loc["roc_auc"]
    assert expected.low < roc_auc_score(y[300:], model.predict_proba(X[300:])[:, 1]) < expected.high
    text = model.summary()
    assert text.startswith("auto: 300 rows") and "boosted-trees" in text and "Weight" in text
    assert f"{expected.value:.3f}" in text and "no better than chance" not in text


@pytest.mark.parametrize(
    ("options", "n_columns", "share"),
    [({}, 10, 0.5), ({"steps": "cfs"}, 200, 0.5), ({"steps": "smote"}, 10, 0.25), ({}, 400, 0.5)],
    ids=["plain", "after selection", "after SMOTE", "wide"],
)
def test_random_labels_are_expected_to_score_as_chance(options, n_columns, share):
    models = [clfzoo.train(noise(100, n_columns, seed, share), **options) for seed in range(4)]
    at_chance = [model for model in models if model.expected_scores.value["roc_auc"] == 0.5]
    assert len(at_chance) >= 3  # a 95% interval is wrong now and then
    assert all("no better than chance" in model.summary() for model in at_chance)


def test_a_wrapper_that_has_seen_the_labels_promises_nothing():
    X, y = mixed_frame(100)
    assert clfzoo.train(X, y, "kmeans-auto:base.effort=0.25").expected_scores is None
    moved = clfzoo.train(X, y, "threshold-auto:threshold=0.2")
    assert moved.expected_scores.index.tolist() == ["roc_auc", "log_loss"]


def test_one_group_cannot_be_validated_and_still_gives_a_model():
    X, y = mixed_frame(60)
    train = sample_of(X, y, groups=np.zeros(60, dtype=np.int64))
    assert (Auto().learn(train, 0).predict(train).labels == y).mean() > 0.7


def test_it_says_which_columns_its_folds_selected():
    summary = clfzoo.train(*mixed_frame(200), "auto:effort=0.25", steps="cfs").summary()
    assert "in how many folds: dose (3)" in summary and "noise" not in summary


def test_it_trains_where_lightgbm_cannot_be_loaded(tmp_path):
    (tmp_path / "lightgbm.py").write_text("raise OSError('Library not loaded: libomp.dylib')")
    command = [sys.executable, "-m", "clfzoo", "train", "pima", "-o", "pima.model"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    assert "auto left out boosted-trees" in done.stderr and "libomp" in done.stderr
    assert "network" in done.stdout and "boosted-trees" not in done.stdout
