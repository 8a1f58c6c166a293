"""Which columns differ between the training rows and a table of test rows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.data.audit.privacy import MIN_HOLDERS, may_identify
from clfzoo.data.dataset import Column, Dataset, Finding
from clfzoo.data.notes import listing

# A shift must be both large, in standard deviations, and far beyond chance, in standard errors.
_LARGE, _SURE = 0.25, 3.5


class Shift(NamedTuple):
    size: float  # the standardised difference
    words: str


def shift_findings(train: Dataset, test: Dataset) -> Iterator[Finding]:
    columns = zip(train.schema.columns, train.values, test.values, strict=True)
    shifts = sorted(filter(None, (_shift(*each) for each in columns)), reverse=True)
    if shifts:
        message = f"Shifted from training to {test.name}: {listing([s.words for s in shifts], 8)}."
        yield Finding("shift", None, message)
    else:
        yield Finding("shift", None, f"No column is clearly different in {test.name}.")
    target = train.schema.target
    classes = Column(target.name, tuple(map(str, target.classes)))
    if shift := _shift(classes, train.labels.astype(float), test.labels.astype(float)):
        yield Finding("shift", target.name, f"The classes' shares differ too: {shift.words}.")


def _shift(column: Column, before: Floats, after: Floats) -> Shift | None:
    """The largest change: in the mean, in one value's share, or in the share that is missing."""
    found = [_in_share(f"{column.name} is missing", np.isnan(before), np.isnan(after))]
    before, after = before[~np.isnan(before)], after[~np.isnan(after)]
    if len(before) > 1 and len(after) > 1 and column.values:
        counts = [
            np.bincount(c.astype(np.int64), None, len(column.values)) for c in (before, after)
        ]
        moved = np.abs(counts[0] / len(before) - counts[1] / len(after)).round(9)
        value = len(moved) - 1 - int(moved[::-1].argmax())  # of two values, the second
        what = f"{column.name} = {column.values[value]}"
        is_rare = counts[0][value] + counts[1][value] < MIN_HOLDERS
        if is_rare or may_identify(column.name, column.values, len(column.values)):
            what = f"one value of {column.name}"
        found.append(_in_share(what, before == value, after == value))
    elif len(before) > 1 and len(after) > 1 and (size := _size(before, after)):
        means = [cells.mean() for cells in (before, after)]
        spelled = [
            column.spelling(mean // 1) if column.is_date else f"{mean:.3g}" for mean in means
        ]
        found.append(Shift(size, f"{column.name} (mean {spelled[0]} to {spelled[1]})"))
    return max(filter(None, found), default=None)


def _in_share(what: str, before: np.ndarray, after: np.ndarray) -> Shift | None:
    size = _size(before, after)
    return Shift(size, f"{what} ({before.mean():.0%} to {after.mean():.0%})") if size else None


def _size(before: np.ndarray, after: np.ndarray) -> float:
    """The standardised difference of the means, or 0 if it is small or could be chance."""
    with np.errstate(all="ignore"):
        difference = abs(after.mean() - before.mean())
        size = difference / np.sqrt((before.var() + after.var()) / 2)
        error = np.concatenate([before, after]).std() * np.sqrt(1 / len(before) + 1 / len(after))
    return float(size) if size >= _LARGE and difference > _SURE * error else 0.0
