"""The shape of a check: it reads the `Evidence`, and yields `Decision`s."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.data.audit.choices import Choices
from clfzoo.data.audit.grouping import joined
from clfzoo.data.dataset import Column, Finding, SubjectKey
from clfzoo.data.notes import Note

_MAX_SAMPLE = 5_000


@dataclass(frozen=True, eq=False)
class Variable:
    """A column's cells, with its distinct ones in rising order and the rows that each has."""

    column: Column
    cells: Floats
    levels: Floats
    sizes: Ints
    n_known: int

    @classmethod
    def of(cls, column: Column, cells: Floats) -> "Variable":
        levels, sizes = np.unique(cells, return_counts=True)
        if np.isnan(levels[-1]):
            return cls(column, cells, levels[:-1], sizes[:-1], len(cells) - int(sizes[-1]))
        return cls(column, cells, levels, sizes, len(cells))

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def is_whole(self) -> bool:
        """Whether it holds only text or whole numbers, as an ID does."""
        return not self.column.is_date and bool((self.levels == np.round(self.levels)).all())

    @property
    def is_measurement(self) -> bool:
        return not (self.column.is_nominal or self.column.is_date)


@dataclass(frozen=True, eq=False)
class Decision:
    """What a check found, and what is to be done. With no action it is only a finding."""

    said: Note | Finding
    said_as_is: Note | Finding | None = None  # in its place when --as-is stops the action
    set_aside: tuple[str, ...] = ()
    groups: Ints | None = None
    subject: SubjectKey | None = None  # where `groups` came from
    blank: Mapping[str, Flags] = field(default_factory=dict)  # the cells to read as missing
    leave_out: Flags | None = None

    @property
    def kind(self) -> str:
        return self.said.kind


class Evidence:
    """The rows that have a class, as the checks so far have left them.

    Attributes
    ----------
    variables : list of Variable
        Every column but the target and those that were set aside.
    chance_agreement : float
        How often two rows share their class by chance.
    sample : array
        Rows in a fixed, shuffled order, so that a file sorted by class looks like any other.
    """

    def __init__(self, variables: Iterable[Variable], labels: Ints, choices: Choices) -> None:
        self.choices = choices
        self.groups: Ints | None = None
        self._is_left = np.ones(len(labels), bool)
        self._hold(variables, labels)

    @property
    def variables(self) -> list[Variable]:
        return list(self._variables.values())

    @property
    def features(self) -> list[Variable]:
        """The variables that the user has not dropped."""
        return [v for name, v in self._variables.items() if name not in self.choices.drop]

    def carry_out(self, decision: Decision) -> None:
        """Later checks see its effect, even where --keep or --as-is will stop it."""
        for name in decision.set_aside:
            self._variables.pop(name, None)
        if decision.groups is not None:
            self.groups = joined(self.groups, decision.groups)
        for name, cells in decision.blank.items():
            old = self._variables[name]
            self._variables[name] = Variable.of(old.column, np.where(cells, np.nan, old.cells))
        if decision.leave_out is not None:
            kept = ~decision.leave_out
            self._is_left[self._is_left] = kept
            self.groups = None if self.groups is None else pd.factorize(self.groups[kept])[0]
            self._hold(
                [Variable.of(v.column, v.cells[kept]) for v in self.variables], self.labels[kept]
            )

    def for_all_rows(self, decision: Decision) -> Decision:
        """Widen a decision to the rows that were left out before it. It does nothing to them."""
        if self._is_left.all():
            return decision

        def widened(values: np.ndarray, others: Any) -> np.ndarray:
            whole = np.full(len(self._is_left), others)
            whole[self._is_left] = values
            return whole

        groups, leave_out = decision.groups, decision.leave_out
        return replace(
            decision,
            groups=None if groups is None else numbered(widened(groups, np.nan)),
            blank={name: widened(cells, False) for name, cells in decision.blank.items()},
            leave_out=None if leave_out is None else widened(leave_out, False),
        )

    def _hold(self, variables: Iterable[Variable], labels: Ints) -> None:
        self._variables = {variable.name: variable for variable in variables}
        self.labels, self.n_rows = labels, len(labels)
        self.class_sizes = np.bincount(labels)
        self.n_classes = int(np.count_nonzero(self.class_sizes))
        self.chance_agreement = float(np.sum((self.class_sizes / self.n_rows) ** 2))
        size = min(self.n_rows, _MAX_SAMPLE)
        self.sample = np.random.default_rng(0).choice(self.n_rows, size, replace=False)


Check = Callable[[Evidence], Iterator[Decision]]


def set_aside(kind: str, name: str, reason: str, detail: str = "") -> Decision:
    """Leave a column out of the features. `reason` completes "Set aside as"."""
    return Decision(
        Note(kind, name, f"Set aside as {reason}", detail, "--keep restores it."),
        Note(kind, name, f"Kept by --as-is, although {reason}", detail),
        set_aside=(name,),
    )


def wording(
    kind: str, column: str | None, seen: str, done: str, not_done: str, *quotes: str
) -> tuple[Finding, Finding]:
    """A decision's two findings: as it is by default, and under --as-is."""
    return (
        Finding(kind, column, f"{seen} {done}", quotes),
        Finding(
            kind, column, f"{seen} With --as-is {not_done}, so scores may be too good.", quotes
        ),
    )


def spread_over(variables: Sequence[Variable], limit: int) -> list[Variable]:
    """At most `limit` variables, taken evenly, so that a wide table costs no more."""
    return list(variables[:: -(-len(variables) // limit) or 1])


def numbered(cells: Floats) -> Ints:
    """Number equal cells alike, by first appearance. Each missing one has a number of its own."""
    codes, levels = pd.factorize(cells)
    unknown = codes < 0
    codes[unknown] = len(levels) + np.arange(unknown.sum())
    return codes.astype(np.int64)
