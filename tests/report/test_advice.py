import re
import shlex

import numpy as np
import pandas as pd
import pytest

import clfzoo

QUICK = {"folds": 5, "repeats": 1, "jobs": 1, "progress": False}


def said(results):
    return " ".join(repr(results).split())


def test_the_answer_comes_last_and_its_command_trains_the_winner(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    frame = clfzoo.describe("pima").dataset
    table = pd.DataFrame(frame.values.T, columns=[f"a, $({i})" for i in range(8)])
    table.assign(ill=frame.labels).to_csv("my data;.csv", index=False)
    options = {"target": "ill", "drop": ['"a, $(0)"'], "steps": "min-max", "missing": "-99"}
    results = clfzoo.compare("my data;.csv", classifiers="logistic,oner", **options, **QUICK)
    command = repr(results).splitlines()[-1].removeprefix("To train it: ")
    assert 'train "my data;.csv"' in command and "--drop '" in command  # $ needs single quotes
    assert cli(*shlex.split(command)[1:]).status == 0 and results.best == "logistic"
    typed, direct = clfzoo.load_model("best.model"), results.train()
    pd.testing.assert_frame_equal(typed.predict(table), direct.predict(table))
    assert len(typed.schema.columns) == 7


def test_the_threshold_is_the_prevalence_and_its_figures_are_right():
    results = clfzoo.compare("pima", classifiers="logistic", **QUICK)
    rows = results.predictions
    flagged = (rows["probability_1"] >= 0.35).groupby(rows["actual"]).mean()
    assert f"threshold of 0.35, the prevalence in training, it finds {flagged[1]:.0%}" in said(
        results
    )
    assert f"clears {1 - flagged[0]:.0%}" in said(results) and "can be believed" in said(results)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"classifiers": "svm-poly:C=2"}, "no probabilities.*calibrated-svm-poly:base.C=2"),
        ({"classifiers": "naive-bayes"}, "too extreme.*calibrated-naive-bayes"),
        ({"classifiers": "logistic", "steps": "random-over"}, "too high.*A sampler shifts"),
        ({"classifiers": "mlp,random-forest,logistic,oner"}, "read(able)?.* (logistic|prints it)"),
        ({"classifiers": "random-forest,oner"}, "Every readable model is measurably worse"),
        ({"classifiers": "logistic", "rank_by": "f1"}, "always answering 1 gives 0.517"),
    ],
)
def test_what_is_said_of_the_winner(options, words):
    assert re.search(words, said(clfzoo.compare("pima", **options, **QUICK)))


def test_a_sampler_shows_what_it_does_to_the_risks():
    results = clfzoo.compare("pima", classifiers="logistic", with_="random-over", **QUICK)
    before, after = results.predictions.groupby("variant")["probability_1"].mean()
    assert f"risk goes from {before:.2f} to {after:.2f}, where 0.35 is right" in said(results)
    assert results.variant_tests["observed_expected"].item() < 0.85


def test_ten_subjects_of_one_class_each_get_an_auc_and_sentences_that_agree():
    rng, subject = np.random.default_rng(0), np.arange(100) // 10
    frame = pd.DataFrame({"patient": subject, "x": rng.normal(3 * (subject % 2)), "y": subject % 2})
    for rank_by in (None, "f_measure"):
        results = clfzoo.compare(
            frame, target="y", group="patient", keep="x", classifiers="logistic", rank_by=rank_by
        )
        winner = results.winners.iloc[0]
        assert results.summary["roc_auc"].item() > 0.9
        assert winner["beats_chance"] and winner["low"] > winner["chance"]


def test_without_a_winner_there_is_no_best_to_train():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 3)), rng.integers(2, size=80)
    results = clfzoo.compare(X, y, classifiers="logistic,oner", **QUICK)
    assert results.best is None and "To train it" not in said(results)
    with pytest.raises(clfzoo.InputError, match="no winner"):
        results.train()
    assert results.train("j48").classifier == "j48"


def test_data_that_changed_since_the_run_is_not_trained_on(tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("x,y\n" + "".join(f"{i % 7 + 5 * (i % 2)},{i % 2}\n" for i in range(90)))
    clfzoo.compare(file, classifiers="oner", out=tmp_path / "run", report=False, **QUICK)
    assert clfzoo.train(tmp_path / "run").classifier == "oner"
    file.write_text(file.read_text() + "3,1\n")
    with pytest.raises(clfzoo.InputError, match="has changed"):
        clfzoo.train(tmp_path / "run")


def test_files_of_one_name_are_told_apart(tmp_path):
    files = [tmp_path / name for name in ("siteA/data.csv", "siteB/data.csv")]
    for file in files:
        file.parent.mkdir()
        file.write_text("x,y\n" + "".join(f"{i % 7},{i % 2}\n" for i in range(40)))
    results = clfzoo.compare(*files, classifiers="oner", **QUICK)
    assert results.summary["dataset"].tolist() == ["siteA/data", "siteB/data"]
