"""The networks of clfzoo-deep on Pima's 30 folds, once compiled, and how often they compile."""

import pandas as pd
import pytest
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

import clfzoo
from clfzoo.datasets.card import FOLDER

pytest.importorskip("clfzoo_deep")

COMPILED = "/jax/core/compile/backend_compile_duration"


@pytest.fixture
def compile_seconds():
    """How long XLA took over each program that it has compiled during the test."""
    from clfzoo_deep import backend

    programs = backend.training().programs
    from jax import monitoring

    def note(event, duration, **_):
        if event == COMPILED:
            seconds.append(duration)

    seconds = []
    programs.trainer.cache_clear()
    programs.scorer.cache_clear()
    monitoring.register_event_duration_secs_listener(note)
    yield seconds
    monitoring.unregister_event_duration_listener(note)


@pytest.mark.parametrize("name", ["dnn", "cnn", "lstm"])
def test_30_folds(benchmark, compile_seconds, name):
    features = pd.read_csv(FOLDER / "pima.csv")
    labels = features.pop(features.columns[-1])
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0)

    def run():
        return cross_val_score(clfzoo.make(name), features, labels, cv=folds, scoring="roc_auc")

    benchmark.group = "networks on Pima, 10 x 3"
    aucs = benchmark.pedantic(run, rounds=1, warmup_rounds=1)
    benchmark.extra_info.update(auc=aucs.mean(), compile_seconds=sum(compile_seconds))
    assert len(compile_seconds) == 2  # one program trains, and one scores
    assert aucs.mean() >= 0.78
