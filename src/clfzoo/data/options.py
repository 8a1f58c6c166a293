"""How the user wants a table read."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class DataOptions:
    """The command line's data options, under the same names."""

    target: Any = None  # a name, a position from 1 or, from Python, the labels themselves
    positive: Any = None  # a label, or its spelling
    group: str | None = None
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    as_is: bool = False


DEFAULTS = DataOptions()
