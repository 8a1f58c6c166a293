"""How much memory a workbook will take, found before it is opened.

The reader holds each sheet as a full rectangle, with a copy of the text in every cell. So one stray
cell in a far corner, or one long text in many cells, turns kilobytes into gigabytes.
"""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from clfzoo.data import limits
from clfzoo.errors import InputError

ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CELL_BYTES = 32
_BLOCK = 1 << 22

_CELL = re.compile(rb"<(?:\w+:)?c[ >/]")
_SHARED_CELL = re.compile(rb""" t=["']s["'][^>]*+>\s*+<(?:\w+:)?v>(\d{1,12})<""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[ >/]")
# The kinds of record in an XLSB file.
_ROW, _FILLED, _SHARED, _TEXT = 0, range(2, 12), 7, 19


def check_workbook_size(data: bytes) -> None:
    total = 0
    for size in _zipped_sizes(data) if data.startswith(b"PK") else _xls_sizes(data):
        if (total := total + size) > limits.MAX_BYTES:
            raise InputError(
                f"The workbook would take over {limits.MAX_BYTES / 1024**3:g} GiB of memory, which"
                " is the limit. Look for a stray cell far from the table (Ctrl+End goes to the"
                " last), or save the sheet as CSV."
            )


def ods_count(element: ElementTree.Element, what: str) -> int:
    text = element.get(f"{ODS}number-{what}", "")
    return max(int(text[:15]), 1) if text.isdecimal() else 1


def _zipped_sizes(data: bytes) -> Iterator[int]:
    with ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "content.xml" in names:
            yield from _ods_sizes(archive.open("content.xml"))
            return
        texts: list[int] = []
        for name in (name for name in names if re.search(r"sharedstrings\.(xml|bin)$", name, re.I)):
            content = archive.open(name).read(archive.getinfo(name).file_size)
            if name.endswith("bin"):
                texts = [len(body) for kind, body in _records(content) if kind == _TEXT]
            else:
                texts = [*map(len, _SHARED_TEXT.split(content)[1:])]
        for name in names:
            if re.search(r"sheets/[^/]*\.bin$", name):
                yield from _xlsb_sizes(archive.open(name).read(limits.MAX_BYTES), texts)
            elif name.endswith(".xml"):
                yield from _xlsx_sizes(archive, name, texts)


def _xlsx_sizes(archive: ZipFile, name: str, texts: list[int]) -> Iterator[int]:
    height, letters, unplaced_rows, unplaced_width = 0, b"", 0, 0
    for block in _blocks(archive.open(name)):
        start = 0
        while cell := _cell_beyond(letters, height).search(block, start):
            # Each bound grows with some to spare, so that few cells are looked at.
            column = cell[1] if len(cell[1]) < 3 else cell[1][:2] + b"Z"
            letters = max(letters, column, key=_column_number)
            if int(cell[2]) > height:
                height = int(cell[2]) * 21 // 20 + 100
            start = cell.end()
        if not re.search(rb""" r=["'][A-Z]""", block):  # a cell need not say where it is
            sizes = [len(_CELL.findall(row)) for row in block.split(b"row>")]
            unplaced_rows += sum(map(bool, sizes))
            unplaced_width = max(unplaced_width, *sizes)
    n_cells = (height + unplaced_rows) * max(_column_number(letters), unplaced_width)
    yield n_cells * _CELL_BYTES
    if n_cells * max(texts, default=0) > limits.MAX_BYTES / 4:  # else they are not worth counting
        for block in _blocks(archive.open(name)):
            yield sum(texts[at] for at in map(int, _SHARED_CELL.findall(block)) if at < len(texts))


def _cell_beyond(letters: bytes, height: int) -> re.Pattern[bytes]:
    """Finds a filled cell that lies further right or further down, as in `<c r="AB12">`."""
    right, below = _later(letters.decode(), "A-Z"), _later(str(height), "0-9")
    beyond = f"(?={right}|[A-Z]++(?:{below}))"
    return re.compile(rf""" r=["']{beyond}([A-Z]{{1,3}})(\d{{1,12}})["'][^>/]*+>""".encode())


def _later(text: str, symbols: str) -> str:
    """A pattern for what counts higher: it is longer, or has a later symbol at some place."""
    ways = [
        f"{text[:at]}[{chr(ord(each) + 1)}-{symbols[-1]}][{symbols}]{{{len(text) - at - 1}}}"
        for at, each in enumerate(text)
        if each != symbols[-1]
    ]
    return "|".join([*ways, f"[{symbols}]{{{len(text) + 1}}}"])


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    """A cell on the border of two is missed, which changes little."""
    return iter(lambda: stream.read(_BLOCK), b"")


def _column_number(letters: bytes) -> int:
    return sum((letter % 32) * 26**power for power, letter in enumerate(reversed(letters)))


def _xlsb_sizes(content: bytes, texts: list[int]) -> Iterator[int]:
    row = height = width = text = 0
    with suppress(struct.error, IndexError):  # the reader will word the damage
        for kind, body in _records(content):
            if kind == _ROW:
                (row,) = struct.unpack_from("<I", body)
            elif kind in _FILLED:
                height = max(height, row + 1)
                width = max(width, struct.unpack_from("<I", body)[0] + 1)
                text += texts[struct.unpack_from("<I", body, 8)[0]] if kind == _SHARED else 0
    yield height * width * _CELL_BYTES + text


def _records(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Each has its kind and its length, in bytes of seven bits, and then its body."""
    stream = io.BytesIO(content)

    def number() -> int:
        value = 0
        for shift in range(0, 28, 7):
            value |= ((byte := int.from_bytes(stream.read(1))) & 127) << shift
            if byte < 128:
                break
        return value

    while stream.tell() < len(content):
        yield number(), stream.read(number())


def _ods_sizes(content: IO[bytes]) -> Iterator[int]:
    """Rows and cells may be repeated. Blank ones at the end take no room."""
    top = height = width = 0
    for _, element in ElementTree.iterparse(content):
        if element.tag == f"{ODS}table-row":
            left, repeats = 0, ods_count(element, "rows-repeated")
            for cell in element:
                left += (span := ods_count(cell, "columns-repeated"))
                if len(cell) or any("value" in key for key in cell.attrib):
                    height, width = top + repeats, max(width, left)
                    spaces = (each.get(f"{_ODS_TEXT}c", "") for each in cell.iter(f"{_ODS_TEXT}s"))
                    length = sum(int(each[:15]) for each in spaces if each.isdecimal())
                    yield (length + sum(map(len, cell.itertext()))) * span * repeats
            top += repeats
            element.clear()
        elif element.tag == f"{ODS}table":
            yield height * width * _CELL_BYTES
            top = height = width = 0


def _xls_sizes(data: bytes) -> Iterator[int]:
    import xlrd  # it keeps only the filled cells, and one copy of each text

    # It raises many kinds for a damaged file, whose damage the reader will word.
    with suppress(Exception):
        book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), on_demand=True, ragged_rows=True
        )
        for sheet in book:
            cells = (cell for row in range(sheet.nrows) for cell in sheet.row_values(row))
            yield sheet.nrows * sheet.ncols * _CELL_BYTES
            yield sum(len(cell) for cell in cells if isinstance(cell, str))
            book.unload_sheet(sheet.name)
