"""With no options, nothing learns from a test row."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

import clfzoo
from clfzoo.core.sample import Table
from clfzoo.registry import registry, resolve_classifier
from tests.samples import mixed_frame, sample_of

BUILT_IN = next(p for p in registry().plugins if p.name == "clfzoo-classifiers").provides
NAMES = [spec.name + "-j48" * (spec.wrapper and not spec.base) for spec in BUILT_IN]


@pytest.mark.parametrize("name", dict.fromkeys(NAMES))
def test_changing_the_test_rows_leaves_the_model_unchanged(name):
    whole = sample_of(*mixed_frame(90, n_classes=3))
    changed = whole.table.values.copy()
    changed[:3, 60:] = np.random.default_rng(0).normal(0, 9, (3, 30))
    changed[3:, 60:] = 0
    other = dataclasses.replace(whole, table=Table(whole.columns, changed))
    probe = sample_of(*mixed_frame(200, n_classes=3, seed=1))
    learner = resolve_classifier(name).build()
    first = learner.learn(whole.take(np.arange(60)), 0).predict(probe)
    second = learner.learn_for(other.take(np.arange(60)), 0, probe).predict(probe)
    np.testing.assert_array_equal(first.scores, second.scores)
    np.testing.assert_array_equal(first.labels, second.labels)


def random_labels(n_rows=600):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 4)), columns=list("abcd"))
    codes = [f"code {code}" for code in rng.integers(50, size=n_rows)]
    return frame.assign(code=codes, label=(rng.random(n_rows) < 0.35).astype(int))


@pytest.mark.parametrize(
    "options",
    [
        {"classifiers": "@rules,@trees,@bayes,@lazy,@functions,stacking-j48,lightgbm"},
        {"classifiers": "knn,random-forest,threshold-j48", "steps": "smote"},
        {"classifiers": "j48,knn", "tune": 6},
    ],
)
def test_random_labels_score_at_chance(options):
    summary = clfzoo.compare(random_labels(), folds=5, repeats=1, **options).summary
    assert set(summary["status"]) == {"ok"}
    # Three standard errors, for 600 rows.
    assert (summary["roc_auc"] - 0.5).abs().max() < 0.075 and summary["mcc"].abs().max() < 0.125


def test_copied_rows_do_not_inflate_the_score():
    copied = random_labels(200).sample(800, replace=True, random_state=0)
    options = {"classifiers": "random-forest", "folds": 5, "repeats": 1}
    assert clfzoo.compare(copied, **options).summary["roc_auc"].item() < 0.62
    assert clfzoo.compare(copied, as_is=True, **options).summary["roc_auc"].item() > 0.95


def test_inner_validation_keeps_groups_together():
    copied = random_labels(100).sample(400, replace=True, random_state=0)
    train = sample_of(copied.drop(columns="label"), copied["label"], groups=copied.index.to_numpy())
    stacker = resolve_classifier("stacking-logistic:members=random-tree").build()
    # Had copies crossed the inner folds, the tree would seem perfect and be trusted outright.
    assert stacker.learn(train, 0).predict(train).scores.max() < 0.85


@pytest.mark.parametrize(
    ("file", "honest"), [("frankfurt.csv", 0.80), ("diabetes_data_upload.csv", 0.96)]
)
def test_the_papers_copied_rows_are_found(public_data, file, honest):
    default = clfzoo.compare(public_data / file, classifiers="random-forest")
    as_is = clfzoo.compare(public_data / file, classifiers="random-forest", as_is=True)
    assert default.summary["accuracy"].item() < honest
    assert default.findings["message"].str.contains("--as-is").any()
    assert as_is.summary["accuracy"].item() > 0.97
