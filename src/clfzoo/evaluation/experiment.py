"""A comparison as plain data, which a TOML file can hold."""

import math
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal, Self

import tomli_w

from clfzoo.core.parameters import check_fields, parameter
from clfzoo.data.options import DataOptions
from clfzoo.errors import InputError, nearest
from clfzoo.registry import list_item, split_list

_LISTS = ("classifiers", "steps", "measures", "drop", "keep", "nominal")


@dataclass(frozen=True, eq=False)
class Experiment:
    """The fields are the options of `clfzoo compare`, and the keys of an experiment file."""

    data: tuple[Any, ...]
    target: Any = None
    positive: Any = None
    group: Any = None
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    as_is: bool = False
    classifiers: tuple[Any, ...] = ("@default",)
    steps: tuple[Any, ...] = ()
    with_: tuple[Any, ...] = ()
    folds: int = parameter(default=10, at_least=2)
    repeats: int = parameter(default=3, at_least=1, at_most=1000)
    holdout: float | None = parameter(default=None, above=0, below=1)
    seed: int = parameter(default=1, at_least=0)
    tune: int = parameter(default=0, at_least=0)
    search: Literal["tpe", "random", "grid"] = "tpe"
    measures: tuple[str, ...] = ()
    rank_by: str = "f_measure"
    time_limit: float = parameter(default=300.0, at_least=0)  # 0 is no limit
    jobs: int | None = parameter(default=None, at_least=1)
    cluster: str | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Check options as a user gives them. One that is None takes its default."""
        known = {declared.name.rstrip("_"): declared.name for declared in fields(cls)}
        given = {}
        for key, value in options.items():
            if (name := known.get(key.replace("-", "_").rstrip("_"))) is None:
                raise InputError(f"Unknown option {key!r}.{nearest(key, known)}")
            if value is not None:
                given[name] = _normal(name, value)
        if not given.get("data"):
            raise InputError("Name the data: a file, or a dataset such as pima.")
        if "holdout" in given and ("folds" in given or given.get("repeats", 1) != 1):
            raise InputError("--holdout is a single split, so leave out --folds and --repeats.")
        if given.get("classifiers") == ():
            raise InputError("The list of classifiers is empty. Leave it out to run @default.")
        experiment = cls(**given)
        check_fields(experiment, "option")
        return experiment

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read an experiment file. Its paths count from its own folder."""
        try:
            experiment = cls.of(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        beside = [(source, path.parent / str(source)) for source in experiment.data]
        return replace(experiment, data=tuple(f if f.is_file() else name for name, f in beside))

    def as_data(self) -> dict[str, Any]:
        """The options that are set. What only Python can give stands as its type, in `<>`."""
        unused = {"folds", "repeats"} if self.holdout else set()
        options = {
            declared.name.rstrip("_"): _plain(value)
            for declared in fields(self)
            if (value := getattr(self, declared.name)) is not None and declared.name not in unused
        }
        return options | {name: [list_item(item) for item in options[name]] for name in _LISTS}

    def to_toml(self) -> str:
        return tomli_w.dumps(self.as_data())

    @property
    def data_options(self) -> DataOptions:
        return DataOptions(**{f.name: getattr(self, f.name) for f in fields(DataOptions)})


def _normal(name: str, value: Any) -> Any:
    if name in _LISTS:
        return tuple(split_list(value))
    if name in ("data", "with_"):
        return tuple(value) if isinstance(value, list | tuple) else (value,)
    if name == "time_limit" and value == math.inf:
        return 0.0
    return None if name == "jobs" and value == -1 else value


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if getattr(value, "ndim", None) == 0:
        return value.item()
    return value if isinstance(value, str | int | float) else f"<{type(value).__name__}>"
