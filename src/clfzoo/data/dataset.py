"""A typed table with a target. Plain arrays, so that a worker needs no pandas to use it."""

import json
import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints


class Reading(NamedTuple):
    """What training learned about how a column is written. New rows are read by this alone.

    Model files hold these by position, so a new field goes last.
    """

    decimal_mark: str = "."
    unit: str = ""
    missing: tuple[str, ...] = ()  # codes such as -99, given or guessed
    low: float = -math.inf  # with `has_zero`, the least number above zero
    high: float = math.inf
    has_zero: bool = False  # zero was the least number. It may stand for "not measured"
    share_filled: float = 1.0  # of the rows
    is_exact: bool = False  # values that look alike are different: Aa and aa, 1.1 and 1.10
    has_bare_numbers: bool = True  # some numbers lacked the unit
    has_misfits: bool = False  # cells in another unit or order of date were read as missing
    first_year: int = 1969  # of the hundred that a two-digit year may be


@dataclass(frozen=True)
class Column:
    """A feature. A nominal one lists its values, and a cell holds a position in that list."""

    name: str
    values: tuple[str, ...] | None = None
    is_date: bool = False  # a cell counts days from 1970
    day_first: bool | None = field(default=None, compare=False)  # how 01/02/2024 was read
    # None for a column that a step made, and in the models of release 0.1.0.
    reading: Reading | None = field(default=None, compare=False, repr=False)

    @property
    def is_nominal(self) -> bool:
        return self.values is not None

    def spelling(self, cell: float) -> str:
        """A cell as a person would write it."""
        if self.is_date:
            moment = np.datetime64(round(cell * 86_400), "s")
            return str(np.datetime_as_string(moment, "auto")).replace("T", " ")
        return self.values[int(cell)] if self.values else f"{cell:.12g}"


@dataclass(frozen=True)
class Target:
    """The class column. `classes` are the user's own labels; ties go to the earlier one."""

    name: str
    classes: tuple[Any, ...]
    positive: int | None = None  # a position in `classes`; None with more than two classes
    missing: tuple[str, ...] = field(default=(), compare=False, repr=False)  # codes for no class
    is_reordered: bool = field(default=False, compare=False, repr=False)  # the order is ours
    # The input's columns in order, with the class and those set aside, for Weka's column numbers.
    # Empty stands for the features and then the class, and None for an order that is not known.
    input_columns: tuple[str, ...] | None = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Schema:
    """The names that a model needs to print itself."""

    columns: tuple[Column, ...]
    target: Target

    def __getstate__(self) -> dict[str, Any]:
        """skops takes a millisecond over each object, so the columns are saved as one text."""
        columns = [[c.name, c.values, c.is_date, c.day_first, c.reading] for c in self.columns]
        return {
            "columns": json.dumps(columns),
            "target": replace(self.target, input_columns=()),
            "input_columns": json.dumps(self.target.input_columns),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        columns = tuple(_saved_column(*saved) for saved in json.loads(state["columns"]))
        names = json.loads(state.get("input_columns", "[]"))  # release 0.1.0 kept none
        target = replace(state["target"], input_columns=None if names is None else tuple(names))
        vars(self).update(columns=columns, target=target)


def _saved_column(
    name: str, values: Any, is_date: bool, day_first: bool | None, saved: Any = None
) -> Column:
    parts: list[Any] = [tuple(each) if isinstance(each, list) else each for each in saved or ()]
    reading = Reading(*parts) if parts else None
    return Column(name, None if values is None else tuple(values), is_date, day_first, reading)


@dataclass(frozen=True)
class Finding:
    """What was noticed in the data, what was done about it, and the option that undoes it."""

    kind: str
    column: str | None
    message: str
    # The parts of the message that quote cells of the data.
    quotes: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def without_cells(self) -> "Finding":
        """As a run folder or a report keeps it."""
        message = self.message
        for quote in sorted(self.quotes, key=len, reverse=True):
            message = message.replace(quote, "")
        return Finding(self.kind, self.column, message)


@dataclass(frozen=True)
class SubjectKey:
    """An input column that says whose row it is."""

    column: str
    pattern: str | None = None  # the subject is what its first parentheses match in a cell
    is_asked: bool = False  # --group named it


@dataclass(frozen=True, eq=False)
class Leak:
    """A sample of a table in two states, to measure what the findings of one kind were worth."""

    kind: str
    closed: "Dataset"
    open: "Dataset"


@dataclass(frozen=True, eq=False)
class Origin:
    """Where or when each row comes from, for a resampling that goes by that."""

    column: Column  # the sites or the times. For a table of test rows, only its name counts
    keys: Floats  # that column's cells or, with a table of test rows, 1 for each of those
    is_time: bool = False

    @property
    def name(self) -> str:
        return self.column.name


@dataclass(frozen=True, eq=False)
class Dataset:
    """The features that are in use, for the rows that have a class."""

    name: str
    schema: Schema
    values: Floats  # columns x rows, C-contiguous; NaN is missing
    labels: Ints  # positions in schema.target.classes
    weights: Floats
    groups: Ints | None  # rows with the same number stay on one side of every split
    source_rows: Ints  # each row's position among the input's data rows
    findings: tuple[Finding, ...] = ()
    id_columns: tuple[str, ...] = ()  # the input columns that name a row or a subject
    subjects: tuple[SubjectKey, ...] = ()  # `groups` joins these, and any copied rows
    leaks: tuple[Leak, ...] = ()  # those that the audit closed
    origin: Origin | None = None

    @property
    def n_rows(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> "Dataset":
        """Only these rows."""
        return replace(
            self,
            values=np.ascontiguousarray(self.values[:, rows]),
            labels=self.labels[rows],
            weights=self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
            source_rows=self.source_rows[rows],
            origin=self.origin and replace(self.origin, keys=self.origin.keys[rows]),
        )
