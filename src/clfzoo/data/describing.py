"""How each column of a table was read, for `clfzoo describe`."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clfzoo.arrays import Floats
from clfzoo.data.audit.auditing import audit
from clfzoo.data.columns.fields import Field
from clfzoo.data.columns.labels import Labels
from clfzoo.data.dataset import Column, Dataset, Finding
from clfzoo.data.io.reading import Source, source_name
from clfzoo.data.loading import open_table
from clfzoo.data.notes import counted, listing, printable, shortened
from clfzoo.data.options import DEFAULTS, DataOptions
from clfzoo.data.table_one import table_one
from clfzoo.errors import InputError

_STYLE: dict[str, Any] = {"max_rows": 200, "float_format": "{:.3f}".format}


@dataclass(frozen=True, eq=False, repr=False)
class Description:
    """How a table is read. It prints, and displays in a notebook, as tables.

    Attributes
    ----------
    name : str
        The file's or the dataset's.
    n_rows : int
        The input's rows, with a class or not.
    dataset : Dataset or None
        None if the table cannot be learned from.
    columns : DataFrame
        Each input column's type, role, missing cells, distinct values and range.
    classes : DataFrame
        Each class's rows and share.
    findings : tuple of Finding
        What was noticed, each with its `kind`, `column` and `message`.
    refusal : str or None
        Why there is no `dataset`.
    positive : label or None
        The positive class, if there are two.
    """

    name: str
    n_rows: int
    dataset: Dataset | None
    columns: pd.DataFrame
    classes: pd.DataFrame
    findings: tuple[Finding, ...]
    refusal: str | None
    positive: Any = None

    @property
    def table_one(self) -> pd.DataFrame:
        """The features by class, as a paper's Table 1. `attrs["note"]` explains the cells."""
        if self.dataset is None:
            raise InputError(f"There is no Table 1. {self.refusal}")
        return table_one(self.dataset)

    @property
    def heading(self) -> str:
        return f"{self.name}: {counted(self.n_rows, 'row')}"

    @property
    def about_classes(self) -> list[str]:
        """The sentence that names the positive class, if there is one."""
        if self.positive is None:
            return []
        return [f"The positive class is {self.positive}. --positive chooses the other."]

    @property
    def remarks(self) -> list[str]:
        """The findings, and any refusal, in words."""
        refusal = [f"It cannot be compared as it is. {self.refusal}"] if self.refusal else []
        return [*(finding.message for finding in self.findings), *refusal]

    def __repr__(self) -> str:
        tables = [table.to_string(index=False, **_STYLE) for table in self._tables]
        findings = ["Findings", *(f"- {remark}" for remark in self.remarks)] * bool(self.remarks)
        parts = [
            [self.heading],
            *(table.split("\n") for table in tables),
            self.about_classes,
            findings,
        ]
        return "\n\n".join("\n".join(map(printable, lines)) for lines in parts if lines)

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{html.escape(self.heading)}</b></p>"]
        parts += [table.to_html(index=False, **_STYLE) for table in self._tables]
        parts += [f"<p>{html.escape(line)}</p>" for line in (*self.about_classes, *self.remarks)]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    @property
    def _tables(self) -> list[pd.DataFrame]:
        classes = self.classes.astype({"class": str})
        return [self.columns] if classes.empty else [self.columns, classes]


def describe(
    source: Source, options: DataOptions = DEFAULTS, name: str | None = None
) -> Description:
    """Describe every input column, those that are set aside too."""
    table, name = open_table(source, options), name or source_name(source)
    result = audit(table, options, name)
    columns = pd.DataFrame([_summary(field, result.roles[field.name]) for field in result.fields])
    target = result.labels.target if result.labels else None
    return Description(
        name,
        len(table.frame),
        result.dataset,
        columns,
        _classes(result.labels),
        result.findings,
        result.refusal,
        None if target is None or target.positive is None else target.classes[target.positive],
    )


def _summary(field: Field, role: str) -> dict[str, object]:
    column, missing = field.column, np.isnan(field.cells)
    levels = np.unique(field.cells[~missing])
    return {
        "column": column.name,
        "type": "nominal" if column.is_nominal else "date" if column.is_date else "numeric",
        "role": role,
        "missing": int(missing.sum()),
        "distinct": len(levels),
        "range": _range(column, levels),
    }


def _range(column: Column, levels: Floats) -> str:
    if column.values is not None:
        return listing([shortened(column.values[int(level)], 20) for level in levels], 4)
    if not len(levels):
        return ""
    if column.is_date:
        return " to ".join(str(np.datetime64(int(day // 1), "D")) for day in levels[[0, -1]])
    return " to ".join(
        f"{end:.15g}" if end.is_integer() else f"{end:.6g}" for end in levels[[0, -1]]
    )


def _classes(labels: Labels | None) -> pd.DataFrame:
    if labels is None:
        return pd.DataFrame(columns=["class", "rows", "share"])
    classes = labels.target.classes
    rows = np.bincount(labels.codes, minlength=len(classes))
    return pd.DataFrame({"class": classes, "rows": rows, "share": rows / rows.sum()})
