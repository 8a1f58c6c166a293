"""Predictions as CSV or JSON, a batch at a time. Arrow spells the cells, with no loop over rows."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clfzoo.models.trained import TrainedModel

Spelling = Callable[[Any], str]


def csv_chunks(model: TrainedModel, data: Any, cell: Spelling) -> Iterator[str]:
    """`cell` spells a heading or a label as one CSV field."""
    for number, (names, columns) in enumerate(_batches(model, data, cell, infinite=None)):
        heading = "" if number else ",".join(map(cell, names)) + "\n"
        yield heading + _joined(pc.binary_join_element_wise(*columns, _text(",")), "\n") + "\n"


def json_chunks(model: TrainedModel, data: Any) -> Iterator[str]:
    """A list of records, one on each line."""

    def spell(value: Any) -> str:
        return json.dumps(value, default=str)

    for number, (names, columns) in enumerate(_batches(model, data, spell, infinite="null")):
        keys = [f"{', ' if at else ' {'}{spell(name)}: " for at, name in enumerate(names)]
        parts = [part for pair in zip(map(_text, keys), columns, strict=True) for part in pair]
        records = pc.binary_join_element_wise(*parts, _text("}"), _text(""))
        yield (",\n" if number else "[\n") + _joined(records, ",\n")
    yield "\n]\n"


def _batches(
    model: TrainedModel, data: Any, spell: Spelling, infinite: str | None
) -> Iterator[tuple[list[str], list[Any]]]:
    """Yield the names, and the columns as text. `infinite` stands for scores that JSON lacks."""
    labels = pa.array(map(spell, model.schema.target.classes), pa.large_string())
    start = 0
    for part in model.predictions(model.read(data)):
        rows = np.arange(start, start := start + len(part.labels))
        columns = [pa.array(rows).cast(pa.large_string()), labels.take(part.labels)]
        for scores in () if part.scores is None else part.scores.T:
            spelled = pa.array(scores).cast(pa.large_string())
            if infinite is not None:
                spelled = pc.if_else(np.isfinite(scores), spelled, _text(infinite))
            columns.append(spelled)
        yield ["row", "predicted", *model.score_names(part)], columns


def _joined(lines: Any, separator: str) -> str:
    whole = pa.LargeListArray.from_arrays([0, len(lines)], lines)
    return pc.binary_join(whole, _text(separator))[0].as_py()


def _text(text: str) -> Any:
    return pa.scalar(text, pa.large_string())
