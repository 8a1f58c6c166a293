"""The rows of an ARFF file, a line at a time: dense or sparse, and perhaps weighted."""

import math
import re
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from clfzoo.arrays import Floats, Ints
from clfzoo.data.io.arff.header import Attribute
from clfzoo.data.io.arff.tokens import Lines, error_at, shown, text_of
from clfzoo.errors import nearest

_CELLS_AT_ONCE = 200_000  # bounds the Python strings that are alive together
_YEARS_AHEAD = 20  # how far Java, and so Weka, lets a year of two digits lie in the future


class Data(NamedTuple):
    columns: dict[str, Any]
    weights: Floats
    line_numbers: Ints


def read_rows(lines: Lines, attributes: list[Attribute]) -> Data:
    omitted = [attribute.omitted for attribute in attributes]
    parts: list[list[Any]] = [[] for _ in attributes]
    numbers: list[int] = []
    weights: list[float] = []
    while True:
        start, tokens = len(numbers), []
        for number, line in islice(lines, max(_CELLS_AT_ONCE // len(attributes), 100)):
            row, weight = _row(number, line, omitted)
            tokens += row
            numbers.append(number)
            weights.append(weight)
        if not tokens:
            break
        cells = pa.array(tokens, pa.large_string()).dictionary_encode()
        spellings = cells.dictionary.to_numpy(zero_copy_only=False)
        codes = cells.indices.to_numpy().reshape(-1, len(attributes)).T
        for part, attribute, column in zip(parts, attributes, codes, strict=True):
            positions, used = pd.factorize(column)
            part.append(_converted(attribute, spellings[used].tolist(), positions, numbers, start))
    columns = {
        attribute.name: _as_column(attribute, np.concatenate(part))
        for attribute, part in zip(attributes, parts, strict=True)
    }
    return Data(columns, np.array(weights), np.array(numbers))


def _row(number: int, tokens: list[str], omitted: list[str]) -> tuple[list[str], float]:
    weight = 1.0
    if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
        weight = _weight(number, tokens[-2])
        tokens = tokens[:-3]
    if tokens[0] == "{":
        return _sparse_row(number, tokens, omitted), weight
    if len(tokens) != len(omitted):
        raise error_at(
            number,
            f"expected {len(omitted)} values, and found {len(tokens)}. "
            "Write ? for a missing value, and quote one that has spaces.",
        )
    return tokens, weight


def _weight(number: int, token: str) -> float:
    weight = _number_of(token)
    if weight is None or not 0 <= weight < math.inf:
        raise error_at(number, f"a row's weight must be a number from 0 up, not {shown(token)}.")
    return weight


def _sparse_row(number: int, tokens: list[str], omitted: list[str]) -> list[str]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise error_at(number, "write a sparse row as {INDEX VALUE, INDEX VALUE}.")
    cells = omitted.copy()
    previous = -1
    for token, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        index = int(token) if token.isdecimal() and len(token) < 10 else -1
        if not previous < index < len(cells):
            raise error_at(
                number, f"indices must rise from 0 to {len(cells) - 1}, and one is {shown(token)}."
            )
        cells[index], previous = value, index
    return cells


def _number_of(token: str) -> float | None:
    try:
        return math.nan if token == "?" else float(text_of(token))
    except ValueError:
        return None


def _converted(
    attribute: Attribute, tokens: list[str], cells: Ints, numbers: list[int], start: int
) -> np.ndarray:
    """`cells` holds positions in the distinct `tokens`, for the rows from `start` on."""
    meanings = _meanings(attribute, tokens)
    if None in meanings:
        token = tokens[wrong := meanings.index(None)]
        wanted = {"numeric": "a number", "date": "a date in its format"}
        hint = nearest(text_of(token)[:40], attribute.values)
        raise error_at(
            numbers[start + int((cells == wrong).argmax())],
            f"{attribute.name!r} needs {wanted.get(attribute.kind, 'a declared value')}, "
            f"not {shown(token)}.{hint}",
        )
    dtype = {"numeric": np.float64, "nominal": np.int32}.get(attribute.kind, object)
    return np.array(meanings, dtype)[cells]


def _meanings(attribute: Attribute, tokens: list[str]) -> list[Any]:
    """None marks a token that the attribute does not allow."""
    if attribute.kind == "numeric":
        try:
            return [math.nan if token == "?" else float(token) for token in tokens]
        except ValueError:  # some are quoted, or wrong
            return [_number_of(token) for token in tokens]
    if attribute.kind == "nominal":
        codes = {value: code for code, value in enumerate(attribute.values)}
        return [-1 if token == "?" else codes.get(text_of(token)) for token in tokens]
    if attribute.kind == "string":
        return [math.nan if token == "?" else text_of(token) for token in tokens]
    dates = _dates([text_of(token) for token in tokens], attribute.date_format)
    return [None if d is pd.NaT and t != "?" else d for t, d in zip(tokens, dates, strict=True)]


def _dates(texts: list[str], pattern: str) -> list[Any]:
    try:
        dates = pd.to_datetime(texts, format=pattern, errors="coerce", utc=True)
    except (ValueError, re.error):  # a format that names one field twice
        return [pd.NaT] * len(texts)
    if "%y" not in pattern:
        return list(dates)
    latest = pd.Timestamp.now("UTC") + pd.DateOffset(years=_YEARS_AHEAD)
    dates = dates.where(~(dates > latest), dates - pd.DateOffset(years=100))
    in_full = _dates(texts, pattern.replace("%y", "%Y"))  # Java takes 1955 for yy as well
    return [full if date is pd.NaT else date for date, full in zip(dates, in_full, strict=True)]


def _as_column(attribute: Attribute, cells: np.ndarray) -> Any:
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(cells, pd.Index(attribute.values, dtype=object))
    if attribute.kind == "date":
        return pd.to_datetime(cells, utc=True)
    return pd.Series(cells, dtype=cells.dtype)
