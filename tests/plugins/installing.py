"""Plugins that are installed for one test, by the files that pip would write."""

import importlib
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from clfzoo.registry import registry

ROOT = Path(__file__).parents[2]


class Site:
    """A folder on the import path, of this process and of those that it starts."""

    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch = folder, monkeypatch
        folder.mkdir()
        self._put_on_path(folder)

    def add_module(self, name, code, version="1.0"):
        (self.folder / f"plugin_{name}.py").write_text(code)
        self._describe(f"clfzoo-{name}", version, {name: f"plugin_{name}"})

    def add_project(self, folder):
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        self._put_on_path(folder.resolve() / "src")
        self._describe(project["name"], project["version"], project["entry-points"]["clfzoo"])

    def _describe(self, package, version, entries):
        info = self.folder / f"{package.replace('-', '_')}-{version}.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {package}\nVersion: {version}\n")
        lines = [f"{name} = {module}" for name, module in entries.items()]
        (info / "entry_points.txt").write_text("\n".join(["[clfzoo]", *lines]))
        os.utime(self.folder, ns=(0, len(list(self.folder.iterdir()))))  # listings are cached by it
        importlib.invalidate_caches()
        registry.cache_clear()

    def _put_on_path(self, folder):
        self._monkeypatch.syspath_prepend(folder)
        self._monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Also moves to an empty working directory, and afterwards forgets all that was added."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    registry.cache_clear()
    yield Site(tmp_path / "site", monkeypatch)
    registry.cache_clear()
    for name, module in list(sys.modules.items()):
        if str(tmp_path.resolve()) in str(getattr(module, "__dict__", {}).get("__file__")):
            del sys.modules[name]


def clfzoo_process(*arguments, **environment):
    """Run the command as its script does: without the working directory on the import path."""
    return subprocess.run(
        [sys.executable, "-P", "-m", "clfzoo", *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
