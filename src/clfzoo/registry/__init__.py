"""Hook specifications, specs and name resolution. Importing this imports no numerical library."""

from clfzoo.registry.hooks import hookimpl
from clfzoo.registry.importing import load_factory
from clfzoo.registry.lists import list_item, split_list, split_nested
from clfzoo.registry.names import (
    find,
    is_group,
    resolve_classifier,
    resolve_classifiers,
    resolve_step,
)
from clfzoo.registry.plugins import register, registry
from clfzoo.registry.recipes import ClassifierRecipe, Recipe, Shape
from clfzoo.registry.specs import (
    ClassifierSpec,
    DatasetSpec,
    Growth,
    MeasureSpec,
    Range,
    SelectorSpec,
    StepSpec,
)

__all__ = [
    "ClassifierRecipe",
    "ClassifierSpec",
    "DatasetSpec",
    "Growth",
    "MeasureSpec",
    "Range",
    "Recipe",
    "SelectorSpec",
    "Shape",
    "StepSpec",
    "find",
    "hookimpl",
    "is_group",
    "list_item",
    "load_factory",
    "register",
    "registry",
    "resolve_classifier",
    "resolve_classifiers",
    "resolve_step",
    "split_list",
    "split_nested",
]
