"""SPSS, Stata and SAS files, with their value labels and missing codes."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyreadstat

from clfzoo.data import limits
from clfzoo.data.columns.texts import value_text
from clfzoo.data.io.frames import read_frame
from clfzoo.data.notes import Note, listing, merged, quoted
from clfzoo.data.raw_table import RawTable
from clfzoo.errors import InputError

# By suffix: the format's name, and its reader.
_FORMATS: dict[str, tuple[str, Any]] = {
    ".sav": ("SPSS", pyreadstat.read_sav),
    ".zsav": ("SPSS", pyreadstat.read_sav),
    ".sas7bdat": ("SAS", pyreadstat.read_sas7bdat),
    ".xpt": ("SAS transport", pyreadstat.read_xport),
    ".por": ("SPSS portable", pyreadstat.read_por),
    ".dta": ("Stata", pyreadstat.read_dta),
}
_ERRORS = (
    *(pyreadstat.ReadstatError, pyreadstat.PyreadstatError),
    *(ValueError, ArithmeticError, LookupError, TypeError, OSError, MemoryError),
)
_XPORT_RECORD = 80  # bytes
_MIN_LABELLED = 2 / 3  # of a column's distinct codes, for it to hold categories
_NO_ANSWER = re.compile(
    r"\W*(?:missing|unknown|refus|declined|do(?:n.?t| not) know|no (?:answer|response|data)"
    r"|not (?:applicable|asked|known|done|measured|recorded|stated|available)|n/?a\b|dk\b)",
    re.I,
)

Labels = Mapping[Any, str]


def read_statistical(
    data: bytes, path: Path, encoding: str | None, known_values: Mapping[str, Sequence[str]]
) -> RawTable | None:
    """Return None if the file is in none of these formats, and is not named like one."""
    named = [suffix for suffix in map(str.lower, path.suffixes) if suffix in _FORMATS]
    failures = {}
    for suffix in dict.fromkeys([*named, *_FORMATS]):
        try:
            about = _read(suffix, data, encoding, metadataonly=True)[1]
        except InputError as error:
            failures[suffix] = error
        else:
            return _table(suffix, data, about, path, encoding, known_values)
    if named:
        raise failures[named[0]]
    return None


def _read(suffix: str, data: bytes, encoding: str | None, **options: Any) -> tuple[Any, Any]:
    name, reader = _FORMATS[suffix]
    if encoding is not None and suffix != ".por":
        options["encoding"] = encoding
    if options.get("metadataonly") and name == "SPSS":
        options["user_missing"] = True  # to list the codes
    try:
        with warnings.catch_warnings(action="ignore"):
            return reader(io.BytesIO(data), dates_as_pandas_datetime=True, **options)
    except _ERRORS as error:
        is_text = isinstance(error, UnicodeError) or re.search("encoding|character", str(error))
        remedy = "Name its encoding with --encoding." if is_text else "Save it again."
        raise InputError(f"Cannot open the {name} file ({quoted(error)}). {remedy}") from error


def _table(
    suffix: str,
    data: bytes,
    about: Any,
    path: Path,
    encoding: str | None,
    known_values: Mapping[str, Sequence[str]],
) -> RawTable:
    width, row_bytes = max(about.number_columns, 1), sum(about.variable_storage_width.values())
    n_rows = about.number_rows or 0
    # These two state no number of rows, so their readers would not miss the last ones.
    if (suffix == ".xpt" and len(data) % _XPORT_RECORD) or (
        suffix == ".por" and not data[-200:].rstrip(b"\r\n\x1a\0 ").endswith(b"Z")
    ):
        raise InputError(f"The {_FORMATS[suffix][0]} file is cut short. Get a fresh copy.")
    if suffix == ".xpt":
        n_rows = len(data) // max(row_bytes, 1)
    limits.check_shape(n_rows, width)
    limits.check_bytes(n_rows * row_bytes)
    if suffix == ".dta":
        _check_long_texts(data, n_rows, width, encoding)
    most = min(limits.MAX_CELLS // width, limits.MAX_BYTES // max(row_bytes, 1))
    frame, details = _read(suffix, data, encoding, row_limit=0 if n_rows else most + 1)
    limits.check_shape(*frame.shape)
    limits.check_bytes(len(frame) * row_bytes)
    labels = details.variable_value_labels
    if _FORMATS[suffix][0].startswith("SAS"):
        labels = _catalog_labels(path, details, encoding)
    notes, columns = list(_declared_missing(about)), {}
    for name, cells in frame.items():
        cells = cells.infer_objects()
        if details.readstat_variable_types[name] == "float" and cells.dtype.kind == "f":
            # Stata stores 5.1 as 5.0999999. Its shortest spelling is the number that was typed.
            short = pa.array(cells, from_pandas=True).cast(pa.float32()).cast(pa.string())
            cells = pd.Series(short.cast(pa.float64()).to_numpy(zero_copy_only=False), name=name)
        if name in labels:
            cells = _with_labels(cells, labels[name], known_values.get(name), notes)
        columns[name] = cells
    table = read_frame(pd.DataFrame(columns))
    return replace(table, index=None, findings=tuple(merged(notes)))


def _check_long_texts(data: bytes, n_rows: int, width: int, encoding: str | None) -> None:
    """Stata stores each long text once, however many cells hold it."""
    longest = max(map(len, data.partition(b"<strls>")[2].split(b"GSO")))
    if n_rows * width * longest <= limits.MAX_BYTES:
        return
    size, step = 0, limits.MAX_BYTES // 8 // (width * longest) + 1
    for start in range(0, n_rows, step):
        part = _read(".dta", data, encoding, row_offset=start, row_limit=step)[0]
        size += int(part.memory_usage(deep=True).sum())
        limits.check_expansion(size, len(data))


def _catalog_labels(path: Path, details: Any, encoding: str | None) -> dict[str, Labels]:
    """SAS keeps labels in a file of their own, which goes by one of two names."""
    for stem in (path.name.split(".")[0], "formats"):
        if (catalog := path.with_name(f"{stem}.sas7bcat")).is_file():
            limits.check_bytes(catalog.stat().st_size)
            try:
                formats = pyreadstat.read_sas7bcat(catalog, encoding=encoding)[1].value_labels
            except _ERRORS as error:
                raise InputError(
                    f"Cannot open its labels in {catalog.name!r} ({quoted(error)}). "
                    "Save them again, or move that file away."
                ) from error
            used = details.variable_to_label
            return {name: formats[used[name]] for name in used if used[name] in formats}
    return {}


def _declared_missing(about: Any) -> Iterator[Note]:
    for name, ranges in about.missing_ranges.items():
        ends = (dict.fromkeys(map(value_text, (each["lo"], each["hi"]))) for each in ranges)
        codes = listing([" to ".join(each) for each in ends])
        yield Note("declared-missing", name, "Missing, as the file declares these codes", codes)


def _with_labels(
    cells: pd.Series, labels: Labels, known: Sequence[str] | None, notes: list[Note]
) -> pd.Series:
    """Turn codes into their labels, unless the labels only mark a few points on a scale.

    `known` holds a model's values for the column, and is empty if the model has it as numbers.
    """
    codes = sorted(cells.dropna().unique())
    if known is not None:
        is_nominal = not set(known).isdisjoint(label.strip() for label in labels.values())
    else:
        n_labelled = sum(code in labels for code in codes)
        is_nominal = cells.dtype.kind not in "iuf" or n_labelled >= _MIN_LABELLED * len(codes)
    if is_nominal:
        names = {code: labels.get(code) or value_text(code) for code in codes}
        return cells.map(names).astype(pd.CategoricalDtype(list(dict.fromkeys(names.values()))))
    if not (no_answers := [code for code in codes if _NO_ANSWER.match(labels.get(code, ""))]):
        return cells
    shown = listing([f"{value_text(code)} = {labels[code]}" for code in no_answers], 3)
    remark = "Codes whose labels say that there is no value were read as missing"
    notes.append(Note("declared-missing", str(cells.name), remark, shown))
    return cells.mask(cells.isin(no_answers))
