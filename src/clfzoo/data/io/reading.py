"""From any source to a RawTable."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from clfzoo.data.io.arff import looks_like_arff, read_arff
from clfzoo.data.io.delimited import read_delimited
from clfzoo.data.io.files import FORMATS, decoded, kind_of, read_bytes
from clfzoo.data.io.frames import read_frame, read_parquet
from clfzoo.data.io.layout import Layout
from clfzoo.data.raw_table import RawTable
from clfzoo.errors import InputError

Source = str | PathLike[str] | pd.DataFrame | np.ndarray

_MARKUP = re.compile(r'\s*+(?:\[\s*+[\[{]|\{\s*+"|<(?:\?xml|!doctype|html|svg))', re.I)
_COMPRESSED = {".gz", ".bz2", ".xz", ".zip"}


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    sep: str | None = None,
    expected: Sequence[str] = (),
    known_values: Mapping[str, Sequence[str]] | None = None,
    keep_blank_rows: bool = False,
) -> RawTable:
    """Read a file, or a table in memory, into cells.

    Parameters
    ----------
    source : path, array, or a pandas, Polars or Arrow table
    sheet, encoding, sep : str, optional
        The options of the same names. Each applies to the formats that have such a thing.
    expected : sequence of str
        The names of a model's columns. They identify the header, and the sheet of a workbook.
    known_values : mapping, optional
        For each of those columns, its nominal values, or none if it holds numbers. They decide
        whether a column with value labels is read as its labels or as its codes, and they settle
        the encoding.
    keep_blank_rows : bool
        Keep a row whose cells are all blank, so that each input row can get an output row.
        An empty line of a text file is still no row, unless the table has one column.
    """
    if isinstance(source, str | PathLike):
        layout = Layout(tuple(expected), keep_blank_rows, known_values or {})
        table = _read_file(Path(source).expanduser(), sheet, encoding, sep, layout)
    else:
        table = read_frame(source)
    if table.frame.empty:
        raise InputError(
            "The table has no rows of data. Put one case on each row below the header."
        )
    return table


def source_name(source: Source) -> str:
    """`data/pima.csv.gz` is called `pima`."""
    if not isinstance(source, str | PathLike):
        return "data"
    path = Path(source)
    return Path(path.stem).stem if path.suffix.lower() in _COMPRESSED else path.stem


def _read_file(
    path: Path, sheet: str | None, encoding: str | None, sep: str | None, layout: Layout
) -> RawTable:
    """The content decides the format. The name only helps to word the error for a damaged file."""
    data = read_bytes(path)
    try:
        if (table := _read_binary(data, path, sheet, encoding, layout)) is not None:
            return table
        known = set(layout.expected).union(*layout.known_values.values())
        text, findings = decoded(data, encoding, known)
        del data
        if not text or text.isspace():
            raise InputError("The file is empty. It needs a header and one row for each case.")
        if _MARKUP.match(text):
            raise InputError(f"The file looks like JSON, XML or a web page. {FORMATS}")
        is_arff = looks_like_arff(text, is_named_so=".arff" in path.name.lower())
        table = read_arff(text) if is_arff else read_delimited(text, sep, layout)
        return replace(table, findings=(*findings, *table.findings))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def _read_binary(
    data: bytes, path: Path, sheet: str | None, encoding: str | None, layout: Layout
) -> RawTable | None:
    """Return None for text, and for what no reader knows."""
    # SPSS's portable format is text of a kind.
    if b"\0" not in data and b"SPSSPORT" not in data[:1000]:
        return None
    from clfzoo.data.io.statistical import read_statistical
    from clfzoo.data.io.workbook import read_workbook

    kind = kind_of(data)
    if kind == "parquet":
        return read_parquet(data)
    if kind in ("zip", "xls"):
        return read_workbook(data, sheet, layout)
    if table := read_statistical(data, path, encoding, layout.known_values):
        return table
    is_excel = path.suffix.lower() == ".xls" and kind != "text"
    return read_workbook(data, sheet, layout) if is_excel else None
