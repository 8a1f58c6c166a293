"""What every reader returns: the input's cells, before any column has a type or a role."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from clfzoo.arrays import Floats
from clfzoo.data.dataset import Finding


def _row_number(row: int) -> str:
    return f"row {row}"


@dataclass(frozen=True, eq=False)
class Table:
    """The columns of `frame` have distinct names, and its index counts the data rows from 0."""

    frame: pd.DataFrame
    declared: bool = False  # the file states each column's type and values, as ARFF does
    weights: Floats | None = None
    locate: Callable[[int], str] = _row_number  # where the user finds a row, such as "line 14"
    findings: tuple[Finding, ...] = ()
