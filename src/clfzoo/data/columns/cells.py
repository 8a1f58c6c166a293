"""The cells of a table's columns, in the form that is quickest to read."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from clfzoo.arrays import Flags, Floats
from clfzoo.data.columns.dates import days_of
from clfzoo.data.columns.numbers import EXACT_WHOLE
from clfzoo.data.columns.texts import Texts
from clfzoo.data.notes import Note, quoted
from clfzoo.data.raw_table import RawTable

_CELLS_AT_ONCE = 1_000_000

Cells = Floats | pd.Series | Texts


def cells_of(table: RawTable, names: Sequence[str]) -> Iterable[Cells]:
    """Yield each column as floats, as a Series with a type of its own, or as text.

    On a wide table, making a Series of a column costs more than reading its cells.
    """
    frame = table.frame
    dtypes = dict(zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True))
    plain = [name for name in names if is_plain_number(dtypes[name])]
    step = max(1, _CELLS_AT_ONCE // len(frame))
    batches = (frame[plain[start : start + step]] for start in range(0, len(plain), step))
    numbers = (row for part in batches for row in np.ascontiguousarray(part.to_numpy(float).T))
    texts = Texts.of_file(table.texts[name] for name in names if name in table.texts)
    for name in names:
        if name in table.texts:
            yield next(texts)
        elif is_plain_number(dtypes[name]):
            cells = next(numbers)
            yield frame[name] if dtypes[name].kind != "f" and are_too_long(cells) else cells
        else:
            yield frame[name].infer_objects() if dtypes[name].kind == "O" else frame[name]


def is_plain_number(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def as_numbers(cells: Cells) -> Floats | None:
    """The cells, if their type already says that they are numbers, dates or durations."""
    if isinstance(cells, Texts) or cells.dtype.kind not in "iufMm":
        return None
    if isinstance(cells, np.ndarray):
        return cells
    if cells.dtype.kind in "Mm":
        return days_of(cells)
    return cells.to_numpy(dtype=np.float64, na_value=np.nan)


def as_texts(cells: Cells) -> Texts:
    return cells if isinstance(cells, Texts) else Texts.of(pd.Series(cells, copy=False))


def sighting(table: RawTable, texts: Texts, chosen: Flags) -> str:
    row, others = texts.first_row(chosen), texts.counts[chosen].sum() - 1
    more = f" and {others:,} more" if others else ""
    return f"{quoted(texts.at(row))} on {table.locate(row)}{more}"


def sighted(note: Note, table: RawTable, texts: Texts, chosen: Flags) -> Note:
    """The note, with the first of the chosen cells and its place as the detail."""
    quote = f"{quoted(texts.at(texts.first_row(chosen)))} "
    return replace(note, detail=sighting(table, texts, chosen), quote=quote)


def are_too_long(numbers: Floats) -> bool:
    return max(map(abs, ends_of(numbers))) >= EXACT_WHOLE


def ends_of(cells: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(cells)), float(np.fmax.reduce(cells))
