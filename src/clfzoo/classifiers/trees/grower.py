"""The grower behind every tree: top-down induction (Quinlan, 1986), depth first on a stack."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Codes, Flags, Floats, Ints
from clfzoo.classifiers.trees.criteria import (
    GAIN_RATIO,
    GAP_BRANCH,
    ROUNDING,
    SPREAD_GAPS,
    TEST,
    Scale,
    information,
    x_log_x_table,
)
from clfzoo.classifiers.trees.nodes import NODE, TOLERANCE, Records, Trees
from clfzoo.classifiers.trees.piles import (
    VISIT,
    Pile,
    Training,
    add_gaps,
    count_classes,
    fraction_bits,
    has_room,
    in_units,
    queue_branches,
    sort_by_branch,
    stack_rows,
)
from clfzoo.classifiers.trees.splitter import (
    NO_TEST,
    Place,
    Rules,
    c45_min_side,
    choose_by_ratio,
    rate_column,
)
from clfzoo.classifiers.trees.tallies import Tally, assign_slots, tally_column
from clfzoo.core.draws import State, below, new_state
from clfzoo.core.jit import inlined, lean_kernel
from clfzoo.core.sample import Sample

# Whole weights get a table of x log x, unless it would be longer than this and than the sample.
_TABLE_LIMIT = 2**20
_NO_ROOM = -1


class Search(NamedTuple):
    """What the choice of a test needs, besides the rows."""

    tests: Records  # by column
    order: Codes  # the columns, as last drawn
    state: State
    averaged: Flags  # for C4.5: the columns that count towards the average gain,
    copies: Ints  # and the number of rows that each row stands for


def grow_tree(train: Sample, rules: Rules, seed: int = 0) -> Trees:
    (tree,) = grow_trees(train, train.weights[np.newaxis], rules, seed)
    return tree


def grow_trees(train: Sample, bags: Floats | Ints, rules: Rules, seed: int) -> Iterator[Trees]:
    """Grow a tree on each row of `bags`, which weights the sample's rows. They come in batches."""
    data = Training.of(train)
    scale, units = _in_scale(bags)
    tally = Tally.empty(data, train.n_classes)
    search = _new_search(train, scale, rules, seed)
    n_nodes, pile_size = (2 * len(bags) + 2) * len(train) + 64, 8 * len(train)
    while len(units):
        roots = np.empty(len(units), dtype=np.int64)
        out = Trees(np.empty(n_nodes, NODE), np.empty((n_nodes, train.n_classes)), roots)
        pile, visits = Pile.empty(pile_size, data.arity), np.empty(pile_size // 4, VISIT)
        n_grown, used = _grow(data, units, scale, rules, search, tally, pile, visits, out)
        if n_grown:
            yield Trees(out.nodes[:used].copy(), out.counts[:used].copy(), roots[:n_grown])
        units, n_nodes, pile_size = units[n_grown:], 2 * n_nodes, 2 * pile_size


def _in_scale(bags: Floats | Ints) -> tuple[Scale, Ints]:
    total = float(bags.sum(axis=1).max())
    bits, counted = fraction_bits(total), bags.dtype.kind == "i"
    whole = total <= max(_TABLE_LIMIT, 4 * bags.shape[1]) and (counted or not (bags % 1).any())
    table = x_log_x_table(int(total).bit_length() if whole else 0)
    return Scale(2.0**-bits, bits, whole, table), bags << bits if counted else in_units(bags, bits)


def _new_search(train: Sample, scale: Scale, rules: Rules, seed: int) -> Search:
    n_columns = len(train.arity)
    copies = train.weights.astype(np.int64) if scale.whole else np.ones(len(train), dtype=np.int64)
    # Columns with nearly a value for each row would lift the average above every honest test.
    averaged = train.arity < 0.3 * copies.sum() - TOLERANCE
    averaged |= not averaged.any()
    order = np.arange(n_columns, dtype=np.uint32)
    return Search(np.empty(n_columns, TEST), order, new_state(seed), averaged, copies)


@lean_kernel
def _grow(
    data: Training,
    bags: Ints,
    scale: Scale,
    rules: Rules,
    search: Search,
    tally: Tally,
    pile: Pile,
    visits: Records,
    out: Trees,
) -> tuple[int, int]:
    """Grow trees until the room runs out. Return how many are complete, and their node count."""
    n_nodes = 0
    for tree in range(len(bags)):
        if n_nodes == len(out.nodes):
            return tree, n_nodes
        out.roots[tree] = n_nodes
        stack_rows(pile, bags[tree], visits[0])
        visits[0].node, visits[0].stage, visits[0].whole = n_nodes, 0, scale.whole
        out.nodes[n_nodes].value = 0
        n_nodes, n_visits = n_nodes + 1, 1
        while n_visits:
            n_visits -= 1
            visit = visits[n_visits]
            if not has_room(pile, visit):
                return tree, out.roots[tree]
            add_gaps(pile, visit)
            count_classes(pile, data.labels, visit, tally.totals)
            node, depth = out.nodes[visit.node], visit.stage
            errors = _make_leaf(node, out.counts[visit.node], tally.totals, scale.unit)
            too_small = node.weight < 2 * rules.min_leaf - TOLERANCE
            if errors < TOLERANCE or too_small or depth == rules.max_depth:
                continue
            local = Scale(scale.unit, scale.bits, visit.whole, scale.table)
            column = _choose_column(data, local, rules, search, tally, pile, visit)
            if column == NO_TEST:
                continue
            test = search.tests[column]
            n_branches = sort_by_branch(pile, data, visit, column, test.pivot)
            if rules.criterion == GAP_BRANCH:
                pile.ends[2], n_branches = visit.end, 3
            n_filled = min(n_branches, visit.end - visit.start)
            if n_nodes + n_branches > len(out.nodes) or n_visits + n_filled > len(visits):
                return tree, out.roots[tree]
            visit.stage = depth + 1
            first, n_visits = n_visits, queue_branches(pile, visits, n_visits, n_visits, n_branches)
            node.column, node.cut = column, _cut(data, rules, column, test)
            node.first_child = n_nodes
            node.n_children = n_branches if rules.empty_leaves else n_visits - first
            _add_children(out, node, visits[first:n_visits], rules.empty_leaves)
            n_nodes += node.n_children
    return len(bags), n_nodes


@inlined
def _make_leaf(node: np.record, counts: Floats, totals: Ints, unit: float) -> float:
    """Record a node's classes, and return the weight of the rows outside the largest."""
    total = most = 0
    for label in range(len(totals)):
        counts[label] = totals[label] * unit
        total += totals[label]
        most = max(most, totals[label])
    node.column = node.n_children = node.first_child = 0
    node.cut, node.weight = 0.0, total * unit
    return (total - most) * unit


@inlined
def _choose_column(
    data: Training,
    scale: Scale,
    rules: Rules,
    search: Search,
    tally: Tally,
    pile: Pile,
    visit: np.record,
) -> int:
    n_slots = assign_slots(tally, pile, data.labels, visit)
    before, total = information(scale, tally.totals, 0, n_slots)
    place, order = Place(n_slots, total, before), search.order
    best, best_gain = NO_TEST, TOLERANCE
    for drawn in range(len(order)):
        if drawn >= rules.n_draws and best != NO_TEST:
            break
        if rules.n_draws < len(order) or rules.random_ties:
            other = np.uint64(drawn + below(search.state, len(order) - drawn))
            order[drawn], order[other] = order[other], order[drawn]
        column = order[drawn]
        codes, test, nominal = data.codes[column], search.tests[column], data.arity[column] > 0
        levels = data.levels[data.starts[column] : data.starts[column + 1]]
        n_held, gap_weight = tally_column(tally, pile, codes, visit, len(levels), n_slots)
        if rules.criterion == GAIN_RATIO and not (nominal or scale.whole):
            side = c45_min_side(rules, (total - gap_weight) * scale.unit, len(tally.totals))
            if not _has_rows(pile, visit, codes, len(levels), search.copies, 2 * side):
                n_held = 0
        rate_column(tally, scale, rules, place, levels, nominal, n_held, gap_weight, test)
        wins_tie = column < best and not rules.random_ties
        if test.gain > best_gain + (-ROUNDING if wins_tie else ROUNDING):
            best, best_gain = np.int64(column), test.gain
    if rules.criterion == GAIN_RATIO:
        return choose_by_ratio(search.tests, search.averaged)
    if rules.check_leaves and best != NO_TEST and not search.tests[best].viable:
        return NO_TEST
    return best


@inlined
def _has_rows(
    pile: Pile, visit: np.record, codes: Codes, missing: int, copies: Ints, wanted: float
) -> bool:
    """Whether enough rows have a value. C4.5 counts them before a cut, whatever they weigh."""
    found = 0
    for at in range(visit.start, visit.end):
        if codes[pile.rows[at]] != missing:
            found += copies[pile.rows[at]]
            if found > wanted - TOLERANCE:
                return True
    return False


@inlined
def _cut(data: Training, rules: Rules, column: int, test: np.record) -> float:
    if data.arity[column]:
        return float(test.pivot)
    low = data.levels[data.starts[column] + test.pivot]
    high = data.levels[data.starts[column] + test.next_level]
    middle = low / 2 + high / 2
    if rules.criterion == SPREAD_GAPS or middle == high:  # the middle itself goes up
        middle = math.nextafter(middle, -math.inf)
    return max(middle, low)


@inlined
def _add_children(out: Trees, node: np.record, visits: Records, empty_leaves: bool) -> None:
    if empty_leaves:
        for branch in range(node.n_children):
            child = out.nodes[node.first_child + branch]
            child.column = child.n_children = child.first_child = 0
            child.value, child.cut, child.weight = branch, 0.0, 0.0
            for label in range(out.counts.shape[1]):
                out.counts[node.first_child + branch, label] = 0.0
    for place in range(len(visits)):
        branch = visits[place].node
        visits[place].node = node.first_child + (branch if empty_leaves else place)
        out.nodes[visits[place].node].value = branch
