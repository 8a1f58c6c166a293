import numpy as np
import pytest
from sklearn.metrics import f1_score, log_loss
from sklearn.neighbors import KNeighborsClassifier

import clfzoo
from clfzoo.classifiers import Bagging, Boosting, DecisionStump, Voting
from clfzoo.classifiers.meta.kmeans import rows_in_their_cluster
from clfzoo.core.step import Pipeline
from clfzoo.registry import resolve_classifier, resolve_step
from clfzoo.steps.building import build_step
from tests.samples import mixed_frame, sample_of


def test_boosting_equals_a_naive_adaboost_m1():
    X, y = mixed_frame(150)
    weights, tally = np.ones(len(y)), np.zeros((len(y), 2))
    for _ in range(5):
        predicted = DecisionStump().fit(X, y, weights).predict(X)
        error = weights[predicted != y].sum() / weights.sum()
        tally[np.arange(len(y)), predicted] += np.log((1 - error) / error)
        weights[predicted == y] *= error / (1 - error)
        weights *= len(y) / weights.sum()
    expected = np.exp(tally) / np.exp(tally).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(Boosting(rounds=5).fit(X, y).predict_proba(X), expected)


def test_voting_averages_its_members():
    X, y = mixed_frame()
    each = [clfzoo.make(name).fit(X, y).predict_proba(X) for name in ("j48", "naive-bayes")]
    voted = Voting(members=["j48", clfzoo.make("naive-bayes")]).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(voted, np.mean(each, axis=0))


@pytest.mark.parametrize("wrapper", [Bagging, Boosting])
def test_a_foreign_learner_gets_data_that_it_can_take(wrapper):
    model = wrapper(KNeighborsClassifier()).fit(*mixed_frame(200))
    assert model.score(*mixed_frame(200, seed=1)) > 0.7


def test_bagging_steadies_an_unstable_learner():
    train, (X, y) = mixed_frame(200), mixed_frame(1000, seed=1)
    single, bagged = (clfzoo.make(n).fit(*train) for n in ("random-tree", "bagging-random-tree"))
    assert log_loss(y, bagged.predict_proba(X)) < log_loss(y, single.predict_proba(X)) / 2


def test_stackers_share_one_set_of_level_0_models():
    train = sample_of(*mixed_frame())
    first, second = (resolve_classifier(f"stacking-{n}").build() for n in ("j48", "knn"))
    assert first.learn(train, 0).level0 is second.learn(train, 0).level0


def test_kmeans_drops_the_rows_that_lie_among_another_class():
    X, y = mixed_frame(100, missing=0)
    X = X[["dose"]].assign(dose=X["noise"] + 20 * y)
    y[:7] = 1 - y[:7]
    assert rows_in_their_cluster(sample_of(X, y), 0).tolist() == list(range(7, 100))


@pytest.mark.parametrize("base", ["logistic", "svm-poly"])
def test_a_tuned_threshold_finds_a_rare_class(base):
    rng = np.random.default_rng(0)
    y = (rng.random(4000) < 0.08).astype(int)
    X = rng.normal(size=(4000, 1)) + 1.5 * y[:, None]
    plain, tuned = (clfzoo.make(n).fit(X[:2000], y[:2000]) for n in (base, f"threshold-{base}"))
    scores = [f1_score(y[2000:], model.predict(X[2000:])) for model in (plain, tuned)]
    assert scores[1] > scores[0] + 0.05


def test_a_threshold_follows_the_ranking_measure():
    options = {"classifiers": "threshold-logistic", "folds": 3, "repeats": 1}
    by_f, by_accuracy = (clfzoo.compare("pima", rank_by=m, **options) for m in ("f1", "accuracy"))
    assert by_f.folds["threshold"].mean() < by_accuracy.folds["threshold"].mean() - 0.05


def test_steps_go_inside_a_threshold_search():
    steps = (build_step(resolve_step("smote")),)
    assert isinstance(resolve_classifier("threshold-j48").build(steps).base, Pipeline)
