import json
import shutil

from clfzoo.cli import invoke
from clfzoo.datasets.card import FOLDER

SELECT = ["select", "pima", "--voters", "cfs,info-gain", "--folds", "2", "--repeats", "1"]


def features(capsys):
    assert invoke([*SELECT, "--format", "json"]) == 0
    return {row["feature"]: row for row in json.loads(capsys.readouterr().out)}


def test_select_sums_the_vote_by_category(capsys):
    rows = features(capsys)
    assert rows["Glucose"]["category"] == "medical condition"
    votes, kept = (rows["Age"][name] + rows["Pregnancies"][name] for name in ("votes", "kept"))
    assert invoke(SELECT) == 0
    assert f"demographic {votes} of 4 {kept} of 2" in " ".join(capsys.readouterr().out.split())


def test_a_file_with_a_datasets_name_has_no_categories(tmp_path, monkeypatch, capsys):
    shutil.copy(FOLDER / "pima.csv", tmp_path / "pima")
    monkeypatch.chdir(tmp_path)
    assert "category" not in features(capsys)["Glucose"]
