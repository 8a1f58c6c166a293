"""Rows grouped by their codes in some discrete columns. Only the cells that hold rows are kept."""

from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.core.sample import Sample


def cell_keys(codes: Codes, arity: Ints, limit: int = 2**62) -> Ints:
    """Number the rows of columns x rows so that they sort by their codes, and equal rows tie.

    A column's codes run up to its arity, for missing. No key is as large as both `limit` and the
    number of rows.
    """
    keys, n_keys = np.zeros(codes.shape[1], dtype=np.int64), 1
    for column, size in enumerate((arity + 1).tolist()):
        if n_keys * size > 2**62:
            keys, n_keys = _renumbered(keys)
        keys *= size
        keys += codes[column]
        n_keys *= size
    return keys if n_keys <= limit else _renumbered(keys)[0]


def _renumbered(keys: Ints) -> tuple[Ints, int]:
    distinct, numbers = np.unique(keys, return_inverse=True)
    return numbers, len(distinct)


@dataclass(frozen=True, eq=False)
class CellCounts:
    """The class weights of each combination of codes that occurs in training."""

    columns: Ints
    arity: Ints  # of those columns
    cells: Codes  # columns x cells, in ascending order
    counts: Floats  # cells x classes
    first_labels: Ints  # the class of each cell's earliest row

    @classmethod
    def of(cls, train: Sample, codes: Codes, arity: Ints, columns: Ints) -> "CellCounts":
        codes, arity = codes[columns], arity[columns]
        numbers, n_cells = _renumbered(cell_keys(codes, arity))
        firsts = np.full(n_cells, len(numbers))
        np.minimum.at(firsts, numbers, np.arange(len(numbers)))
        slots = numbers * train.n_classes + train.labels
        counts = np.bincount(slots, train.weights, n_cells * train.n_classes).astype(np.float64)
        return cls(
            columns, arity, codes[:, firsts], counts.reshape(n_cells, -1), train.labels[firsts]
        )

    def find(self, codes: Codes) -> Ints:
        """The position of each row's cell, or -1 for a new one."""
        keys = cell_keys(np.concatenate((self.cells, codes[self.columns]), axis=1), self.arity)
        known, wanted = keys[: len(self.counts)], keys[len(self.counts) :]
        cells = np.minimum(known.searchsorted(wanted), len(known) - 1)
        return np.where(known[cells] == wanted, cells, -1)

    def look_up(self, codes: Codes) -> Floats:
        """Rows x classes: the class weights of each row's cell, which are 0 for a new one."""
        cells = self.find(codes)
        return self.counts[cells] * (cells >= 0)[:, np.newaxis]
