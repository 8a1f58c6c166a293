"""A reader for Weka's Attribute-Relation File Format, dense or sparse.

The format is described at https://waikato.github.io/weka-wiki/formats_and_processing/arff_stable/.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from clfzoo.data.limits import check_shape
from clfzoo.data.table import Table
from clfzoo.errors import InputError, nearest

# A quoted token keeps its opening quote, so that '?' and '{' differ from ? and {.
_QUOTED = "'"
_TOKEN = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|%.*|[{}'"]|[^\s,{}%'"]+""", re.S)
_SPECIAL = re.compile(r"""['"%{}]""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.S)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_DATE_FIELD = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
_DATE_CODES = {
    "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "H": "%H",
    "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "EEEE": "%A", "E": "%a", "Z": "%z",
    "X": "%z", "z": "%Z", "%": "%%",
}  # fmt: skip
_CELLS_AT_ONCE = 200_000  # bounds the Python strings that are alive together

_Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str  # numeric, nominal, string or date
    values: tuple[str, ...] = ()
    date_format: str = "ISO8601"

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving the attribute out."""
        if self.kind == "numeric":
            return "0"
        return _QUOTED + self.values[0] if self.values else "?"


def looks_like_arff(text: str) -> bool:
    return re.match(r"(?:\s++|%[^\n]*+)*+@relation\b", text, re.I) is not None


def read_arff(text: str) -> Table:
    """Nominal attributes become categoricals, in their declared order."""
    lines = _tokenised(text)
    attributes = _header(lines)
    omitted = [attribute.omitted for attribute in attributes]
    parts: list[list[Any]] = [[] for _ in attributes]
    numbers: list[int] = []
    weights: list[float] = []
    check_shape(text.count("\n"), len(attributes))
    while chunk := list(islice(lines, max(_CELLS_AT_ONCE // len(attributes), 100))):
        rows, chunk_weights = zip(*(_row(*line, omitted) for line in chunk), strict=True)
        chunk_numbers = [number for number, _ in chunk]
        for part, attribute, cells in zip(parts, attributes, zip(*rows, strict=True), strict=True):
            part.append(_convert(attribute, cells, chunk_numbers))
        numbers += chunk_numbers
        weights += chunk_weights
    if not numbers:
        raise InputError("The ARFF file has no rows after @data.")
    frame = pd.DataFrame({a.name: _joined(a, p) for a, p in zip(attributes, parts, strict=True)})
    return Table(frame, True, np.array(weights), lambda row: f"line {numbers[row]}")


def _error(number: int, problem: str) -> InputError:
    return InputError(f"ARFF line {number}: {problem}")


def _tokenised(text: str) -> _Lines:
    """Yield the number and tokens of each line that has any. Commas count as white space."""
    for number, line in enumerate(text.split("\n"), 1):
        if _SPECIAL.search(line):
            found = [token for token in _TOKEN.findall(line) if token[0] != "%"]
            if "'" in found or '"' in found:
                raise _error(number, "a quote is opened and not closed.")
            tokens = [_unquoted(token) if token[0] in "'\"" else token for token in found]
        else:
            tokens = line.replace(",", " ").split()
        if tokens:
            yield number, tokens


def _unquoted(token: str) -> str:
    return _QUOTED + (_ESCAPE.sub(_unescaped, token[1:-1]) if "\\" in token else token[1:-1])


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(int(code[1:], 16)).encode(errors="replace").decode()


def _text(token: str) -> str:
    return token.removeprefix(_QUOTED)


def _shown(token: str) -> str:
    return repr(_text(token)[:40])


def _header(lines: _Lines) -> list[_Attribute]:
    attributes: dict[str, _Attribute] = {}
    for number, tokens in lines:
        keyword = tokens[0].casefold()
        if keyword == "@data" and attributes:
            if tokens[1:]:
                raise _error(number, "the rows must start on the line after @data.")
            return list(attributes.values())
        if keyword == "@attribute":
            attribute = _attribute(number, tokens[1:], lines)
            if attributes.setdefault(attribute.name, attribute) is not attribute:
                raise _error(number, f"{attribute.name!r} is declared twice. Rename one.")
        elif keyword != "@relation" or attributes:
            expected = "@attribute or @data" if attributes else "@relation or @attribute"
            raise _error(number, f"expected {expected}, and found {_shown(tokens[0])}.")
    raise InputError("The ARFF file ends before its @data line.")


def _attribute(number: int, tokens: list[str], lines: _Lines) -> _Attribute:
    if len(tokens) < 2:
        raise _error(number, "write @attribute NAME TYPE.")
    name, kind, rest = _text(tokens[0]), tokens[1].casefold(), tokens[2:]
    if kind in ("numeric", "real", "integer"):  # a range may follow, and means nothing
        return _Attribute(name, "numeric")
    if kind == "string":
        return _Attribute(name, kind)
    if kind == "date":
        pattern = " ".join(map(_text, rest))
        return _Attribute(name, kind, (), _date_format(number, pattern) if rest else "ISO8601")
    if kind == "{":
        return _Attribute(name, "nominal", _declared_values(number, rest, lines))
    if kind == "relational":
        raise _error(number, f"{name!r} is relational. Flatten it to one row per case.")
    raise _error(
        number,
        f"{_shown(tokens[1])} is no type. Use numeric, string, date or {{a,b}}, "
        "and quote a name that has spaces.",
    )


def _declared_values(number: int, tokens: list[str], lines: _Lines) -> tuple[str, ...]:
    last = tokens
    while "}" not in last:  # a long list may be wrapped
        _, last = next(lines, (number, ["@"]))
        if last[0][0] == "@":
            raise _error(number, "the list of values has no closing }.")
        tokens += last
    if tokens.index("}") != len(tokens) - 1 or "{" in tokens:
        raise _error(number, "the list of values has a stray brace. Quote a value that has one.")
    values = tuple(map(_text, tokens[:-1]))
    if len(set(values)) < len(values):
        raise _error(number, "a value is listed twice. Quote values that have spaces.")
    return values


def _date_format(number: int, pattern: str) -> str:
    """Turn a Java date pattern into a strptime one."""

    def code(field: re.Match[str]) -> str:
        if field[0][0] == "'":
            return field[0][1:-1].replace("%", "%%") or "'"
        if found := _DATE_CODES.get(field[0]) or _DATE_CODES.get(field[0][0]):
            return found
        raise _error(number, f"{field[0]!r} in a date format is not supported.")

    return _DATE_FIELD.sub(code, pattern)


def _row(number: int, tokens: list[str], omitted: list[str]) -> tuple[list[str], float]:
    weight = 1.0
    if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
        weight = _weight(number, tokens[-2])
        tokens = tokens[:-3]
    if tokens[0] == "{":
        return _sparse_row(number, tokens, omitted), weight
    if len(tokens) != len(omitted):
        raise _error(
            number,
            f"expected {len(omitted)} values, and found {len(tokens)}. "
            "Write ? for a missing value, and quote one that has spaces.",
        )
    return tokens, weight


def _weight(number: int, token: str) -> float:
    weight = _number(token)
    if weight is None or not 0 <= weight < math.inf:
        raise _error(number, f"a row's weight must be a number from 0 up, not {_shown(token)}.")
    return weight


def _sparse_row(number: int, tokens: list[str], omitted: list[str]) -> list[str]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise _error(number, "write a sparse row as {INDEX VALUE, INDEX VALUE}.")
    cells = omitted.copy()
    previous = -1
    for token, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
        index = int(token) if token.isdecimal() and len(token) < 10 else -1
        if not previous < index < len(cells):
            raise _error(
                number, f"indices must rise from 0 to {len(cells) - 1}, and one is {_shown(token)}."
            )
        cells[index], previous = value, index
    return cells


def _number(token: str) -> float | None:
    try:
        return math.nan if token == "?" else float(_text(token))
    except ValueError:
        return None


def _convert(attribute: _Attribute, cells: Sequence[str], numbers: list[int]) -> Any:
    """Convert each distinct token once."""
    tokens = list(dict.fromkeys(cells))
    converted = dict(zip(tokens, _meanings(attribute, tokens), strict=True))
    for token, meaning in converted.items():
        if meaning is None:
            wanted = {"numeric": "a number", "date": "a date in its format"}
            hint = nearest(_text(token)[:40], attribute.values)
            raise _error(
                numbers[cells.index(token)],
                f"{attribute.name!r} needs {wanted.get(attribute.kind, 'a declared value')}, "
                f"not {_shown(token)}.{hint}",
            )
    dtype = {"numeric": np.float64, "nominal": np.int32}.get(attribute.kind, object)
    return np.fromiter(map(converted.__getitem__, cells), dtype, len(cells))


def _meanings(attribute: _Attribute, tokens: list[str]) -> list[Any]:
    """None marks a token that the attribute does not allow."""
    if attribute.kind == "numeric":
        return [_number(token) for token in tokens]
    if attribute.kind == "nominal":
        codes = {value: code for code, value in enumerate(attribute.values)}
        return [-1 if token == "?" else codes.get(_text(token)) for token in tokens]
    if attribute.kind == "string":
        return [math.nan if token == "?" else _text(token) for token in tokens]
    texts = [_text(token) for token in tokens]
    dates: list[Any]
    try:
        dates = list(pd.to_datetime(texts, format=attribute.date_format, errors="coerce", utc=True))
    except (ValueError, re.error):  # a format that names one field twice
        dates = [pd.NaT] * len(tokens)
    return [None if d is pd.NaT and t != "?" else d for t, d in zip(tokens, dates, strict=True)]


def _joined(attribute: _Attribute, parts: list[Any]) -> Any:
    cells = np.concatenate(parts)
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(cells, pd.Index(attribute.values, dtype=object))
    if attribute.kind == "date":
        return pd.to_datetime(cells, utc=True)
    return pd.Series(cells, dtype=cells.dtype)
