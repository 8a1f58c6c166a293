"""Telling rows that were copied from rows that repeat by chance.

Where columns have few values, rows repeat by chance, and then rows that differ in one column are
common too. A copied row has no such neighbours. Every step is a pass of hashing, so time is linear.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clfzoo.arrays import Flags, Floats, Ints

_Hashes = NDArray[np.uint64]

_MIN_REPEATED = 10  # distinct rows, for a class to be judged alone
_MIN_CLASS_ROWS = 10  # for a class's rate of repeats to mean something
_OVERSAMPLED_SHARE = 1 / 3
_OVERSAMPLED_RATIO = 3


def find_copies(columns: Sequence[Floats], labels: Ints) -> Ints | None:
    """Number the rows so that equal ones share a number, or return None if none are copies."""
    hashes = np.zeros(len(labels), np.uint64)
    for position, cells in enumerate(columns):
        hashes += _hashed(cells, position)
    rows, distinct = pd.factorize(hashes)
    if len(distinct) == len(rows) or len(columns) < 2:
        return None
    lack_neighbours = min(_neighbour_shares(columns, hashes, rows, labels)) < 0.5
    return rows.astype(np.int64) if lack_neighbours or _is_oversampled(rows, labels) else None


def _hashed(cells: Floats, position: int) -> _Hashes:
    """A row's hash is the sum of these, so that one column can be taken out again."""
    bits = np.where(np.isnan(cells), np.nan, cells + 0.0).view(np.uint64)  # one NaN, and one zero
    bits += np.uint64((position + 1) * 0x9E3779B97F4A7C15 % 2**64)
    return pd.util.hash_array(bits)


def _by_class(rows: Ints, labels: Ints) -> tuple[Ints, Ints, Ints]:
    """For each distinct pair of a row and a class: an example, its class and its count."""
    pairs, _ = pd.factorize(rows * (labels.max() + 1) + labels)
    examples = _examples(pairs)
    return examples, labels[examples], np.bincount(pairs)


def _examples(codes: Ints) -> Ints:
    examples = np.empty(codes.max() + 1, np.int64)
    examples[codes] = np.arange(len(codes))
    return examples


def _is_oversampled(rows: Ints, labels: Ints) -> bool:
    """Say whether one class repeats its rows far more often than another does."""
    _, classes, counts = _by_class(rows, labels)
    sizes = np.bincount(labels)
    rates = 1 - np.bincount(classes) / np.maximum(sizes, 1)
    judged = np.flatnonzero(sizes >= _MIN_CLASS_ROWS)
    for label in judged[rates[judged] > _OVERSAMPLED_SHARE]:
        times, how_many = np.unique(counts[classes == label], return_counts=True)
        if how_many[times > 1].sum() < _MIN_REPEATED:
            continue
        # More rows repeat more by chance, so thin this class to the size of each smaller one.
        kept = np.minimum(sizes[judged] / sizes[label], 1)
        distinct = (1 - (1 - kept[:, None]) ** times) @ how_many
        thinned = 1 - distinct / (kept * sizes[label])
        if (thinned >= np.maximum(_OVERSAMPLED_RATIO * rates[judged], _OVERSAMPLED_SHARE)).any():
            return True
    return False


def _neighbour_shares(
    columns: Sequence[Floats], hashes: _Hashes, rows: Ints, labels: Ints
) -> list[float]:
    """The share of repeated rows that have a neighbour: in the table, then in each class."""
    examples, repeated = _examples(rows), np.bincount(rows) > 1
    near = _has_neighbour(columns, hashes[examples], examples, repeated)
    examples, classes, counts = _by_class(rows, labels)
    n_repeated = np.bincount(classes[counts > 1])
    n_near = np.bincount(classes[counts > 1], near[rows[examples[counts > 1]]])
    judged = n_repeated >= _MIN_REPEATED
    return [near[repeated].mean(), *(n_near[judged] / n_repeated[judged])]


def _has_neighbour(
    columns: Sequence[Floats], hashes: _Hashes, examples: Ints, repeated: Flags
) -> Flags:
    """For each repeated one of the distinct rows: does another differ from it in one column?"""
    found = np.zeros(len(examples), bool)
    for position, cells in enumerate(columns):
        waiting = np.flatnonzero(repeated & ~found)
        if not len(waiting):
            break
        rest = hashes - _hashed(cells[examples], position)
        codes, sought = pd.factorize(rest[waiting])
        matches = pd.Index(sought).get_indexer(pd.Index(rest))
        found[waiting] = np.bincount(matches[matches >= 0])[codes] > 1
    return found
