"""clfzoo beside real Weka, on the same folds and cores. Needs a JDK."""

import io
import sys

import pandas as pd
import pytest

import clfzoo
from benchmarks.conftest import usage
from benchmarks.reference import WEKA, example, write_arff
from benchmarks.tables import brfss, generated

TALL = "j48,reptree,random-tree,random-forest,jrip,decision-table,bayes-net,logistic"


def weka(path, splits, folder, *options):
    """Return Weka's table, and what its process used."""
    splits.to_csv(folder / "splits.csv", index=False)
    run = usage(
        sys.executable, WEKA / "reference", path, "--splits", folder / "splits.csv", *options
    )
    return pd.read_csv(io.StringIO(run.output), index_col=0), run


def compare(path, *options):
    return usage(sys.executable, "-m", "clfzoo", "compare", path, "-c", "@weka", *options)


def cpu_seconds(results):
    summary = results.summary.set_index("classifier")
    assert set(summary["status"]) == {"ok"}
    return summary["fit_seconds"] + summary["predict_seconds"]


def side_by_side(ratio, path, folder, repeats):
    results = clfzoo.compare(path, classifiers="@weka", repeats=repeats, progress=False)  # compiles
    theirs, their_run = weka(path, results.splits, folder)
    _, median, _ = sorted(compare(path, "--repeats", str(repeats)) for _ in range(3))
    ratio(their_run.wall, median.wall, "whole process, wall")
    ratio(their_run.cpu, median.cpu, "whole process, CPU")
    ours = cpu_seconds(results)
    speed_ups = theirs["cpu_seconds"] / ours
    costly = speed_ups[theirs["cpu_seconds"] > 1]
    for label, name in (("least", speed_ups.idxmin()), ("least over 1 s", costly.idxmin())):
        ratio(theirs["cpu_seconds"][name], ours[name], f"{label}: {name}")
    gaps = results.summary.set_index("classifier")["accuracy"] - theirs["accuracy"]
    print(pd.DataFrame({"speed_up": speed_ups, "seconds": ours, "accuracy_gap": gaps}).round(3))
    return gaps


def test_pima(ratio, tmp_path):
    gaps = side_by_side(ratio, example("diabetes"), tmp_path, repeats=3)
    assert gaps.abs().max() <= 0.03


@pytest.mark.parametrize("shape", ["nominal", "missing", "many-classes", "wide"])
def test_other_shapes(ratio, tmp_path, shape):
    path = write_arff(generated(shape), tmp_path / "table.arff")
    side_by_side(ratio, path, tmp_path, repeats=3)


@pytest.mark.parametrize("name", ["credit-g", "vote"])
def test_wekas_examples(ratio, tmp_path, name):
    side_by_side(ratio, example(name), tmp_path, repeats=3)


def test_5000_rows(ratio, tmp_path, public_data):
    path = write_arff(brfss(public_data, 5000), tmp_path / "table.arff")
    side_by_side(ratio, path, tmp_path, repeats=1)
    one, two = (compare(path, "--repeats", "1", "--jobs", jobs).wall for jobs in "12")
    ratio(one, two, "one worker / two")


def test_all_of_brfss(benchmark, ratio, tmp_path, public_data):
    path = write_arff(brfss(public_data), tmp_path / "table.arff")
    options = {"classifiers": TALL, "holdout": 0.1, "jobs": 1}
    results = benchmark.pedantic(clfzoo.compare, (path,), options, rounds=1)
    theirs = weka(path, results.splits, tmp_path, "-c", TALL)[0]["cpu_seconds"]
    ours = cpu_seconds(results)
    for name in theirs.index:
        ratio(theirs[name], ours[name], name)
    ratio(theirs.sum(), ours.sum(), "in total")
