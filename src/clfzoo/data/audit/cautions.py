"""Signs that may be leaks or may be sound. The columns are kept, with a finding."""

from collections.abc import Iterator

import numpy as np

from clfzoo.data.audit.evidence import Decision, Evidence
from clfzoo.data.audit.zeros import zeros_stand_apart
from clfzoo.data.notes import Note, counted

_MIN_ROWS = 10  # in fewer, a column can match the class by chance
_MAX_DISAGREEMENT = 0.1  # what a column that is right for 95% of the rows gives
_MAX_OF_CHANCE = 0.3
_MIN_CORRELATION = 0.5
_IF_LATE = "If it is known only once the class is, use --drop."


def near_targets(evidence: Evidence) -> Iterator[Decision]:
    """A column in which rows that are next to each other in value nearly always share their class.

    No row vouches for itself, so many values are no advantage.
    """
    rows, chance = evidence.sample, 1 - evidence.chance_agreement
    labels, limit = evidence.labels[rows], min(_MAX_DISAGREEMENT, _MAX_OF_CHANCE * chance)
    for variable in evidence.features if chance * len(rows) >= _MIN_ROWS else ():
        ordered = labels[np.argsort(variable.cells[rows], kind="stable")]
        if np.count_nonzero(ordered[1:] != ordered[:-1]) <= limit * (len(rows) - 1):
            remark = "Kept, although it nearly decides the class alone"
            yield Decision(Note("near-target", variable.name, remark, remedy=_IF_LATE))


def informative_blanks(evidence: Evidence) -> Iterator[Decision]:
    """A column whose being blank goes with the class, by Cramér's V."""
    sizes = np.maximum(evidence.class_sizes, 1)
    for variable in evidence.features:
        if min(variable.n_known, evidence.n_rows - variable.n_known) < _MIN_ROWS:
            continue
        rates = np.bincount(evidence.labels, np.isnan(variable.cells)) / sizes
        overall = 1 - variable.n_known / evidence.n_rows
        explained = np.average((rates - overall) ** 2, weights=evidence.class_sizes)
        squared = explained / (overall * (1 - overall))
        if squared >= _MIN_CORRELATION**2 and squared * evidence.n_rows > 20 + 2 * len(sizes):
            remark = "Kept, although whether it is blank says much about the class"
            rates = rates[evidence.class_sizes > 0]
            detail = f"blank in {rates.max():.0%} of one class and {rates.min():.0%} of another"
            yield Decision(Note("informative-missing", variable.name, remark, detail, _IF_LATE))


def dates_and_zeros(evidence: Evidence) -> Iterator[Decision]:
    """Numbers that may not mean what they seem to."""
    for variable in evidence.features:
        if variable.column.is_date:
            remark = "Dates were read as days since 1970"
            yield Decision(Note("date", variable.name, remark, remedy="--drop omits them."))
        elif variable.is_measurement and zeros_stand_apart(variable.levels, variable.sizes):
            remark = "Zeros that probably mean missing"
            remedy = "They count as zeros unless you give --steps zeros-missing."
            detail = counted(variable.sizes[0], "row")
            yield Decision(Note("zeros", variable.name, remark, detail, remedy))
