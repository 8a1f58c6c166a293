import ast
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.utils.estimator_checks import check_estimator

import clfzoo
from clfzoo.testing import assert_conforms
from tests.plugins.installing import clfzoo_process

pytestmark = pytest.mark.extended
deep = pytest.importorskip("clfzoo_deep")

from clfzoo_deep import backend, folds, shapes, trees  # noqa: E402
from clfzoo_deep.classifier import NeuralClassifier  # noqa: E402

NAMES = [spec.name for spec in deep.clfzoo_classifiers()]


def compiled_in(done):
    return sorted(re.findall(r"Finished XLA compilation of jit\((\w+)\)", done.stderr))


def test_every_network_learns_pima_and_compiles_once_over_30_folds():
    options = ("--jobs", "1", "--format", "csv")
    done = clfzoo_process("compare", "pima", "-c", "@deep", *options, JAX_LOG_COMPILES="1")
    table = pd.read_csv(io.StringIO(done.stdout))
    assert len(table) == 11 and (table["roc_auc"] >= 0.78).all()
    # The two hybrids on a CNN share their programs.
    assert compiled_in(done) == ["score_rows"] * 10 + ["train_network"] * 10


def test_neither_a_selector_nor_a_new_rate_compiles_it_again():
    names = "dnn:epochs=2,dnn:epochs=3:learning_rate=0.01:dropout=0.4:weight_decay=0"
    options = ("--with", "correlation", "--repeats", "1", "--jobs", "1")
    done = clfzoo_process("compare", "pima", "-c", names, *options, JAX_LOG_COMPILES="1")
    assert done.returncode == 0 and compiled_in(done) == ["score_rows", "train_network"]


@pytest.mark.parametrize("command", ["list", "compare pima --folds 2 --repeats 1 --jobs 1"])
def test_listing_and_the_default_run_do_not_import_jax(command):
    done = clfzoo_process(*command.split(), PYTHONPROFILEIMPORTTIME="1")  # workers report too
    imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    assert done.returncode == 0 and "pluggy" in imported
    assert not imported & {"jax", "jaxlib", "flax", "optax"}


@pytest.mark.parametrize("name", NAMES)
def test_it_conforms(name):
    assert_conforms(name)


def test_it_is_a_scikit_learn_estimator():
    reason = "A weight of 2 is not two rows, which batches and the held-out part may separate."
    expected = {"check_sample_weight_equivalence_on_dense_data": reason}
    check_estimator(NeuralClassifier(), expected_failed_checks=expected)


def test_it_uses_only_the_public_api():
    for file in Path(deep.__file__).parent.glob("*.py"):
        code = file.read_text()
        used = {
            node.attr
            for node in ast.walk(ast.parse(code))
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "clfzoo"
        }
        assert used <= set(dir(clfzoo)) and not re.search(r"(from|import) clfzoo\.", code)


def test_it_stops_early_and_keeps_the_best_epoch():
    X, y = make_classification(200, 8, flip_y=0.4, random_state=0)
    stopped = NeuralClassifier(patience=5, random_state=0).fit(X, y)
    best = int(np.argmin(stopped.losses_)) + 1
    assert len(stopped.losses_) == best + 5 < 100
    cut_short = NeuralClassifier(epochs=best, random_state=0).fit(X, y)
    assert np.array_equal(stopped.weights_, cut_short.weights_)


def test_held_out_rows_are_whole_groups(monkeypatch):
    training, seen = backend.training(), []
    train = training.train
    monkeypatch.setattr(training, "train", lambda *given: seen.append(given[2]) or train(*given))
    X, y = make_classification(280, 8, random_state=0)
    groups = np.arange(280) // 4
    NeuralClassifier(epochs=1).fit(X, y, groups=groups)
    (held,) = seen
    assert held.sum() == 40 and not set(groups[held]) & set(groups[~held])


def test_a_class_keeps_its_only_row_for_training():
    labels = np.array([0] * 6 + [1] + [2] * 20)
    held = folds.validation_rows(labels, None, 1 / 7, np.random.default_rng(0))
    assert held.any() and not held[6]


def test_a_hybrids_inputs_do_not_leak_the_class_through_copies():
    rng = np.random.default_rng(0)
    groups = np.arange(400) // 2
    X, y = rng.random((200, 4))[groups], rng.integers(2, size=200)[groups]

    def accuracy(groups):
        _, probabilities = trees.fit_trees("random-forest", X, y, np.ones(400), groups, rng)
        return np.mean(probabilities.argmax(axis=1) == y)

    assert accuracy(groups) < 0.62 and accuracy(None) > 0.8


@pytest.mark.parametrize(("n_rows", "n_columns", "n_classes"), [(1, 1, 1), (1100, 300, 10)])
def test_any_shape_gives_probabilities(n_rows, n_columns, n_classes):
    X, y = np.random.default_rng(0).random((n_rows, n_columns)), np.arange(n_rows) % n_classes
    model = NeuralClassifier("rnn", "random-tree", epochs=2).fit(X, y)
    probabilities = model.predict_proba(X * 1e200)
    assert probabilities.shape == (n_rows, n_classes) and np.allclose(probabilities.sum(1), 1)


def test_padding_adds_at_most_half():
    assert [shapes.rounded_up(n) for n in (1, 8, 9, 13, 17, 25, 33)] == [8, 8, 12, 16, 24, 32, 48]
    assert all(n <= shapes.rounded_up(n) <= 1.5 * n for n in range(8, 3000))


@pytest.mark.parametrize("setting", ["epochs=0", "dropout=1", "architecture=mlp", "trees=j84"])
def test_a_bad_parameter_is_refused_before_the_run(cli, setting):
    done = cli("compare", "pima", "-c", f"dnn:{setting}")
    assert done.status == 2 and setting.partition("=")[2] in done.err
