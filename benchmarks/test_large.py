"""The default run on large tables: its time beside scikit-learn's forest, its winner, its growth.

Each side is a whole process. Times are CPU seconds, with those of every worker.
"""

import io
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil
import pytest

from benchmarks.tables import BRFSS

FOREST = """
import sys, pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_validate
path, target, *unused = sys.argv[1:]
X = pd.read_csv(path, low_memory=False).drop(columns=unused)
y = X.pop(target)
for name in X.select_dtypes(exclude="number"):
    X[name] = X[name].astype("category").cat.codes
cross_validate(RandomForestClassifier(n_jobs=-1), X, y, cv=10)
"""
# The forest's file, its target and unused columns, and the most times the forest's time.
PUBLIC = {
    "brfss-binary": ([BRFSS, "Diabetes_binary"], 1),
    "hospitals": (["diabetic_data.csv.gz", "readmitted", "encounter_id", "patient_nbr"], 2),
}
# Those that could plausibly win, whether or not screening chose them.
CONTENDERS = {
    "brfss-binary": "lightgbm,xgboost,logistic,bagging-logistic,balanced-random-forest,mlp",
    "hospitals": "balanced-random-forest,bayes-net,naive-bayes,lightgbm,stacking-naive-bayes",
    "late": "lightgbm,xgboost,logistic,bagging-logistic,balanced-random-forest,mlp",
}


class Usage(NamedTuple):
    output: str
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int  # of all the processes together, with shared pages counted once

    @property
    def summary(self):
        return pd.read_csv(io.StringIO(self.output))


def measured(*arguments):
    """Workers are not waited for, so they are watched while they live."""
    start, seconds, peak = time.perf_counter(), {}, 0
    process = psutil.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        time.sleep(0.3)
    assert process.returncode == 0
    with process.stdout as output:
        return Usage(output.read(), sum(seconds.values()), time.perf_counter() - start, peak)


@cache
def compared(data, *options):
    return measured("-m", "clfzoo", "compare", data, "--format", "csv", *options)


def late_starter(n_rows):
    """Log-odds that are linear but for small steps in one column. Trees gain by those only late."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(n_rows, 12)).round(2)
    odds = (
        values[:, :6] @ [1, 0.8, 0.6, 0.5, 0.4, 0.3] + 0.36 * np.sign(np.sin(3 * values[:, 6])) - 1
    )
    frame = pd.DataFrame(values).add_prefix("x")
    return frame.assign(label=np.where(rng.logistic(size=n_rows) < odds, "yes", "no"))


@pytest.fixture(scope="module")
def late(tmp_path_factory):
    folder = tmp_path_factory.mktemp("late")

    @cache
    def path_of(n_rows):
        late_starter(n_rows).to_csv(path := folder / f"{n_rows}.csv", index=False)
        return path

    return path_of


@pytest.fixture(scope="module", autouse=True)
def compiled_kernels(late):
    compared(late(300), "--folds", 2, "--repeats", 1)


@pytest.mark.parametrize("name", PUBLIC)
def test_the_default_run_beside_a_forest(name, public_data, ratio):
    (file, *columns), most = PUBLIC[name]
    ours, peer = compared(name), measured("-c", FOREST, public_data / file, *columns)
    ratio(peer.cpu_seconds, ours.cpu_seconds, "CPU")
    ratio(peer.wall_seconds, ours.wall_seconds, "wall")
    print(f"\n{name}: {ours.peak_bytes / 1e6:.0f} MB")
    assert set(ours.summary.status) == {"ok", "screened"} and ours.summary.accuracy.notna().all()
    assert ours.cpu_seconds <= most * peer.cpu_seconds


@pytest.mark.parametrize("name", CONTENDERS)
def test_the_winner_is_that_of_a_full_run(name, public_data, late):
    data = late(100_000) if name == "late" else name
    measure = "f_measure" if name == "hospitals" else "roc_auc"
    ours = compared(data).summary
    full = compared(data, "--full", "--repeats", 1, "-c", CONTENDERS[name]).summary
    for table in (ours[ours.status == "ok"], full):
        print("\n", table[["classifier", measure]].to_string(index=False))
    assert ours[measure][0] >= full[measure].max() - 0.003


def test_boosting_starts_late_on_the_generated_table(late):
    winners = [
        compared(late(n_rows), "-c", "logistic,lightgbm,xgboost").summary.classifier[0]
        for n_rows in (20_000, 100_000)
    ]
    assert winners == ["logistic", "lightgbm"]


def test_ten_times_the_rows(late, ratio):
    small, large = compared(late(100_000)), compared(late(1_000_000))
    ratio(large.cpu_seconds, small.cpu_seconds, "CPU")
    ratio(large.peak_bytes / 1e6, small.peak_bytes / 1e6, "MB")
    print("\n", large.summary.query("status == 'ok'")[["classifier", "roc_auc", "fit_seconds"]])
    assert set(large.summary.status) == {"ok", "screened"}
    assert large.cpu_seconds <= 12 * small.cpu_seconds and large.peak_bytes <= 10 * small.peak_bytes
