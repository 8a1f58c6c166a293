import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock

import clfzoo
from clfzoo.report.methods import methods_of
from clfzoo.runner import experiments
from clfzoo.runner.run_folder import LOCK
from tests.misbehaving import Dawdles
from tests.samples import mixed_frame

QUICK = {"classifiers": "j48,svm-poly", "folds": 3, "repeats": 2, "report": False}


@pytest.fixture
def data(tmp_path):
    frame, labels = mixed_frame()
    frame.assign(outcome=labels.map({0: "well", 1: "ill"})).to_csv(tmp_path / "a.csv", index=False)
    return tmp_path / "a.csv"


@pytest.fixture
def out(data, tmp_path):
    clfzoo.compare(data, out=tmp_path / "run", **QUICK)
    return tmp_path / "run"


def test_load_gives_back_every_table(data, tmp_path):
    results = clfzoo.compare(data, out=tmp_path / "run", with_="cfs", **QUICK)
    loaded = clfzoo.load(tmp_path / "run")
    for name in ("summary", "folds", "predictions", "splits", "findings"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(results, name))


def test_a_format_1_folder_opens_whole(tmp_path):
    stored = Path(__file__).parent / "format-1"
    results = clfzoo.load(shutil.copytree(stored, tmp_path / "run"))
    for name in ("summary", "predictions"):
        expected = pd.read_csv(stored / f"expected-{name}.csv")
        pd.testing.assert_frame_equal(getattr(results, name)[expected.columns], expected)


def test_a_run_resumes_with_its_stored_measure_and_name(data, tmp_path):
    options = QUICK | {"out": tmp_path / "run", "classifiers": "threshold-oner"}
    first = clfzoo.compare(data, rank_by="mcc", **options)
    again = clfzoo.compare(data.rename(tmp_path / "renamed.csv"), **options)
    assert again.winners["measure"].item() == "mcc"
    pd.testing.assert_frame_equal(again.folds, first.folds)


def test_adding_a_classifier_computes_only_that_one(data, out):
    before = clfzoo.load(out).folds
    clfzoo.compare(data, out=out, **QUICK | {"classifiers": "oner,J48"})
    after = clfzoo.load(out).folds
    pd.testing.assert_frame_equal(after.query("classifier != 'oner'"), before)  # times included
    assert len(after) == 18


def test_the_folders_experiment_file_repeats_the_run_from_anywhere(data, out, tmp_path):
    clfzoo.compare(data, out=out, **QUICK | {"classifiers": "oner"})
    moved = Path(shutil.copytree(tmp_path, tmp_path.with_name(tmp_path.name + "-moved")))
    data.unlink()
    again = clfzoo.run(moved / "run" / "experiment.toml")
    pd.testing.assert_frame_equal(again.predictions, clfzoo.load(out).predictions)


def test_a_time_out_is_tried_again_only_under_a_higher_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("FIT_LOG", str(tmp_path / "fits"))
    seen = []
    for limit in (0.3, 0.3, 60):
        results = clfzoo.compare(
            "pima",
            classifiers=[Dawdles(1)],
            holdout=0.2,
            time_limit=limit,
            out=tmp_path / "run",
            report=False,
        )
        seen.append(
            (results.summary["status"].item(), len((tmp_path / "fits").read_text().split()))
        )
    assert seen == [("timed-out", 1), ("timed-out", 1), ("ok", 2)]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"folds": 4}, "--folds is 3, not 4"),
        ({"seed": 2}, "--seed is 1, not 2"),
        ({"steps": "min-max"}, "--steps is unset, not min-max"),
        ({"drop": "noise"}, "--drop is unset, not noise"),
        ({"tune": 2}, "--tune is 0, not 2"),
    ],
)
def test_another_protocol_is_refused_by_name(data, out, change, named):
    before = (out / "results.sqlite").read_bytes(), (out / "experiment.toml").read_text()
    with pytest.raises(clfzoo.InputError, match=named):
        clfzoo.compare(data, out=out, **QUICK | change)
    assert before == ((out / "results.sqlite").read_bytes(), (out / "experiment.toml").read_text())


def test_other_data_is_refused(data, out):
    with pytest.raises(clfzoo.InputError, match=r"its data is a.*, not pima"):
        clfzoo.compare("pima", out=out, **QUICK)
    data.write_text(data.read_text().replace("red", "blue", 1))
    with pytest.raises(clfzoo.InputError, match="has changed"):
        clfzoo.compare(data, out=out, **QUICK)


def test_an_estimator_with_other_parameters_is_not_taken_for_the_stored_one(data, out):
    clfzoo.compare(data, out=out, **QUICK | {"classifiers": [clfzoo.make("j48")]})
    with pytest.raises(clfzoo.InputError, match="its J48 is"):
        clfzoo.compare(data, out=out, **QUICK | {"classifiers": [clfzoo.make("j48:min_leaf=9")]})


def test_a_folder_in_use_is_refused(data, out):
    with FileLock(out / LOCK), pytest.raises(clfzoo.InputError, match="Another run is using"):
        clfzoo.compare(data, out=out, **QUICK)


def test_a_users_own_experiment_file_is_not_written_over(data, tmp_path):
    (tmp_path / "experiment.toml").write_text("# mine")
    with pytest.raises(clfzoo.InputError, match="write over"):
        clfzoo.compare(data, out=tmp_path, **QUICK)
    assert (tmp_path / "experiment.toml").read_text() == "# mine"


def test_an_edited_experiment_file_is_left_as_it_is(data, out):
    edited = "# For the second draft\n" + (out / "experiment.toml").read_text()
    (out / "experiment.toml").write_text(edited)
    with pytest.warns(clfzoo.Notice, match="was edited"):
        clfzoo.compare(data, out=out, **QUICK | {"classifiers": "oner"})
    assert (out / "experiment.toml").read_text() == edited


def test_a_run_that_is_resumed_under_other_versions_reports_both(data, out, monkeypatch):
    first = clfzoo.load(out).versions
    monkeypatch.setattr(experiments, "installed_versions", lambda: first | {"numpy": "9.9"})
    with pytest.warns(clfzoo.Notice, match=r"began with numpy .* \(now 9.9\)"):
        resumed = clfzoo.compare(data, out=out, **QUICK | {"classifiers": "oner"})
    both = first | {"numpy": f"{first['numpy']} then 9.9"}
    again = clfzoo.compare(data, out=out, **QUICK)
    assert resumed.versions == again.versions == clfzoo.load(out).versions == both
    assert f"numpy {both['numpy']}" in str(methods_of(again.comparison))


def test_each_upsert_names_its_columns_as_sqlite_3_34_demands(data, tmp_path, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(statements.append)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    clfzoo.compare(data, out=tmp_path / "run", **QUICK)
    upserts = [each for each in statements if "ON CONFLICT" in each]
    assert upserts and all("ON CONFLICT (" in each for each in upserts)


def test_a_later_format_and_a_damaged_file_are_refused(out):
    with closing(sqlite3.connect(out / "results.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(clfzoo.InputError, match="Upgrade clfzoo"):
        clfzoo.load(out)
    (out / "results.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(clfzoo.InputError, match="Cannot read"):
        clfzoo.load(out)
    with pytest.raises(clfzoo.InputError, match="holds no run"):
        clfzoo.load(out / "nothing")
