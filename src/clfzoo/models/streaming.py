"""Predictions as CSV or JSON, a batch at a time. Arrow spells the cells, with no loop over rows."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clfzoo.files import begins_like, checked_destination, write_file

Spelling = Callable[[Any], str]

_NEEDS_NO_ESCAPE = r"^[A-Za-z0-9][A-Za-z0-9_.:/-]*$"


def csv_chunks(batches: Iterable[pd.DataFrame], cell: Spelling) -> Iterator[str]:
    """`cell` spells a heading or a text as one CSV field."""

    def spell(value: Any) -> str:
        return "" if value is None or value == "" else cell(value)

    for number, batch in enumerate(batches):
        columns = [_spelled(batch[name], spell, is_json=False) for name in batch]
        heading = "" if number else ",".join(map(cell, batch.columns)) + "\n"
        yield heading + _joined(pc.binary_join_element_wise(*columns, _text(",")), "\n") + "\n"


def save_csv(chunks: Iterable[str], path: Path) -> None:
    """Write them, in place of older predictions with the same columns if there are any."""
    content = "".join(chunks).encode("utf-8-sig")  # Excel knows UTF-8 only by this mark
    heading = content[: content.index(b"\n") + 1][:10_000]
    has_same_columns = begins_like(re.escape(heading))
    write_file(checked_destination(path, "a file of such predictions", has_same_columns), content)


def json_chunks(batches: Iterable[pd.DataFrame]) -> Iterator[str]:
    """A list of records, one on each line."""

    def spell(value: Any) -> str:
        return json.dumps(value, default=str)

    for number, batch in enumerate(batches):
        columns = [_spelled(batch[name], spell, is_json=True) for name in batch]
        keys = [f"{', ' if at else ' {'}{spell(name)}: " for at, name in enumerate(batch)]
        parts = [part for pair in zip(map(_text, keys), columns, strict=True) for part in pair]
        records = pc.binary_join_element_wise(*parts, _text("}"), _text(""))
        yield (",\n" if number else "[\n") + _joined(records, ",\n")
    yield "\n]\n"


def _spelled(cells: pd.Series, spell: Spelling, is_json: bool) -> Any:
    blank = _text(spell(None))
    if cells.dtype.kind in "iuf" and cells.name != "predicted":
        numbers = pa.array(cells)
        spelled = numbers.cast(pa.large_string())
        if is_json:  # which has no infinity
            spelled = pc.if_else(pc.is_finite(numbers), spelled, blank)
        return spelled.fill_null(blank)
    codes, distinct = pd.factorize(cells)
    if isinstance(distinct.dtype, pd.StringDtype):  # there may be an ID for every row
        texts, quote = pa.array(distinct, pa.large_string()), _text('"' * is_json)
        texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
        is_odd = pc.invert(pc.match_substring_regex(texts, _NEEDS_NO_ESCAPE))
        odd = pa.array(map(spell, texts.filter(is_odd).to_pylist()), pa.large_string())
        plain = pc.binary_join_element_wise(quote, texts, quote, _text(""))
        spelled = pc.replace_with_mask(plain, is_odd, odd)
    else:
        spelled = pa.array(map(spell, distinct.tolist()), pa.large_string())
    return spelled.take(pa.array(np.asarray(codes), mask=codes < 0)).fill_null(blank)


def _joined(lines: Any, separator: str) -> str:
    whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(whole, _text(separator))[0].as_py()


def _text(text: str) -> Any:
    return pa.scalar(text, pa.large_string())
