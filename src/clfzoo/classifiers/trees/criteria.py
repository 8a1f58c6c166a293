"""What a test on one column gains, in bits for each unit of weight (Quinlan, 1986 and 1996)."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.trees.nodes import TOLERANCE, record
from clfzoo.classifiers.trees.tallies import Tally
from clfzoo.core.jit import inlined

# How a test is scored, chiefly in what it does with rows that miss the value.
SPREAD_GAPS = 0  # information gain, once they are shared among the branches
GAIN_RATIO = 1  # C4.5: they gain nothing, and count as a branch in the ratio
GAP_BRANCH = 2  # information gain, with a branch of their own

# C4.5 does not cut between numbers that are closer than this.
C45_RESOLUTION = 1e-5
# Gains that differ by less than this differ by rounding alone.
ROUNDING = 1e-11

TEST = record(
    gain=np.float64,  # below 0 if the column offers no test
    ratio=np.float64,
    pivot=np.int64,  # as `sort_by_branch` takes it
    next_level=np.int64,  # the first code of a numeric test's second branch
    viable=np.bool_,  # whether two branches hold `min_leaf`
)


class Scale(NamedTuple):
    """How to read the pile's weights at a node."""

    unit: float
    bits: int  # the unit is 2 ** -bits
    whole: bool  # if so, x log x comes from the table
    table: Floats


@cache
def x_log_x_table(n_bits: int) -> Floats:
    whole = np.arange(2.0**n_bits)
    return whole * np.log2(np.maximum(whole, 1))


@inlined
def x_log_x(scale: Scale, units: int) -> float:
    if scale.whole:
        return scale.table[np.uint64(units >> scale.bits)]
    return _real_x_log_x(units * scale.unit)


@inlined
def _real_x_log_x(weight: float) -> float:
    return weight * math.log2(weight) if weight > 0 else 0.0


@inlined
def information(scale: Scale, counts: Ints, start: int, n_slots: int) -> tuple[float, int]:
    """The entropy of some class counts times their total, and that total."""
    total, terms = 0, 0.0
    for at in range(np.uint64(start), np.uint64(start + n_slots)):
        total += counts[at]
        terms += x_log_x(scale, counts[at])
    return x_log_x(scale, total) - terms, total


@inlined
def best_cut_of_two_classes(tally: Tally, scale: Scale, n_held: int) -> tuple[int, float]:
    """`best_cut` for a forest's commonest case: whole weights, no gaps and every cut allowed."""
    table, f, bits = tally.table, scale.table, np.uint64(scale.bits)
    all_a, all_b = np.uint64(tally.totals[0]) >> bits, np.uint64(tally.totals[1]) >> bits
    a = b = np.uint64(0)
    best, least = 0, np.inf
    for place in range(n_held - 1):
        a += np.uint64(table[np.uint64(2 * place)]) >> bits
        b += np.uint64(table[np.uint64(2 * place + 1)]) >> bits
        other_a, other_b = all_a - a, all_b - b
        left = (f[a + b] - (f[a] + f[b])) + (f[other_a + other_b] - (f[other_a] + f[other_b]))
        best = place if left < least else best
        least = min(left, least)
    return best, least


@inlined
def best_cut(
    tally: Tally,
    scale: Scale,
    levels: Floats,
    n_held: int,
    n_slots: int,
    known: int,
    min_side: float,
    resolution: float,
    margin: float,
) -> tuple[int, float, int]:
    """Find the held level after which a cut leaves the least information.

    Return its place, that information, and the number of cuts that were allowed. A later cut must
    win by the margin.
    """
    below, terms, width = tally.below, tally.terms, np.uint64(n_slots)
    class_terms = 0.0
    for slot in range(width):
        below[slot] = 0
        terms[slot] = x_log_x(scale, tally.totals[slot] - tally.gaps[slot])
        class_terms += terms[slot]
    weight, best, least, n_cuts = 0, 0, np.inf, 0
    for place in range(n_held - 1):
        for slot in range(width):
            cell = tally.table[np.uint64(place) * width + slot]
            if scale.whole or cell:
                weight += cell
                below[slot] += cell
                above = tally.totals[slot] - tally.gaps[slot] - below[slot]
                term = x_log_x(scale, below[slot]) + x_log_x(scale, above)
                class_terms += term - terms[slot]
                terms[slot] = term
        apart = levels[tally.held[place]] + resolution < levels[tally.held[place + 1]]
        if apart and min(weight, known - weight) * scale.unit >= min_side:
            n_cuts += 1
            left = x_log_x(scale, weight) + x_log_x(scale, known - weight) - class_terms
            if left < least - margin:
                best, least = place, left
    return best, least, n_cuts


@inlined
def split_in_two(tally: Tally, first: int, last: int, to: int, n_slots: int) -> None:
    """Write two rows into the table from row `to`: the sum of some rows, and all the others."""
    table = tally.table
    for slot in range(n_slots):
        inside = 0
        for place in range(first, last + 1):
            inside += table[np.uint64(place * n_slots + slot)]
        table[to * n_slots + slot] = inside
        table[(to + 1) * n_slots + slot] = tally.totals[slot] - tally.gaps[slot] - inside


@inlined
def score_branches(
    tally: Tally,
    scale: Scale,
    first: int,
    n_branches: int,
    n_slots: int,
    known: int,
    spread: bool,
    min_leaf: float,
) -> tuple[float, float, bool]:
    """Take some rows of the table as a test's branches, with a share of the gaps if `spread`.

    Return the information left in them, the sum of x log x over their weights, and whether two
    of them hold `min_leaf`.
    """
    left, size_terms, n_large = 0.0, 0.0, 0
    for branch in range(first, first + n_branches):
        start, weight = np.uint64(branch * n_slots), 0
        for slot in range(np.uint64(n_slots)):
            weight += tally.table[start + slot]
        share = weight / known if spread else 0.0
        size = 0
        for slot in range(np.uint64(n_slots)):
            count = tally.table[start + slot] + np.int64(tally.gaps[slot] * share)
            size += count
            left -= x_log_x(scale, count)
        size_terms += x_log_x(scale, size)
        n_large += size * scale.unit > min_leaf - TOLERANCE
    return left + size_terms, size_terms, n_large >= 2
