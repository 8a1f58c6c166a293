import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from clfzoo import InputError, load_model, train
from clfzoo.cli import invoke
from tests.samples import mixed_frame

ODD = "<script>$a_b$ % &"


@pytest.fixture
def run(capsys):
    return lambda line: (invoke(line.split()), *capsys.readouterr())


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("clfzoo.models.predictor._BATCH_ROWS", 50)
    frame, labels = mixed_frame()
    frame = frame.rename(columns={"dose": ODD}).assign(y=labels.map({0: "=1+1", 1: "b,\x1b[2J"}))
    frame.to_csv("d.csv", index=False)
    status, out, _ = run("train d.csv -c j48 -o m --graphviz t.dot")
    assert status == 0 and ODD in out and "\x1b" not in out
    return frame


@pytest.mark.parametrize("options", ["-o d.csv", "-o m --graphviz d.csv", "-o no/m", "-o ."])
def test_train_refuses_a_bad_place_before_it_starts(run, options, monkeypatch):
    monkeypatch.setattr("clfzoo.models.training.open_dataset", None)
    before = Path("d.csv").read_bytes()
    assert run(f"train d.csv -c j48 {options}")[0] == 2
    assert Path("d.csv").read_bytes() == before


def test_predict_streams_what_python_returns_and_keeps_labels_text(run):
    expected = load_model("m").predict("d.csv")
    assert json.loads(run("predict m d.csv --format json")[1]) == expected.to_dict("records")
    found = pd.read_csv(io.StringIO(run("predict m d.csv")[1]), keep_default_na=False)
    pd.testing.assert_frame_equal(found, expected.replace("=1+1", "'=1+1"))
    assert "\x1b" not in run("predict m d.csv --format table")[1]


def test_predict_saves_for_excel_and_replaces_only_its_own_predictions(run):
    for _ in range(2):
        assert run("predict m d.csv -o p.csv")[:2] == (0, "")
    assert Path("p.csv").read_text("utf-8") == "\ufeff" + run("predict m d.csv")[1]
    before = Path("d.csv").read_bytes()
    assert run("predict m d.csv -o d.csv")[0] == run("predict m d.csv -o q --format json")[0] == 2
    assert Path("d.csv").read_bytes() == before and not Path("q").exists()


def test_predict_reports_unseen_values_and_missing_columns(run, table):
    table.assign(colour="mauve").to_csv("new.csv", index=False)
    status, _, err = run("predict m new.csv")
    assert status == 0 and "mauve" in err
    table.drop(columns="visits").to_csv("new.csv", index=False)
    status, out, err = run("predict m new.csv")
    assert (status, out) == (2, "") and "'visits'" in err


def test_explain_writes_only_where_asked_and_keeps_names_text(run):
    assert ODD in run("explain m d.csv --rows 5")[1]
    assert {path.name for path in Path().iterdir()} == {"d.csv", "m", "t.dot"}
    assert run("explain m d.csv --rows 5 --row 3 -o plots")[0] == 0
    for name in ("bar", "beeswarm", "row-3"):
        assert ODD in "".join(ElementTree.parse(f"plots/shap-{name}.svg").getroot().itertext())


def test_a_column_in_the_classifiers_place_is_pointed_to_target(table):
    with pytest.raises(InputError, match="write target='y'"):
        train(table, "y")
