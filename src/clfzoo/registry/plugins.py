"""Find the plugins and collect their specs. A broken one is named and skipped."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module, metadata
from operator import attrgetter
from typing import Any

from clfzoo.errors import Notice
from clfzoo.registry import specs
from clfzoo.registry.importing import described, printing_to_stderr
from clfzoo.registry.offers import KINDS, offered_specs

BUILT_INS = {
    "clfzoo-classifiers": "clfzoo.classifiers.specs",
    "clfzoo-steps": "clfzoo.steps.specs",
    "clfzoo-measures": "clfzoo.evaluation.specs",
    "clfzoo-datasets": "clfzoo.datasets.specs",
}
SWITCHED_OFF = "CLFZOO_DISABLE_PLUGINS"

_SHARES_NAMES_WITH = {"steps": "selectors", "selectors": "steps"}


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
            with printing_to_stderr():
                offered = offered_specs(load())
            self.names = _merged(self.names, offered)
        except (Exception, SystemExit) as error:
            self.plugins.append(PluginState(name, version, "broken", described(error)))
            _announce(name, described(error))
        else:
            provides = tuple(spec for kind in KINDS for spec in offered[kind])
            self.plugins.append(PluginState(name, version, "ok", provides=provides))

    def remove(self, plugin: PluginState) -> None:
        self.plugins.remove(plugin)
        self.names = {
            kind: {name: spec for name, spec in taken.items() if spec not in plugin.provides}
            for kind, taken in self.names.items()
        }


@cache
def registry() -> Registry:
    found = Registry()
    for name, module in BUILT_INS.items():
        found.add(name, "built in", partial(import_module, module))
    disabled = {name.strip().casefold() for name in os.environ.get(SWITCHED_OFF, "").split(",")}
    # pluggy's own loader would stop at the first broken plugin.
    for entry in sorted(metadata.entry_points(group="clfzoo"), key=attrgetter("name", "value")):
        package, version = (entry.dist.name, entry.dist.version) if entry.dist else (entry.name, "")
        if disabled & {entry.name.casefold(), package.casefold()}:
            found.plugins.append(PluginState(entry.name, version, "disabled", SWITCHED_OFF))
        else:
            found.add(entry.name, version, entry.load)
    return found


def register(plugin: object, name: str | None = None) -> None:
    """Add a module or object with hook implementations, for the rest of this process.

    It replaces what was registered under the same name, as when a notebook's cell runs again.

    Parameters
    ----------
    plugin : module or object
        Its functions or methods that `clfzoo.hookimpl` marks return lists of specs.
    name : str, optional
        By default, that of the module or the class.
    """
    name = name or str(getattr(plugin, "__name__", type(plugin).__name__))
    for earlier in [each for each in registry().plugins if (each.name, each.version) == (name, "")]:
        registry().remove(earlier)
    registry().add(name, "", lambda: plugin)


def _merged(
    names: dict[str, dict[str, Any]], offered: dict[str, list[specs.Spec]]
) -> dict[str, dict[str, Any]]:
    merged = {kind: dict(taken) for kind, taken in names.items()}
    for kind, added in offered.items():
        rivals = merged[_SHARES_NAMES_WITH.get(kind, kind)]
        for spec in added:
            for name in (spec.name, *spec.aliases):
                holder = merged[kind].setdefault(name.casefold(), spec)
                if holder is not spec or rivals.get(name.casefold(), spec) is not spec:
                    raise ValueError(f"The name {name!r} is already taken.")
    return merged


def _announce(name: str, reason: str) -> None:
    from multiprocessing import parent_process

    if parent_process() is None:  # a worker would only repeat what its parent has said
        warnings.warn(f"The plugin {name!r} is skipped. {reason}", Notice, stacklevel=3)
