"""Which types a model file may hold. The installed code decides that, and never the file."""

import dataclasses
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any, get_args, get_type_hints

import numpy as np
import skops.io

from clfzoo.core.learner import Model
from clfzoo.core.sample import Sample, Table
from clfzoo.core.step import Transform
from clfzoo.data.dataset import Column, Target
from clfzoo.models.trained import TrainedModel
from clfzoo.registry import (
    ClassifierSpec,
    load_factory,
    registry,
    resolve_classifier,
    resolve_step,
)
from clfzoo.steps.building import build_step

# The only modules that a file can have imported.
_OWN_MODULE = re.compile(r"clfzoo\.(classifiers|core|evaluation|models|steps)(\.[a-z]\w*)+")


def types_in(archive: bytes) -> set[str]:
    """Those that skops does not vouch for. It takes arrays and scikit-learn's estimators."""
    return set(skops.io.get_untrusted_types(data=archive))


def strangers_among(names: set[str], definition: str) -> set[str]:
    """Take away clfzoo's own classes, and those that the registered parts of a model bring."""
    for module in {name.rpartition(".")[0] for name in names}:
        if _OWN_MODULE.fullmatch(module):
            with suppress(ModuleNotFoundError):
                import_module(module)
    left = names - _model_classes(names, "clfzoo")
    for spec in _specs_behind(definition):
        # A broken plugin vouches for nothing.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            if left:
                factory = load_factory(spec.factory)
                left -= _model_classes(names, _package(factory))
                left -= {_name(factory)} if isinstance(factory, type) else set()
            if left:
                left -= _fitted_types(spec)
    return left


def _specs_behind(definition: str) -> list[Any]:
    """The plugins' specs that a definition names, then scikit-learn's, which ensembles hold."""
    specs = [*registry().specs("classifiers"), *registry().specs("steps")]
    foreign = [spec for spec in specs if not str(spec.factory).startswith("clfzoo.")]
    named = [spec for spec in foreign if spec.name.casefold() in definition.casefold()]
    return named + [spec for spec in foreign if str(spec.factory).startswith("sklearn.")]


def _model_classes(names: set[str], package: str) -> set[str]:
    """A package's models and transforms among the names, and the records that their fields take."""
    roots = (Model, Transform, TrainedModel)
    pending = [
        kind for kind in map(_imported, names) if isinstance(kind, type) and issubclass(kind, roots)
    ]
    found: set[type] = set()
    while pending:
        kind = pending.pop()
        if kind not in found and _package(kind) in (package, "clfzoo"):
            found.add(kind)
            pending += [part for hint in get_type_hints(kind).values() for part in _records(hint)]
    return set(map(_name, found))


def _records(hint: Any) -> Iterator[type]:
    if isinstance(hint, type) and (dataclasses.is_dataclass(hint) or hasattr(hint, "_fields")):
        yield hint
    for argument in get_args(hint):
        yield from _records(argument)


def _fitted_types(spec: Any) -> set[str]:
    """Fit a registered classifier or step to a small table, to see what its state is made of."""
    fitted: list[Any] = []
    for n_classes in (2, 3):
        sample = _small_sample(n_classes)
        with suppress(Exception):  # it may take only two classes
            if isinstance(spec, ClassifierSpec):
                name = f"{spec.name}-zeror" if spec.wrapper and not spec.base else spec.name
                fitted.append(resolve_classifier(name).build().learn(sample, 0))
            else:
                fitted.append(build_step(resolve_step(spec.name)).prepare(sample, 0).transform)
    return types_in(skops.io.dumps(fitted))


def _small_sample(n_classes: int, n_rows: int = 60) -> Sample:
    rng = np.random.default_rng(0)
    labels = np.arange(n_rows) % n_classes
    values = np.vstack([labels + 2 * rng.random((3, n_rows)), rng.integers(2, size=n_rows)])
    table = Table((*map(Column, "abc"), Column("d", ("no", "yes"))), values)
    target = Target("class", tuple(range(n_classes)), 1 if n_classes == 2 else None)
    return Sample(table, np.arange(n_rows), target, labels, np.ones(n_rows))


def _imported(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    return getattr(sys.modules.get(module), "__dict__", {}).get(attribute)


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


def _package(thing: Any) -> str:
    return getattr(thing, "__module__", "").partition(".")[0]
