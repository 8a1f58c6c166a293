"""clfzoo beside scikit-learn and pandas, and beside itself on ten times the rows."""

import subprocess
import sys
import timeit
import tracemalloc
from time import process_time

import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import clfzoo
from benchmarks.conftest import least_seconds
from benchmarks.tables import brfss, generated, mixed
from clfzoo.datasets.card import FOLDER
from clfzoo.registry import resolve_classifiers

PEERS = {
    "random-forest": RandomForestClassifier(random_state=0),
    "j48": DecisionTreeClassifier(criterion="entropy", random_state=0),
    "naive-bayes": GaussianNB(),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "knn:k=5": make_pipeline(MinMaxScaler(), KNeighborsClassifier()),
    "svm-rbf": make_pipeline(MinMaxScaler(), SVC(gamma=1.0)),
    "mlp": make_pipeline(MinMaxScaler(), MLPClassifier(10, max_iter=500, n_iter_no_change=500)),
}
SAMPLED = {"knn:k=5": 20_000, "svm-rbf": 10_000, "mlp": 10_000}
LINEAR = [
    recipe.label
    for recipe in resolve_classifiers(["@default"])
    if not any(part and part.spec.quadratic for part in (recipe, recipe.base))
]
GROWING = {
    "numeric": lambda n_rows: generated("numeric", n_rows),
    "mixed": lambda n_rows: mixed(n_rows, 20),
}


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


def fit_and_predict(estimator, table):
    X, y, cut = table.iloc[:, :-1], table.iloc[:, -1], len(table) * 9 // 10
    estimator.fit(X[:cut], y[:cut]).predict(X[cut:])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("data", ["pima", "brfss"])
@pytest.mark.parametrize("name", PEERS)
def test_beside_scikit_learn(ratio, request, name, data):
    table, rounds = pd.read_csv(FOLDER / "pima.csv"), 9
    fit_and_predict(clfzoo.make(name), table)  # compiles
    if data == "brfss":
        table, rounds = brfss(request.getfixturevalue("public_data"), SAMPLED.get(name)), 1

    def cpu_seconds(estimator):
        timer = timeit.Timer(lambda: fit_and_predict(estimator, table), timer=process_time)
        return min(timer.repeat(rounds, 1))

    ratio(cpu_seconds(PEERS[name]), cpu_seconds(clfzoo.make(name)))


@pytest.mark.parametrize("arguments", [["--help"], ["list"]], ids=" ".join)
def test_start_up_beside_importing_pandas(benchmark, ratio, arguments):
    def python(*words):
        subprocess.run([sys.executable, *words], check=True, capture_output=True)

    benchmark.pedantic(python, ("-m", "clfzoo", *arguments), rounds=7)
    ratio(least_seconds(7, python, "-c", "import pandas"), benchmark.stats["min"])


@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.parametrize("kind", GROWING)
def test_ten_times_the_rows(ratio, kind, name):
    def peak_bytes(table):
        tracemalloc.start()
        fit_and_predict(clfzoo.make(name), table)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    small, large = map(GROWING[kind], (10_000, 100_000))
    on_small = least_seconds(3, fit_and_predict, clfzoo.make(name), small)
    rounds = 3 if on_small < 0.1 else 1
    ratio(least_seconds(rounds, fit_and_predict, clfzoo.make(name), large), on_small, "time")
    ratio(peak_bytes(large) / 1e6, peak_bytes(small) / 1e6, "memory")
