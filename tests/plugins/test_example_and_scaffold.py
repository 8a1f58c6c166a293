import runpy
import shlex
from pathlib import Path

import pytest

from clfzoo.registry import registry
from tests.plugins.installing import ROOT

EXAMPLE = ROOT / "plugins" / "clfzoo-example"
QUICK = ("--folds", "3", "--repeats", "1", "--jobs", "1", "--format", "csv")


def run_its_tests(project):
    (file,) = project.glob("tests/test_*.py")
    tests = [test for name, test in runpy.run_path(file).items() if name.startswith("test_")]
    assert len(tests) == 2
    for test in tests:
        test()


def provided_by(name):
    return [spec.name for spec in next(p for p in registry().plugins if p.name == name).provides]


def test_the_example_passes_its_tests_and_uses_all_five_hooks(site, cli):
    site.add_project(EXAMPLE)
    assert provided_by("example") == ["example", "signed-log", "top-half", "youden", "moons"]
    run_its_tests(EXAMPLE)
    command = shlex.split((EXAMPLE / "README.md").read_text().splitlines()[-2])
    table = cli(*command[1:], *QUICK).table.set_index("variant")
    assert (table["status"] == "ok").all() and set(table.index) == {"plain", "top-half"}
    expected = table["recall"] + table["specificity"] - 1
    assert table["youden"].tolist() == pytest.approx(expected.tolist()) and expected.min() > 0.4


def test_a_new_plugin_passes_its_tests_and_joins_a_comparison(site, cli):
    assert cli("plugin", "new", "My-Idea").status == 0
    project = Path("clfzoo-my-idea")
    texts = [file.read_text() for file in project.rglob("*") if file.is_file()]
    assert not any("example" in text.lower() or "four hooks" in text for text in texts)
    site.add_project(project)
    assert provided_by("my-idea") == ["my-idea"]
    run_its_tests(project)
    table = cli("compare", "pima", "-c", "my-idea,bagging-my-idea", *QUICK).table
    assert len(table) == 2 and table["roc_auc"].min() > 0.78


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("j48", "already taken"),
        ("IBk", "already taken"),
        ("bagging-jrip", "already taken"),
        ("steps", "already taken"),
        ("../up", "cannot name a package"),
        ("2nd", "cannot name a package"),
        ("mine", "already exists"),
    ],
)
def test_new_refuses_a_bad_name_and_writes_nothing(site, cli, name, message):
    Path("clfzoo-mine").mkdir()
    done = cli("plugin", "new", name)
    assert done.status == 2 and message in done.err
    assert list(Path().rglob("*")) == [Path("clfzoo-mine")]
