"""Parameters that are declared once: their type, default, range, meaning and Weka option."""

import math
import operator
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, dataclass_transform, get_args, get_origin

import numpy as np

from clfzoo.errors import InputError

Default = TypeVar("Default")

_BOUNDS = {
    "at least": operator.ge,
    "above": operator.gt,
    "at most": operator.le,
    "below": operator.lt,
}
_TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    NoneType: "None",
}


def parameter(
    *,
    default: Default,
    doc: str = "",
    weka: str = "",
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
    below: float | None = None,
) -> Default:
    """Declare a field of a Configurable. `doc` and `weka` (its option there) go into the docs."""
    limits = zip(_BOUNDS, (at_least, above, at_most, below), strict=True)
    bounds = {words: limit for words, limit in limits if limit is not None}
    metadata = {"doc": doc, "weka": weka, "bounds": bounds}
    return cast(Default, field(default=default, metadata=metadata))


@dataclass_transform(eq_default=False, field_specifiers=(parameter,))
class Configurable:
    """Makes each subclass a dataclass whose fields are its parameters."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.__doc__ = cls.__doc__ or cls.__bases__[-1].__doc__
        dataclass(eq=False, repr=False)(cls)

    def __repr__(self) -> str:
        changed = (
            f"{declared.name}={value!r}"
            for declared in fields(cast(Any, self))
            if (value := getattr(self, declared.name)) is not declared.default
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def check_parameters(self) -> None:
        check_fields(self, "parameter")


def check_fields(instance: Any, noun: str) -> None:
    """Raise InputError for a dataclass field of the wrong type or out of range."""
    for declared in fields(instance):
        value = getattr(instance, declared.name)
        bounds = declared.metadata.get("bounds", {})
        if not _fits(value, declared.type) or not _within(value, bounds):
            wanted = allowed_values(declared.type, bounds)
            raise InputError(f"The {noun} {declared.name!r} must be {wanted}, not {value!r}.")


def allowed_values(annotation: Any, bounds: dict[str, float]) -> str:
    """Say in words what a parameter takes."""
    if get_origin(annotation) in (Union, UnionType):
        return " or ".join(allowed_values(option, bounds) for option in get_args(annotation))
    if get_origin(annotation) is Literal:
        return " or ".join(map(repr, get_args(annotation)))
    name = _TYPE_NAMES.get(annotation, "an object")
    if annotation in (int, float) and bounds:
        return f"{name} ({', '.join(f'{words} {limit:g}' for words, limit in bounds.items())})"
    return name


def _fits(value: object, annotation: Any) -> bool:
    if get_origin(annotation) in (Union, UnionType):
        return any(_fits(value, option) for option in get_args(annotation))
    if get_origin(annotation) is Literal:
        return isinstance(value, str) and value in get_args(annotation)
    is_flag = isinstance(value, bool | np.bool_)
    if annotation is bool:
        return is_flag
    if annotation is int:
        return isinstance(value, Integral) and not is_flag
    if annotation is float:
        return isinstance(value, Real) and not is_flag and math.isfinite(value)
    return isinstance(value, annotation) if annotation in (str, NoneType) else True


def _within(value: Any, bounds: dict[str, float]) -> bool:
    return not isinstance(value, Real) or all(
        _BOUNDS[words](value, limit) for words, limit in bounds.items()
    )
