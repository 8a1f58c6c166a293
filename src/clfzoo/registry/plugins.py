"""Find the plugins and collect their specs. A broken one is named and skipped."""

import os
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module, metadata
from typing import Any

import pluggy

from clfzoo.errors import Notice
from clfzoo.registry import hooks, specs

KINDS: dict[str, type[specs.Spec]] = {
    "classifiers": specs.ClassifierSpec,
    "steps": specs.StepSpec,
    "selectors": specs.SelectorSpec,
    "measures": specs.MeasureSpec,
    "datasets": specs.DatasetSpec,
}
BUILT_INS = {
    "clfzoo-classifiers": "clfzoo.classifiers.specs",
    "clfzoo-steps": "clfzoo.steps.specs",
    "clfzoo-measures": "clfzoo.evaluation.specs",
    "clfzoo-datasets": "clfzoo.datasets.specs",
}
SWITCHED_OFF = "CLFZOO_DISABLE_PLUGINS"


@dataclass(frozen=True)
class PluginState:
    name: str
    version: str
    state: str  # ok, broken or disabled
    reason: str = ""
    provides: tuple[specs.Spec, ...] = ()


@dataclass
class Registry:
    plugins: list[PluginState] = field(default_factory=list)
    # For each kind, the spec behind each name and alias, in lower case.
    names: dict[str, dict[str, Any]] = field(default_factory=lambda: {k: {} for k in KINDS})

    def specs(self, kind: str) -> list[Any]:
        return list({spec.name: spec for spec in self.names[kind].values()}.values())

    def add(self, name: str, version: str, load: Callable[[], object]) -> None:
        """Take all of a plugin's specs, or none."""
        try:
            offered = _offered_specs(load())
            self.names = {kind: _merged(self.names[kind], offered[kind]) for kind in KINDS}
        except (Exception, SystemExit) as error:
            reason = f"{type(error).__name__}: {error}"
            warnings.warn(f"The plugin {name!r} is skipped. {reason}", Notice, stacklevel=2)
            self.plugins.append(PluginState(name, version, "broken", reason))
        else:
            provides = tuple(spec for kind in KINDS for spec in offered[kind])
            self.plugins.append(PluginState(name, version, "ok", provides=provides))


@cache
def registry() -> Registry:
    found = Registry()
    for name, module in BUILT_INS.items():
        found.add(name, "built in", partial(import_module, module))
    disabled = {name.strip().casefold() for name in os.environ.get(SWITCHED_OFF, "").split(",")}
    # pluggy's own loader would stop at the first broken plugin.
    for entry in sorted(metadata.entry_points(group="clfzoo"), key=lambda entry: entry.name):
        package, version = (entry.dist.name, entry.dist.version) if entry.dist else (entry.name, "")
        if disabled & {entry.name.casefold(), package.casefold()}:
            found.plugins.append(PluginState(entry.name, version, "disabled", SWITCHED_OFF))
        else:
            found.add(entry.name, version, entry.load)
    return found


def register(plugin: object, name: str | None = None) -> None:
    """Add a module or object with hook implementations, for the rest of this process."""
    registry().add(name or getattr(plugin, "__name__", type(plugin).__name__), "", lambda: plugin)


def _offered_specs(plugin: object) -> dict[str, list[specs.Spec]]:
    manager = pluggy.PluginManager("clfzoo")
    manager.add_hookspecs(hooks)
    manager.register(plugin)
    manager.check_pending()
    offered = {}
    for kind, expected in KINDS.items():
        hook = getattr(manager.hook, f"clfzoo_{kind}")
        offered[kind] = [spec for listed in hook() for spec in listed]
        for spec in offered[kind]:
            _check(spec, expected)
    return offered


def _check(spec: object, expected: type[specs.Spec]) -> None:
    if not isinstance(spec, expected):
        raise TypeError(f"A hook returned {spec!r} in place of a {expected.__name__}.")
    if not re.fullmatch(r"\w[\w.-]*", spec.name):
        raise ValueError(f"The name {spec.name!r} may hold only letters, digits, '_', '.' and '-'.")
    if not callable(spec.factory) and not re.fullmatch(r"[\w.]+:[\w.]+", str(spec.factory)):
        raise ValueError(f"The factory of {spec.name!r} must be callable, or 'module:attribute'.")


def _merged(names: dict[str, Any], added: list[specs.Spec]) -> dict[str, Any]:
    merged = dict(names)
    for spec in added:
        for name in (spec.name, *spec.aliases):
            if merged.setdefault(name.casefold(), spec) is not spec:
                raise ValueError(f"The name {name!r} is already taken.")
    return merged
