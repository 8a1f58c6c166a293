"""Numbers as people write them: `1,5`, `1 234.50`, `$12`, `80 %`, `73 kg`, `<0.01`."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.data.columns.texts import Texts, flags, floats_of, folded, matching, only
from clfzoo.data.dataset import Reading

EXACT_WHOLE = 2.0**53  # longer whole numbers are identifiers, and a float would merge them

_OTHER_MARK = {".": ",", ",": "."}
_SPACE = r" '’\x{a0}\x{202f}\x{2009}"
_CURRENCY = "[$€£¥₹]"
_LIMIT = r"^(?:[<>]=?|[≤≥≦≧＜＞])\s*|(\d)\+( |$)"
_UNIT = r"[°µμa-zA-Z][µμa-zA-Z²³]{0,7}(?:/[µμa-zA-Z\d.²³^]{1,8}){0,2}"
_PARTS = (
    rf"^(?P<sign>[-+]?)(?P<currency>{_CURRENCY}?)[{_SPACE}]?"
    rf"(?P<digits>[-+]?[.,]?\d(?:[\d.,{_SPACE}]*\d)?\.?(?:[eE][-+]?\d+)?)"
    rf"[{_SPACE}]?(?P<unit>(?:{_CURRENCY}|%|{_UNIT})?)$"
)
_HALFWAY_TO_A_THOUSAND = 30  # as a factor


@dataclass(frozen=True, eq=False)
class Numbers:
    """One number for each spelling, or NaN. Each list of flags is None if none is set."""

    values: Floats
    mark: str
    unit: str = ""  # what was taken off the cells
    unsure: int | None = None  # a spelling such as 1,234, that its own column does not settle
    is_limit: Flags | None = None  # <40, which is read as 40
    has_unit: Flags | None = None
    has_other_unit: Flags | None = None  # 3 lb is not 3 kg, so its value is NaN


def parse_numbers(texts: Texts, mark: str) -> Numbers:
    """Find the column's decimal mark and unit. `mark` is that of the table's other columns."""
    return _parsed(texts, mark, None)


def parse_as_trained(texts: Texts, reading: Reading) -> Numbers:
    """Read each spelling by what training found, whatever the other spellings are."""
    return _parsed(texts, reading.decimal_mark, reading)


def decimal_mark(cells: pa.Array, usual: str) -> str:
    """Find a table's decimal mark. `usual` goes with its separator, and settles 1,234 alone."""
    marked = pc.utf8_trim_whitespace(cells.filter(pc.match_substring(cells, ",")))
    if not len(marked) or not matching(_split(marked)[0], _pattern(",")).any():
        return "."
    return _evident_mark(_split(pc.utf8_trim_whitespace(cells))[0]) or usual


def _pattern(mark: str) -> str:
    group = f"[{_OTHER_MARK[mark]}{_SPACE}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    return rf"[-+]?(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


def _evident_mark(cells: pa.Array) -> str | None:
    point, comma = (np.count_nonzero(matching(cells, _pattern(mark))) for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def _parsed(texts: Texts, mark: str, reading: Reading | None) -> Numbers:
    if not texts.may_hold_figures:
        return Numbers(np.full(len(texts.spellings), np.nan), mark)
    if (values := texts.bare_numbers(mark)) is not None:
        return Numbers(values, mark, reading.unit if reading else "")
    cells = pc.if_else(texts.may_be_figure, texts.trimmed, "")
    digits, units, is_limit = _split(cells)
    counts = texts.counts * flags(pc.not_equal(digits, ""))
    unit = reading.unit if reading else _commonest_unit(units, counts)
    has_unit = flags(pc.not_equal(units, ""))
    alike = [each for each in units.unique().to_pylist() if folded(each) == folded(unit)]
    has_other_unit = has_unit & ~flags(pc.is_in(units, pa.array(alike, pa.string())))
    digits = pc.if_else(has_other_unit, "", digits)

    own_mark = None if reading else _evident_mark(digits)
    mark = own_mark or mark
    values, other = _read(digits, mark), _read(digits, _OTHER_MARK[mark])
    grouped = np.abs(values) > np.abs(other)
    if reading:  # where training never came near a thousand, 1,234 is from another locale
        largest = max(abs(reading.low), abs(reading.high))
        values = np.where(
            grouped & (np.abs(values) > _HALFWAY_TO_A_THOUSAND * largest), other, values
        )
    values = np.where(np.isnan(values), other, values)
    values[matching(cells, "[-+−]?(?i:inf|infinity)")] = np.inf
    if texts.numbers is not None:
        values = np.where(np.isnan(texts.numbers), values, texts.numbers)
        grouped &= np.isnan(texts.numbers)
    unsure = int(grouped.argmax()) if grouped.any() and not (own_mark or reading) else None
    found = (is_limit & ~np.isnan(values), has_unit & ~has_other_unit, has_other_unit)
    return Numbers(values, mark, unit, unsure, *(each if each.any() else None for each in found))


def _split(cells: pa.Array) -> tuple[pa.Array, pa.Array, Flags]:
    """Return each cell's signed digits and its unit, and whether it is a limit."""
    if matching(cells, r"[-+]?[\d.,]*").all():
        return cells, pa.repeat("", len(cells)), np.zeros(len(cells), bool)
    full_width = pc.match_substring_regex(cells, "[０-９]")
    written = pc.if_else(full_width, pc.utf8_normalize(cells, "NFKC"), cells)
    cells = pc.replace_substring_regex(written, _LIMIT, r"\1\2")
    is_limit = flags(pc.not_equal(cells, written))
    cells = pc.replace_substring_regex(cells, "^[−–]", "-")
    # Accounts write a negative number as 12- or as (12).
    cells = pc.replace_substring_regex(cells, r"^([\d.,]+)-$", r"-\1")
    cells = pc.replace_substring_regex(cells, rf"^\(({_CURRENCY}?[\d.,]+)\)$", r"-\1")
    sign, currency, digits, suffix = pc.extract_regex(cells, _PARTS).flatten()
    units = pc.binary_join_element_wise(currency, suffix, "").fill_null("")
    return pc.binary_join_element_wise(sign, digits, "").fill_null(""), units, is_limit


def _commonest_unit(units: pa.Array, counts: Ints) -> str:
    encoded = units.dictionary_encode()
    rows = np.bincount(encoded.indices.to_numpy(), counts)
    return str(encoded.dictionary[int(rows.argmax())].as_py())


def _read(digits: pa.Array, mark: str) -> Floats:
    cells = only(digits, matching(digits, _pattern(mark)))
    cells = pc.replace_substring_regex(cells, f"[+{_OTHER_MARK[mark]}{_SPACE}]", "")
    return floats_of(pc.replace_substring(cells, mark, "."))
