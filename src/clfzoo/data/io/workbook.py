"""Excel and OpenDocument workbooks: which sheet holds the data, and what its merged cells mean."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from clfzoo.data.columns.texts import TEXT, folded, value_text
from clfzoo.data.dataset import Finding
from clfzoo.data.io.files import DAMAGE
from clfzoo.data.io.header import NumberedRow, find_header
from clfzoo.data.io.layout import Layout, finished_table
from clfzoo.data.io.workbook_size import ODS, check_workbook_size, ods_count
from clfzoo.data.limits import check_shape
from clfzoo.data.notes import listing, quoted
from clfzoo.data.raw_table import RawTable
from clfzoo.errors import InputError

_MEANINGS = {"description", "meaning", "definition"}
_CODE_LIST_HEADINGS = _MEANINGS | {
    "code", "codes", "label", "labels", "value", "values", "variable", "field", "name", "type",
    "unit", "units", "notes", "comment", "text", "title",
}  # fmt: skip
_CODE_LIST_NAME = re.compile(
    r"(?<![a-z])(?:codes|code[ _-]?(?:book|list)|legend|look ?up|read ?me|metadata)|dictionary",
    re.I,
)


class _Merge(NamedTuple):
    """A merged range, counted from 0."""

    rows: range
    columns: range


def read_workbook(data: bytes, wanted: str | None, layout: Layout) -> RawTable:
    """Read the sheet called `wanted` or, without one, the sheet that holds the data."""
    try:
        check_workbook_size(data)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is None:
            sheet, findings = _data_sheet(workbook, layout)
        else:
            sheet, findings = _sheet(workbook, _named(workbook, wanted)), ()
        check_shape(sheet.total_height + 1, sheet.total_width + 1)
        merges = _merges(sheet, data)
    except (calamine.CalamineError, ElementTree.ParseError, *DAMAGE) as error:
        raise InputError(f"Cannot open the workbook ({quoted(error)}). Save it again.") from error
    cells = sheet.to_python(skip_empty_area=False)
    _fill_down(cells, merges)
    spans = defaultdict(list)
    for merge in merges:
        if len(merge.columns) > 1:
            spans[merge.rows[-1] + 1].append(merge.columns)
    header = find_header(_numbered(cells), layout.expected, spans)
    first = max(header.first_line, sheet.start[0] + 1 if sheet.start else 1)
    columns = {
        str(position): pa.array([value_text(row[position]) for row in cells[first - 1 :]], TEXT)
        for position in range(len(header.names))
    }
    rows = np.arange(first, len(cells) + 1)
    table = finished_table(header, pa.table(columns), rows, layout, ".", "row", rows[:0])
    return replace(table, findings=(*findings, *table.findings))


def _sheet(workbook: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _numbered(cells: list[list[Any]]) -> Iterator[NumberedRow]:
    return enumerate(([value_text(cell) for cell in row] for row in cells), 1)


def _named(workbook: calamine.CalamineWorkbook, wanted: str) -> str:
    """Go by name, then by name without case, then by position from 1."""
    names = workbook.sheet_names
    known = {str(position): name for position, name in enumerate(names, 1)}
    known |= {folded(name): name for name in names}
    if (name := known.get(folded(str(wanted)))) is None:
        raise InputError(
            f"--sheet: there is no sheet {quoted(wanted)}. "
            f"The sheets are {listing([quoted(name) for name in names])}."
        )
    return name


def _data_sheet(
    workbook: calamine.CalamineWorkbook, layout: Layout
) -> tuple[calamine.CalamineSheet, tuple[Finding, ...]]:
    """The largest visible sheet that is no code list and, for a model, has its columns."""
    shown, hidden = [], []
    for about in workbook.sheets_metadata:
        if about.visible != calamine.SheetVisibleEnum.Visible:
            hidden.append(about.name)
        elif about.typ == calamine.SheetTypeEnum.WorkSheet:
            shown.append(_sheet(workbook, about.name))
    headings = {sheet.name: _headings(sheet, layout) for sheet in shown if sheet.height}
    if not (filled := [sheet for sheet in shown if sheet.name in headings]):
        if hidden:
            raise InputError(
                f"Every visible sheet is empty. Name a hidden one with --sheet: "
                f"{listing([quoted(name) for name in hidden])}."
            )
        raise InputError("The workbook is empty. It needs a header and one row for each case.")
    expected = {folded(name) for name in layout.expected}

    def rank(sheet: calamine.CalamineSheet) -> tuple[bool, bool, int]:
        others = [names for name, names in headings.items() if name != sheet.name]
        holds_cases = not _is_code_list(sheet, headings[sheet.name], others)
        return expected <= headings[sheet.name], holds_cases, sheet.height * sheet.width

    chosen = max(filled, key=rank)
    others = [quoted(sheet.name) for sheet in filled if sheet is not chosen]
    others += [f"{quoted(name)} (hidden)" for name in hidden]
    message = f"Read the sheet {quoted(chosen.name)}. --sheet reads another: {listing(others, 5)}."
    return chosen, (Finding("sheet", None, message),) if others else ()


def _headings(sheet: calamine.CalamineSheet, layout: Layout) -> set[str]:
    try:
        header = find_header(_numbered(sheet.to_python(nrows=100)), layout.expected)
    except InputError:
        return set()
    return {folded(name) for name in header.names if name}


def _is_code_list(sheet: calamine.CalamineSheet, names: set[str], others: list[set[str]]) -> bool:
    """Notes, a list of codes with their meanings, or a list of another sheet's columns."""
    if min(sheet.width, sheet.height) < 2 or _CODE_LIST_NAME.search(sheet.name):
        return True
    last_words = {re.split("[ _]", name)[-1] for name in names}
    if (names and last_words <= _CODE_LIST_HEADINGS) or (
        last_words & _MEANINGS and sheet.width < 6
    ):
        return True
    body = sheet.to_python(nrows=1000)[1:]
    columns = [{folded(str(cell)) for cell in cells} for cells in zip(*body, strict=True)][:3]
    if any(
        len(other & column) > max(len(other) / 2, 1) and not other & names
        for other in others
        for column in columns
    ):
        return True
    # Each code stands once, and so does its meaning. In data, the class at least recurs.
    return sheet.width <= 3 and all(len(column) > 0.9 * len(body) for column in columns)


def _merges(sheet: calamine.CalamineSheet, data: bytes) -> list[_Merge]:
    try:
        return [
            _Merge(range(top, bottom + 1), range(left, right + 1))
            for (top, left), (bottom, right) in sheet.merged_cell_ranges
        ]
    except (calamine.MergedCellsNotSupported, calamine.MergedCellsNotLoaded):
        return list(_open_document_merges(data, sheet.name))


def _open_document_merges(data: bytes, name: str) -> Iterator[_Merge]:
    """calamine gives the merged ranges of Excel's formats only."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        content = archive.read("content.xml")
    if b"-spanned" not in content:
        return

    for table in ElementTree.fromstring(content).iter(f"{ODS}table"):
        top = 0
        for row in table.iter(f"{ODS}table-row") if table.get(f"{ODS}name") == name else ():
            left = 0
            for cell in row:
                height, width = ods_count(cell, "rows-spanned"), ods_count(cell, "columns-spanned")
                if height * width > 1:
                    yield _Merge(range(top, top + height), range(left, left + width))
                left += ods_count(cell, "columns-repeated")
            top += ods_count(row, "rows-repeated")


def _fill_down(cells: list[list[Any]], merges: list[_Merge]) -> None:
    """A merged cell's value holds for all its rows, but a row with nothing else stays blank."""
    for rows, columns in merges:
        top, left = rows[0], columns[0]
        for row in cells[top + 1 : rows.stop]:
            if left < len(row) and row.count("") < len(row):
                row[left] = cells[top][left]
