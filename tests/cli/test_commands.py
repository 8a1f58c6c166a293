import json
import os
import subprocess
import sys

import pytest

QUICK = ["--folds", 3, "--repeats", 1]


def test_the_table_fits_80_columns_and_says_what_was_done(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    done = cli("compare", "pima", "-c", "balanced-random-forest,zeror", "-c", "J48", *QUICK)
    lines, text = done.out.splitlines(), " ".join(done.out.split())
    assert done.status == 0 and max(map(len, lines)) <= 80
    assert lines[0] == "pima: 768 rows, 8 columns; target Outcome, positive class 1 (35%)"
    assert "3-fold" in lines[1]
    assert next(line for line in lines if "balanced-random-forest" in line).count("±") == 3
    assert "accuracy 0.651" in text and "always 1 has F-measure 0.517" in text


def test_variants_stand_side_by_side_within_80_columns(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    done = cli("compare", "pima", "-c", "balanced-random-forest", "--with", "cfs", *QUICK)
    row = next(line for line in done.out.splitlines() if "balanced-random-forest" in line)
    plain, varied, change = (float(cell.strip("*▲▼")) for cell in row.split()[-6:-3])
    assert change == pytest.approx(varied - plain, abs=0.0015) and "×" in row


def test_csv_and_json_hold_the_same_summary(cli):
    command = ["compare", "pima", "-c", "oner,zeror", "--measures", "kappa", *QUICK, "--format"]
    table, records = cli(*command, "csv").table, json.loads(cli(*command, "json").out)
    assert list(table.columns) == list(records[0]) and "kappa" in table
    assert records[0]["accuracy"] == pytest.approx(table["accuracy"][0])
    assert records[1]["f_measure"] is None


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["pima", "-c", "weka.classifiers.trees.J48", "-C", "0.1"], "in straight quotes"),
        (["no-such.csv"], "no-such.csv"),
        (["pimma"], "'pima'"),
        (["pima", "-t", "Outcom"], "'Outcome'"),
        (["pima", "-c", "j49"], "'j48'"),
        (["pima", "-c", "@tree"], "@trees"),
        (["pima", "-c", "j48:confidense=0.1"], "'confidence'"),
        (["pima", "-c", "bagging-j48:base.confidence=7"], "confidence"),
        (["pima", "--steps", "smot"], "'smote'"),
        (["pima", "--rank-by", "acuracy"], "'accuracy'"),
        (["pima", "--folds", "1"], "at least 2"),
        (["pima", "--folds", "many"], "--folds"),
        (["pima", "--holdout", "20"], "below 1"),
        (["pima", "--holdout", "0.2", "--folds", "5"], "--holdout"),
        (["pima", "--format", "pdf"], "--format"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(cli, arguments, named):
    done = cli("compare", *arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert named in done.err


def test_the_status_is_1_when_every_classifier_fails(cli):
    done = cli("compare", "pima", "-c", "cart:max_depth=-4", *QUICK, "--format", "csv")
    assert done.status == 1 and "max_depth" in done.table["reason"].item()


def test_run_reads_a_file_and_names_a_wrong_key(cli, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('data = "pima"\nclassifiers = ["oner"]\nwith = ["min-max"]\nrank-by = "mcc"\n')
    assert set(cli("run", file, "--format", "csv").table["variant"]) == {"plain", "min-max"}
    file.write_text('data = "pima"\nclasifiers = ["oner"]\n')
    done = cli("run", file)
    assert done.status == 2 and "'clasifiers'" in done.err and "'classifiers'" in done.err


def test_describe_gives_each_columns_role(cli):
    roles = cli("describe", "pima", "--drop", "Age", "--format", "csv").table.set_index("column")
    assert roles["role"].nunique() == 3 and roles.loc["Outcome", "role"] == "target"


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("classifiers", "bagging-knn"),
        ("steps", "vote"),
        ("selectors", "relieff"),
        ("measures", "mcc"),
        ("datasets", "pima"),
        ("studies", "ismail-2021"),
        ("plugins", "clfzoo-classifiers"),
    ],
)
def test_list_names_each_kind(cli, kind, name):
    assert name in set(cli("list", kind, "--format", "csv").table["name"])
    assert name in cli("list", kind).out


@pytest.mark.parametrize(
    ("arguments", "absent"),
    [
        (["--help"], ["numpy"]),
        (["list"], ["numpy"]),
        (["compare", "pima", "-c", "@weka", "--holdout", "0.9"], ["sklearn", "scipy.stats"]),
    ],
)
def test_no_process_imports_what_it_does_not_need(arguments, absent):
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    command = [sys.executable, "-m", "clfzoo", *arguments]
    log = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported and not imported & set(absent)
