import io
from pathlib import Path

import pandas as pd
import pytest

import clfzoo
from clfzoo.registry import resolve_classifier
from tests.plugins.installing import clfzoo_process

pytestmark = pytest.mark.usefixtures("site")

IDEA = """
from sklearn.tree import DecisionTreeClassifier

print("chatter")

class Idea(DecisionTreeClassifier):
    origin = {origin!r}

def shallow(depth=1):
    return Idea(max_depth=depth)

def nothing():
    return None

class Needy(Idea):
    def __init__(self, size):
        pass
"""


def write(path, code=None):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(IDEA.format(origin=path.as_posix()) if code is None else code)


def test_workers_find_modules_and_files_from_the_working_directory():
    write("idea.py")
    write("drafts/neighbour.py")
    write("drafts/first try.py", "from neighbour import Idea")
    names = [
        "idea:Idea:max_depth=2",
        "drafts/first try.py:Idea:max_depth=2",
        "sklearn.tree:DecisionTreeClassifier:max_depth=2",
        "idea:shallow:depth=2",
        "bagging-idea:Idea:rounds=3:base.max_depth=2",
    ]
    before = set(Path().rglob("*"))
    options = ("--folds", "2", "--repeats", "1", "--jobs", "1", "--format", "csv")
    done = clfzoo_process(
        "compare", "pima", "-c", ",".join(names), *options, PYTHONDONTWRITEBYTECODE=""
    )
    table = pd.read_csv(io.StringIO(done.stdout), index_col="classifier").loc[names]
    assert (table["status"] == "ok").all()
    assert table["accuracy"].iloc[:4].nunique() == 1 and table["accuracy"].min() > 0.68
    assert set(Path().rglob("*")) == before


def test_a_module_is_imported_within_its_package():
    write("lab/__init__.py", "")
    write("lab/shared.py")
    write("lab/final.py", "from .shared import Idea")
    for name in ("lab.final:Idea", "lab/final.py:Idea"):
        assert resolve_classifier(name).create().origin == "lab/shared.py"


@pytest.mark.parametrize("paths", [("a/idea.py", "b/idea.py"), ("json.py", "bagging-idea.py")])
def test_a_file_is_not_mistaken_for_another_of_its_name(paths):
    for path in paths:
        write(path)
        assert resolve_classifier(f"{path}:Idea").create().origin == path
    assert hasattr(__import__("json"), "loads")


def test_a_module_may_share_a_classifiers_name():
    made = resolve_classifier("lightgbm:LGBMClassifier:num_leaves=4").create()
    assert (type(made).__name__, made.num_leaves) == ("LGBMClassifier", 4)


def test_a_run_folder_does_not_resume_an_edited_file():
    def run():
        clfzoo.compare("pima", classifiers="idea:Idea", holdout=0.3, jobs=1, out="run")

    write("idea.py")
    run()
    write("idea.py", IDEA.format(origin="edited"))
    with pytest.raises(clfzoo.InputError, match="revision"):
        run()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent:Idea", "No module named 'absent'"),
        ("bagging-absent:Idea", "No module named 'absent'"),
        ("absent.py:Idea", "There is no file absent.py"),
        ("idea.py", "idea.py:MyClassifier"),
        ("idea:Absent", "has no attribute 'Absent'"),
        ("idea:nothing", "not a NoneType"),
        ("idea:Needy", "missing 1 required positional argument: 'size'"),
        ("idea:Idea:depth=1", "has no parameter 'depth'"),
        ("garbled:Idea", "SyntaxError"),
        ("leaving:Idea", "SystemExit: 3"),
        ("os:mkdir:path=made", "is no classifier"),
    ],
)
def test_what_cannot_be_imported_gets_one_line(cli, name, message):
    write("idea.py", IDEA.format(origin="").replace("print", ""))
    write("garbled.py", "class Idea(:")
    write("leaving.py", "raise SystemExit(3)")
    done = cli("compare", "pima", "-c", name)
    assert (done.status, done.out) == (2, "")
    assert message in done.err and done.err.count("\n") == 1
    assert not Path("made").exists()
