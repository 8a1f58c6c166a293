"""The default run as a whole process: the first time, on a wide table, and at each size."""

import io
import os
import sys

import pandas as pd
import pytest

from benchmarks.conftest import usage
from benchmarks.tables import brfss, generated, genes, mixed

FOREST = """
import sys
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

table = pd.read_csv(sys.argv[1])
labels, folds = table.pop("label"), RepeatedStratifiedKFold(n_splits=10, n_repeats=3)
n_jobs = int(sys.argv[2])
cross_val_score(RandomForestClassifier(), table.to_numpy(), labels, cv=folds, n_jobs=n_jobs)
"""
TABLES = {
    "200 x 10": lambda request: mixed(200, 10),
    "768 x 10, 8 classes": lambda request: generated("many-classes"),
    "3,000 rows of BRFSS": lambda request: brfss(request.getfixturevalue("public_data"), 3000),
    "100 x 2,000": lambda request: genes(100, 2000),
}


def compare(*arguments, env=None):
    return usage(sys.executable, "-m", "clfzoo", "compare", *arguments, env=env)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    path = tmp_path_factory.mktemp("compiling") / "table.csv"
    mixed(100, 10).to_csv(path, index=False)
    compare(path, "--folds", "2", "--repeats", "1")


@pytest.mark.parametrize("group", ["@weka", "@default"])
def test_first_run_beside_a_later_one(ratio, tmp_path, group):
    own_cache = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, *others = (compare("pima", "-c", group, env=own_cache) for _ in range(3))
    later = min(others)
    ratio(first.wall, later.wall, "first / later, wall")
    ratio(first.cpu, later.cpu, "first / later, CPU")
    assert first.cpu <= 3.5 * later.cpu


def test_genes_beside_a_forest(ratio, tmp_path, compiled):
    path = tmp_path / "genes.csv"
    genes(100, 20_000).to_csv(path, index=False)
    ours = compare(path, "--format", "csv")
    alone, on_all_cores = (usage(sys.executable, "-c", FOREST, path, jobs) for jobs in ("1", "-1"))
    ratio(ours.wall, on_all_cores.wall, "clfzoo / forest, wall")
    ratio(ours.cpu, alone.cpu, "clfzoo / forest, CPU")
    ratio(ours.peak_bytes / 1e6, 1000, "MB of the largest process / 1 GB")
    assert set(pd.read_csv(io.StringIO(ours.output))["status"]) == {"ok"}
    assert ours.cpu <= 30 * alone.cpu
    assert ours.peak_bytes <= 1e9


@pytest.mark.parametrize("name", TABLES)
def test_default_run(request, tmp_path, compiled, name):
    TABLES[name](request).to_csv(tmp_path / "table.csv", index=False)
    run = compare(tmp_path / "table.csv", "--format", "csv")
    print(f"{name}: {run.wall:.1f} s, {run.cpu:.1f} CPU s, {run.peak_bytes / 1e6:.0f} MB")
    assert set(pd.read_csv(io.StringIO(run.output))["status"]) == {"ok"}
