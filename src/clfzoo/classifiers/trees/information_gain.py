"""Choosing a test by information gain (Quinlan, 1986), among all columns or random ones.

Rows that miss the tested value are shared among the branches, or get a branch of their own.
"""

import math
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Codes, Floats
from clfzoo.classifiers.trees.candidates import (
    NO_TEST,
    NodeSummary,
    column_bit,
    has_two_levels,
    next_candidate,
    record_cut,
    record_value,
    score_branches,
    values_beside_cut,
)
from clfzoo.classifiers.trees.cuts import (
    CutLimits,
    best_cut,
    best_plain_cut,
    best_two_class_cut,
    random_cut,
)
from clfzoo.classifiers.trees.entropy import WeightScale, information
from clfzoo.classifiers.trees.histogram import Histogram, fill_histogram
from clfzoo.classifiers.trees.nodes import TOLERANCE, Records, signed, unsigned
from clfzoo.classifiers.trees.partition import Partition, Training
from clfzoo.classifiers.trees.settings import GrowthSettings
from clfzoo.kernels.jit import inlined
from clfzoo.kernels.random import State, below, uniform

# Gains that differ by less than this differ by rounding alone.
ROUNDING = 1e-9


class ColumnDraws(NamedTuple):
    order: Codes  # the columns, as last drawn
    state: State


@inlined
def choose_by_gain(
    data: Training,
    settings: GrowthSettings,
    draws: ColumnDraws,
    histogram: Histogram,
    partition: Partition,
    visit: np.record,
    node: NodeSummary,
    tests: Records,
) -> int:
    """Return NO_TEST, or the column whose entry in `tests` should split the visit's rows.

    Naive twin: `choose_by_gain` in tests/classifiers/trees/naive.py.
    """
    order, slots = draws.order, node.slots
    # Once a test leaves only pure branches, few columns need a look.
    perfect = node.information / (node.total * node.scale.unit)
    best, best_gain = NO_TEST, TOLERANCE
    for drawn in range(len(order)):
        if drawn >= settings.n_draws and best != NO_TEST:
            break
        if settings.n_draws < len(order) or settings.random_ties:
            other = unsigned(drawn + below(draws.state, len(order) - drawn))
            order[drawn], order[other] = order[other], order[drawn]
        column = signed(order[drawn])
        codes, test, nominal = data.codes[column], tests[column], data.arity[column] > 0
        wins_ties = column < best and not settings.random_ties
        to_beat = best_gain + (-ROUNDING if wins_ties else ROUNDING)
        if (visit.constant_columns & column_bit(column) != 0) | (to_beat > perfect):
            continue
        levels = data.levels[data.starts[column] : data.starts[column + 1]]
        n_cells, missing = fill_histogram(histogram, partition, codes, visit, len(levels), slots)
        tells_missing = n_cells > 0 and nominal and settings.missing_branch  # from a lone value
        if not (has_two_levels(histogram, slots, n_cells) or tells_missing):
            visit.constant_columns |= column_bit(column)
            continue
        if settings.random_cuts:
            test.cut = uniform(draws.state)
        _rate_column(histogram, settings, node, levels, nominal, n_cells, missing, test)
        if test.gain > to_beat:
            best, best_gain = column, test.gain
    if best == NO_TEST or (settings.check_leaves and not tests[best].viable):
        return NO_TEST
    if data.arity[best] or not settings.random_cuts:
        tests[best].cut = _cut(data, best, tests[best], settings.cuts_go_up)
    return best


@inlined
def _rate_column(
    histogram: Histogram,
    settings: GrowthSettings,
    node: NodeSummary,
    levels: Floats,
    nominal: bool,
    n_cells: int,
    missing_weight: int,
    test: np.record,
) -> None:
    """Describe in `test` the best test on the column that is in the histogram.

    For a random cut, `test.cut` comes with how far along the column's range it is to lie.
    """
    scale, slots, weight = node.scale, node.slots, node.total * node.scale.unit
    last = 0
    if settings.random_cuts and not nominal:
        last, test.cut = random_cut(histogram, slots, n_cells, levels, test.cut)
        record_cut(test, histogram, slots, last, n_cells)
    elif not nominal:
        if not scale.whole:
            limits = CutLimits(0.0, 0.0, ROUNDING * weight)
            last, left, _ = best_cut(histogram, scale, slots, n_cells, levels, limits)
        elif slots.n == 2:
            last, left = best_two_class_cut(histogram, scale, n_cells)
        else:
            last, left = best_plain_cut(histogram, scale, slots, n_cells)
        record_cut(test, histogram, slots, last, n_cells)
        if not (missing_weight or settings.check_leaves):
            test.gain = (node.information - left) / weight
            return

    before, spread = node.information, 0.0
    if missing_weight and settings.missing_branch:
        before -= information(scale, histogram.missing, slots.n)[0]
    elif missing_weight:
        spread = 1 / (node.total - missing_weight)
        scale = WeightScale(scale.unit, scale.bits, False, scale.table)
    first, best_gain = 0, -1.0
    while first < n_cells:
        start, end, following = next_candidate(
            histogram, slots, n_cells, first, last, nominal, settings.binary
        )
        left, _, viable = score_branches(
            histogram, scale, slots, start, end, spread, settings.min_leaf
        )
        gain = max(before - left, 0.0)
        if gain > best_gain + ROUNDING * weight:
            best_gain, test.gain, test.viable = gain, gain / weight, viable
            if nominal:
                record_value(test, histogram, slots, first, settings.binary)
        first = following


@inlined
def _cut(data: Training, column: int, test: np.record, goes_up: bool) -> float:
    if data.arity[column]:
        return float(test.pivot)
    low, high = values_beside_cut(data, column, test)
    middle = low / 2 + high / 2
    if goes_up or middle == high:
        middle = math.nextafter(middle, -math.inf)
    return max(middle, low)
