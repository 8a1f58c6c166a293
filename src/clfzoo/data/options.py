"""How the user wants a table read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataOptions:
    """The command line's data options, under the same names."""

    target: str | None = None
    positive: str | None = None
    group: str | None = None
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    as_is: bool = False
