"""From a file, a DataFrame or an array to what learners use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from clfzoo.arrays import Floats
from clfzoo.data.audit.auditing import audit
from clfzoo.data.columns.fields import Field, read_fields
from clfzoo.data.columns.frames import Unread, encode, matching_names
from clfzoo.data.columns.labels import match_labels, with_labels
from clfzoo.data.columns.missing import codes_by_column
from clfzoo.data.columns.names import find_names, same_name
from clfzoo.data.columns.texts import Texts, matching, only, value_text
from clfzoo.data.dataset import Column, Dataset, Finding, Schema
from clfzoo.data.io.reading import Source, read_table, source_name
from clfzoo.data.notes import counted, listing, merged, quoted
from clfzoo.data.options import DEFAULTS, DataOptions, FileOptions
from clfzoo.data.raw_table import RawTable
from clfzoo.errors import InputError, nearest


@dataclass(frozen=True, eq=False)
class NewRows:
    """Every row of a table, read by the columns of training."""

    table: RawTable
    values: Floats  # the columns of training x rows
    unread: list[Unread]
    findings: tuple[Finding, ...]

    def identifiers(self, names: Sequence[str]) -> dict[str, pd.Series]:
        """Those of the columns that the table has, as they were given. An index is no column."""
        table = self.table
        found = find_names(names, table.frame.columns.tolist())
        return {
            name: _own_cells(table.texts[name]) if name in table.texts else table.frame[name]
            for name in found
            if name is not None and (table.index is None or name not in table.index_columns)
        }


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """The rows of a table that have a class, read by the schema of training."""

    dataset: Dataset  # it has that schema, and no groups
    table: RawTable  # all the input's rows. `dataset.source_rows` are those that were kept
    missing: tuple[str, ...] = ()
    target: str | None = None  # the class column, as the table spells it

    def has(self, name: str) -> bool:
        return same_name(name, self.table.frame.columns.tolist()) is not None

    def field(self, name: str, *, nominal: bool = False) -> Field:
        """Any column of the input, for the rows that were kept, or raise InputError.

        It is typed by its own cells. `nominal` suits subgroups and IDs.
        """
        names = self.table.frame.columns.tolist()
        name = _find(name, names, "There is no column", "The columns are")
        alone = replace(self.table, frame=self.table.frame[[name]])
        missing = codes_by_column(self.missing, names)[name]
        (field,), _ = read_fields(alone, nominal=[name] * nominal, missing=missing)
        return replace(field, cells=field.cells[self.dataset.source_rows])


def open_table(
    source: Source,
    options: FileOptions,
    expected: Sequence[Column] = (),
    keep_blank_rows: bool = False,
) -> RawTable:
    """Read the cells as the options say. `expected` are the columns that a model needs."""
    return read_table(
        source,
        sheet=options.sheet,
        encoding=options.encoding,
        sep=options.sep,
        expected=[column.name for column in expected],
        known_values={column.name: column.values or () for column in expected},
        keep_blank_rows=keep_blank_rows,
    )


def load_dataset(
    source: Source, options: DataOptions = DEFAULTS, *, name: str | None = None
) -> Dataset:
    """Read and audit a table, or raise InputError with the cause and the remedy."""
    result = audit(open_table(source, options), options, name or source_name(source))
    if result.dataset is None:
        raise InputError(result.refusal)
    return result.dataset


def load_new_rows(
    source: Source, columns: Sequence[Column], options: FileOptions = DEFAULTS
) -> NewRows:
    """Read rows to predict, blank ones too.

    Columns and nominal values go by name. Other columns are ignored, and unseen values are NaN.
    """
    table = open_table(source, options, columns, keep_blank_rows=True)
    encoded = encode(table, columns, options.missing)
    return NewRows(table, encoded.values, encoded.unread, (*table.findings, *merged(encoded.notes)))


def load_labelled(
    source: Source,
    schema: Schema,
    options: FileOptions = DEFAULTS,
    *,
    target: Any = None,
    name: str | None = None,
) -> LabelledRows:
    """Read a labelled table as the training data was read, to score a model on it.

    Rows without a class are left out, and a finding counts them. InputError names a lacking target
    or column, an unknown class, or a single one. `target` is the class column, if its name differs,
    or the labels themselves.
    """
    is_apart = pd.api.types.is_list_like(target)
    wanted = str(schema.target.name if is_apart or target is None else target)
    classes = Column(wanted, tuple(map(value_text, schema.target.classes)))
    table = open_table(source, options, [*schema.columns, *[classes] * (not is_apart)])
    if is_apart:
        table, wanted = with_labels(table, target)
    names = table.frame.columns.tolist()
    wanted = _find(wanted, names, "The data lacks the class column", "It has")
    features = matching_names(
        replace(table, frame=table.frame.drop(columns=wanted)), schema.columns
    )
    encoded = encode(table, schema.columns, options.missing, features)
    labels = match_labels(
        table, wanted, schema.target, codes_by_column(options.missing, names)[wanted]
    )
    rows, findings = labels.rows, [*table.findings, *merged(encoded.notes)]
    if len(left_out := np.setdiff1d(np.arange(len(table.frame)), rows, assume_unique=True)):
        reason = "with no class" if table.weights is None else "with no class or of weight 0"
        first = table.locate(int(left_out[0]))
        message = f"Left out {counted(len(left_out), 'row')} {reason}, first on {first}."
        findings.append(Finding("no-class", wanted, message))
    dataset = Dataset(
        name or source_name(source),
        schema,
        encoded.values.take(rows, axis=1) if len(left_out) else encoded.values,
        labels.codes,
        np.ones(len(rows)) if table.weights is None else table.weights[rows],
        None,
        rows,
        tuple(findings),
    )
    return LabelledRows(dataset, table, options.missing, wanted)


def _own_cells(column: pa.DictionaryArray) -> pd.Series:
    """Whole numbers stay numbers, so that they join with those that pandas reads. 007 is text."""
    (texts,) = Texts.of_file([column])
    spelled = only(texts.trimmed, ~texts.is_missing)
    if (matching(texts.trimmed, r"0|-?[1-9]\d{0,17}") | texts.is_missing).all():
        cells = spelled.cast(pa.int64()).take(texts.codes)
        return cells.to_pandas(types_mapper=lambda _: pd.Int64Dtype() if cells.null_count else None)
    return spelled.take(texts.codes).to_pandas()


def _find(wanted: str, names: list[str], lack: str, introduction: str) -> str:
    if (name := same_name(str(wanted), names)) is not None:
        return name
    hint = nearest(str(wanted), names) or f" {introduction} {listing([*map(quoted, names)])}."
    raise InputError(f"{lack} {quoted(wanted)}.{hint}")
