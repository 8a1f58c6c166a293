"""Text with a separator between cells: CSV, TSV and their regional forms."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from statistics import median

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from clfzoo.data.header import SAMPLE_ROWS, NumberedRow, find_header
from clfzoo.data.layout import finished_table, table_from_rows
from clfzoo.data.limits import MAX_CELLS, check_shape
from clfzoo.data.table import Table
from clfzoo.data.texts import TEXT
from clfzoo.errors import InputError

# By preference: where commas and another both fit every line, the commas are decimal ones.
_SEPARATORS = "\t;|,"
_QUOTED = re.compile(r'"[^"]*"')
_NOT_SEPARATOR = re.compile(f"[^{_SEPARATORS}\n]+")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_BLOCK = 1 << 20  # bytes that Arrow parses at once; no line may be longer
_BLOCK_FOR_EACH_COLUMN = 10_000


def read_delimited(text: str) -> Table:
    separator = _separator(text)
    mark = "," if separator == ";" else "."
    return _regular_table(text, separator, mark) or table_from_rows(_rows(text, separator), mark)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _separator(text: str) -> str:
    """Sniff the separators alone, since titles and quoted text mislead the sniffer."""
    head = "".join(islice(filter(str.strip, _lines(text)), SAMPLE_ROWS))
    lines = _NOT_SEPARATOR.sub("", _QUOTED.sub("", head)).splitlines() or [""]
    if not (typical := median(map(len, lines[len(lines) // 2 :]))):
        return " " if all(" " in line.strip() for line in head.splitlines()[-5:]) else ","
    sample = "\n".join(line for line in lines if len(line) >= typical / 3)
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(sample, _SEPARATORS).delimiter
    except csv.Error:  # the rows differ in length
        return max(_SEPARATORS, key=sample.count)


def _rows(text: str, separator: str) -> Iterator[NumberedRow]:
    """Yield each row with the number of the line that it starts on."""
    pending: list[str] = []

    def recorded() -> Iterator[str]:
        for line in _lines(text):
            pending.append(line)
            yield line.strip(" \n") + "\n" if separator == " " else line

    number = 1
    try:
        for row in csv.reader(recorded(), delimiter=separator, skipinitialspace=True):
            if len(pending) > 1:  # a stray quote must not swallow the rows that follow
                list(csv.reader(pending, delimiter=separator, skipinitialspace=True, strict=True))
            yield number, row
            number += len(pending)
            pending.clear()
    except csv.Error as error:
        raise InputError(
            f"Line {number} opens a quote that is not closed, or has a huge cell. Correct it."
        ) from error


def _regular_table(text: str, separator: str, mark: str) -> Table | None:
    """Read a table with one full row on each line through Arrow, which is many times as fast."""
    has_quotes = '"' in text
    if separator == " " or (has_quotes and f'{separator} "' in text):
        return None
    header = find_header(_rows(text, separator))
    width, skipped = len(header.names), header.first_line - 1
    if len(text) > MAX_CELLS:
        check_shape(text.count("\n"), width)
    keys = [str(position) for position in range(width)]
    block_size = max(_BLOCK, _BLOCK_FOR_EACH_COLUMN * width)
    try:
        cells = arrow_csv.read_csv(
            pa.BufferReader(text.encode()),
            arrow_csv.ReadOptions(
                column_names=keys, skip_rows=skipped, use_threads=False, block_size=block_size
            ),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(keys, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if has_quotes and cells.num_rows != text.count("\n") + (text[-1] != "\n") - skipped:
        return None
    return finished_table(header, cells, np.arange(cells.num_rows) + header.first_line, mark)
