"""No command changes a file that clfzoo did not write."""

import re
import sqlite3
from contextlib import closing

import pytest
from matplotlib.figure import Figure

import clfzoo
from clfzoo.report import ownership
from clfzoo.report.figures import canvas

COMPARE = ("compare", "pima", "-c", "zeror", "--holdout", 0.5, "--jobs", 1)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def draw_own(path):
    path.parent.mkdir(exist_ok=True)
    figure = Figure((1, 1))
    figure.text(0, 0, "mine")
    figure.savefig(path)
    return path.read_bytes()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "stump.model"
    clfzoo.train("pima", classifier="decision-stump", out=path)
    return path


@pytest.mark.parametrize("name", ["report.html", "figures", "results.sqlite", "experiment.toml"])
def test_a_users_file_stops_a_run_before_it_starts(cli, tmp_path, name):
    (tmp_path / name).write_text("<!DOCTYPE html>\nmine")
    before, done = contents(tmp_path), cli(*COMPARE, "--out", tmp_path)
    assert done.status == 2 and name in done.err and not done.out
    with pytest.raises(clfzoo.InputError, match=name):
        clfzoo.compare("pima", out=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("pragma", ["user_version = 0", "user_version = 1", "journal_mode = WAL"])
def test_a_users_database_is_neither_written_nor_taken_for_a_run(cli, tmp_path, pragma):
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database:
        database.executescript(f"PRAGMA {pragma}; CREATE TABLE run (day, distance)")
    before = contents(tmp_path)
    for command in ((*COMPARE, "--out"), ("report",)):
        done = cli(*command, tmp_path)
        assert done.status == 2 and "is not clfzoo's" in done.err
    assert contents(tmp_path) == before


def test_a_report_goes_around_a_users_figures_and_replaces_its_own(cli, tmp_path):
    names = ("distributions.png", "correlations.svg", "figure-1.png")
    own = {tmp_path / "figures" / name: draw_own(tmp_path / "figures" / name) for name in names}
    (tmp_path / ".lock").write_text("mine")
    own[tmp_path / ".lock"] = b"mine"
    for command in ((*COMPARE, "--out"), ("report",)):
        done = cli(*command, tmp_path)
        assert done.status == 0
        assert "did not write figures/distributions.png, figures/correlations.svg in" in done.err
    assert contents(tmp_path).items() >= own.items()
    assert (tmp_path / "figures/distributions.svg").exists()


def test_a_figure_of_the_first_release_is_known_without_its_mark(tmp_path):
    with canvas.styled():
        figure = Figure((1, 1))
        figure.text(0, 0, "ours")
        figure.savefig(tmp_path / "a.svg", metadata={"Date": None, "Creator": None})
        figure.savefig(tmp_path / "a.png")
    assert ownership.is_figure(tmp_path / "a.svg") and ownership.is_figure(tmp_path / "a.png")


def test_evaluate_keeps_a_users_figure_and_a_comparison_keeps_its_report(cli, model, tmp_path):
    own = draw_own(tmp_path / "figures/calibration.png")
    assert cli("evaluate", model, "pima", "--out", tmp_path).status == 0
    assert (tmp_path / "figures/calibration.png").read_bytes() == own
    before = contents(tmp_path)
    assert cli(*COMPARE, "--out", tmp_path).status == 2 and contents(tmp_path) == before


def test_explain_writes_nothing_if_a_name_is_taken(cli, model, tmp_path):
    draw_own(tmp_path / "shap-beeswarm.svg")
    before, done = contents(tmp_path), cli("explain", model, "pima", "--out", tmp_path)
    assert done.status == 2 and "shap-beeswarm.svg" in done.err and contents(tmp_path) == before


def test_a_users_own_graph_is_kept_and_an_older_tree_is_replaced(model, tmp_path):
    trained, path = clfzoo.load_model(model), tmp_path / "tree.dot"
    trained.save_graphviz(path)
    path.write_text(re.sub(r"\d\.\d", "9.9", path.read_text()))
    trained.save_graphviz(path)
    assert path.read_text() == f"{trained.to_graphviz()}\n"
    path.write_text("digraph study {\n  enrolled -> analysed\n}\n")
    with pytest.raises(clfzoo.InputError, match="left as it is"):
        trained.save_graphviz(path)
