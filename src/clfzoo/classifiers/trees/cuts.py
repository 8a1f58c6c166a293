"""Finding where to cut a numeric column: one sweep over its histogram's cells.

Each function returns the place of the last cell below the best cut, and the information that is
left on the two sides. Forests spend their time here, so their cases have loops without branches.

Naive twin: `best_cut` in tests/classifiers/trees/naive.py.
"""

from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.trees.entropy import WeightScale, x_log_x
from clfzoo.classifiers.trees.histogram import Histogram, Slots, ends_level, level_at, slot_at
from clfzoo.classifiers.trees.nodes import unsigned
from clfzoo.kernels.jit import inlined

# No cut can fall within a level.
_IF_LEVEL_ENDS = np.array([np.inf, 0.0])


class CutLimits(NamedTuple):
    min_side: float  # the least weight on either side
    resolution: float  # the values on either side differ by more than this
    margin: float  # by which a later cut must win


@inlined
def best_cut(
    histogram: Histogram,
    scale: WeightScale,
    slots: Slots,
    n_cells: int,
    levels: Floats,
    limits: CutLimits,
) -> tuple[int, float, int]:
    """For any weights. It also returns the number of cuts that the limits allow."""
    below, above, terms = histogram.below, histogram.above, histogram.terms
    before, after, class_terms = 0, 0, 0.0
    for slot in range(slots.n):
        below[slot], above[slot] = 0, histogram.totals[slot] - histogram.missing[slot]
        terms[slot] = x_log_x(scale, above[slot])
        after += above[slot]
        class_terms += terms[slot]
    best, least, n_cuts = 0, np.inf, 0
    for place in range(n_cells - 1):
        slot, weight = slot_at(histogram, place, slots), histogram.weights[place]
        below[slot] += weight
        above[slot] -= weight
        before, after = before + weight, after - weight
        term = x_log_x(scale, below[slot]) + x_log_x(scale, above[slot])
        class_terms += term - terms[slot]
        terms[slot] = term
        low = levels[unsigned(level_at(histogram, place, slots))]
        high = levels[unsigned(level_at(histogram, place + 1, slots))]
        if low + limits.resolution < high and min(before, after) * scale.unit >= limits.min_side:
            n_cuts += 1
            left = x_log_x(scale, before) + x_log_x(scale, after) - class_terms
            if left < least - limits.margin:
                best, least = place, left
    return best, least, n_cuts


@inlined
def random_cut(
    histogram: Histogram, slots: Slots, n_cells: int, levels: Floats, share: float
) -> tuple[int, float]:
    """Cut at a share of the way from the lowest value to the highest, and return the cut itself."""
    low = levels[unsigned(level_at(histogram, 0, slots))]
    high = levels[unsigned(level_at(histogram, n_cells - 1, slots))]
    cut = low * (1 - share) + high * share
    cut, last = cut if low <= cut < high else low, 0
    while levels[unsigned(level_at(histogram, last + 1, slots))] <= cut:
        last += 1
    return last, cut


@inlined
def best_plain_cut(
    histogram: Histogram, scale: WeightScale, slots: Slots, n_cells: int
) -> tuple[int, float]:
    """For whole weights, with every cut allowed."""
    f, bits, below, above = scale.table, scale.bits, histogram.below, histogram.above
    before, after, class_terms = 0, 0, 0.0
    for slot in range(slots.n):
        below[slot], above[slot] = 0, (histogram.totals[slot] - histogram.missing[slot]) >> bits
        after += above[slot]
        class_terms += f[unsigned(above[slot])]
    best, least = 0, np.inf
    for place in range(n_cells - 1):
        slot, weight = slot_at(histogram, place, slots), histogram.weights[place] >> bits
        low, high = below[slot], above[slot]
        below[slot], above[slot] = low + weight, high - weight
        before, after = before + weight, after - weight
        class_terms += (f[unsigned(low + weight)] - f[unsigned(low)]) + (
            f[unsigned(high - weight)] - f[unsigned(high)]
        )
        left = f[unsigned(before)] + f[unsigned(after)] - class_terms
        left += _IF_LEVEL_ENDS[unsigned(ends_level(histogram, place, slots))]
        best = place if left < least else best
        least = min(least, left)
    return best, least


@inlined
def best_two_class_cut(histogram: Histogram, scale: WeightScale, n_cells: int) -> tuple[int, float]:
    """The same for two classes, a and b, whose counts then stay in registers."""
    f, bits, cells = scale.table, unsigned(scale.bits), histogram.cells
    all_a = unsigned(histogram.totals[0] - histogram.missing[0]) >> bits
    all_b = unsigned(histogram.totals[1] - histogram.missing[1]) >> bits
    before = b = unsigned(0)
    best, least = 0, np.inf
    for place in range(n_cells - 1):
        weight, cell = unsigned(histogram.weights[place]) >> bits, cells[place]
        before += weight
        b += weight * unsigned(cell & 1)
        a, after = before - b, all_a + all_b - before
        left = (f[before] - (f[a] + f[b])) + (f[after] - (f[all_a - a] + f[all_b - b]))
        left += _IF_LEVEL_ENDS[unsigned((cell ^ cells[place + 1]) > 1)]
        best = place if left < least else best
        least = min(least, left)
    return best, least
