"""Deciding whether each column holds numbers, dates or nominal values, and how they are written."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clfzoo.arrays import Flags, Floats
from clfzoo.data.columns import codes
from clfzoo.data.columns.cells import (
    Cells,
    are_too_long,
    as_numbers,
    as_texts,
    cells_of,
    ends_of,
    sighted,
)
from clfzoo.data.columns.dates import (
    Dates,
    century_around,
    century_start,
    look_like_dates,
    parse_dates,
    with_full_years,
)
from clfzoo.data.columns.missing import (
    are_codes,
    codes_by_column,
    guess_codes_among_words,
    guess_numeric_codes,
    is_piled_up,
    is_usual_code,
    spell_codes,
)
from clfzoo.data.columns.nominal import differ_by_spelling_alone, nominal_values
from clfzoo.data.columns.numbers import Numbers, parse_numbers
from clfzoo.data.columns.texts import Texts, matching, value_text
from clfzoo.data.dataset import Column, Reading
from clfzoo.data.notes import Note, counted, listing, quoted
from clfzoo.data.raw_table import RawTable

_MIN_DATES = 0.8
_NEVER_A_VALUE = r"\??"


@dataclass(frozen=True, eq=False)
class Field:
    """An input column with a type, for every input row."""

    column: Column
    cells: Floats
    notes: tuple[Note, ...] = ()
    plain_numbers: bool = True  # False if a number's spelling says more: `007`, `5 mg`

    @property
    def name(self) -> str:
        return self.column.name


class _Request(NamedTuple):
    """A column, and what the user has said about it."""

    table: RawTable
    name: str
    nominal: bool
    keep: bool
    guess_codes: bool
    missing: tuple[str, ...]


def read_fields(
    table: RawTable,
    *,
    nominal: Container[str] = (),
    keep: Container[str] = (),
    as_is: bool = False,
    missing: Iterable[object] = (),
    is_identifier: Callable[[str], bool] = lambda name: False,
) -> tuple[list[Field], Floats]:
    """Type every column. Also return the array of columns x rows that holds the fields' cells.

    `nominal`, `keep`, `as_is` and `missing` are the user's options. An identifier loses no cell
    as a slip or a missing code.
    """
    names = table.frame.columns.tolist()
    given = codes_by_column(missing, names)
    values, fields = np.empty((len(names), len(table.frame))), []
    for row, name, cells in zip(values, names, cells_of(table, names), strict=True):
        guess_codes = not (as_is or name in keep or name in nominal)
        request = _Request(table, name, name in nominal, name in keep, guess_codes, given[name])
        field = _read(request, cells)
        lost = {note.kind for note in field.notes} & {"slip", "unit", "missing-code"}
        if lost and is_identifier(name):
            as_text = request.nominal or lost != {"missing-code"}
            field = _read(request._replace(nominal=as_text, guess_codes=False), cells)
        row[:] = field.cells
        fields.append(Field(field.column, row, field.notes, field.plain_numbers))
    return fields, values


def _read(request: _Request, cells: Cells) -> Field:
    if (numbers := as_numbers(cells)) is not None and not isinstance(cells, Texts):
        kind = cells.dtype.kind
        if kind in "Mm" and not request.nominal:
            request = request._replace(guess_codes=False, missing=())
            reading = Reading(first_year=century_around(numbers)) if kind == "M" else Reading()
            return _numeric(request, Column(request.name, is_date=kind == "M"), numbers, reading)
        if kind == "f" or (kind in "iu" and not are_too_long(numbers)):
            return _from_numbers(request, numbers)
    is_category = isinstance(getattr(cells, "dtype", None), pd.CategoricalDtype)
    texts, notes = as_texts(cells), []
    if request.missing:
        coded = spell_codes(texts, request.missing)
        notes = _coded(request.name, texts.counts[coded].sum())
        texts = texts.blanked(coded)
    if is_category and request.table.declared:
        field = _declared(request, texts)
    elif is_category or request.table.declared:
        field = _nominal(request, texts, sort=not is_category)
    else:
        field = _from_texts(request, texts)
    return replace(field, notes=(*notes, *field.notes)) if notes else field


def _from_numbers(request: _Request, numbers: Floats) -> Field:
    is_named = not request.nominal and codes.is_named_like_codes(request.name, numbers)
    if is_named and not request.table.declared:
        field = _as_nominal(_numeric(request, Column(request.name), numbers, Reading()))
        return _noted_as_codes(field, "by its name")
    field = _numeric(request, Column(request.name), numbers, Reading())
    return _as_nominal(field) if request.nominal else field


def _from_texts(request: _Request, texts: Texts) -> Field:
    table, name = request.table, request.name
    numbers = parse_numbers(texts, table.decimal_mark)
    if codes.holds_numbers(texts, numbers):
        if request.nominal:
            is_whole = (~np.isnan(numbers.values) | texts.is_missing).all()
            field = _number_field(request, texts, numbers)
            if is_whole and field.plain_numbers and not codes.twins(texts, numbers):
                return _as_nominal(field)
        elif example := codes.spelled_like_codes(name, texts, numbers):
            return _noted_as_codes(_nominal(request, texts), example)
        elif codes.is_named_like_codes(name, numbers.values):
            return _noted_as_codes(_nominal(request, texts), "by its name")
        else:
            return _number_field(request, texts, numbers)
    if request.nominal:
        return _nominal(request, texts)
    if dates := _dates_of(texts):
        return _date_field(request, texts, dates)
    field = _nominal(request, texts)
    is_word = np.isnan(numbers.values) | (numbers.is_limit is not None and numbers.is_limit)
    strays = is_word & texts.may_be_figure
    if 0 < 2 * texts.counts[strays].sum() < texts.counts[texts.may_be_figure].sum():
        remark = "Numbers mixed with codes or words were read as nominal values"
        note = Note("codes", name, remark, remedy="If these are slips, correct them.")
        return replace(field, notes=(*field.notes, sighted(note, table, texts, strays)))
    return field


def _number_field(request: _Request, texts: Texts, numbers: Numbers) -> Field:
    table, name = request.table, request.name
    notes = _unread(request, texts, numbers.values, "numbers")
    if numbers.unit:
        remark = "Read as numbers, without the unit"
        notes.append(Note("unit", name, remark, numbers.unit, "--nominal keeps the text."))
    if numbers.unsure is not None:
        example = f"{texts.trimmed[numbers.unsure]} is {numbers.values[numbers.unsure]:.15g}"
        remark = "A mark that could be a decimal one was read as grouping thousands"
        remedy = "If it is not, rewrite the column."
        notes.append(Note("thousands", name, remark, example, remedy, example))
    if numbers.is_limit is not None:
        remark = "Values beyond a limit were read as the limit itself"
        notes.append(sighted(Note("limit", name, remark), table, texts, numbers.is_limit))
    reading = Reading(numbers.mark, numbers.unit, has_misfits=numbers.has_other_unit is not None)
    if numbers.has_unit is not None:
        is_bare = ~numbers.has_unit & (np.abs(numbers.values) > 0)
        reading = reading._replace(has_bare_numbers=bool(is_bare.any()))
    if numbers.is_limit is not None and any(map(is_usual_code, numbers.values[numbers.is_limit])):
        request = request._replace(guess_codes=False)  # >999 is a measurement
    field = _numeric(request, Column(name), numbers.values.take(texts.codes), reading)
    plain = not numbers.unit and numbers.is_limit is None and not texts.is_zero_padded.any()
    return Field(field.column, field.cells, (*notes, *field.notes), plain)


def _date_field(request: _Request, texts: Texts, dates: Dates) -> Field:
    name = request.name
    notes = _unread(request, texts, dates.values, "dates")
    if dates.unsure is not None:
        order = "day" if dates.day_first else "month"
        remark = f"Dates that fit either order were read {order} first"
        example = str(texts.trimmed[dates.unsure])
        remedy = "If wrong, write YYYY-MM-DD."
        notes.append(Note("date-order", name, remark, example, remedy, example))
    column = Column(name, is_date=True, day_first=dates.day_first)
    first_year = century_start(texts.trimmed) or century_around(dates.values)
    reading = Reading(has_misfits=bool(dates.misfits.any()), first_year=first_year)
    field = _numeric(
        request._replace(guess_codes=False), column, dates.values[texts.codes], reading
    )
    return replace(field, notes=tuple(notes))


def _numeric(request: _Request, column: Column, cells: Floats, reading: Reading) -> Field:
    """Take out infinities and missing codes, and note the range of what is left."""
    name, missing, notes = request.name, request.missing, []
    if missing and not column.is_date:
        coded = are_codes(cells, missing)
        cells, notes = np.where(coded, np.nan, cells), _coded(name, coded.sum())
    low, high = ends_of(cells)
    if low == -np.inf or high == np.inf:
        infinite = np.isinf(cells)
        notes.append(infinite_note(name, infinite.sum()))
        low, high = ends_of(cells := np.where(infinite, np.nan, cells))
    # Codes lie outside the real values, so the two ends say whether to look closer.
    may_be_coded = request.guess_codes and (is_usual_code(low) or is_usual_code(high))
    if may_be_coded and (guessed := guess_numeric_codes(cells)):
        coded = are_codes(cells, guessed)
        notes.append(_guessed(name, guessed, coded.sum()))
        low, high = ends_of(cells := np.where(coded, np.nan, cells))
        missing += guessed
    elif request.guess_codes and is_piled_up(cells, high):
        remark = "A number that may be a code for missing was left as it is"
        detail = f"{value_text(high)} in {counted((cells == high).sum(), 'cell')}"
        notes.append(Note("doubtful-code", name, remark, detail, "If it is one, use --missing."))
    if has_zero := low == 0 < high:
        low = float(np.where(cells > 0, cells, high).min())
    if np.isnan(low):
        low, high = -np.inf, np.inf
    filled = _share_filled(cells)
    reading = reading._replace(
        missing=missing, low=low, high=high, has_zero=has_zero, share_filled=filled
    )
    return Field(Column(name, None, column.is_date, column.day_first, reading), cells, tuple(notes))


def _nominal(request: _Request, texts: Texts, sort: bool = True) -> Field:
    name, missing, notes = request.name, request.missing, []
    words = texts.trimmed.filter(~texts.is_missing).to_pylist()
    if not request.keep and (
        guessed := guess_codes_among_words(words, numbers=request.guess_codes)
    ):
        coded = spell_codes(texts, guessed)
        notes.append(_guessed(name, guessed, texts.counts[coded].sum()))
        texts, missing = texts.blanked(coded), missing + guessed
    is_value = ~(matching(texts.trimmed, _NEVER_A_VALUE) if request.keep else texts.is_missing)
    found = nominal_values(texts, is_value, fold=not request.keep, sort=sort)
    if found.variants:
        remark = "Spellings that differ in case, spaces or a final stop were read as one value"
        example = " = ".join(map(quoted, found.variants[0][:3]))
        notes.append(Note("spelling", name, remark, example, "--keep tells them apart.", example))
    if not request.keep and all(re.fullmatch("[A-Z]{2}", value) for value in found.values):
        notes += _na_among_initials(name, texts, found.values)
    cells = found.codes[texts.codes]
    return Field(_nominal_column(name, found.values, cells, missing), cells, tuple(notes), False)


def _declared(request: _Request, texts: Texts) -> Field:
    """The file's own list of values holds, whatever their spelling."""
    listed = request.table.frame[request.name].cat.categories.tolist()
    spelled = texts.spellings.to_pylist()
    is_kept = np.array(
        [*(bool(s) or v == "" for s, v in zip(spelled, listed, strict=False)), False]
    )
    values = tuple(value_text(value) for value, kept in zip(listed, is_kept, strict=False) if kept)
    cells = np.where(is_kept, np.cumsum(is_kept) - 1, np.nan)[texts.codes]
    return Field(_nominal_column(request.name, values, cells, request.missing), cells)


def _as_nominal(field: Field) -> Field:
    positions, levels = pd.factorize(field.cells, sort=True)
    cells = np.where(positions < 0, np.nan, positions)
    kept = field.column.reading or Reading()
    reading = Reading(kept.decimal_mark, missing=kept.missing, share_filled=kept.share_filled)
    column = Column(field.name, tuple(map(value_text, levels)), reading=reading)
    return replace(field, column=column, cells=cells)


def _nominal_column(
    name: str, values: tuple[str, ...], cells: Floats, missing: tuple[str, ...]
) -> Column:
    is_exact = differ_by_spelling_alone(values)
    reading = Reading(missing=missing, share_filled=_share_filled(cells), is_exact=is_exact)
    return Column(name, values, reading=reading)


def _dates_of(texts: Texts) -> Dates | None:
    def suffice(dates: Flags) -> bool:
        """Most cells, or most spellings: `never` may fill half of the rows."""
        most_cells = texts.counts[dates].sum() > _MIN_DATES * texts.counts[written].sum()
        return bool(most_cells or dates.sum() > _MIN_DATES * written.sum())

    written = texts.may_be_figure
    if not texts.may_hold_figures or not suffice(look_like_dates(texts.trimmed)):
        return None
    first_year = century_start(texts.trimmed)
    dates = parse_dates(with_full_years(texts.trimmed, first_year) if first_year else texts.trimmed)
    return dates if suffice(~np.isnan(dates.values)) else None


def _share_filled(cells: Floats) -> float:
    return 1 - int(np.count_nonzero(np.isnan(cells))) / len(cells)


def infinite_note(name: str, n_cells: int) -> Note:
    return Note("infinite", name, "Infinite values were read as missing", counted(n_cells, "cell"))


def _unread(request: _Request, texts: Texts, values: Floats, wanted: str) -> list[Note]:
    unread, notes = np.isnan(values) & ~texts.is_missing, []
    if not np.count_nonzero(unread):
        return []
    if texts.counts[strays := unread & texts.may_be_figure].any():
        remark = f"Cells that are not {wanted} were read as missing"
        remedy = "Correct them, or use --nominal if they are codes."
        note = Note("slip", request.name, remark, remedy=remedy)
        notes.append(sighted(note, request.table, texts, strays))
    if texts.counts[marks := ~texts.may_be_figure & ~texts.is_missing].any():
        remark = f"Marks that stand in place of {wanted} were read as missing"
        notes.append(sighted(Note("no-figure", request.name, remark), request.table, texts, marks))
    return notes


def _coded(name: str, n_cells: int) -> list[Note]:
    remark = "The codes of --missing were read as missing"
    return [Note("missing-given", name, remark, counted(n_cells, "cell"))] if n_cells else []


def _guessed(name: str, guessed: Sequence[str], n_cells: int) -> Note:
    spelled = listing([quoted(code) if code == "." else code for code in guessed])
    remark = "Codes that seem to mean missing were read as missing"
    detail = f"{spelled} in {counted(n_cells, 'cell')}"
    return Note("missing-code", name, remark, detail, "--keep reads them as they are.")


def _noted_as_codes(field: Field, example: str) -> Field:
    remark = "Numbers that look like codes were read as nominal values"
    remedy = "If they are amounts, write them without extra zeros, under another name."
    note = Note("codes", field.name, remark, example, remedy, example)
    return replace(field, notes=(*field.notes, note))


def _na_among_initials(name: str, texts: Texts, values: Sequence[str]) -> list[Note]:
    """Beside EU and AS, NA may be North America."""
    if not values or not (n_cells := texts.counts[matching(texts.trimmed, "NA")].sum()):
        return []
    remark, remedy = "NA was read as missing", "If it is a value like the others, use --keep."
    return [Note("na", name, remark, counted(n_cells, "cell"), remedy)]
