"""The leave-one-out merit of a decision table, found without building the table again per row."""

from typing import Literal, NamedTuple

import numpy as np

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.classifiers.best_first import Subset
from clfzoo.classifiers.rules.cells import cell_keys
from clfzoo.core.sample import Sample
from clfzoo.kernels.jit import lean_kernel, routine

Measure = Literal["accuracy", "rmse", "mae"]
POWERS = {"accuracy": 0, "mae": 1, "rmse": 2}

# Taking fractional weights out of a sum again leaves a residue, below this share of a light row.
RESIDUE = 1e-6
NO_ROW = 2**62


class Ordered(NamedTuple):
    """The rows in the order of their cells and, within a cell, of their groups."""

    rows: Ints
    keys: Ints
    groups: Ints
    labels: Ints
    weights: Floats


class Workspace(NamedTuple):
    values: Codes  # the ordered rows' codes in the added column
    counts: Floats  # its values x classes in one cell; the last row is for the whole table
    first_rows: Ints  # the earliest row with each value in that cell


class LeaveOneOut:
    """Scores subsets of columns. A row leaves together with the rest of its group.

    `discount` is taken from the count of each cell's first row.
    """

    def __init__(
        self, train: Sample, codes: Codes, arity: Ints, measure: Measure, discount: float
    ) -> None:
        self.train, self.codes, self.arity = train, codes, arity
        self.power, self.discount = POWERS[measure], discount
        self.groups = np.arange(len(train)) if train.groups is None else train.groups
        self.varies = codes.min(axis=1) < codes.max(axis=1)
        self.total = train.weights.sum()
        self.residue = RESIDUE * min(train.weights.min(), 1.0)
        n_values = arity.max(initial=0) + 1
        counts = np.zeros((n_values + 1, train.n_classes))
        counts[-1] = train.class_weights
        values = np.empty(len(train), dtype=np.uint32)
        self.workspace = Workspace(values, counts, np.full(n_values, NO_ROW))

    def merit(self, subset: Subset) -> float:
        if subset:
            return self.merits_with(subset[:-1], [subset[-1]])[0]
        constant = np.zeros((1, len(self.train)), dtype=np.uint32)
        return float(self._merits(subset, constant, np.zeros(1, dtype=np.int64))[0])

    def merits_with(self, subset: Subset, columns: list[int]) -> list[float]:
        # Most columns of a wide table have a single interval, and one of those can stand for all.
        added = np.array(columns)
        stand_ins = np.where(self.varies[added], added, self.varies.argmin())
        distinct, places = np.unique(stand_ins, return_inverse=True)
        return self._merits(subset, self.codes, distinct)[places].tolist()

    def _merits(self, subset: Subset, codes: Codes, columns: Ints) -> Floats:
        train, chosen = self.train, list(subset)
        keys = cell_keys(self.codes[chosen], self.arity[chosen])
        rows = keys.argsort() if train.groups is None else np.lexsort((self.groups, keys))
        ordered = Ordered(
            rows, keys[rows], self.groups[rows], train.labels[rows], train.weights[rows]
        )
        losses = np.empty(len(columns))
        _sum_losses(ordered, codes, columns, self.power, self.discount, self.residue,
                    self.workspace, losses)  # fmt: skip
        losses /= self.total
        if not self.power:
            return 100 * (1 - losses)
        return -((losses / train.n_classes) ** (1 / self.power))


@lean_kernel
def _sum_losses(
    ordered: Ordered,
    codes: Codes,
    columns: Ints,
    power: int,
    discount: float,
    residue: float,
    workspace: Workspace,
    losses: Floats,
) -> None:
    """Sum the loss of each table that one more column makes of the ordered cells.

    Kohavi (1995), "The power of decision tables": take a row out of its cell, predict it, and put
    it back. A cell that is left empty falls back on the whole table.

    Naive twin: `naive_merit` in tests/classifiers/rules/test_decision_table.py.
    """
    rows, keys, groups, labels, weights = ordered
    values, counts, first_rows = workspace
    n_rows, whole = len(rows), np.uint32(len(counts) - 1)
    for position in range(len(columns)):
        for row in range(n_rows):
            values[row] = codes[columns[position], np.uint64(rows[row])]
        loss, first = 0.0, 0
        while first < n_rows:
            end = first
            while end < n_rows and keys[end] == keys[first]:
                counts[values[end], np.uint64(labels[end])] += weights[end]
                if rows[end] < first_rows[values[end]]:
                    first_rows[values[end]] = rows[end]
                end += 1
            for row in range(first, end):
                if rows[row] == first_rows[values[row]]:
                    counts[values[row], np.uint64(labels[row])] -= discount

            group_start = first
            while group_start < end:
                group_end = group_start
                while group_end < end and groups[group_end] == groups[group_start]:
                    counts[values[group_end], np.uint64(labels[group_end])] -= weights[group_end]
                    group_end += 1
                for row in range(group_start, group_end):
                    error = _error(counts, values[row], labels[row], power, residue, residue)
                    if error < 0:
                        before = counts[whole, labels[row]]
                        counts[whole, labels[row]] -= weights[row]
                        error = _error(counts, whole, labels[row], power, residue, -1.0)
                        counts[whole, labels[row]] = before
                    loss += weights[row] * error
                for row in range(group_start, group_end):
                    counts[values[row], np.uint64(labels[row])] += weights[row]
                group_start = group_end

            for row in range(first, end):
                counts[values[row], np.uint64(labels[row])] = 0.0
                first_rows[values[row]] = NO_ROW
            first = end
        losses[position] = loss


@routine
def _error(
    counts: Floats, cell: np.uint32, actual: int, power: int, residue: float, least: float
) -> float:
    """0 or 1 for a `power` of 0, else the sum of that power of the probabilities' errors.

    It is -1 if no class has more weight than `least`.
    """
    total, most, predicted = 0.0, -2.0, 0
    for label in range(counts.shape[1]):
        total += counts[cell, label] + 1
        if counts[cell, label] > most + residue:
            most, predicted = counts[cell, label], label
    error = 0.0 if power or predicted == actual else 1.0
    for label in range(counts.shape[1] if power else 0):
        miss = abs((counts[cell, label] + 1) / total - (label == actual))
        error += miss * miss if power == 2 else miss
    return error if most > least else -1.0
