"""The page of the Python API, from the numpydoc docstrings."""

import inspect
import textwrap
from collections.abc import Iterator
from typing import Any

from docstring_parser import numpydoc

from clfzoo.registry import load_factory
from docs.reference_pages.markdown import joined, table

INTRODUCTION = """\
# Python API

[Python and notebooks](python.md) shows these at work.
"""

# A name is in `clfzoo`, or is `module:name`. Any words after it are the members to show, in place
# of all that have a docstring.
SECTIONS = {
    "Comparing": [
        *("compare", "run", "load", "Results", "describe", "clfzoo.data.describing:Description"),
        *("select", "clfzoo.evaluation.statistics:paired_test"),
    ],
    "Models": [
        *("train", "load_model", "TrainedModel", "clfzoo.models.evaluating:Evaluation"),
        "clfzoo.models.explanation:Explanation importance figures save_figures",
    ],
    "Estimators": ["make", "clfzoo.core.estimator:Estimator"],
    "Papers": ["reproduce", "clfzoo.studies.reproducing:Reproduction"],
    "Errors": ["InputError", "Notice", "Interrupted"],
    "Plugins": [
        *("register", "clfzoo.registry.specs:Spec", "ClassifierSpec", "Range", "Growth"),
        *("StepSpec", "SelectorSpec", "MeasureSpec", "Outcomes", "DatasetSpec", "off_the_clock"),
        *("clfzoo.testing:check", "clfzoo.testing:assert_conforms"),
    ],
    "Learners and steps of your own": [
        *("Learner", "Model", "Prediction", "parameter", "Step", "Selector choose", "Choice"),
        "Ranker score",
    ],
}


def page() -> str:
    sections = (joined(f"## {title}", *map(_entry, names)) for title, names in SECTIONS.items())
    return joined(INTRODUCTION, *sections)


def _entry(line: str) -> str:
    path, *members = line.split()
    module, _, name = path.rpartition(":")
    subject = load_factory(f"{module or 'clfzoo'}:{name}")
    if inspect.isclass(subject):
        return joined(f"### {name}", _described(subject), *_members(subject, members))
    call = _call(f"{module or 'clfzoo'}.{name}", subject)
    return joined(f"### {name}", call, _described(subject))


def _members(kind: type, wanted: list[str]) -> Iterator[str]:
    """The properties as one table, and then each method."""
    members = {
        name: getattr(kind, name)
        for name, member in vars(kind).items()
        if not name.startswith("_") and (name in wanted or not wanted)
        if inspect.isfunction(member) or hasattr(member, "fget") or hasattr(member, "func")
        if member.__doc__
    }
    methods = {name: each for name, each in members.items() if inspect.isfunction(each)}
    properties = [(f"`{name}`", m.__doc__) for name, m in members.items() if name not in methods]
    yield table(["Property", "Meaning"], properties)
    for name, method in methods.items():
        yield joined(f"#### {kind.__name__}.{name}", _call(name, method), _described(method))


def _call(name: str, function: Any) -> str:
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    call = textwrap.fill(f"{name}{inspect.Signature(bare)}", 80, subsequent_indent="    ")
    return f"```text\n{call}\n```"


def _described(subject: Any) -> str:
    doc = numpydoc.parse(inspect.cleandoc(subject.__doc__))
    tables = [
        table(
            [kind.title(), "Type", "Meaning"],
            [
                (f"`{each.arg_name}`", _type_of(each), each.description or "")
                for each in doc.params
                if kind.startswith(each.args[0])
            ],
        )
        for kind in ("parameter", "attribute")
    ]
    outcomes = [
        f"{each.args[0].title()} `{each.type_name}`. {each.description or ''}".strip()
        for each in (*doc.many_returns, *doc.raises)
    ]
    code = "\n".join(each.snippet.replace(">>> ", "") for each in doc.examples if each.snippet)
    return joined(
        doc.description,
        *tables,
        *outcomes,
        *(each.description for each in doc.examples),
        code and f"```python\n{code}\n```",
    )


def _type_of(parameter: Any) -> str:
    return (parameter.type_name or "").removesuffix(", optional")
