"""The specs that one plugin offers, checked before any of them is taken."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import pluggy

from clfzoo.registry import hooks, specs

KINDS: dict[str, type[specs.Spec]] = {
    "classifiers": specs.ClassifierSpec,
    "steps": specs.StepSpec,
    "selectors": specs.SelectorSpec,
    "measures": specs.MeasureSpec,
    "datasets": specs.DatasetSpec,
}

_TEXTS = ("name", "summary", "citation", "family", "base")
_LISTS_OF_TEXT = ("aliases", "weka", "groups", "drop", "nominal")


def offered_specs(plugin: object) -> dict[str, list[specs.Spec]]:
    """Call each hook. Anything wrong raises an error that says what."""
    manager = pluggy.PluginManager("clfzoo")
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    manager.check_pending()
    if not manager.get_hookcallers(plugin):
        raise TypeError("It implements no hook. Put @clfzoo.hookimpl above each.")
    offered: dict[str, list[specs.Spec]] = {kind: [] for kind in KINDS}
    for kind, expected in KINDS.items():
        for listed in getattr(manager.hook, f"clfzoo_{kind}")():
            if not isinstance(listed, Iterable):
                raise TypeError(f"clfzoo_{kind} must return a list.")
            offered[kind] += listed
        for spec in offered[kind]:
            _check(spec, expected)
    return offered


def _check(spec: Any, expected: type[specs.Spec]) -> None:
    if not isinstance(spec, expected):
        raise TypeError(f"A hook returned {spec!r} in place of a {expected.__name__}.")
    for field in _TEXTS:
        _require(isinstance(getattr(spec, field, ""), str), spec, field, "text")
    for field in _LISTS_OF_TEXT:
        # A classifier's `nominal` is a flag, and a dataset's a list of columns.
        if field != "nominal" or isinstance(spec, specs.DatasetSpec):
            items = getattr(spec, field, ())
            is_valid = isinstance(items, list | tuple) and all(isinstance(i, str) for i in items)
            _require(is_valid, spec, field, "a tuple of text")
    for name in (spec.name, *spec.aliases):
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise ValueError(f"The name {name!r} may hold only letters, digits, '_', '.' and '-'.")
    is_path = re.fullmatch(r"[\w.]+:[\w.]+", str(spec.factory))
    _require(callable(spec.factory) or is_path, spec, "factory", "callable, or 'module:attribute'")
    _require(isinstance(spec.params, Mapping), spec, "params", "a dict")
    if isinstance(spec, specs.ClassifierSpec):
        _require(isinstance(spec.cost, Real) and spec.cost >= 0, spec, "cost", "at least 0")
        _require(isinstance(spec.growth, specs.Growth), spec, "growth", "a clfzoo.Growth")
        is_space = isinstance(spec.space, Mapping) and all(map(_is_domain, spec.space.values()))
        _require(is_space, spec, "space", "a dict of lists and of Ranges from low to high")


def _is_domain(values: object) -> bool:
    if isinstance(values, specs.Range):
        return values.low <= values.high and (values.low > 0 or not values.log)
    return isinstance(values, Sequence) and not isinstance(values, str) and len(values) > 0


def _require(holds: object, spec: specs.Spec, field: str, wanted: str) -> None:
    if not holds:
        raise ValueError(f"The {field} of {spec.name!r} must be {wanted}.")
