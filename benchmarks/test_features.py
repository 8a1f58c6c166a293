"""Every feature, through the command line and Python, on a small, a tall and a wide table."""

import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
import shap
from scipy.io import arff
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.model_selection import RandomizedSearchCV, RepeatedStratifiedKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

import clfzoo
from benchmarks.conftest import least_seconds
from benchmarks.reference import write_arff
from benchmarks.tables import SHAPES, mixed

pytestmark = pytest.mark.filterwarnings("ignore")

STORED = "j48,reptree,naive-bayes,logistic,oner,bayes-net,decision-stump,zeror"


def write_with_notes(frame, path):
    path.write_text(f"A title\n\n{frame.to_csv(index=False)}\nSource: generated\n")


# How each kind of file is written, and how its usual reader reads it when told all about it.
FILES = {
    "plain.csv": (lambda f, p: f.to_csv(p, index=False), pd.read_csv),
    "notes.csv": (write_with_notes, lambda p: pd.read_csv(p, skiprows=2)),
    "commas.csv": (
        lambda f, p: f.to_csv(p, index=False, sep=";", decimal=","),
        lambda p: pd.read_csv(p, sep=";", decimal=","),
    ),
    "table.arff": (write_arff, arff.loadarff),
    "table.parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "table.xlsx": (
        lambda f, p: f.to_excel(p, index=False),
        lambda p: pd.read_excel(p, engine="calamine"),
    ),
}


@pytest.fixture(scope="module", params=SHAPES)
def case(request, tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp(request.param), mixed(*SHAPES[request.param])
    csv, run, model = folder / "data.csv", folder / "run", folder / "j48.model"
    frame.to_csv(csv, index=False)
    clfzoo.compare(csv, classifiers=STORED, repeats=1, out=run, report=False, progress=False)
    clfzoo.train(csv, "j48", out=model)
    rounds = 3 if request.param == "small" else 1
    return SimpleNamespace(**locals())


def command(*arguments):
    subprocess.run([sys.executable, "-m", "clfzoo", *arguments], check=True, capture_output=True)


def both_ways(timings, case, arguments, function):
    function()  # compiles
    in_python = least_seconds(case.rounds, function)
    timings(least_seconds(case.rounds, command, *arguments), in_python)
    return in_python


@pytest.mark.parametrize("name", FILES)
def test_describe(timings, ratio, case, name):
    (write, read), path = FILES[name], case.folder / name
    write(case.frame, path)
    ours = both_ways(timings, case, ["describe", path], lambda: clfzoo.describe(path))
    ratio(least_seconds(case.rounds, read, path), ours)


def tree():
    """scikit-learn's nearest to J48, on the same table."""
    words = make_column_selector(dtype_exclude="number")
    encoder = make_column_transformer((OrdinalEncoder(), words), remainder="passthrough")
    return make_pipeline(encoder, DecisionTreeClassifier(criterion="entropy", random_state=0))


def features_and_labels(case):
    frame = pd.read_csv(case.csv)
    return frame, frame.pop("label")


def cross_validated(estimator, case, n_folds):
    folds = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=1, random_state=0)
    measures = ["accuracy", "f1_macro", "roc_auc"]
    cross_validate(estimator, *features_and_labels(case), cv=folds, scoring=measures, n_jobs=-1)


def compare_j48(timings, case, **options):
    words = [word for key, value in options.items() for word in (f"--{key}", str(value))]
    arguments = ["compare", case.csv, "-c", "j48", "--repeats", "1", *words]

    def in_python():
        results = clfzoo.compare(case.csv, classifiers="j48", repeats=1, progress=False, **options)
        assert results.summary["status"].tolist() == ["ok"]

    return both_ways(timings, case, arguments, in_python)


def test_compare(timings, ratio, case):
    ours = compare_j48(timings, case)
    ratio(least_seconds(2, cross_validated, tree(), case, 10), ours)


@pytest.mark.parametrize("steps", ["impute-median", "smote", "vote", "rfe"])
def test_steps(timings, case, steps):
    compare_j48(timings, case, steps=steps)


def test_tuning(timings, ratio, case):
    ours = compare_j48(timings, case, tune=10, folds=4)
    space = {"decisiontreeclassifier__min_samples_leaf": range(1, 50)}
    search = RandomizedSearchCV(tree(), space, n_iter=10, cv=3, random_state=0)
    ratio(least_seconds(case.rounds, cross_validated, search, case, 4), ours)


def test_select(timings, case):
    arguments = ["select", case.csv, "--repeats", "1"]
    both_ways(timings, case, arguments, lambda: clfzoo.select(case.csv, repeats=1))


def test_resume_and_statistics(timings, case):
    def in_python():
        options = {"repeats": 1, "out": case.run, "report": False, "progress": False}
        assert "marked *" in str(clfzoo.compare(case.csv, classifiers=STORED, **options))

    options = ["--repeats", "1", "--out", case.run, "--no-report"]
    both_ways(timings, case, ["compare", case.csv, "-c", STORED, *options], in_python)


def test_report(timings, case):
    both_ways(
        timings, case, ["report", case.run], lambda: clfzoo.load(case.run).write_report(case.run)
    )


def test_train(timings, ratio, case):
    arguments = ["train", case.csv, "-c", "j48", "-o", case.model]
    ours = both_ways(timings, case, arguments, lambda: clfzoo.train(case.csv, "j48"))
    ratio(least_seconds(case.rounds, lambda: tree().fit(*features_and_labels(case))), ours)


def test_predict(timings, ratio, case):
    model, peer = clfzoo.load_model(case.model), tree().fit(*features_and_labels(case))
    features = case.frame.drop(columns="label")
    arguments = ["predict", case.model, case.csv]
    ours = both_ways(timings, case, arguments, lambda: model.predict(features))
    ratio(least_seconds(3, peer.predict_proba, features), ours)


def test_explain(timings, ratio, case):
    """The peer walks as many orders of the columns, from as many background rows."""
    model, peer = clfzoo.load_model(case.model), tree().fit(*features_and_labels(case))
    sizes = {"rows": 20, "background": 10}
    arguments = ["explain", case.model, case.csv, "--rows", "20", "--background", "10"]
    ours = both_ways(timings, case, arguments, lambda: model.explain(case.frame, **sizes))
    rows = peer[0].transform(case.frame[:30])
    explainer = shap.PermutationExplainer(peer[1].predict_proba, rows[20:])
    budget = {"max_evals": 2 * rows.shape[1] + 1, "silent": True}
    ratio(least_seconds(2, lambda: explainer(rows[:20], **budget)), ours)
