"""A small file that would expand to gigabytes is refused before it takes that memory."""

import io
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt

import clfzoo
from clfzoo.data import limits
from clfzoo.data.io import files
from clfzoo.data.io.reading import read_table
from clfzoo.data.io.workbook_size import check_workbook_size
from tests.data.tables import saved

LIMIT = "1 GiB of memory.*which is the limit"
LONG = "x" * 30_000


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def parquet(cells, **options):
    pq.write_table(pa.table({"x": cells}), buffer := io.BytesIO(), store_schema=False, **options)
    return buffer.getvalue()


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(np.zeros(times, np.int32), [text])


def xlsx(cells, styled=()):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    for place in styled:
        book.active[place].number_format = "0.00"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xlsx_by_hand(rows):
    texts = f"<sst><si><t>short</t></si><si><t>{LONG}</t></si></sst>"
    parts = {"xl/sharedStrings.xml": texts, "xl/worksheets/sheet1.xml": rows}
    return zipped({"[Content_Types].xml": "", **parts})


def xls(n_sheets, cells):
    book = xlwt.Workbook()
    for sheet in (book.add_sheet(f"s{number}") for number in range(n_sheets)):
        for (row, column), value in cells.items():
            sheet.write(row, column, value)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xlsb(row, column):
    records = struct.pack("<BBI", 0, 4, row) + struct.pack("<BBIId", 5, 16, column, 0, 1.0)
    return zipped({"[Content_Types].xml": "", "xl/worksheets/sheet1.bin": records})


def ods(n_rows, n_columns, text):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<t:table xmlns:t="{space}:table:1.0" xmlns:x="{space}:text:1.0">'
        f'<t:table-row t:number-rows-repeated="{n_rows}">'
        f'<t:table-cell t:number-columns-repeated="{n_columns}">{text}</t:table-cell>'
        "</t:table-row></t:table>"
    )
    return zipped({"mimetype": "", "content.xml": content})


BOMBS = {
    "Parquet, one text": lambda: parquet(repeated(LONG, 50_000)),
    "Parquet, one text in lists": lambda: parquet(
        pa.ListArray.from_arrays([0, 50_000], repeated(LONG, 50_000))
    ),
    "XLSX, a far corner": lambda: xlsx({"A1": 1, "XFD1048576": 2}),
    "XLSX, a stray cell": lambda: xlsx({"A1": 1, "CV900000": 2}),
    "XLSX, one text": lambda: xlsx_by_hand('<row><c t="s"><v>1</v></c></row>' * 50_000),
    "XLSX, no places": lambda: xlsx_by_hand(
        "<row>" + "<c><v>1</v></c>" * 9000 + "</row>" + "<row><c><v>1</v></c></row>" * 9000
    ),
    "XLS, far corners": lambda: xls(3, {(0, 0): 1, (65_535, 255): 2}),
    "XLS, one text": lambda: xls(1, {divmod(at, 200): LONG for at in range(40_000)}),
    "XLSB": lambda: xlsb(1_000_000, 16_000),
    "ODS, repeats": lambda: ods(1_000_000, 1000, "<x:p>1</x:p>"),
    "ODS, spaces": lambda: ods(1, 1, '<x:p><x:s x:c="4000000000"/></x:p>'),
}


@pytest.mark.parametrize("form", BOMBS)
def test_a_table_that_would_expand_is_refused(form, tmp_path):
    content = BOMBS[form]()
    assert len(content) < 2_000_000
    with pytest.raises(clfzoo.InputError, match=LIMIT):
        read_table(saved(tmp_path, content))


@pytest.mark.parametrize("form", ["numbers", "prefixes", "Stata"])
def test_recurring_cells_count_at_their_size_in_memory(form, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    texts, path = [LONG] * 300, tmp_path / "data"
    if form == "Stata":
        pd.DataFrame({"x": texts}).to_stata(path, version=118)
    elif form == "prefixes":
        delta = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
        path.write_bytes(parquet(texts, **delta))
    else:
        path.write_bytes(parquet(np.zeros(200_000)))
    with pytest.raises(clfzoo.InputError, match="100 times its own size, which is the limit"):
        read_table(path)


def test_blank_cells_far_away_take_no_room(tmp_path):
    cells = {"A1": "x", "B1": "y", "A2": 1, "B2": "no"}
    for content in (xlsx(cells, ["XFD1048576"]), xls(1, {(0, 0): "x", (0, 1): "y", (1, 1): 1})):
        assert read_table(saved(tmp_path, content)).frame.shape == (1, 2)
    assert check_workbook_size(ods(1_000_000, 1000, "")) is None


def test_a_large_compressed_file_is_measured_and_then_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_KEPT_UNSEEN", 100)
    text = b"1,no\n" * 1000
    assert files.read_bytes(saved(tmp_path, zipped({"table": text}))) == text


@pytest.mark.parametrize("member", ["clfzoo.json", "1.npy"])
def test_a_model_that_would_expand_is_refused(member, tmp_path):
    path = tmp_path / "a.model"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("clfzoo.json", "1.npy"):
            archive.writestr(name, "{}")
        archive.getinfo(member).file_size = 3_000_000_000
    with pytest.raises(clfzoo.InputError, match=LIMIT):
        clfzoo.load_model(path)
