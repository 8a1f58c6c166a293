"""The leave-one-out merit of a decision table, found without building the table again per row."""

import math
from typing import Literal, NamedTuple

import numpy as np

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.classifiers.best_first import Subset
from clfzoo.classifiers.rules.cells import cell_keys
from clfzoo.core.jit import kernel
from clfzoo.core.sample import Sample

Measure = Literal["accuracy", "rmse", "mae"]

# Taking fractional weights out of a sum again leaves crumbs, up to this share of the lightest row.
CRUMB = 1e-6


class Ordered(NamedTuple):
    """The rows in the order of their cells and, within a cell, of their groups."""

    rows: Ints
    keys: Ints
    groups: Ints
    labels: Ints
    weights: Floats


class LeaveOneOut:
    """Scores subsets of columns. A row leaves together with the rest of its group."""

    def __init__(self, train: Sample, codes: Codes, arity: Ints, measure: Measure) -> None:
        self.train, self.codes, self.arity, self.measure = train, codes, arity, measure
        self.groups = np.arange(len(train)) if train.groups is None else train.groups
        self.class_weights = train.class_weights
        self.crumb = CRUMB * min(train.weights.min(), 1.0)
        self.counts = np.zeros((arity.max(initial=0) + 1, train.n_classes))

    def merit(self, subset: Subset) -> float:
        if subset:
            return self.merits_with(subset[:-1], [subset[-1]])[0]
        constant = np.zeros((1, len(self.train)), dtype=np.uint32)
        return self._merits(subset, constant, [0])[0]

    def merits_with(self, subset: Subset, columns: list[int]) -> list[float]:
        return self._merits(subset, self.codes, columns)

    def _merits(self, subset: Subset, codes: Codes, columns: list[int]) -> list[float]:
        train, chosen = self.train, list(subset)
        keys = cell_keys(self.codes[chosen], self.arity[chosen])
        rows = keys.argsort() if train.groups is None else np.lexsort((self.groups, keys))
        ordered = Ordered(
            rows, keys[rows], self.groups[rows], train.labels[rows], train.weights[rows]
        )
        losses = np.zeros(len(columns))
        power = {"accuracy": 0, "mae": 1, "rmse": 2}[self.measure]
        _add_losses(ordered, codes, np.array(columns), self.class_weights, power, self.crumb,
                    self.counts, np.empty(len(rows), dtype=np.uint32), losses)  # fmt: skip
        losses /= self.class_weights.sum()
        if self.measure == "accuracy":
            return (100 * (1 - losses)).tolist()
        return (-((losses / train.n_classes) ** (1 / power))).tolist()


@kernel
def _add_losses(
    ordered: Ordered,
    codes: Codes,
    columns: Ints,
    class_weights: Floats,
    power: int,
    crumb: float,
    counts: Floats,
    values: Codes,
    losses: Floats,
) -> None:
    """Sum the loss of each table that one more column makes of the ordered cells.

    Kohavi (1995), "The power of decision tables": delete a row from its cell, predict it, and put
    it back. The loss is the error for a `power` of 0, else that power of the probabilities' errors.
    """
    rows, keys, groups, labels, weights = ordered
    n_rows, n_classes = len(rows), len(class_weights)
    for position in range(len(columns)):
        for row in range(n_rows):
            values[row] = codes[columns[position], np.uint64(rows[row])]
        loss, first = 0.0, 0
        while first < n_rows:
            end = first
            while end < n_rows and keys[end] == keys[first]:
                counts[values[end], np.uint64(labels[end])] += weights[end]
                end += 1

            leaver = first
            while leaver < end:
                stayer = leaver
                while stayer < end and groups[stayer] == groups[leaver]:
                    counts[values[stayer], np.uint64(labels[stayer])] -= weights[stayer]
                    stayer += 1
                for row in range(leaver, stayer):
                    value, actual = values[row], labels[row]
                    total, most, predicted = 0.0, -1.0, 0
                    for label in range(n_classes):
                        total += counts[value, label]
                        if counts[value, label] > most + crumb:
                            most, predicted = counts[value, label], label
                    if total > crumb and not power:
                        loss += weights[row] * (predicted != actual)
                        continue
                    # An empty cell falls back on the whole table, without this row.
                    alone, most = total <= crumb, -1.0
                    if alone:
                        total = -weights[row]
                        for label in range(n_classes):
                            total += class_weights[label]
                    for label in range(n_classes):
                        rest = class_weights[label] - weights[row] * (label == actual)
                        count = rest if alone else counts[value, label]
                        if count > most + crumb:
                            most, predicted = count, label
                        if power:
                            error = math.fabs((count + 1) / (total + n_classes) - (label == actual))
                            loss += weights[row] * (error * error if power == 2 else error)
                    if not power:
                        loss += weights[row] * (predicted != actual)
                for row in range(leaver, stayer):
                    counts[values[row], np.uint64(labels[row])] += weights[row]
                leaver = stayer

            for row in range(first, end):
                counts[values[row], np.uint64(labels[row])] = 0.0
            first = end
        losses[position] = loss
