"""The manual's examples work as typed, and its site builds."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import clfzoo
from clfzoo.registry import registry
from docs import write_examples
from docs.reference_pages import api
from docs.write_examples import BLOCK, DOCS, TUTORIAL

DECIMAL = r"-?\d+\.\d+(?:e-\d+)?"
GUIDES = ["comparing", "steps", "models", "auto", "report", "weka", "python"]


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def words_and_decimals(page):
    """Times, and the tables' rules that stretch to fit them, differ from run to run."""
    text = re.sub(r"[\d.]+ m?s$|─+", "", page, flags=re.MULTILINE)
    return re.sub(DECIMAL, "", text).split(), [float(each) for each in re.findall(DECIMAL, text)]


def test_the_tutorial_prints_what_it_shows(tmp_path):
    shown = TUTORIAL.read_text("utf-8")
    words, decimals = words_and_decimals(write_examples.followed_tutorial(tmp_path))
    assert (words, pytest.approx(decimals, abs=0.002)) == words_and_decimals(shown)

    printed = " ".join(blocks_of(TUTORIAL, "text"))
    quoted = set(re.findall(r"\d\.\d{3}", BLOCK.sub("", shown)))
    assert quoted and all(number in printed for number in quoted)
    assert pd.read_csv(tmp_path / "predictions.csv")["predicted"].tolist() == [0, 1, 1]
    assert all(
        (tmp_path / name).exists() for name in ("run/report.html", "plots/shap-beeswarm.png")
    )
    spreadsheet = pd.read_excel(tmp_path / "pima.xlsx", engine="calamine")
    pd.testing.assert_frame_equal(spreadsheet, pd.read_csv(DOCS.parent / "datasets" / "pima.csv"))


def test_the_notebook_runs_in_jupyter_without_a_warning(tmp_path):
    cells = write_examples.executed_notebook(tmp_path).cells
    outputs = [output for cell in cells for output in cell.get("outputs", ())]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    shown = [output.get("data", {}) for output in outputs]
    assert any("could also be the best" in each.get("text/html", "") for each in shown)
    assert any(re.match("(?s)auto: .*Expect.*Findings", each["text/plain"]) for each in shown)
    assert any("image/png" in each for each in shown)
    assert clfzoo.load_model(tmp_path / "best.model").classes == ("benign", "malignant")


@pytest.mark.parametrize("guide", GUIDES)
def test_the_guides_examples_on_pima_work(guide, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = DOCS / f"{guide}.md"
    commands = [shlex.split(line)[1:] for line in "".join(blocks_of(page, "sh")).splitlines()]
    commands = [words for words in commands if "pima" in words]
    for number, experiment in enumerate(blocks_of(page, "toml")):
        Path(f"{number}.toml").write_text(experiment)
        commands.append(["run", f"{number}.toml"])
    for words in commands:
        fewer_folds = ["--folds", 2, "--repeats", 1] * (words[0] in ("compare", "select"))
        done = cli(*words, *fewer_folds)
        assert done.status == 0 and "failed" not in done.out, done.out + done.err
    exec(code := "".join(blocks_of(page, "python")), {})
    assert commands or code


def test_no_public_name_or_measure_is_left_out():
    names = set(dir(clfzoo)) - {"__version__", "classifiers", "hookimpl"}
    assert names <= set(re.findall(r"^### (\w+)", api.page(), re.MULTILINE))
    guide = (DOCS / "statistics.md").read_text("utf-8")
    measures = [spec for spec in registry().specs("measures") if "clfzoo." in str(spec.factory)]
    assert measures and all(f"`{spec.name}`" in guide for spec in measures)


def test_the_site_builds_with_no_warning_and_fetches_nothing(tmp_path):
    build = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", DOCS, tmp_path]
    done = subprocess.run(build, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    for page in tmp_path.glob("*.html"):
        assert not re.search(r'(src=|<link[^>]*href=)"(https?:)?//', page.read_text("utf-8"))
    assert "tutorial.html" in (tmp_path / "api.html").read_text("utf-8")  # in the menu


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_the_links_from_outside_the_site_lead_somewhere(name):
    links = re.findall(r"\]\((?!http)([^)#]+)", (DOCS.parent / name).read_text("utf-8"))
    assert links and [link for link in links if not (DOCS.parent / link).exists()] == []
