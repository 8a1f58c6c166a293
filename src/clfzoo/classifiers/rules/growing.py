"""Growing and pruning one rule: Cohen (1995), "Fast effective rule induction".

A rule is an array with a row for each condition: its column, and the lowest and the highest value
that pass. A missing value passes no condition.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clfzoo.arrays import Codes, Flags, Floats, Ints
from clfzoo.core.draws import State, below, new_state
from clfzoo.core.jit import kernel, routine
from clfzoo.core.sample import Ranks, Sample

Rule = Floats
EMPTY_RULE: Rule = np.empty((0, 3))

MIN_GAIN = 1e-6 * math.log(2)  # in nats, over the best condition on an earlier column
UNDECIDED = 2


class Workspace(NamedTuple):
    rows: Codes  # those that the rule covers so far,
    positive: NDArray[np.uint8]  # whether each is of the rule's class,
    weights: Floats  # and its weight
    histogram: Floats  # a column's levels x (negative, positive); all 0 between uses
    rule: Rule


class RuleGrower:
    """Makes rules from some of a sample's rows, which are given as ascending positions in it."""

    def __init__(self, train: Sample, n_folds: int, min_weight: float, seed: int) -> None:
        self.values, self.ranks, self.arity = train.values, train.ranks, train.arity
        self.labels, self.weights, self.n_classes = train.labels, train.weights, train.n_classes
        self.n_folds, self.min_weight, self.state = n_folds, min_weight, new_state(seed)
        n_rows, starts = len(train), train.ranks.starts
        self.groups = np.arange(n_rows)
        if train.groups is not None:
            self.groups = np.unique(train.groups, return_inverse=True)[1]
        self.sides = np.empty(n_rows, dtype=np.uint8)
        self.workspace = Workspace(
            np.empty(n_rows, dtype=np.uint32),
            np.empty(n_rows, dtype=np.uint8),
            np.empty(n_rows),
            np.zeros(((starts[1:] - starts[:-1]).max() + 1, 2)),
            np.empty((n_rows + 64, 3)),
        )

    def split(self, rows: Ints) -> tuple[Ints, Ints]:
        """Draw the rows to grow on and those to prune on, stratified, and keeping groups whole."""
        parts = np.empty((2, len(rows)), dtype=np.int64)
        tallies = np.zeros((2, self.n_classes), dtype=np.int64)
        n_growing = _split(
            rows, self.labels, self.groups, self.n_folds, self.state, self.sides, tallies, parts
        )
        return parts[0, :n_growing], parts[1, : len(rows) - n_growing]

    def grow(self, start: Rule, rows: Ints, label: int) -> Rule:
        """Add conditions to a rule, given the rows that it covers."""
        rule = self.workspace.rule
        size = _grow(self.ranks, self.arity, self.labels, self.weights, rows, label,
                     self.min_weight, self.workspace)  # fmt: skip
        return np.concatenate((start, rule[:size])) if size else start

    def prune(self, rule: Rule, rows: Ints, label: int, *, by_accuracy: bool = False) -> Rule:
        """Keep the leading conditions that do best on the rows, by precision or else accuracy."""
        reach = np.zeros((len(rule) + 1, 2))
        size = _prune(self.values, self.labels, self.weights, rule, rows, label, by_accuracy, reach)
        return rule if size == len(rule) else rule[:size]


def covers(rule: Rule, values: Floats, rows: Ints) -> Flags:
    covered = np.empty(len(rows), dtype=np.bool_)
    _cover(values, rule, rows, covered)
    return covered


@routine
def _conditions_passed(values: Floats, rule: Rule, row: int) -> int:
    """How many of a rule's leading conditions a row passes."""
    passed, alive = 0, True
    for condition in range(len(rule)):  # with no early exit, which would be mispredicted
        value = values[np.uint64(rule[condition, 0]), np.uint64(row)]
        alive &= (rule[condition, 1] <= value) & (value <= rule[condition, 2])
        passed += alive
    return passed


@kernel
def _cover(values: Floats, rule: Rule, rows: Ints, covered: Flags) -> None:
    for position in range(len(rows)):
        covered[position] = _conditions_passed(values, rule, rows[position]) == len(rule)


@kernel
def _split(
    rows: Ints,
    labels: Ints,
    groups: Ints,
    n_folds: int,
    state: State,
    sides: NDArray[np.uint8],
    tallies: Ints,
    parts: Ints,
) -> int:
    """Selection sampling within each class. The first row of a group draws for all of it."""
    unseen, wanted = tallies[0], tallies[1]
    for row in rows:
        unseen[labels[row]] += 1
        sides[groups[row]] = UNDECIDED
    carried = below(state, n_folds)  # so that no class always gets the rounding's spare row
    for label in range(len(unseen)):
        wanted[label] = (unseen[label] + carried) // n_folds
        carried += unseen[label] - wanted[label] * n_folds
    n_growing = n_pruning = 0
    for row in rows:
        label, side = np.uint64(labels[row]), sides[np.uint64(groups[row])]
        if side == UNDECIDED:
            side = np.uint8(below(state, unseen[label]) < wanted[label])
            sides[np.uint64(groups[row])] = side
        unseen[label] -= 1
        wanted[label] -= side
        parts[0, n_growing] = parts[1, n_pruning] = row
        n_growing += 1 - side
        n_pruning += side
    return n_growing


@kernel
def _grow(
    ranks: Ranks,
    arity: Ints,
    labels: Ints,
    all_weights: Floats,
    start_rows: Ints,
    label: int,
    min_weight: float,
    workspace: Workspace,
) -> int:
    """Add the condition with the most FOIL gain, until the rule covers no negative row."""
    rows, positive, weights, histogram, rule = workspace
    n_rows = len(start_rows)
    for position in range(n_rows):
        row = np.uint64(start_rows[position])
        rows[position], weights[position] = row, all_weights[row]
        positive[position] = labels[row] == label
    for size in range(len(rule)):
        hits = misses = 0.0
        for position in range(n_rows):
            hits += weights[position] * positive[position]
            misses += weights[position] * (1 - positive[position])
        if misses <= 0 or hits <= 0:
            return size

        precision = (hits + 1) / (hits + misses + 1)
        best_gain, best_column, best_low, best_high, best_hits = 0.0, -1, 0, 0, 0.0
        for column in range(len(arity)):
            for position in range(n_rows):
                code = ranks.codes[column, rows[position]]
                histogram[code, positive[position]] += weights[position]
            n_levels = ranks.starts[column + 1] - ranks.starts[column]
            gain, low, high, hits = _best_condition(
                histogram, n_levels, arity[column] > 0, precision, best_gain + MIN_GAIN
            )
            if low >= 0:
                best_gain, best_column, best_low, best_high, best_hits = (
                    gain,
                    column,
                    low,
                    high,
                    hits,
                )
        if best_column < 0 or best_hits < min_weight - 1e-6:
            return size

        first, end = ranks.starts[best_column], ranks.starts[best_column + 1]
        open_below, open_above = best_low == end - first + 1, best_high == end - first + 1
        rule[size, 0] = best_column
        rule[size, 1] = -np.inf if open_below else ranks.levels[first + best_low]
        rule[size, 2] = np.inf if open_above else ranks.levels[first + best_high]
        best_low = 0 if open_below else best_low
        best_high = end - first - 1 if open_above else best_high
        n_covered = 0
        for position in range(n_rows):
            row = np.uint64(rows[position])
            rows[n_covered], weights[n_covered] = row, weights[position]
            positive[n_covered] = positive[position]
            code = ranks.codes[best_column, row]
            n_covered += (best_low <= code) & (code <= best_high)
        n_rows = n_covered
    return len(rule)


@routine
def _best_condition(
    histogram: Floats, n_levels: int, nominal: bool, precision: float, to_beat: float
) -> tuple[float, int, int, float]:
    """Return the gain, the lowest and highest level and the positive weight, and clear the counts.

    An open end is n_levels + 1. The lowest level is -1 if no condition beats `to_beat`.
    """
    hits_above = misses_above = hits_below = misses_below = 0.0
    for level in range(n_levels):
        misses_above += histogram[level, 0]
        hits_above += histogram[level, 1]
    low, high, best_hits = -1, -1, 0.0
    for level in range(n_levels):
        misses, hits = histogram[level, 0], histogram[level, 1]
        histogram[level, 0] = histogram[level, 1] = 0.0
        hits_below = hits if nominal else hits_below + hits
        misses_below = misses if nominal else misses_below + misses
        if hits > 0:  # a bound on a level with no positive row can always be bettered
            if not nominal:
                gain = _gain(hits_above, misses_above, precision, to_beat)
                if gain > to_beat:
                    to_beat, low, high, best_hits = gain, level, n_levels + 1, hits_above
            gain = _gain(hits_below, misses_below, precision, to_beat)
            if gain > to_beat:
                to_beat, high, best_hits = gain, level, hits_below
                low = level if nominal else n_levels + 1
        hits_above -= hits
        misses_above -= misses
    histogram[n_levels, 0] = histogram[n_levels, 1] = 0.0
    return to_beat, low, high, best_hits


@routine
def _gain(hits: float, misses: float, precision: float, to_beat: float) -> float:
    """FOIL's gain, or 0 where log(x) <= x - 1 shows without a logarithm that it is too small."""
    expected = precision * (hits + misses + 1)
    if hits * (hits + 1 - expected) <= to_beat * expected:
        return 0.0
    return hits * math.log((hits + 1) / expected)


@kernel
def _prune(
    values: Floats,
    labels: Ints,
    weights: Floats,
    rule: Rule,
    rows: Ints,
    label: int,
    by_accuracy: bool,
    reach: Floats,
) -> int:
    """Return the number of conditions to keep. `reach[k]` gets the weights that pass k of them."""
    if not len(rows):
        return len(rule)
    for row in rows:
        reach[_conditions_passed(values, rule, row), int(labels[row] == label)] += weights[row]
    for size in range(len(rule) - 1, -1, -1):
        reach[size, 0] += reach[size + 1, 0]
        reach[size, 1] += reach[size + 1, 1]
    best_size, best_worth = 0, -1.0
    for size in range(len(rule) + 1):
        misses, hits = reach[size, 0], reach[size, 1]
        if by_accuracy and size:
            worth = (hits + reach[0, 0] - misses) / (reach[0, 0] + reach[0, 1])
        else:
            worth = (hits + 1) / (hits + misses + 2)
        if worth > best_worth:
            best_size, best_worth = size, worth
    return best_size
