"""Screening, with the limit for a large table and the budgets scaled down to tables of seconds."""

import pickle
import shutil
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clfzoo
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.records import DatasetRecord
from clfzoo.evaluation.screening.samples import Sampler
from clfzoo.evaluation.sources import open_datasets
from clfzoo.report.methods import methods_of
from clfzoo.report.paper import paper_sheet
from clfzoo.runner import screening
from clfzoo.runner.runner import Watcher
from tests.plugins.installing import site  # noqa: F401 - a fixture

N_ROWS = 12_000
GROUPS = ["@rules", "@bayes"]
TIMES = ["fit_seconds", "predict_seconds"]


def cohort(n_rows=N_ROWS, seed=0, intercept=-1.0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 4)).round(3), columns=[*"abcd"])
    risk = intercept + frame.a + 0.7 * frame.b - 0.5 * frame.c
    return frame.assign(ill=np.where(rng.logistic(size=n_rows) < risk, "yes", "no"))


@pytest.fixture(autouse=True, scope="module")
def small_budgets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screening, "_SAMPLE_SECONDS", 0.01)
        yield


def compare(data=None, **options):
    options = {"classifiers": GROUPS, "folds": 4, "jobs": 1} | options
    return clfzoo.compare(
        cohort() if data is None else data, report=False, progress=False, **options
    )


def table(results):
    return results.summary.drop(columns=TIMES)


def statuses(results):
    return results.summary.set_index("classifier")["status"]


@pytest.fixture(scope="module")
def folder(small_budgets, tmp_path_factory):
    compare(jobs=2, out=(path := tmp_path_factory.mktemp("screened")))
    return path


@pytest.fixture(scope="module")
def screened(small_budgets):
    return compare()


def test_every_classifier_has_a_score_and_the_finalists_come_first(screened):
    summary = screened.summary
    finalists, others = summary[summary.status == "ok"], summary[summary.status != "ok"]
    assert set(others.status) == {"screened"} and {"zeror", "oner"} <= set(others.classifier)
    assert finalists.index.max() < others.index.min() and summary.roc_auc.notna().all()
    assert set(finalists.rows) == {N_ROWS} and others.rows.max() <= N_ROWS / 2 + 2
    assert others.tied_with_best.isna().all() and screened.best == summary.classifier[0]
    assert set(screened.predictions.classifier) == set(finalists.classifier)


def test_the_winner_and_its_scores_are_those_of_a_full_run(screened):
    full = compare(full=True, repeats=1)
    assert set(full.summary.status) == {"ok"} and full.best == screened.best
    assert full.summary.roc_auc[0] == screened.summary.roc_auc[0]


def test_each_rendering_says_which_scores_come_from_a_sample(screened, tmp_path):
    finalists, _, rest = repr(screened).partition("Stopped at a sample")
    assert "zeror" in rest and "zeror" not in finalists and "--full" in rest
    assert "run on all rows, expect" in " ".join(rest.split())
    page = screened.write_report(tmp_path).read_text("utf-8")
    for html in (page, screened._repr_html_()):
        assert html.index("<h3>Stopped at a sample") < html.index(">zeror<")
    rows = {name: cells for name, *cells in paper_sheet(screened.comparison).rows}
    assert rows["zeror"][-1] == "0.500 (sample)" and " to " in rows[screened.best][-1]
    methods = " ".join(methods_of(screened.comparison).paragraphs)
    assert f"The finalists, which ran on all rows, were {screened.best}" in methods


def test_the_table_is_the_same_for_any_jobs_and_from_its_folder(screened, folder):
    pd.testing.assert_frame_equal(table(clfzoo.load(folder)), table(screened))


@pytest.mark.parametrize("n_rounds", [2, 3])
def test_a_resumed_run_decides_the_same(screened, tmp_path, monkeypatch, n_rounds):
    rounds = []

    def interrupt(self, entry):
        if len(rounds) == n_rounds:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Watcher, "began", lambda self, entries: rounds.append(entries))
        patch.setattr(Watcher, "finished", interrupt)
        with pytest.raises(clfzoo.Interrupted):
            compare(out=tmp_path)
    pd.testing.assert_frame_equal(table(compare(out=tmp_path)), table(screened))


def test_a_finished_run_fits_nothing_again(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "run")
    again = compare(out=tmp_path / "run")
    pd.testing.assert_frame_equal(again.summary, clfzoo.load(folder).summary)


def test_a_resume_can_name_a_classifier_and_then_ask_for_all(folder, tmp_path):
    shutil.copytree(folder, run := tmp_path / "run")
    compare(classifiers="oner", out=run)
    assert statuses(clfzoo.load(run))[["oner", "zeror"]].tolist() == ["ok", "screened"]
    with pytest.raises(clfzoo.InputError, match="its --repeats is 1, not 3"):
        compare(classifiers="zeror", full=True, out=run)
    full = compare(full=True, out=run)
    assert set(full.summary.status) == {"ok"} and full.folds.repeat.max() == 2
    pd.testing.assert_frame_equal(table(clfzoo.load(run)), table(full))
    pd.testing.assert_frame_equal(table(compare(out=run)), table(full))  # it stays full


def test_what_the_user_sets_holds():
    results = compare(classifiers=[*GROUPS, "OneR"], baseline="zeror", repeats=2)
    assert statuses(results)[["oner", "zeror", "jrip"]].tolist() == ["ok", "ok", "screened"]
    assert results.folds.repeat.max() == 1 and "(sample)" in repr(results)


def test_a_table_of_ten_thousand_rows_is_not_screened():
    results = compare(cohort(10_000), classifiers="@rules")
    assert set(results.summary.status) == {"ok"} and results.experiment.repeats == 3


def test_repeats_stay_where_cases_are_few():
    assert compare(cohort(intercept=-6), classifiers="zeror").folds.repeat.max() == 2
    assert compare(classifiers="zeror").folds.repeat.max() == 0


def test_a_classifier_goes_on_in_all_its_variants():
    results = compare(with_="spread-subsample")
    assert (results.summary.groupby("classifier").status.nunique() == 1).all()
    assert results.best in set(results.variant_tests.classifier)
    assert "spread-subsample" in repr(results).partition("Stopped at a sample")[2]


def test_over_several_datasets_the_screened_rank_below_the_finalists():
    results = clfzoo.compare(
        cohort(), cohort(300), classifiers=GROUPS, folds=4, jobs=1, progress=False
    )
    large = results.summary[results.summary.dataset == results.summary.dataset[0]]
    ranks = {name: row[0] for (_, name), row in zip(*results.ranking[:2], strict=True)}
    by_status = large.classifier.map(ranks).groupby(large.status)
    assert len(ranks) == len(large) and by_status.max()["ok"] < by_status.min()["screened"]


def test_where_none_can_run_on_all_rows_each_still_has_a_score(monkeypatch):
    monkeypatch.setattr(screening, "_LONGEST_FIT", 1e-5)
    results = compare()
    assert set(results.summary.status) == {"screened"} and results.summary.roc_auc.notna().all()
    assert results.best is None and "No classifier could be run on all rows" in repr(results)


FRAIL = """
import clfzoo
from clfzoo.classifiers.functions.logistic import LogisticLearner

class Frail(LogisticLearner):
    fewest: int = 0
    most: int = 10**6

    def learn_for(self, train, seed, test):
        if not self.fewest <= len(train) <= self.most:
            raise ValueError(f"Not {len(train)} rows.")
        return super().learn_for(train, seed, test)

@clfzoo.hookimpl
def clfzoo_classifiers():
    limits = {"never": {"most": 0}, "late": {"fewest": 1000, "most": 5000}, "early": {"most": 5000}}
    frail = [
        clfzoo.ClassifierSpec(name, "plugin_frail:Frail", "", family="frail", cost=0.001, params=p)
        for name, p in limits.items()
    ]
    tree = "sklearn.tree:DecisionTreeClassifier"
    return [*frail, clfzoo.ClassifierSpec("sturdy", tree, "", family="frail", cost=0.01)]
"""


def test_a_reserve_runs_when_every_finalist_fails(site):  # noqa: F811
    site.add_module("frail", FRAIL)
    results = compare(classifiers="@frail")
    reasons = results.summary.set_index("classifier").reason
    assert results.best == "sturdy" and "Not 2200 rows" in reasons["never"]
    # The one that failed only on the first sample got another try, and so reached the final.
    assert "Not 9000 rows" in reasons["late"] and "Not 9000 rows" in reasons["early"]


def test_large_predictions_leave_memory_and_come_back_the_same():
    results = compare(cohort(24_000), classifiers="naive-bayes", folds=2)
    shelved = results.entries[0].folds[0].prediction
    assert not any(isinstance(value, np.ndarray) for value in vars(shelved).values())
    assert np.array_equal(shelved.labels, shelved.scores.argmax(axis=1))
    assert np.array_equal(pickle.loads(pickle.dumps(shelved)).scores, shelved.scores)
    assert len(results.predictions) == 24_000 and results.summary.roc_auc[0] > 0.75


def test_a_folder_of_the_first_release_goes_on_in_full(tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "run")
    assert clfzoo.load(tmp_path / "run").experiment.full


@pytest.mark.parametrize(
    "options",
    [{}, {"holdout": 0.4}, {"site": "ward"}, {"time": "day"}, {"test": cohort(5_000, seed=1)}],
    ids=lambda options: "".join(options) or "folds",
)
def test_samples_keep_apart_what_the_splits_do(options):
    frame, rng = cohort(intercept=-4), np.random.default_rng(2)
    if "test" not in options:
        frame.insert(0, "patient", rng.integers(6_000, size=N_ROWS))
        frame.insert(0, "day", rng.integers(900, size=N_ROWS))
        frame.insert(0, "ward", rng.choice([*"vwxyz"], N_ROWS))
        options = options | {"group": "patient"}
    experiment = Experiment.of({"data": [frame], "target": "ill", **options})
    (dataset,) = open_datasets(experiment)
    record = DatasetRecord.of(dataset, experiment)
    sampler, smaller = Sampler(dataset, record, 1), set()
    for size in chain(*sampler.sizes(4)):
        sample = sampler.sample(size)
        for fold in range(len(sample.splits)):
            train, test = (
                sample.source_rows[f(fold)] for f in (sample.splits.train, sample.splits.test)
            )
            assert len(train) <= size and np.bincount(record.labels[train]).min() >= 2
            assert abs(record.labels[train].mean() - record.own_labels.mean()) < 0.02 + 2 / size
            for split in np.unique(record.splits.fold_of_row[0, test]):
                assert split >= 0 and np.isin(train, record.splits.train(split)).all()
        assert smaller <= (smaller := set(sample.source_rows.tolist()))


def test_a_small_test_table_has_no_part_in_choosing_the_finalists():
    test = cohort(500, seed=1)
    first, second = (
        compare(test=test.assign(ill=labels), folds=None)
        for labels in (test.ill, test.ill[::-1].array)
    )
    assert first.summary.roc_auc[0] > 0.7 > second.summary.roc_auc[0]
    screened = [table(each).query("status == 'screened'").iloc[:, 5:] for each in (first, second)]
    pd.testing.assert_frame_equal(*screened)
    assert "samples of the training rows" in " ".join(repr(first).split())
