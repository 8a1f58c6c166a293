"""From a sheet of text to a Table, without its titles, blank rows and footnotes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, tee

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clfzoo.arrays import Ints
from clfzoo.data.dataset import Finding
from clfzoo.data.header import SAMPLE_ROWS, Header, NumberedRow, find_header, is_figure
from clfzoo.data.limits import check_shape
from clfzoo.data.notes import counted, listing
from clfzoo.data.numbers import decimal_mark
from clfzoo.data.table import Table, distinct_names, unnamed
from clfzoo.errors import InputError

_CELLS_AT_ONCE = 200_000
_MAX_FOOTNOTES = 20
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.I)


def table_from_rows(rows: Iterable[NumberedRow], mark: str = ".", unit: str = "line") -> Table:
    """Read rows of any length. `unit` is what the user's editor calls them."""
    ahead, rows = tee(rows)
    header = find_header(ahead)
    del ahead  # or it would hold on to every row
    width = len(header.names)
    lines: list[int] = []
    short: list[int] = []

    def squared() -> Iterator[list[str]]:
        for line, row in dropwhile(lambda numbered: numbered[0] < header.first_line, rows):
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"{unit.title()} {line} has {len(row)} cells, and the table has {width} "
                    "columns. Put quotes around a cell that holds the separator."
                )
            if any(row):
                lines.append(line)
                if len(row) < width:
                    short.append(line)
                check_shape(len(lines), width)
                yield row[:width] + [""] * (width - len(row))

    parts: list[list[pa.Array]] = [[] for _ in range(width)]
    pending = squared()
    while chunk := list(islice(pending, max(_CELLS_AT_ONCE // width, 100))):
        for part, column in zip(parts, zip(*chunk, strict=True), strict=True):
            part.append(pa.array(column, pa.string()))
    cells = pa.table({str(i): pa.chunked_array(part, pa.string()) for i, part in enumerate(parts)})
    return finished_table(header, cells, np.array(lines, np.int64), mark, unit, short)


def finished_table(
    header: Header,
    cells: pa.Table,
    lines: Ints,
    mark: str,
    unit: str = "line",
    short: Sequence[int] = (),
) -> Table:
    """Turn the rectangle of text below the header into a Table. `lines` numbers its rows."""
    cells, lines = _without(cells, lines, _rows_equal_to([""] * cells.num_columns, cells))
    named = [i for i, name in enumerate(header.names) if name or not _is_blank(cells[i])]
    cells, names = cells.select(named), [header.names[i] for i in named]
    strays = _footnotes(cells) if named else np.array([], np.int64)
    if header.is_present:
        strays = np.union1d(strays, _rows_equal_to(names, cells))
    skipped = [*header.skipped, *lines[strays]]
    cells, lines = _without(cells, lines, strays)
    if not header.is_present:  # a blank column still has its place among the others
        names = [unnamed(position) for position in named]
    frame = cells.rename_columns(distinct_names(names)).to_pandas(
        types_mapper=pd.ArrowDtype, use_threads=False
    )
    head = chain.from_iterable(column.chunks for column in cells.slice(0, 5 * SAMPLE_ROWS).columns)
    return Table(
        frame,
        locate=lambda row: f"{unit} {lines[row]}",
        findings=tuple(_findings(header, names, skipped, np.intersect1d(short, lines), unit)),
        all_text=True,
        has_header=header.is_present,
        decimal_mark=decimal_mark(pa.chunked_array(list(head), pa.string()), mark),
    )


def _without(cells: pa.Table, lines: Ints, rows: Ints) -> tuple[pa.Table, Ints]:
    if not len(rows):
        return cells, lines
    kept = np.ones(len(lines), bool)
    kept[rows] = False
    return cells.filter(kept), lines[kept]


def _is_blank(column: pa.ChunkedArray) -> bool:
    return not pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py()


def _rows_equal_to(row: list[str], cells: pa.Table) -> Ints:
    rows = np.arange(cells.num_rows)
    for wanted, column in zip(row, cells.columns, strict=True):
        if not len(rows):
            break
        found = column if len(rows) == len(column) else column.take(rows)
        rows = rows[pc.equal(pc.utf8_trim_whitespace(found), wanted).to_numpy()]
    return rows


def _footnotes(cells: pa.Table) -> Ints:
    """Find the last rows that are a remark in the first cell alone, or a row of totals."""
    end = cells.num_rows
    while end > max(cells.num_rows - _MAX_FOOTNOTES, 1):
        first, *others = (column[end - 1].as_py().strip() for column in cells.columns)
        is_remark = len(others) > 1 and not any(others) and not is_figure(first)
        is_note = first and (is_remark or _TOTAL.fullmatch(first))
        if not is_note or pc.sum(pc.equal(cells[0], cells[0][end - 1])).as_py() > 1:
            break
        end -= 1
    return np.arange(end, cells.num_rows)


def _findings(
    header: Header, names: list[str], skipped: list[int], short: Ints, unit: str
) -> Iterator[Finding]:
    if skipped:
        where = f"{unit}{'s' * (len(skipped) > 1)} {listing([str(line) for line in skipped], 5)}"
        yield Finding("skipped-lines", None, f"Skipped titles or notes that are not data: {where}.")
    if names and not header.is_present:
        message = (
            f"There is no header, so the first row is data and the columns are {names[0]} to "
            f"{names[-1]}. --target takes a position too."
        )
        yield Finding("no-header", None, message)
    if len(short):
        message = (
            f"Too few cells in {counted(len(short), 'row')}, first on {unit} {short[0]:.0f}. "
            "The last columns were read as missing there."
        )
        yield Finding("short-rows", None, message)
