"""`auto` beside AutoGluon, LightGBM and XGBoost, in CPU time on one thread. Run with -s.

The first run installs AutoGluon and fits it for about 40 minutes. Later ones reuse its results.
"""

import time
import tracemalloc
from functools import cache

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from threadpoolctl import threadpool_limits

import clfzoo
from benchmarks.autogluon import peer
from benchmarks.autogluon.splits import TABLES, error, split
from benchmarks.tables import mixed
from clfzoo.classifiers import Auto
from clfzoo.core.calibration import fit_line, log_odds
from clfzoo.core.foreign import FrameEncoder
from clfzoo.core.sample import Sample
from clfzoo.data.options import DEFAULTS
from clfzoo.evaluation.sources import open_dataset


@pytest.fixture(autouse=True, scope="module")
def one_warm_thread():
    with threadpool_limits(1):
        answer("MASS/Pima.tr2", 99)
        yield


def fit_and_predict(estimator, train, test, **more):
    start = time.process_time()
    estimator.fit(train.drop(columns="label"), train.label, **more)
    return estimator.predict_proba(test.drop(columns="label")), time.process_time() - start


@cache
def answer(table, seed, effort=1):
    train, test = split(table, seed)
    return test.label.to_numpy(), *fit_and_predict(Auto(effort=effort), train, test)


def beside_autogluon(setting, tables, n_splits, effort=1):
    cases, rows = [(table, seed) for seed in range(n_splits) for table in tables], []
    for case, theirs in zip(cases, peer.results(setting, cases), strict=True):
        assert {"NeuralNetTorch", "NeuralNetFastAI"} <= {m.split("_")[0] for m in theirs["models"]}
        labels, chances, seconds = answer(*case, effort)
        errors = error(labels, chances), error(labels, np.array(theirs["probabilities"]))
        slope = fit_line(log_odds(chances[:, 1]), labels == 1)[1] if labels.max() == 1 else np.nan
        rows.append((case[0], *errors, seconds, theirs["seconds"], slope))
    found = pd.DataFrame(rows, columns=["table", "ours", "theirs", "our_s", "their_s", "slope"])
    found = found.assign(
        wins=found.ours < found.theirs,
        error_ratio=(found.ours + 1e-9) / (found.theirs + 1e-9),
        speed=found.their_s / found.our_s,
    )
    print(f"\n{found.groupby('table', sort=False).mean().round(3).to_string()}")
    print(f"wins: {found.wins.sum()} of {len(found)}, {with_interval(found, 'wins', np.mean)}")
    for column in ("error_ratio", "speed", "slope", "our_s", "their_s"):
        print(f"median {column}: {with_interval(found, column, np.nanmedian)}")
    return found


def with_interval(found, column, statistic):
    """The 95% interval resamples whole tables, since a table's splits share their rows."""
    by_table = np.array([part[column] for _, part in found.groupby("table")], dtype=float)
    drawn = np.random.default_rng(0).integers(len(by_table), size=(2000, len(by_table)))
    low, high = np.quantile([statistic(by_table[tables]) for tables in drawn], [0.025, 0.975])
    return f"{statistic(by_table):.3f} ({low:.3f} to {high:.3f})"


@pytest.mark.parametrize("half", ["design", "report"])
def test_beside_autogluons_default(half):
    found = beside_autogluon("default", TABLES.index[TABLES.half == half], 3)
    assert found.wins.mean() >= 0.7 and found.speed.median() >= 10
    assert 0.9 <= found.slope.median() <= 1.1


def test_beside_autogluon_with_bagging():
    found = beside_autogluon("bagged", TABLES.index[:15], 2)
    assert found.wins.mean() >= 0.5 and found.speed.median() >= 20


def test_effort_buys_accuracy():
    tables = TABLES.index[TABLES.half == "report"]
    low, high = (beside_autogluon("default", tables, 3, effort) for effort in ("low", "high"))
    assert (high.ours < low.ours).mean() > 0.5


@pytest.mark.parametrize("name", ["brfss-binary", "hospitals"])
def test_beside_the_boosting_libraries(name, public_data, monkeypatch, ratio):
    monkeypatch.setenv("CLFZOO_DATA", str(public_data))
    whole = Sample.of(open_dataset(name, DEFAULTS))
    frame = FrameEncoder(whole.columns, None).encode(whole).assign(label=whole.labels)
    part, held_out = next(whole.inner_folds(4, 0))
    train, test = frame.iloc[part.index], frame.iloc[held_out]
    found = {
        "auto": fit_and_predict(Auto(), train, test, groups=part.groups),
        "lightgbm": fit_and_predict(lightgbm.LGBMClassifier(n_jobs=1, verbose=-1), train, test),
        "xgboost": fit_and_predict(
            xgboost.XGBClassifier(n_jobs=1, enable_categorical=True), train, test
        ),
    }
    errors = {key: error(test.label, chances.astype(float)) for key, (chances, _) in found.items()}
    print({key: (round(errors[key], 4), round(seconds, 2)) for key, (_, seconds) in found.items()})
    ratio(found["lightgbm"][1], found["auto"][1])
    assert errors["auto"] == min(errors.values()) and found["auto"][1] <= 25 * found["lightgbm"][1]


def test_growth_to_a_million_rows():
    frame, costs = mixed(1_000_000, 20), []
    for n_rows in (100_000, 1_000_000):
        tracemalloc.start()
        _, seconds = fit_and_predict(Auto(), frame[:n_rows], frame[:1000])
        costs.append((seconds, tracemalloc.get_traced_memory()[1] / 2**20))
        tracemalloc.stop()
    print(f"seconds, and MiB of arrays: {np.round(costs, 1).tolist()}")
    assert (np.divide(costs[1], costs[0]) <= 12).all()


def test_the_expected_score_is_neither_flattering_nor_lucky():
    gaps, on_noise = [], []
    for number, table in enumerate(TABLES.index[(TABLES.half == "report") & (TABLES.rows < 3000)]):
        for seed in range(3):
            train, test = split(table, seed)
            shuffled = np.random.default_rng([number, seed]).permutation(train.label)
            real, noise = (
                clfzoo.train(rows, target="label", as_is=True)
                for rows in (train, train.assign(label=shuffled))
            )
            on_noise.append(noise.expected_scores.value["roc_auc"])
            if train.label.max() == 1:
                expected = real.expected_scores.loc["roc_auc"]
                reached = 1 - error(test.label, real.predict_proba(test))
                gaps.append(expected.value - reached)
    at_chance = np.sum(np.array(on_noise) == 0.5)
    print(f"random labels: {at_chance} of {len(on_noise)} at chance, mean {np.mean(on_noise):.3f}")
    print(f"real labels: {np.mean(gaps):+.4f} above the test AUC, in {len(gaps)} splits")
    assert at_chance >= 0.9 * len(on_noise) and np.mean(gaps) < 0.01
