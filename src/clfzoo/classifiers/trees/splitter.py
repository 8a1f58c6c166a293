"""Choosing the test at a node."""

import math
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.classifiers.trees.criteria import (
    C45_RESOLUTION,
    GAIN_RATIO,
    GAP_BRANCH,
    ROUNDING,
    SPREAD_GAPS,
    Scale,
    best_cut,
    best_cut_of_two_classes,
    information,
    score_branches,
    split_in_two,
    x_log_x,
)
from clfzoo.classifiers.trees.nodes import EACH_VALUE, TOLERANCE, Records
from clfzoo.classifiers.trees.tallies import Tally
from clfzoo.core.jit import inlined

NO_TEST = -1
NO_LIMIT = 2**31
# C4.5 asks each side of a cut for a tenth of an average class, but never for more than this.
_C45_MAX_SIDE = 25.0


class Rules(NamedTuple):
    """All that tells one tree learner's growth from another's."""

    criterion: int
    min_leaf: float
    max_depth: int = NO_LIMIT
    n_draws: int = NO_LIMIT  # columns tried at a node, or more until one gains
    random_ties: bool = False  # otherwise the earlier column wins
    binary: bool = False  # test one nominal value against the rest
    mdl: bool = False  # charge a numeric test for the choice of its cut
    check_leaves: bool = False  # stop where the best test has no two branches of `min_leaf`
    empty_leaves: bool = True  # give every nominal value a child, for pruning to fill


class Place(NamedTuple):
    """What is known of a node before any column is tried."""

    n_slots: int
    total: int
    information: float


@inlined
def rate_column(
    tally: Tally,
    scale: Scale,
    rules: Rules,
    place: Place,
    levels: Floats,
    nominal: bool,
    n_held: int,
    gap_weight: int,
    test: np.record,
) -> None:
    """Describe in `test` the best test on the column that has just been tallied."""
    n_slots, known, weight = place.n_slots, place.total - gap_weight, place.total * scale.unit
    c45, spread = rules.criterion == GAIN_RATIO, rules.criterion == SPREAD_GAPS and gap_weight > 0
    test.gain = -1.0
    if n_held < (1 if nominal and rules.criterion == GAP_BRANCH else 2):
        return
    last, penalty = 0, 0.0
    if not nominal:
        if n_slots == 2 and scale.whole and not (c45 or gap_weight):
            last, left = best_cut_of_two_classes(tally, scale, n_held)
        else:
            min_side = c45_min_side(rules, known * scale.unit, len(tally.totals)) if c45 else 0.0
            resolution, margin = (C45_RESOLUTION, TOLERANCE) if c45 else (0.0, ROUNDING)
            last, left, n_cuts = best_cut(
                tally, scale, levels, n_held, n_slots, known,
                min_side - TOLERANCE, resolution, margin * weight,
            )  # fmt: skip
            if n_cuts == 0:
                return
            penalty = math.log2(n_cuts) if rules.mdl else 0.0
        test.pivot, test.next_level = tally.held[last], tally.held[last + 1]
        if not (c45 or gap_weight or rules.check_leaves):
            test.gain = (place.information - left) / weight
            return

    before = place.information
    if gap_weight and not spread:
        before = _information_at_stake(tally, scale, rules, place)
    exact = Scale(scale.unit, scale.bits, scale.whole and not spread, scale.table)
    one_value = nominal and rules.binary
    merit = -1.0
    for option in range(n_held if one_value else 1):
        first, n_branches = 0, n_held
        if one_value or not nominal:
            first, n_branches = n_held, 2
            split_in_two(tally, option, option if nominal else last, first, n_slots)
        left, size_terms, viable = score_branches(
            tally, exact, first, n_branches, n_slots, known, spread, rules.min_leaf
        )
        gain = ratio = max(before - left, 0.0) - penalty
        if c45:
            if not viable or (not nominal and gain < TOLERANCE * weight):
                continue
            split = x_log_x(scale, place.total) - size_terms - x_log_x(scale, gap_weight)
            ratio = gain / split if min(gain, split) > TOLERANCE else 0.0
        if ratio > merit + (TOLERANCE if c45 else ROUNDING * weight):
            merit = ratio
            test.gain, test.ratio, test.viable = gain / weight, ratio, viable
            if nominal:
                test.pivot = tally.held[option] if one_value else EACH_VALUE


@inlined
def c45_min_side(rules: Rules, known_weight: float, n_classes: int) -> float:
    side = 0.1 * known_weight / n_classes
    return rules.min_leaf if side < rules.min_leaf + TOLERANCE else min(side, _C45_MAX_SIDE)


@inlined
def _information_at_stake(tally: Tally, scale: Scale, rules: Rules, place: Place) -> float:
    """The information that the known values could remove, when the gaps are not spread."""
    counts: Ints = tally.gaps
    if rules.criterion == GAIN_RATIO:
        counts = tally.below
        for slot in range(place.n_slots):
            counts[slot] = tally.totals[slot] - tally.gaps[slot]
    part = information(scale, counts, 0, place.n_slots)[0]
    return part if rules.criterion == GAIN_RATIO else place.information - part


@inlined
def choose_by_ratio(tests: Records, averaged: Flags) -> int:
    """C4.5's choice: the best gain ratio among the tests with at least average gain."""
    total, n_tests = 0.0, 0
    for column in range(len(tests)):
        if tests[column].gain >= 0 and averaged[column]:
            total += tests[column].gain
            n_tests += 1
    best, best_ratio = NO_TEST, 0.0
    if n_tests:
        enough = max(total / n_tests - 1e-3, 0.0)
        for column in range(len(tests)):
            if tests[column].gain >= enough and tests[column].ratio > best_ratio + TOLERANCE:
                best, best_ratio = column, tests[column].ratio
    return best
