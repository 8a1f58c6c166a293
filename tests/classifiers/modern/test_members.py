import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import clfzoo
from clfzoo.classifiers.modern import folds as folding
from clfzoo.classifiers.modern.cross_fitting import EarlyStopping, Limits, Trainer
from clfzoo.classifiers.modern.folds import folds_of
from clfzoo.registry import resolve_classifiers
from tests.samples import mixed_frame, sample_of


def loss_on_new_rows(name, X, y):
    model = clfzoo.make(name).fit(X[::2], y[::2])
    return log_loss(y[1::2], model.predict_proba(X[1::2]))


def test_they_are_modern_and_not_default():
    modern, default = ({r.label for r in resolve_classifiers([g])} for g in ("@modern", "@default"))
    members = {"network", "boosted-trees", "additive", "extra-trees", "rotation-forest"}
    assert members | {"auto"} <= modern - default


@pytest.mark.parametrize("n_values", [3, 90], ids=["by Newton's method", "by L-BFGS, sparse"])
def test_the_additive_model_comes_near_a_curved_truth(n_values):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.uniform(-3, 3, 4000), "noise": rng.normal(size=4000)})
    codes = rng.integers(n_values, size=(2, 4000))
    X["site"], X["ward"] = (pd.Categorical(each.astype(str)) for each in codes)
    chance = 1 / (1 + np.exp(2 - X["x"] ** 2 / 2 - (codes[0] % 3 == 0)))
    y = rng.random(4000) < chance
    best = log_loss(y[1::2], chance[1::2])
    assert loss_on_new_rows("additive", X, y) < best + 0.03
    assert loss_on_new_rows("additive:curves=0", X, y) > best + 0.1


def test_rotated_trees_follow_a_slanting_border_better():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 1)) + 0.15 * rng.normal(size=(400, 3))
    y = X[:, 0] > X[:, 1]
    plain, rotated = (clfzoo.make(name).fit(X[::2], y[::2]) for name in ("j48", "rotation-forest"))
    assert rotated.score(X[1::2], y[1::2]) > max(0.9, plain.score(X[1::2], y[1::2]) + 0.1)


def test_boosting_stops_early_on_noise_and_late_on_signal():
    X, y = mixed_frame(300)

    def n_trees(labels, name="boosted-trees"):
        return clfzoo.make(name).fit(X, labels).model_.members[0].model.saved.count("\nTree=")

    assert n_trees(np.random.default_rng(0).permutation(y)) <= 10 < 25 < n_trees(y)
    assert n_trees(y, "boosted-trees:rounds=7") == 7


def test_extra_trees_see_all_rows_and_cut_evenly_between_the_extremes():
    X, y = np.r_[0:5, 95:100][:, None], np.repeat([0, 1], 5)
    model = clfzoo.make("extra-trees:trees=400").fit(X, y)
    nodes, counts, roots = model.model_.batches[0]
    assert (counts[roots] == 5).all()
    np.testing.assert_allclose(
        np.quantile(nodes["cut"][roots], [0.1, 0.5, 0.9]), [10, 50, 89], atol=7
    )
    np.testing.assert_allclose(model.predict_proba([[27], [72]])[:, 1], [0.25, 0.75], atol=0.07)
    assert model.score(X, y) == 1


class Scripted(EarlyStopping):
    """Each fold's rows get the probability in the script for their own class."""

    script: list

    def limits(self, train):
        return Limits(steps=5, patience=2)

    def start(self, fold, seed):
        return ScriptedTrainer(fold, self.script.pop(0))


class ScriptedTrainer(Trainer):
    def __init__(self, fold, chances):
        self.is_own, self.steps = np.eye(2)[fold.held_out.labels] > 0, enumerate(chances)

    def advance(self):
        self.step, chance = next(self.steps)
        return np.where(self.is_own, chance, 1 - chance)

    def keep(self):
        self.kept = self.step

    def kept_model(self):
        return self.kept


def test_all_folds_stop_together_and_none_is_scored_at_its_own_luckiest_step():
    script = [[0.6, 0.99, 0.6, 0.5, 1], [0.6, 0.6, 0.7, 0.5, 1], [0.6, 0.6, 0.7, 0.5, 1]]
    folds = folds_of(sample_of(*mixed_frame(120)), 3, 0)
    steps, predictions = Scripted(script).cross_fit(folds, 0)
    assert steps == [1, 1, 1]
    assert [each.scores.max() for each in predictions] == [0.6, 0.6, 0.6]


def test_a_tall_table_uses_some_of_twice_the_folds(monkeypatch):
    monkeypatch.setattr(folding, "TALL", 100)
    monkeypatch.setattr(folding, "_ROWS_TO_HOLD_OUT", 60)
    folds = folds_of(sample_of(*mixed_frame(200)), 5, 0)
    assert [(len(fold.train), len(fold.test)) for fold in folds] == [(180, 20)] * 3
