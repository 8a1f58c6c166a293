"""Text with a separator between cells: CSV, TSV and their regional forms.

The first lines give the separator and the header. Arrow then parses all the rows.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from clfzoo.arrays import Ints
from clfzoo.data.columns.texts import TEXT
from clfzoo.data.dataset import Finding
from clfzoo.data.io.files import lines_of
from clfzoo.data.io.header import SAMPLE_ROWS, NumberedRow, find_header
from clfzoo.data.io.layout import DEFAULT_LAYOUT, Layout, finished_table
from clfzoo.data.limits import check_shape
from clfzoo.data.notes import quoted
from clfzoo.data.raw_table import RawTable
from clfzoo.errors import InputError

_SEPARATORS = "\t;,| "  # by preference
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_ONE_CELL = re.compile(r"[^\t;,|]*|\s*[-+]?[\d.]*\d,\d+(?:[eE][-+]?\d+)?\s*")
_CASE_NUMBER = re.compile(r"\. *\| *\d+ *$", re.M)
_IN_QUOTES = r'"(?:[^"]++|"")*+'
_SAMPLE_CHARACTERS = 200_000
_BLOCK = 1 << 20  # bytes that Arrow parses at once; no row may be longer
_BLOCK_FOR_EACH_COLUMN = 10_000


def read_delimited(text: str, sep: str | None = None, layout: Layout = DEFAULT_LAYOUT) -> RawTable:
    """`sep` is the user's word for the separator."""
    separator = _likeliest_separator(text, layout) if sep is None else _named_separator(sep)
    text, findings = _without_case_numbers(_without_padding(text, separator), separator)
    header = find_header(_first_rows(lines_of(text), separator), layout.expected)
    cells, lines, short = _body(text, separator, len(header.names), header.first_line)
    if layout.keep_blank_rows and cells.num_columns > 1 and re.search(r"^ *\n", text, re.M):
        is_row = np.array([bool(line.strip(" \n")) for line in lines_of(text)])[lines - 1]
        cells, lines = cells.filter(is_row), lines[is_row]
    mark = "," if separator == ";" else "."
    table = finished_table(header, cells, lines, layout, mark, "line", short)
    return replace(table, findings=(*findings, *table.findings))


def _named_separator(sep: str) -> str:
    separator = _SEPARATOR_NAMES.get(sep.casefold(), sep)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"--sep takes one ASCII character, tab or space, and not {quoted(sep)}.")
    return separator


def _likeliest_separator(text: str, layout: Layout) -> str:
    """The one that gives rows of one length, and leaves the others only inside numbers."""
    head = list(islice(filter(str.strip, lines_of(text)), SAMPLE_ROWS))
    if head and (head[0].strip(),) == tuple(layout.expected):
        return "\t"  # one column, whose commas are decimal ones
    later = head[len(head) // 2 :]  # below any titles
    later = later[: max(_SAMPLE_CHARACTERS // len(later[0]), 2)] if later else []

    def score(separator: str) -> float:
        if not any(separator in line for line in later):
            return 0
        first, *rows = (
            # A line at a time, so that a stray quote costs only its own line.
            next(
                csv.reader(
                    [line.strip(" \n")[:100_000]], delimiter=separator, skipinitialspace=True
                )
            )
            for line in [head[0], *later]
        )
        ((width, n_rows),) = Counter(map(len, rows)).most_common(1)
        if width == 1 or (separator == " " and n_rows < 0.75 * len(rows)):
            return 0
        cells = [cell for row in rows for cell in row[:50]]
        whole = sum(_ONE_CELL.fullmatch(cell) is not None for cell in cells) / len(cells)
        return n_rows * whole * (2 if abs(len(first) - width) < 2 <= len(first) else 1)

    scores = {separator: score(separator) for separator in _SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _without_padding(text: str, separator: str) -> str:
    """Take out the spaces that line columns up, which would hide a quote or count as cells."""
    if separator == " ":
        padding = rf'((?<![^ \n]){_IN_QUOTES}")|(?<![^ \n]) +| ++$'
        return re.sub(padding, r"\1", text.replace("\t", " "), flags=re.M)
    if '"' in text and ' "' in text:  # one character is far quicker to rule out
        return re.sub(rf'(?<![^{re.escape(separator)}\n]) *+({_IN_QUOTES}")', r"\1", text)
    return text


def _without_case_numbers(text: str, separator: str) -> tuple[str, tuple[Finding, ...]]:
    """In C4.5's files, such as UCI's thyroid data, a row ends in a full stop and a comment."""
    last = text[-200:].rstrip().rpartition("\n")[2]
    if separator != "," or not (found := _CASE_NUMBER.search(last)):
        return text, ()
    example = f", such as {quoted(found[0])}"
    message = f"Left out the case number that ends each row{example}."
    return _CASE_NUMBER.sub("", text), (Finding("case-numbers", None, message, (example,)),)


def _first_rows(lines: Iterable[str], separator: str) -> Iterator[NumberedRow]:
    """Yield each row with the number of the line that it starts on."""
    reader = csv.reader(lines, delimiter=separator)
    number = 0
    try:
        for row in reader:
            yield number + 1, row
            number = reader.line_num
    except csv.Error as error:
        raise _open_quote(number + 1) from error


def _body(text: str, separator: str, width: int, first: int) -> tuple[pa.Table, Ints, Ints]:
    """Return the cells from line `first` on, each row's line, and the lines with too few cells."""
    start = sum(map(len, islice(lines_of(text), first - 1)))
    data = text.encode()
    end = len(data)
    while data[end - 1] == ord("\n"):
        end -= 1
    body = pa.py_buffer(data)[len(text[:start].encode()) : end]
    lines = np.arange(first, data.count(b"\n", 0, end) + 2)
    check_shape(len(lines), width)
    misfits = []

    def set_aside(row: Any) -> str:
        misfits.append(row)
        return "skip"

    has_quotes = '"' in text
    try:
        cells = _parsed(body, separator, width, has_quotes, set_aside)
    except pa.ArrowInvalid as error:
        _continued_lines(text, start, first, separator)
        raise InputError("A row is over a megabyte long. Check the separator, --sep.") from error
    if cells.num_rows + len(misfits) != len(lines):
        lines = np.setdiff1d(lines, _continued_lines(text, start, first, separator))
    if not misfits:
        return cells, lines, lines[:0]
    positions = np.array([row.number - 1 for row in misfits])
    fitted = "".join(_fitted(row, separator, lines[row.number - 1]) + "\n" for row in misfits)
    try:
        rest = _parsed(pa.py_buffer(fitted.encode()), separator, width, has_quotes, None)
    except pa.ArrowInvalid as error:
        raise _open_quote(lines[positions[-1]]) from error
    order = np.concatenate([np.delete(np.arange(len(lines)), positions), positions]).argsort()
    short = positions[[row.actual_columns < width for row in misfits]]
    return pa.concat_tables([cells, rest]).take(order), lines, lines[short]


def _parsed(
    body: pa.Buffer, separator: str, width: int, has_quotes: bool, on_misfit: Callable | None
) -> pa.Table:
    keys = [str(position) for position in range(width)]
    if not body.size:
        return pa.table(dict.fromkeys(keys, pa.array([], TEXT)))
    block_size = max(_BLOCK, _BLOCK_FOR_EACH_COLUMN * width)
    return pa.csv.read_csv(
        pa.BufferReader(body),
        pa.csv.ReadOptions(column_names=keys, use_threads=False, block_size=block_size),
        pa.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=on_misfit,
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(keys, TEXT), check_utf8=False),
    )


def _continued_lines(text: str, start: int, line: int, separator: str) -> list[int]:
    """The lines that begin inside quotes. A stray quote must not swallow the rows that follow."""
    edge = rf"[^{re.escape(separator)}\n]"
    continued: list[int] = []
    for cell in re.compile(rf'(?<!{edge}){_IN_QUOTES}("(?!{edge}))?').finditer(text, start):
        if n_breaks := cell[0].count("\n"):
            line, start = line + text.count("\n", start, cell.start()), cell.start()
            if not cell[1]:
                raise _open_quote(line)
            continued += range(line + 1, line + 1 + n_breaks)
    return continued


def _fitted(row: Any, separator: str, line: int) -> str:
    """Pad a short row, and cut the blank cells off a long one."""
    surplus = row.actual_columns - row.expected_columns
    if surplus < 0:
        return row.text + separator * -surplus
    kept, *beyond = row.text.rsplit(separator, surplus)
    if any(cell.strip() not in ("", '""') for cell in beyond):
        raise InputError(
            f"Line {line} has {row.actual_columns} cells, and the table has "
            f"{row.expected_columns} columns. Put quotes around a cell that holds "
            f"{separator!r}, or name the separator with --sep."
        )
    return kept


def _open_quote(line: int) -> InputError:
    return InputError(
        f"Line {line} opens a quote that is not closed, or has a huge cell. Correct it."
    )
