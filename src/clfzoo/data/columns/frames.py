"""Reading new rows into the columns of training: each cell by its column's `Reading` alone.

So a row gets the same values whatever the other rows hold, from a file and from a frame.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.data.columns.cells import Cells, as_numbers, as_texts, cells_of, sighted, sighting
from clfzoo.data.columns.dates import parse_dates, parse_dates_as_trained, with_full_years
from clfzoo.data.columns.fields import infinite_note, read_fields
from clfzoo.data.columns.missing import are_codes, codes_by_column, spell_codes
from clfzoo.data.columns.names import find_names
from clfzoo.data.columns.nominal import match_values, truth_values
from clfzoo.data.columns.numbers import Numbers, parse_as_trained, parse_numbers
from clfzoo.data.columns.texts import Texts, matching
from clfzoo.data.dataset import Column, Reading
from clfzoo.data.notes import Note, counted, listing, quoted
from clfzoo.data.raw_table import RawTable
from clfzoo.errors import InputError, nearest

_NO_RESULT = (
    r"(?i:unk(?:nown)?|missing|pending|none|nil|n[./]?[ad]\.?|not \w+|no \w+|refused|declined"
    r"|x+|\W+)"
)
_LONE_LETTER = r".*\d ?[a-zA-Z]"  # as in 1O: more likely a slip than a unit


@dataclass(frozen=True, eq=False)
class Unread:
    """The cells of a column that held something, and were read as missing."""

    column: Column
    texts: Texts
    chosen: Flags  # for each spelling


@dataclass(frozen=True, eq=False)
class Encoded:
    """New rows as the model takes them."""

    values: Floats  # the model's columns x the table's rows
    notes: list[Note] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def encode(
    table: RawTable,
    columns: Sequence[Column],
    missing: Iterable[object] = (),
    names: Sequence[str] | None = None,
) -> Encoded:
    """Read a table by the columns of training, or raise InputError if it cannot be done safely.

    `missing` adds codes to those of training. `names` are the table's columns to read, in the
    order of `columns`; without it they go by name.
    """
    names = matching_names(table, columns) if names is None else names
    given = codes_by_column(missing, table.frame.columns.tolist())
    encoded = Encoded(np.empty((len(columns), len(table.frame))))
    for row, column, name, cells in zip(
        encoded.values, columns, names, cells_of(table, names), strict=True
    ):
        codes = (*(column.reading.missing if column.reading else ()), *given[name])
        row[:] = _Reader(table, name, column, codes, encoded).read(cells)
    return encoded


def encode_training(table: RawTable) -> tuple[tuple[Column, ...], Encoded]:
    """Read all the columns as features, with no audit. No number is taken for a missing code."""
    fields, values = read_fields(table, as_is=True)
    notes = [note for each in fields for note in each.notes]
    return tuple(each.column for each in fields), Encoded(values, notes)


def matching_names(table: RawTable, columns: Sequence[Column]) -> list[str]:
    """Go by name. Without a header, a table of just the right width goes by position."""
    names, wanted = table.frame.columns.tolist(), [column.name for column in columns]
    if not table.has_header and len(names) == len(columns):
        return names
    found = find_names(wanted, names)
    if absent := [name for name, match in zip(wanted, found, strict=True) if match is None]:
        spare = sorted(set(names) - set(found))
        hint = nearest(absent[0], spare)
        raise InputError(
            f"The data lacks {counted(len(absent), 'column')} that the model needs: "
            f"{listing([quoted(name) for name in absent])}.{hint} "
            "Add or rename columns to match, or train again with --drop."
        )
    return [name for name in found if name is not None]


def lie_far_outside(cells: Floats, reading: Reading, margin: float = 0.1) -> Flags:
    """Flag the numbers beyond the range of training by `margin` of its width, or far below it."""
    low, high = reading.low, reading.high
    room = margin * (high - low)
    # A skewed measurement's whole lower end lies within the margin, so go by the ratio too.
    far = (cells > high + room) | (cells < (max(low - room, low / 3) if low > 0 else low - room))
    return far & (cells != 0) if reading.has_zero else far


def example_rows(codes: Ints) -> Ints:
    """For each of the codes 0, 1, 2 and so on, one row that holds it."""
    rows = np.empty(codes.max() + 1, np.int64)
    rows[codes] = np.arange(len(codes))
    return rows


@dataclass(frozen=True, eq=False)
class _Reader:
    """Reads one column, and adds what it notices to `encoded`.

    A column without a reading is from release 0.1.0, which went by the new cells themselves.
    """

    table: RawTable
    name: str
    column: Column
    codes: tuple[str, ...]
    encoded: Encoded

    def read(self, cells: Cells) -> Floats:
        if self.column.values is not None:
            return self._nominal(self._texts(cells), self.column.values)
        numbers = as_numbers(cells)
        if numbers is None or isinstance(cells, Texts):
            texts = self._texts(cells)
            values = self._dates(texts) if self.column.is_date else self._numbers(texts)
            self._note_slips(texts, values)
            is_void = np.isinf(values)
            if self.codes and not self.column.is_date:
                is_void |= are_codes(values, self.codes)
            return np.where(is_void, np.nan, values)[texts.codes]
        if (cells.dtype.kind == "M") != self.column.is_date and not np.isnan(numbers).all():
            raise InputError(
                f"{quoted(self.name)} held {self._wanted} in training. "
                f"Give it {self._wanted} here too."
            )
        if np.isinf(numbers).any() or (self.column.reading and self.column.reading.unit == "%"):
            return self.read(Texts.of(pd.Series(numbers)))  # which can say what is amiss
        if self.column.is_date:
            return numbers
        return np.where(are_codes(numbers, self.codes), np.nan, numbers) if self.codes else numbers

    @property
    def _wanted(self) -> str:
        return "dates" if self.column.is_date else "numbers"

    def _texts(self, cells: Cells) -> Texts:
        texts = as_texts(cells)
        return texts.blanked(spell_codes(texts, self.codes)) if self.codes else texts

    def _nominal(self, texts: Texts, values: Sequence[str]) -> Floats:
        codes = match_values(texts, values, self.column.reading)
        unseen = np.isnan(codes) & ~texts.is_missing
        if unseen.any() and (n_cells := texts.counts[unseen].sum()):
            remark = "Values not seen in training were read as missing"
            example = f", such as {quoted(texts.at(texts.first_row(unseen)))}"
            detail = counted(n_cells, "cell") + example
            self.encoded.notes.append(Note("unseen", self.name, remark, detail, quote=example))
            self.encoded.unread.append(Unread(self.column, texts, unseen))
        return codes[texts.codes]

    def _dates(self, texts: Texts) -> Floats:
        day_first, reading = self.column.day_first, self.column.reading
        if reading is None:
            return parse_dates(texts.trimmed, day_first).values
        dates = parse_dates_as_trained(
            with_full_years(texts.trimmed, reading.first_year), day_first
        )
        if not reading.has_misfits:
            order = f"had the {'day' if day_first else 'month'} first in training"
            problem = "had no order of day and month in training" if day_first is None else order
            self._refuse(texts, dates.misfits, problem, "Write its dates as YYYY-MM-DD.")
        return dates.values

    def _numbers(self, texts: Texts) -> Floats:
        if (reading := self.column.reading) is None:
            numbers = parse_numbers(texts, self.table.decimal_mark)
            limits = numbers.is_limit
            return numbers.values if limits is None else np.where(limits, np.nan, numbers.values)
        numbers = parse_as_trained(texts, reading)
        if numbers.has_other_unit is not None and not reading.has_misfits:
            self._refuse_units(texts, numbers.has_other_unit, reading.unit)
        values = numbers.values
        if reading.unit == "%" and not reading.has_bare_numbers:
            values = self._percentages(texts, numbers, reading)
        is_flag = (reading.low >= 0 and reading.high == 1) or reading.high == np.inf
        if is_flag and (unread := np.isnan(values) & texts.may_be_figure).any():
            values = np.where(unread, truth_values(texts), values)
        return values

    def _percentages(self, texts: Texts, numbers: Numbers, reading: Reading) -> Floats:
        """A spreadsheet holds 85% as 0.85. The range of training tells which a bare number is."""
        values = numbers.values
        is_bare = np.abs(values) > 0
        if numbers.has_unit is not None:
            is_bare &= ~numbers.has_unit
        is_bare &= ~are_codes(values, self.codes)
        scaled = np.round(100 * values, 12)
        fits, scaled_fits = (~lie_far_outside(each, reading) for each in (values, scaled))
        in_doubt = is_bare & fits & scaled_fits & (np.abs(values) <= 1)
        remedy = "That may be a fraction or a percentage. Write it with %."
        self._refuse(texts, in_doubt, "was in % in training", remedy)
        if texts.counts[is_fraction := is_bare & ~fits & scaled_fits].any():
            remark = "Fractions were read as percentages, as in training"
            self._note("unit", remark, texts, is_fraction)
        return np.where(is_fraction, scaled, values)

    def _refuse_units(self, texts: Texts, chosen: Flags, unit: str) -> None:
        if unit:
            self._refuse(texts, chosen, f"was in {unit} in training", f"Convert it to {unit}.")
        else:
            remedy = "Convert it to the scale of training, and leave the unit out."
            chosen = chosen & ~matching(texts.trimmed, _LONE_LETTER)
            self._refuse(texts, chosen, "had no unit in training", remedy)

    def _note_slips(self, texts: Texts, values: Floats) -> None:
        slips = ~np.isfinite(values)
        if slips.any() and texts.counts[slips := slips & texts.may_be_figure].any():
            self.encoded.unread.append(Unread(self.column, texts, slips))
            if n_infinite := texts.counts[np.isinf(values)].sum():
                self.encoded.notes.append(infinite_note(self.name, n_infinite))
            words = slips & np.isnan(values) & (texts.counts > 0)
            if np.isnan(values).all():
                others = words & ~matching(texts.trimmed, _NO_RESULT)
                problem, remedy = (
                    f"held {self._wanted} in training",
                    f"Give it {self._wanted} here too.",
                )
                self._refuse(texts, others & (others.sum() > 1), problem, remedy)
            if words.any():
                remark = f"Cells that are not {self._wanted} were read as missing"
                self._note("slip", remark, texts, words)

    def _note(self, kind: str, remark: str, texts: Texts, chosen: Flags) -> None:
        self.encoded.notes.append(sighted(Note(kind, self.name, remark), self.table, texts, chosen))

    def _refuse(self, texts: Texts, chosen: Flags, problem: str, remedy: str) -> None:
        if chosen.any() and texts.counts[chosen].any():
            where = sighting(self.table, texts, chosen)
            raise InputError(f"{quoted(self.name)} {problem}, and has {where}. {remedy}")
