"""The pages of classifiers and of steps, from their docstrings, parameters and specs."""

import inspect
from dataclasses import fields
from typing import Any

import clfzoo
from clfzoo.classifiers.specs import clfzoo_classifiers
from clfzoo.core.parameters import allowed_values
from clfzoo.registry import ClassifierSpec, load_factory
from clfzoo.registry.names import groups_of, is_prefix
from clfzoo.steps.specs import clfzoo_selectors, clfzoo_steps
from docs.reference_pages.markdown import joined, table

CLASSIFIERS = """\
# Classifiers

Every classifier takes several classes, nominal columns and missing values. Those with a Weka name
have Weka's defaults unless their entry says otherwise, and under that name they always do.
[Parity](parity.md) shows how closely the two agree.

## Naming

| Write | For |
|---|---|
| `j48`, `J48`, `weka.classifiers.trees.J48` | One classifier. Case does not matter |
| `j48:confidence=0.1:min_leaf=5` | The same with parameters |
| `mlp:hidden=10,5`, `svm-rbf:scale=none` | A value may hold commas, or be the word `none` |
| `bagging-j48`, `threshold-logistic` | A wrapper around any classifier, listed as `bagging-X` |
| `bagging-j48:rounds=50:base.confidence=0.1` | Parameters of a wrapper and of its learner |
| `bagging-[j48:confidence=0.1]` | Brackets hold one classifier with its parameters, or a scheme |
| `voting:members=[j48,knn:k=3]`, `voting:members=j48+knn` | Several, inside a parameter |
| `weka.classifiers.trees.J48 -C 0.1` | A [Weka scheme](weka.md) |
| `mymodule:MyClassifier` | [Your own class](plugins.md) |

## Groups

A group needs no `@` unless a classifier has its name.

| Group | Holds |
|---|---|
| `@weka` | Weka's 17 single schemes, and bagging, boosting and stacking of five of them |
| `@study` | `@weka`, `kmeans-logistic`, `kmeans-j48` and `kmeans-svm-poly`: Ismail et al.'s 35 |
| `@default` | `@study`, `xgboost`, `lightgbm` and `balanced-random-forest` |
| `@modern` | {modern} |
| `@explorer` | The classifiers of Weka's Classify tab, with Weka's defaults |
| `@all`; `@rules`, `@trees` and so on | Everything; a family below |

The five wrapped in `@weka` are `j48`, `naive-bayes`, `logistic`, `knn` and `random-forest`. In
`bagging-knn`, `boosting-knn` and `stacking-knn`, k is 5.
"""

STEPS = """\
# Steps

[Cleaning, balancing and selecting](steps.md) shows how to use these, and
[Methods](methods.md#steps) has the rules that they share. Parameters follow colons, and a list
inside one uses `+`, as in `zeros-missing:columns=Glucose+BMI`. Every step takes nominal columns,
missing values and row weights. Recoding leaves a missing cell missing, except in `pca`.
"""

STEP_KINDS = {
    "cleaning": "Cleaning",
    "features": "Recoding and derived features",
    "sampling": "Samplers",
    "selection": "Feature selection",
}


def classifiers_page() -> str:
    specs = [spec for spec in clfzoo_classifiers() if not spec.base]
    modern = ", ".join(f"`{spec.name}`" for spec in specs if "modern" in groups_of(spec))
    sections = [CLASSIFIERS.format(modern=modern)]
    for family in dict.fromkeys(spec.family for spec in specs):
        sections += [f"## @{family}", *(_classifier(s) for s in specs if s.family == family)]
    return joined(*sections)


def steps_page() -> str:
    sections = [STEPS]
    for kind, title in STEP_KINDS.items():
        sections += [f"## {title}", *(_step(s) for s in clfzoo_steps() if s.kind == kind)]
    return joined(*sections, "## The nine voters", *map(_step, clfzoo_selectors()))


def _classifier(spec: ClassifierSpec) -> str:
    estimator = type(clfzoo.make(spec.name + "-j48" * is_prefix(spec)))
    title = f"### {spec.name}{'-X' * is_prefix(spec)}"
    if estimator.__name__ == "Adapted":
        takes = f"It takes the parameters of `{spec.factory}`, and gets imputed, one-hot data."
        return joined(title, " ".join([spec.summary, *_facts(spec), takes]))
    return _entry(title, spec, estimator, f"Class: `{estimator.__name__}`.")


def _step(spec: Any) -> str:
    return _entry(f"### {spec.name}", spec, load_factory(spec.factory))


def _entry(title: str, spec: Any, kind: Any, *facts: str) -> str:
    rows = [
        (
            f"`{field.name}`",
            f"`{spec.params.get(field.name, field.default)!r}`",
            allowed_values(field.type, field.metadata["bounds"]).replace("an object", ""),
            field.metadata["doc"],
            " or ".join(map(str, field.metadata["weka"])),
        )
        for field in fields(kind)
        if field.name not in ("random_state", "class_weight")
    ]
    return joined(
        title,
        spec.summary if spec.params else None,
        inspect.getdoc(load_factory(spec.factory)),
        " ".join([*facts, *_facts(spec)]),
        table(["Parameter", "Default", "Takes", "Meaning", "Weka"], rows),
    )


def _facts(spec: Any) -> list[str]:
    source = [f"Source: {spec.citation.rstrip('.')}."] if spec.citation else []
    return [*(f"Weka: `{name}`." for name in spec.weka), *source]
