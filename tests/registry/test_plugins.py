import io
import subprocess
import sys

import pandas as pd
import pytest

import clfzoo
from clfzoo.registry import registry, resolve_classifier, resolve_classifiers
from tests.plugins.installing import clfzoo_process

BAYES = "sklearn.naive_bayes:GaussianNB"


def offering(listed, hook="clfzoo_classifiers", mark="@clfzoo.hookimpl"):
    names = "from clfzoo import ClassifierSpec, Range, SelectorSpec, StepSpec"
    return (
        f"import clfzoo\n{names}\nBAYES = {BAYES!r}\n{mark}\ndef {hook}():\n    return {listed}\n"
    )


SOUND = offering("[ClassifierSpec('sound', BAYES, 'Works.', family='homemade')]")
BROKEN = {
    "No module named 'absent'": "import absent",
    "SyntaxError": "def (",
    "SystemExit": "raise SystemExit(1)",
    "ValueError: two lines": "raise ValueError('two\\nlines')",
    "implements no hook": offering("[]", mark=""),
    "unknown hook": offering("[]", hook="clfzoo_classifier"),
    "must return a list": offering("ClassifierSpec('x', BAYES, '')"),
    "in place of a ClassifierSpec": offering("[StepSpec('x', BAYES, '')]"),
    "may hold only letters": offering("[ClassifierSpec('a,b', BAYES, '')]"),
    "The factory of": offering("[ClassifierSpec('x', 'sklearn', '')]"),
    "The summary of": offering("[ClassifierSpec('x', BAYES, None)]"),
    "The aliases of": offering("[ClassifierSpec('x', BAYES, '', aliases='xy')]"),
    "The cost of": offering("[ClassifierSpec('x', BAYES, '', cost='low')]"),
    "The space of": offering("[ClassifierSpec('x', BAYES, '', space={'k': Range(2, 1)})]"),
    "'J48' is already taken": offering("[ClassifierSpec(n, BAYES, '') for n in ('x', 'J48')]"),
    "'smote' is already taken": offering("[SelectorSpec('smote', BAYES, '')]", "clfzoo_selectors"),
}


def test_a_plugin_joins_all_and_its_family_but_not_the_default(site):
    site.add_module("sound", SOUND)
    for group, joins in {"@all": True, "@homemade": True, "@default": False}.items():
        assert ("sound" in [recipe.label for recipe in resolve_classifiers([group])]) == joins


@pytest.mark.parametrize("reason", BROKEN)
def test_a_broken_plugin_is_named_and_skipped_whole(site, cli, reason):
    site.add_module("faulty", BROKEN[reason], version="2.5")
    site.add_module("sound", SOUND)
    done = cli("list", "plugins", "--format", "csv")
    plugins = done.table.set_index("name")
    assert done.status == 0 and done.err.count("\n") == 1 and "'faulty' is skipped" in done.err
    assert plugins.loc[["faulty", "sound"], "state"].tolist() == ["broken", "ok"]
    assert plugins.loc["faulty", "version"] == "2.5" and reason in plugins.loc["faulty", "reason"]
    assert "x" not in registry().names["classifiers"]
    assert resolve_classifier("j48").spec.family == "trees"


def test_workers_do_not_name_a_broken_plugin_again(site):
    site.add_module("faulty", "print('chatter')\nimport absent")
    site.add_module("lazy", offering("[ClassifierSpec('lazy', 'missing_module:Thing', '')]"))
    # A stacker looks its members up in the registry, in the worker.
    options = ("--folds", "2", "--repeats", "1", "--jobs", "2", "--format", "csv")
    done = clfzoo_process("compare", "pima", "-c", "stacking-j48,lazy", *options)
    table = pd.read_csv(io.StringIO(done.stdout), index_col="classifier")
    assert done.returncode == 0 and done.stderr.count("faulty") == 1
    assert table.loc["stacking-j48", "status"] == "ok"
    assert "Cannot import missing_module:Thing" in table.loc["lazy", "reason"]


@pytest.mark.parametrize("name", ["faulty", "other, CLFZOO-Faulty"])
def test_a_plugin_that_is_switched_off_is_not_imported(site, cli, monkeypatch, name):
    site.add_module("faulty", "import absent")
    monkeypatch.setenv("CLFZOO_DISABLE_PLUGINS", name)
    done = cli("list", "plugins", "--format", "csv")
    assert done.table.set_index("name").loc["faulty", "state"] == "disabled" and not done.err


def test_registering_again_replaces_and_workers_get_the_result(site):
    from sklearn.dummy import DummyClassifier

    for label in (0, 1):

        class Notebook:
            @clfzoo.hookimpl
            def clfzoo_classifiers(self, label=label):
                def make():
                    return DummyClassifier(strategy="constant", constant=label)

                return [clfzoo.ClassifierSpec("constant", make, "Always the same.")]

        clfzoo.register(Notebook())
    results = clfzoo.compare("pima", classifiers="constant", holdout=0.2, jobs=1)
    assert results.summary["recall"].tolist() == [1.0]


def test_resolving_names_imports_nothing_heavy():
    code = (
        "import sys; from clfzoo.registry import resolve_classifiers as r; r(['@all']);"
        "print(*{'numpy', 'pandas', 'sklearn', 'numba', 'jax'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
