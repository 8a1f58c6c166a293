"""Columns that say whose row it is, so that no subject is on both sides of a split."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clfzoo.data.audit.behaviour import Behaviour, may_hold_subjects
from clfzoo.data.audit.evidence import Decision, Evidence, Variable, numbered, set_aside, wording
from clfzoo.data.audit.grouping import would_chain
from clfzoo.data.audit.identifiers import is_named_recurring_id, named_like_id, names_a_person
from clfzoo.data.audit.suffixes import stem_variable, suffix_patterns, texts_of
from clfzoo.data.columns.frames import example_rows
from clfzoo.data.dataset import Finding, SubjectKey
from clfzoo.data.notes import quoted
from clfzoo.errors import InputError

_MIN_LARGER_UNITS = 15


class _Candidate(NamedTuple):
    subject: Variable  # the column itself, or the part of it that the pattern finds
    column: Variable
    pattern: str | None = None


def asked_groups(evidence: Evidence) -> Iterator[Decision]:
    """The column that --group names."""
    name, pattern = evidence.choices.group, evidence.choices.group_pattern
    for variable in [v for v in evidence.variables if v.name == name]:
        subject, example = variable, ""
        if pattern is not None:
            texts = texts_of(variable)
            if stray := [text for text in texts if not _has_stem(text, pattern)]:
                raise InputError(
                    f"--group: {quoted(pattern)} finds no subject in {quoted(stray[0])}, a value"
                    f" of {variable.name}. Its parentheses must match a part of every value."
                )
            subject = stem_variable(variable, pattern)
            example = _example(variable, subject)
        what = name if pattern is None else f"part of {name}{example}"
        message = f"Rows with the same {what} stay in one fold ({_extent(subject)})."
        yield Decision(
            Finding("group", name, message, (example,)),
            set_aside=(variable.name,),
            groups=numbered(subject.cells),
            subject=SubjectKey(variable.name, pattern, is_asked=True),
        )


def named_subjects(evidence: Evidence) -> Iterator[Decision]:
    """IDs that recur, known by their names. Where two cross, a person's or the finer one wins."""
    named = [variable for variable in evidence.variables if is_named_recurring_id(variable)]
    for variable in sorted(named, key=lambda v: (not names_a_person(v.name), -len(v.levels))):
        if not would_chain(evidence.groups, numbered(variable.cells)):
            yield _recurring_id(_Candidate(variable, variable), evidence)
        elif variable.name not in evidence.choices.drop:
            reason = "an ID that cuts across the groups of rows, and so is not grouped"
            yield set_aside("crossed-id", variable.name, reason, _extent(variable))


def subjects_by_behaviour(evidence: Evidence) -> Iterator[Decision]:
    """Columns, and parts of IDs, whose rows behave as a subject's. Each round takes the best."""
    candidates = list(_candidates(evidence))
    while candidates:
        judged = {each: Behaviour(each.subject, evidence) for each in candidates}
        candidates = [each for each in candidates if _adds_subjects(judged[each])]
        candidates.sort(key=lambda each: _rank(judged[each]), reverse=True)
        if candidates:
            best = candidates.pop(0)
            is_label = judged[best].is_label
            yield _recurring_id(best, evidence) if is_label else _shared_value(best.column)


def other_subject_names(evidence: Evidence) -> Iterator[Decision]:
    """Labels that divide the rows as the subjects do, or that divide each subject further."""
    if (groups := evidence.groups) is None:
        return
    for variable in evidence.features:
        if may_hold_subjects(variable) and (behaviour := Behaviour(variable, evidence)).is_label:
            parts = numbered(variable.cells)
            is_within = np.array_equal(groups[example_rows(parts)[parts]], groups)
            if is_within and (behaviour.has_id_name or parts.max() == groups.max()):
                yield set_aside("id", variable.name, "another ID of the same subjects")


def _candidates(evidence: Evidence) -> Iterator[_Candidate]:
    for variable in evidence.variables:
        if may_hold_subjects(variable):
            yield _Candidate(variable, variable)
        if variable.column.is_nominal:
            may_have_suffix = len(variable.levels) >= max(16, variable.n_known / 5)
        else:  # 12.1 and 12.2
            may_have_suffix = not variable.is_whole and named_like_id(variable.name)
        for pattern in suffix_patterns(variable) if may_have_suffix else ():
            if may_hold_subjects(subject := stem_variable(variable, pattern)):
                yield _Candidate(subject, variable, pattern)


def _adds_subjects(behaviour: Behaviour) -> bool:
    """Beside known groups it takes more: each value holds several groups, all of one class."""
    groups, variable = behaviour.evidence.groups, behaviour.variable
    if groups is None:
        return behaviour.is_subject or (names_a_person(variable.name) and behaviour.agrees)
    is_subject = behaviour.is_pure and behaviour.is_label and behaviour.is_subject
    is_subject = is_subject and len(variable.levels) >= _MIN_LARGER_UNITS
    return is_subject and not would_chain(groups, numbered(variable.cells))


def _rank(behaviour: Behaviour) -> tuple[float, ...]:
    strength = round(behaviour.strength + 0.2 * behaviour.is_label, 1)
    return strength, behaviour.has_id_name, len(behaviour.variable.levels)


def _recurring_id(found: _Candidate, evidence: Evidence) -> Decision:
    subject, variable, pattern = found
    name, choices = variable.name, evidence.choices
    seen, example = f"{name} is an ID that recurs ({_extent(subject)}).", ""
    if pattern is not None:
        example = _example(variable, subject)
        seen = f"A part of {name}{example} recurs ({_extent(subject)})."
    if name in choices.keep | choices.drop:
        done = "Its rows stay in one fold. --as-is undoes that."
    elif pattern is None:
        done = "It is set aside, and its rows stay in one fold. --as-is undoes both."
    else:
        done = f"{name} is set aside, and rows that share the part stay in one fold."
        done += " --as-is undoes both."
    said = wording("recurring-id", name, seen, done, "its rows are not grouped", example)
    key = SubjectKey(name, pattern)
    return Decision(*said, set_aside=(name,), groups=numbered(subject.cells), subject=key)


def _shared_value(variable: Variable) -> Decision:
    name = variable.name
    seen = f"Rows with the same {name} behave as one subject's do ({_extent(variable)})."
    done = f"They stay in one fold, and {name} stays a feature. --as-is undoes the grouping."
    said = wording("shared-value", name, seen, done, "they are not grouped")
    return Decision(*said, groups=numbered(variable.cells), subject=SubjectKey(name))


def _has_stem(text: str, pattern: str) -> bool:
    return bool((match := re.search(pattern, text)) and match[1])


def _extent(subject: Variable) -> str:
    n_values = len(subject.levels) + len(subject.cells) - subject.n_known
    return f"{n_values:,} values in {len(subject.cells):,} rows"


def _example(variable: Variable, subject: Variable) -> str:
    if not variable.n_known:
        return ""
    row = np.flatnonzero(~np.isnan(variable.cells))[0]
    whole, part = (
        texts_of(v)[np.searchsorted(v.levels, v.cells[row])] for v in (variable, subject)
    )
    return f", such as {quoted(part)} in {quoted(whole)},"
