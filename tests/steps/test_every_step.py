"""What holds for all registered steps."""

import gc
import pickle
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from clfzoo.classifiers.bayes.naive_bayes import NaiveBayesLearner
from clfzoo.core.sample import Table
from clfzoo.core.step import Pipeline
from tests.samples import mixed_frame, sample_of
from tests.steps.making import EVERY_STEP, SAMPLERS, imbalanced, planted, prepare, step

pytestmark = pytest.mark.filterwarnings("ignore::clfzoo.errors.Notice", "error::RuntimeWarning")


def fitted(name, train):
    rows, transform = prepare(name, train)
    return pickle.dumps([transform, rows.values, rows.labels, rows.weights, rows.groups])


@pytest.mark.parametrize("name", EVERY_STEP)
def test_test_rows_do_not_change_what_is_fitted(name):
    whole = imbalanced(100, 40)
    is_test = np.arange(len(whole)) % 4 == 0
    values, labels = whole.values.copy(), whole.labels.copy()
    values[:3, is_test] = np.random.default_rng(0).normal(0, 30, (3, is_test.sum()))
    values[3:, is_test], labels[is_test] = 1, 1 - labels[is_test]
    changed = replace(whole, table=Table(whole.columns, values), labels=labels)
    training = np.flatnonzero(~is_test)
    assert fitted(name, changed.take(training)) == fitted(name, whole.take(training))


@pytest.mark.parametrize("name", EVERY_STEP)
def test_leaves_its_input_alone_and_treats_new_rows_like_training_rows(name):
    train = imbalanced(60, 25)
    before = pickle.dumps([train.values, train.labels, train.weights])
    rows, transform = prepare(name, train)
    assert pickle.dumps([train.values, train.labels, train.weights]) == before
    assert rows.table.values.flags.c_contiguous
    assert (transform is None) == (name in SAMPLERS)
    if transform is not None:
        saved = skops.io.dumps(transform)
        types = skops.io.get_untrusted_types(data=saved)
        assert all(kind.startswith("clfzoo.") for kind in types)
        again = skops.io.loads(saved, trusted=types).apply(train.unlabelled(np.array([7, 3])))
        assert again.columns == rows.columns
        np.testing.assert_array_equal(again.values, rows.values[:, [7, 3]])


def awkward_samples():
    frame, labels = mixed_frame(40, 3)
    whole = sample_of(frame, labels)
    blank = frame.assign(dose=np.nan, noise=7.1, smoker=pd.Categorical([None] * 40, ["no", "yes"]))
    codes = frame.assign(code=[f"c{row}" for row in range(40)])
    return {
        "one row": whole.take(np.array([0])),
        "one class": whole.take(np.flatnonzero(labels == 1)),
        "an empty class": whole.take(np.flatnonzero(labels != 0)[:15]),
        "a row a class": imbalanced(1, 1),
        "classes of 1, 2 and 3": imbalanced(1, 2, 3),
        "empty and constant columns": sample_of(blank, labels == 0),
        "nothing varies": sample_of(blank[["dose", "noise"]], labels == 0),
        "nominal only": sample_of(codes[["code", "colour"]], labels == 0),
        "one group": sample_of(frame, labels == 0, groups=np.zeros(40, dtype=np.int64)),
        "weights and copies": sample_of(frame, labels, np.linspace(0.1, 2, 40)).take(
            np.arange(60) % 20
        ),
    }


@pytest.mark.parametrize("name", EVERY_STEP)
def test_awkward_samples_keep_their_classes_and_a_column(name):
    for case, train in awkward_samples().items():
        rows = prepare(name, train).train
        assert set(rows.labels) == set(train.labels), case
        assert len(rows.columns) >= 1, case
        assert not np.isinf(rows.values).any(), case
        assert (rows.weights > 0).all(), case


def held_out_scores(name, sample):
    scores = np.empty(len(sample))
    for train, held_out in sample.inner_folds(3, 0):
        model = Pipeline((step(name),), NaiveBayesLearner()).learn(train, 1)
        scores[held_out] = model.predict(sample.unlabelled(held_out)).scores[:, 1]
    return roc_auc_score(sample.labels, scores), matthews_corrcoef(sample.labels, scores > 0.5)


@pytest.mark.parametrize(
    ("name", "n_noise"), [*((name, 10) for name in EVERY_STEP), ("vote", 2000), ("smote", 2000)]
)
def test_random_labels_score_at_chance(name, n_noise):
    frame, _ = planted(450, n_noise, shift=0.0)
    auc, mcc = held_out_scores(name, sample_of(frame, np.arange(450) % 3 == 0))
    # About three standard errors.
    assert auc == pytest.approx(0.5, abs=0.1)
    assert mcc == pytest.approx(0.0, abs=0.15)


@pytest.mark.parametrize("name", EVERY_STEP)
def test_a_fold_is_freed_without_the_garbage_collector(name):
    train = imbalanced(60, 30)
    prepare(name, imbalanced(60, 30))  # compiling leaves cycles of its own
    gc.disable()
    try:
        prepare(name, train)
        watched = weakref.ref(train)
        del train
        assert watched() is None
    finally:
        gc.enable()
