"""What Windows, a Mac and a full disk do differently, simulated."""

import errno
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import pytest

import clfzoo
from clfzoo.cli import compare, invoke, streams
from clfzoo.registry import registry
from clfzoo.registry.names import groups_of, resolve_classifiers

CLFZOO = [sys.executable, "-m", "clfzoo"]
FRAME = pd.DataFrame({"dose": [1, 2, 3, 4] * 9, "glucose": ["≥7 mmol", "≥7 mmol", "低", "低"] * 9})
NO_LIBOMP = "dlopen(lib_lightgbm.dylib, 0x0006): Library not loaded: @rpath/libomp.dylib"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    FRAME.to_csv(folder / "rows.csv", index=False)
    clfzoo.train(FRAME, classifier="zeror", as_is=True, out=folder / "a.model")
    return folder


def test_redirected_output_is_utf_8_whatever_the_code_page(study):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*CLFZOO, "describe", study / "rows.csv", "--as-is", "--table-one", "--format=csv"]
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert "≥7 mmol" in done.stdout.decode() and "低" in done.stderr.decode()


class Refusing(io.FileIO):
    """A file whose writes fail until something else is put in its place."""

    def write(self, content):
        if not os.path.samestat(os.fstat(self.fileno()), Path(self.name).stat()):
            return len(content)
        raise OSError(self.code, os.strerror(self.code))


@pytest.fixture
def refused(study, monkeypatch, capsys):
    def run(code, command):
        with Refusing(study / "output", "w") as file, monkeypatch.context() as patch:
            file.code = code
            patch.chdir(study)
            patch.setattr(sys, "stdout", streams._Stream(io.TextIOWrapper(file), is_needed=True))
            status = invoke(command.split())
        return status, capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    "command",
    [
        "predict a.model rows.csv",
        "predict a.model rows.csv --format json",
        "evaluate a.model rows.csv",
        "describe pima",
        "list",
        "--help",
        "--version",
    ],
)
def test_a_full_disk_is_one_line_and_a_closed_pipe_is_none(refused, command):
    status, err = refused(errno.ENOSPC, command)
    assert status == 2 and err.splitlines()[-1].startswith("Error: Cannot write the output: No sp")
    for code in (errno.EPIPE, errno.EINVAL):
        status, err = refused(code, command)
        assert status == 0 and "Error" not in err


def test_files_are_still_written_once_the_reader_has_left(refused, study):
    assert refused(errno.EPIPE, "train pima -c decision-stump -o b.model --graphviz b.dot")[0] == 0
    assert (study / "b.dot").read_text().startswith("digraph")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_leaves_nothing_to_fail_at_exit():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*CLFZOO, "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1


def test_an_unwritable_folder_is_tried_once(tmp_path, monkeypatch):
    """On Windows `os.access` calls any folder writable, and so `tempfile` tries name after name."""
    tries, real_open = [], os.open

    def guarded_open(path, *arguments, **options):
        if not Path(path).is_relative_to(tmp_path):
            return real_open(path, *arguments, **options)
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", guarded_open)
    monkeypatch.delattr(tempfile, "TemporaryFile")
    with pytest.raises(clfzoo.InputError, match=r"Cannot write .*Permission denied"):
        clfzoo.train("pima", classifier="zeror", out=tmp_path / "a.model")
    assert len(tries) == 1


def test_each_group_is_named_without_its_at_sign():
    groups = {group for spec in registry().specs("classifiers") for group in groups_of(spec)}
    assert {"rules", "default", "explorer"} <= groups
    for group in groups:
        bare, marked = ([r.label for r in resolve_classifiers([n])] for n in (group, f"@{group}"))
        assert bare == marked


def test_wildcards_are_expanded_for_the_shells_of_windows(tmp_path):
    for name in ("b.csv", "a [1].csv", "c.txt"):
        (tmp_path / name).touch()
    matches = sys.modules[compare.__module__]._matches
    assert matches(str(tmp_path / "*.csv")) == [str(tmp_path / n) for n in ("a [1].csv", "b.csv")]
    assert matches(str(tmp_path / "a [1].csv")) == [str(tmp_path / "a [1].csv")]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows words it otherwise")
def test_without_libomp_each_row_gives_the_remedy_and_the_rest_run(tmp_path):
    (tmp_path / "lightgbm.py").write_text(f"raise OSError({NO_LIBOMP!r})")
    (tmp_path / "xgboost.py").write_text(f"raise ValueError({NO_LIBOMP!r})")
    command = [*CLFZOO, "compare", "pima", "-c", "lightgbm,xgboost,zeror", "--holdout", "0.5"]
    done = subprocess.run([*command, "--format", "csv"], cwd=tmp_path, capture_output=True)
    reasons = pd.read_csv(io.BytesIO(done.stdout), index_col="classifier")["reason"]
    assert done.returncode == 0 and reasons.isna()["zeror"]
    assert all("`brew install libomp`" in reasons[name] for name in ("lightgbm", "xgboost"))
