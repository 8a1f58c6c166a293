"""A column of text as its distinct cells, so that each spelling is looked at once."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clfzoo.arrays import Flags, Floats, Ints

# `None` is absent on purpose: in a text column it is an answer.
MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", "NaT"}
    | {"\\N", "#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}
)
# Missing among numbers and dates. Among words, `-` may be the opposite of `+`.
NO_FIGURE = frozenset(
    {"-", "--", "–", "—", ".", "na", "Na", "NAN", "Null"}
    | {f".{letter}" for letter in f"{string.ascii_letters}_"}  # SAS's and Stata's
)

TEXT = pa.dictionary(pa.int32(), pa.string())  # how the readers hand over a column of text

_SPELLINGS_AT_ONCE = 50_000
_FIGURE = re.compile(rb"\d|\xef\xbc|(?i:inf)")  # the second starts a full-width digit
_NULL = pa.scalar(None, pa.string())
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--", "\u200b\ufeff\xad")
_MISSING = pc.SetLookupOptions(pa.array(sorted(MISSING)))
_NO_FIGURE = pc.SetLookupOptions(pa.array(sorted(MISSING | NO_FIGURE)))


class Texts:
    """A column of text. Row `i` holds `spellings[codes[i]]`, and a null is spelled as empty.

    The other arrays have an entry for each spelling.
    """

    __slots__ = ("_counts", "_scan", "_span", "codes", "numbers", "spellings")

    def __init__(
        self,
        spellings: pa.Array,
        codes: np.ndarray,
        numbers: Floats | None = None,
        scanned: tuple["_Scan", int] | None = None,
    ) -> None:
        self.spellings, self.codes = spellings, codes
        self.numbers = numbers  # where a cell already held a number, and NaN elsewhere
        self._scan, start = scanned or (_Scan(spellings), 0)
        self._span = slice(start, start + len(spellings))
        self._counts: Ints | None = None

    @classmethod
    def of(cls, cells: pd.Series) -> "Texts":
        if isinstance(cells.dtype, pd.CategoricalDtype):
            codes, distinct = cells.array.codes, cells.dtype.categories.tolist()
        else:
            codes, distinct = _distinct_cells(cells)
        spellings = [value_text(cell).encode(errors="replace") for cell in distinct]
        codes = np.where(codes < 0, len(spellings), codes.astype(np.int64))
        numbers = np.array([*map(_number_in, distinct), np.nan])
        has_numbers = not np.isnan(numbers).all()
        return cls(
            pa.array([*spellings, b""], pa.string()), codes, numbers if has_numbers else None
        )

    @classmethod
    def of_file(cls, columns: Iterable[pa.DictionaryArray]) -> Iterator["Texts"]:
        """Scan short columns together, since a call to Arrow costs more than a hundred cells."""
        pending = iter(columns)
        while batch := list(_up_to(_SPELLINGS_AT_ONCE, pending)):
            scan, start = _Scan(pa.concat_arrays([spellings for spellings, _ in batch])), 0
            for spellings, codes in batch:
                yield cls(spellings, codes, scanned=(scan, start))
                start += len(spellings)

    @property
    def trimmed(self) -> pa.Array:
        """Without the spaces and the single quotes around them."""
        return self._scan.trimmed[self._span]

    @property
    def is_missing(self) -> Flags:
        return self._scan.is_missing[self._span]

    @property
    def may_be_figure(self) -> Flags:
        return self._scan.may_be_figure[self._span]

    @property
    def is_zero_padded(self) -> Flags:
        """As 007 and 038.9 are."""
        return self._scan.is_zero_padded[self._span]

    @property
    def may_hold_figures(self) -> bool:
        """False for words alone. One search of the bytes spares those every slower test."""
        return _FIGURE.search(self.spellings.buffers()[2] or b"") is not None

    @property
    def counts(self) -> Ints:
        if self._counts is None:
            self._counts = np.bincount(self.codes, minlength=len(self.spellings))
        return self._counts

    def bare_numbers(self, mark: str) -> Floats | None:
        """The numbers, if every figure is just digits with this decimal mark, as most are."""
        values, is_bare = self._scan.numbers(mark)
        return values[self._span] if is_bare[self._span].all() else None

    def blanked(self, chosen: Flags) -> "Texts":
        """The same column, with some spellings made empty."""
        if not chosen.any():
            return self
        numbers = None if self.numbers is None else np.where(chosen, np.nan, self.numbers)
        return Texts(pc.if_else(chosen, "", self.spellings), self.codes, numbers)

    def first_row(self, chosen: Flags) -> int:
        return int(chosen[self.codes].argmax())

    def at(self, row: int) -> str:
        return str(self.trimmed[self.codes[row]].as_py())


class _Scan:
    """What is asked of every spelling, for those of one column or of many."""

    def __init__(self, spellings: pa.Array) -> None:
        self.trimmed = pc.utf8_trim_whitespace(spellings)
        if flags(pc.starts_with(self.trimmed, "'")).any():
            self.trimmed = pc.replace_substring_regex(self.trimmed, r"^'\s*([^']*?)\s*'$", r"\1")
        self._numbers: dict[str, tuple[Floats, Flags]] = {}

    @cached_property
    def is_missing(self) -> Flags:
        return flags(pc.is_in(self.trimmed, options=_MISSING))

    @cached_property
    def may_be_figure(self) -> Flags:
        return ~flags(pc.is_in(self.trimmed, options=_NO_FIGURE))

    @cached_property
    def is_zero_padded(self) -> Flags:
        padded = flags(pc.starts_with(self.trimmed, "0")) & ~flags(
            pc.starts_with(self.trimmed, "0.")
        )
        padded[padded] = matching(self.trimmed.filter(padded), r"0\d+(?:\.\d+)?")
        return padded

    def numbers(self, mark: str) -> tuple[Floats, Flags]:
        """Also say which spellings are a bare number, or no figure at all."""
        if mark not in self._numbers:
            self._numbers[mark] = self._read(mark)
        return self._numbers[mark]

    def _read(self, mark: str) -> tuple[Floats, Flags]:
        def cast(chosen: Flags) -> Floats:
            cells = self.trimmed if chosen.all() else only(self.trimmed, chosen)
            cells = cells if mark == "." else pc.replace_substring(cells, mark, ".")
            return floats_of(cells)

        bare, is_figure = _bare_number(mark), self.may_be_figure
        # A failing cast is slow, and so is matching every cell.
        if mark == "." and (matching(self.trimmed[:20], bare) | ~is_figure[:20]).all():
            with suppress(pa.ArrowInvalid):
                return cast(is_figure), np.ones(len(is_figure), bool)
        is_bare = matching(self.trimmed, bare)
        values = cast(is_bare) if is_bare.any() else np.full(len(is_bare), np.nan)
        return values, is_bare | ~is_figure


def floats_of(cells: pa.Array) -> Floats:
    """Read spellings of numbers. Raises ArrowInvalid for anything else."""
    try:
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:  # older releases refuse a number too large or small, such as 1e999
        if not matching(cells.drop_null(), _bare_number(".")).all():
            raise
        return np.array([float(cell or "nan") for cell in cells.to_pylist()])


def _bare_number(mark: str) -> str:
    return rf"[-+]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?"


def value_text(value: object) -> str:
    """Spell a nominal value. A missing cell turns a column of 3s into 3.0s, so the two agree."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return str(value)


def folded(text: str) -> str:
    """What two spellings of one name or value have in common."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return " ".join(text.casefold().split())


def matching(texts: pa.Array, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def only(texts: pa.Array, chosen: Flags) -> pa.Array:
    """With nulls for the rest. A slice is copied first, since pyarrow 23 would garble it."""
    return pc.if_else(chosen, pa.concat_arrays([texts]) if texts.offset else texts, _NULL)


def flags(answers: pa.Array) -> Flags:
    return answers.to_numpy(zero_copy_only=False)


def _up_to(
    n_spellings: int, columns: Iterator[pa.DictionaryArray]
) -> Iterator[tuple[pa.Array, np.ndarray]]:
    for column in columns:
        yield (spellings := column.dictionary), column.indices.to_numpy()
        if (n_spellings := n_spellings - len(spellings)) <= 0:
            return


def _distinct_cells(cells: pd.Series) -> tuple[np.ndarray, list[Any]]:
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError:  # lists and dicts cannot be hashed
        codes, distinct = pd.factorize(cells.map(str, na_action="ignore"))
    return codes, distinct.tolist()


def _number_in(cell: object) -> float:
    is_number = isinstance(cell, float | np.floating | Decimal)
    return float(cell) if is_number else np.nan  # type: ignore[arg-type]
