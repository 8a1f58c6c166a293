"""Every decision about a table, in order: types, the target, the columns' roles, the groups."""

from dataclasses import dataclass

import numpy as np

from clfzoo.data.balance import class_findings
from clfzoo.data.choices import Choices, resolve
from clfzoo.data.dataset import Dataset, Finding, Schema
from clfzoo.data.fields import Field, read_field
from clfzoo.data.grouping import group_rows
from clfzoo.data.identifiers import named_like_id
from clfzoo.data.labels import Labels, UnfitTargetError, read_labels
from clfzoo.data.notes import listing, merged, quoted
from clfzoo.data.options import DataOptions
from clfzoo.data.roles import FEATURE, Verdict, judge_columns
from clfzoo.data.table import Table
from clfzoo.data.target import candidates, default_target, likely_targets
from clfzoo.errors import InputError


@dataclass(frozen=True, eq=False)
class Audit:
    """As far as the decisions got. Without a `dataset`, `refusal` says why."""

    fields: list[Field]  # every input column, with every input row
    roles: dict[str, str]
    findings: tuple[Finding, ...]
    labels: Labels | None = None
    dataset: Dataset | None = None
    refusal: str | None = None


def audit(table: Table, options: DataOptions, name: str) -> Audit:
    """Raise InputError for a wrong column name. Other trouble still leaves columns to describe."""
    table, choices = resolve(table, options)
    fields = [_field(table, column, choices) for column in table.frame.columns]
    roles = {field.name: "dropped" if field.name in choices.drop else FEATURE for field in fields}
    findings = (*table.findings, *merged(note for field in fields for note in field.notes))
    labels = None
    try:
        target = _target(table, fields, choices)
        roles[target.name] = "target"
        labels = _labels(table, target, fields, options.positive, choices)
        verdicts = list(judge_columns([f for f in fields if f is not target], labels, choices))
        roles |= {verdict.field.name: verdict.role for verdict in verdicts}
        notes = merged([*target.notes, *(note for v in verdicts for note in v.notes)])
        findings = (*table.findings, *notes, *class_findings(table, labels))
        dataset = _dataset(name, table, labels, verdicts, choices, findings)
    except InputError as error:
        return Audit(fields, roles, findings, labels, refusal=str(error))
    return Audit(fields, roles, dataset.findings, labels, dataset)


def _field(table: Table, name: str, choices: Choices) -> Field:
    fold_case = name not in choices.keep
    field = read_field(table, name, nominal=name in choices.nominal, fold_case=fold_case)
    lost_cells = any(note.kind in ("slip", "unit") for note in field.notes)
    if lost_cells and (name == choices.group or named_like_id(name)):  # an ID has no slips
        return read_field(table, name, nominal=True, fold_case=fold_case)
    return field


def _target(table: Table, fields: list[Field], choices: Choices) -> Field:
    if len(fields) == 1:
        raise InputError(
            f"The table has one column, {quoted(fields[0].name)}, and needs features and a class. "
            "Separate cells with commas, semicolons or tabs."
        )
    if choices.target is not None:
        return next(field for field in fields if field.name == choices.target)
    taken = {*choices.drop, choices.group}
    return default_target([field for field in fields if field.name not in taken], table.declared)


def _labels(
    table: Table, target: Field, fields: list[Field], positive: object, choices: Choices
) -> Labels:
    try:
        return read_labels(table, target, positive, insisted=target.name in choices.nominal)
    except UnfitTargetError as error:
        if not (likely := likely_targets([field for field in fields if field is not target])):
            raise
        raise InputError(f"{error} Candidates: {candidates(likely)}.") from error


def _dataset(
    name: str,
    table: Table,
    labels: Labels,
    verdicts: list[Verdict],
    choices: Choices,
    findings: tuple[Finding, ...],
) -> Dataset:
    used = [verdict.field for verdict in verdicts if verdict.is_used]
    if not used:
        reasons = listing([f"{quoted(v.field.name)} ({v.role})" for v in verdicts], 5)
        raise InputError(
            f"No column is left to learn from: {reasons}. Add features, or restore one with --keep."
        )
    groups, about_rows = group_rows(verdicts, labels.codes, choices)
    return Dataset(
        name,
        Schema(tuple(field.column for field in used), labels.target),
        np.stack([field.cells for field in used]),
        labels.codes,
        np.ones(len(labels.rows)) if table.weights is None else table.weights[labels.rows],
        groups,
        labels.rows,
        (*about_rows, *findings),
    )
