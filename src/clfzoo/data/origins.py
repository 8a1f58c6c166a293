"""Reading a table to test it by site, by time, or on a second table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clfzoo.arrays import Flags, Ints
from clfzoo.data.audit.auditing import Audit, audit
from clfzoo.data.audit.choices import find_column
from clfzoo.data.audit.evidence import numbered
from clfzoo.data.audit.overlap import Overlap, find_overlap
from clfzoo.data.audit.shift import shift_findings
from clfzoo.data.dataset import Column, Dataset, Finding, Origin
from clfzoo.data.io.reading import Source, source_name
from clfzoo.data.loading import load_labelled, open_table
from clfzoo.data.notes import counted, quoted
from clfzoo.data.options import DataOptions
from clfzoo.data.raw_table import RawTable
from clfzoo.errors import InputError

_NEARLY_ALL = 0.9


def load_with_column(
    source: Source, options: DataOptions, name: str | None, column: Any, *, is_time: bool
) -> Dataset:
    """The column gives each row's site or time. It is no feature, unless --keep names it."""
    table, option = open_table(source, options), "--time" if is_time else "--site"
    column = find_column(column, table.frame.columns.tolist(), option)
    if not is_time:  # a site's number is a name, and never a code for missing
        options = replace(options, nominal=(*options.nominal, column))
    result = audit(table, options, name or source_name(source), reserved=column)
    dataset, field = _dataset(result), next(each for each in result.fields if each.name == column)
    if column == dataset.schema.target.name:
        raise InputError(f"{option}: {quoted(column)} is the target. Name another column.")
    if is_time and field.column.values is not None:
        example = f", such as {quoted(field.column.values[0])}" if field.column.values else ""
        raise InputError(
            f"--time needs dates or numbers, and {quoted(column)} holds text{example}."
        )
    origin = Origin(field.column, field.cells[dataset.source_rows], is_time)
    dataset = replace(dataset, origin=origin)
    return dataset if is_time else _with_local_ids_apart(dataset, origin, table)


def load_with_test(
    source: Source,
    options: DataOptions,
    name: str | None,
    test_source: Source,
    test_target: str | None,
    test_name: str | None,
) -> Dataset:
    """The data's rows, then the test table's. That is read as the data was, and decides nothing."""
    table = open_table(source, options)
    train = _dataset(audit(table, options, name or source_name(source)))
    test_name = test_name or source_name(test_source)
    try:
        own = replace(options, sheet=None)  # another workbook has other sheets
        rows = load_labelled(test_source, train.schema, own, target=test_target, name=test_name)
    except InputError as error:
        raise InputError(f"--test {test_name}: {error}") from None
    test, overlap = rows.dataset, find_overlap(train, rows.dataset, table, rows.table)
    findings = [replace(each, message=f"In {test_name}: {each.message}") for each in test.findings]
    findings[:0] = _overlap_findings(overlap, test, options.as_is)
    if not options.as_is:
        test = replace(test, groups=overlap.groups).take(_unseen(overlap, test))
    findings += shift_findings(train, test)
    return replace(_stacked(train, test), findings=(*findings, *train.findings))


def _dataset(result: Audit) -> Dataset:
    if result.dataset is None:
        raise InputError(result.refusal)
    return result.dataset


def _with_local_ids_apart(dataset: Dataset, origin: Origin, table: RawTable) -> Dataset:
    """Sites often number their patients alike. Then an equal ID at two of them is two people."""
    if dataset.groups is None or not dataset.subjects or np.isnan(origin.keys).all():
        return dataset
    sites = numbered(origin.keys)
    is_largest = sites == np.bincount(sites).argmax()
    if not np.isin(dataset.groups[~is_largest], dataset.groups[is_largest]).any():
        return dataset
    parts = (dataset.take(np.flatnonzero(rows)) for rows in (is_largest, ~is_largest))
    overlap = find_overlap(next(parts), next(parts), table, table)
    if overlap.subjects.any() or overlap.copies.any():
        return dataset
    key = dataset.subjects[0].column
    message = (
        f"Rows with the same {key} at different sites are no more alike than others, so they count"
        f" as different subjects. --group {key} makes them one."
    )
    groups = pd.factorize(dataset.groups * len(sites) + sites)[0]
    findings = (*dataset.findings, Finding("local-ids", key, message))
    return replace(dataset, groups=groups, findings=findings)


def _overlap_findings(overlap: Overlap, test: Dataset, as_is: bool) -> list[Finding]:
    if not (n_seen := np.count_nonzero(overlap.copies | overlap.subjects)):
        return []
    kinds = (
        (overlap.copies, "are copies of training rows"),
        (overlap.subjects, "belong to subjects that are trained on"),
    )
    seen = " and ".join(f"{rows.sum():,} {what}" for rows, what in kinds if rows.any())
    message = f"Of the {counted(test.n_rows, 'test row')}, {seen}."
    if n_seen >= _NEARLY_ALL * test.n_rows:
        message = (
            f"Nearly all test rows are training rows, so {test.name} is no second cohort. {message}"
        )
    if as_is:
        message += " With --as-is they are tested, so scores may be too good."
    else:
        message += (
            f" They were left out, which leaves {test.n_rows - n_seen:,}. --as-is tests them."
        )
    return [Finding("test-overlap", None, message)]


def _unseen(overlap: Overlap, test: Dataset) -> Ints:
    is_seen: Flags = overlap.copies | overlap.subjects
    if (n_classes := len(np.unique(test.labels[~is_seen]))) < 2:
        how_many = "Nearly all" if n_classes else "All"
        rest = f" The other {np.count_nonzero(~is_seen):,} have one class." if n_classes else ""
        raise InputError(
            f"--test {test.name}: {how_many} test rows are training rows, or belong to their"
            f" subjects.{rest} Name another file, or use --as-is to score them anyway."
        )
    return np.flatnonzero(~is_seen)


def _stacked(train: Dataset, test: Dataset) -> Dataset:
    groups = None
    if train.groups is not None or test.groups is not None:
        own, other = (np.arange(d.n_rows) if d.groups is None else d.groups for d in (train, test))
        groups = np.concatenate([own, other + own.max() + 1])
    return replace(
        train,
        values=np.hstack([train.values, test.values]),
        labels=np.concatenate([train.labels, test.labels]),
        weights=np.concatenate([train.weights, test.weights]),
        groups=groups,
        source_rows=np.concatenate([train.source_rows, test.source_rows]),
        origin=Origin(Column(test.name), np.repeat([0.0, 1.0], [train.n_rows, test.n_rows])),
    )
