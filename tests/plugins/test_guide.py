"""Follow docs/plugins.md from top to bottom."""

import re
import shlex
from pathlib import Path

import numpy as np

import clfzoo
from clfzoo.registry import registry
from clfzoo.testing import classifier_rules, problems
from tests.plugins.installing import ROOT

GUIDE = (ROOT / "docs" / "plugins.md").read_text()
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL)


def write_files():
    """A block that starts with a file's name is that file. Return the others."""
    others = []
    for language, code in BLOCKS:
        if named := re.match(r"# (\S+\.(py|toml))\n", code):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(code)
        else:
            others.append((language, code))
    return others


def test_every_example_works(site, cli, monkeypatch, capfd):
    def run(line):
        words = shlex.split(line)
        if "=" in words[0]:
            monkeypatch.setenv(*words.pop(0).split("="))
            registry.cache_clear()
        if words[0] == "pip":
            site.add_project(Path(words[-1]))
            return ""
        done = cli(*words[1:])
        assert done.status == 0, done.out + done.err
        return done.out

    shown = []
    for language, code in write_files():
        if language == "sh":
            shown += map(run, code.splitlines())
        else:
            exec(code, {"__name__": "__main__"})
            shown.append(capfd.readouterr().out)
    assert len(shown) == 13 and not re.search(r"failed|timed-out|broken", "".join(shown))
    assert "boosting-extra" in shown[-3] and shown[-1].count("disabled") == 2


def test_the_smallest_plugin_takes_a_file_with_nominal_columns_and_missing_cells(site):
    write_files()
    site.add_project(Path("centroid"))
    problem = problems.mixed()
    table = problem.features.assign(health=np.array(problems.CLASS_NAMES)[problem.labels])
    table.to_csv("mixed.csv", index=False)
    results = clfzoo.compare("mixed.csv", classifiers="nearest-centroid", as_is=True, jobs=1)
    assert results.summary["accuracy"].item() > 0.85


def test_the_guide_lists_every_rule():
    assert all(f"`{rule.name}`" in GUIDE for rule in classifier_rules.RULES)
