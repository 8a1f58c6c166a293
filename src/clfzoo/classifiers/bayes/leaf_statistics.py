"""What a leaf of a Hoeffding tree learns from the rows that stream past it.

A numeric column is summed up as a normal curve for each class, and cut at one of ten even steps
(Pfahringer, Holmes and Kirkby, 2008, "Handling numeric attributes in Hoeffding trees"). As in
Weka, a count starts at 1 when its first row arrives.
"""

import math
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.bayes.densities import (
    LEAST_CHANCE,
    STEP_IN_DEVIATIONS,
    log_mean_density,
    step_area,
)
from clfzoo.kernels.jit import inlined, lean_kernel, routine

N_CUTS = 10
NO_SPLIT = -1
WEIGHT, MEAN, SQUARES, LOW, HIGH, DEVIATION, LOG_WIDTH = range(7)
_LOG_LEAST_CHANCE = math.log(LEAST_CHANCE)


class Stream(NamedTuple):
    cells: Floats  # rows x columns
    labels: Ints
    weights: Floats
    arity: Ints
    starts: Ints  # of each nominal column's lines in `Statistics.counts`
    steps: Floats  # each numeric column's precision


class SplitRule(NamedTuple):
    grace_period: float
    log_odds: float  # the logarithm of 1 / the chance of a wrong choice
    tie_threshold: float
    min_branch: float
    is_gini: bool
    has_stale_deviations: bool


class Statistics(NamedTuple):
    class_weights: Floats  # with those that the split above foresaw
    curves: Floats  # columns x classes x (WEIGHT and the rest)
    counts: Floats  # nominal values x classes

    @classmethod
    def new(cls, stream: Stream, inherited: Floats) -> "Statistics":
        curves = np.zeros((len(stream.arity), len(inherited), LOG_WIDTH + 1))
        curves[:, :, [LOW, HIGH, DEVIATION]] = np.inf, -np.inf, np.inf
        return cls(inherited.copy(), curves, np.zeros((stream.starts[-1], len(inherited))))


@lean_kernel
def watch(
    stream: Stream, rows: Ints, rule: SplitRule, leaf: Statistics, trial: Floats, best: Floats
) -> tuple[int, int, float, float]:
    """Read rows until the leaf should split, and leave in `best` its branches x classes.

    Returns the rows read, the column or NO_SPLIT, the cut, and the weight since the last attempt.
    Naive twin: `naive_first_split` in test_hoeffding_tree.py.
    """
    last_attempt = total = _sum(leaf.class_weights)
    for position in range(len(rows)):
        _observe(stream, rows[position], False, leaf)
        total = _sum(leaf.class_weights)
        if total - last_attempt <= rule.grace_period:
            continue
        last_attempt, n_seen = total, 0
        for weight in leaf.class_weights:
            n_seen += weight > 0
        if n_seen < 2:
            continue
        column, cut, first, second = _rank_splits(stream, rule, leaf, trial, best)
        span = 1.0 if rule.is_gini else math.log2(n_seen)
        bound = span * math.sqrt(rule.log_odds / (2 * total))
        if first > 0 and (first - second > bound or bound < rule.tie_threshold):
            return position + 1, column, cut, 0.0
    return len(rows), NO_SPLIT, 0.0, total - last_attempt


@lean_kernel
def lead_of_bayes(
    stream: Stream, rows: Ints, is_judged: bool, leaf: Statistics, seen: Floats, odds: Floats
) -> float:
    """Fit naive Bayes row by row. Return the weight that it foretold, less the majority's.

    Naive twin: `naive_lead` in test_hoeffding_tree.py.
    """
    curves, lead = leaf.curves, 0.0
    for column in range(len(curves)):
        for label in range(len(seen)):
            _refresh(curves[column, label], stream.steps[column])
    for row in rows:
        actual = stream.labels[row]
        if is_judged:
            _log_odds(stream, row, leaf, seen, odds)
            bayes = majority = 0
            for label in range(len(seen)):
                if odds[label] > odds[bayes] + 1e-9:
                    bayes = label
                if leaf.class_weights[label] > leaf.class_weights[majority]:
                    majority = label
            lead += stream.weights[row] * (int(bayes == actual) - int(majority == actual))
        _observe(stream, row, True, leaf)
        seen[actual] += stream.weights[row]
        for column in range(len(curves)):
            if not stream.arity[column]:
                _refresh(curves[column, actual], stream.steps[column])
    return lead


@inlined
def _observe(stream: Stream, row: int, is_rounded: bool, leaf: Statistics) -> None:
    label, weight = stream.labels[row], stream.weights[row]
    leaf.class_weights[label] += weight + (leaf.class_weights[label] == 0)
    for column in range(len(stream.arity)):
        cell, curve = stream.cells[row, column], leaf.curves[column, label]
        if cell != cell:
            continue
        curve[WEIGHT] += weight
        if stream.arity[column]:
            leaf.counts[stream.starts[column] + int(cell), label] += weight
            continue
        if is_rounded:
            cell = np.rint(cell / stream.steps[column]) * stream.steps[column]
        distance = cell - curve[MEAN]
        curve[MEAN] += distance * (weight / curve[WEIGHT])
        curve[SQUARES] += weight * abs(distance * (cell - curve[MEAN]))
        curve[LOW] = cell if cell < curve[LOW] else curve[LOW]
        curve[HIGH] = cell if cell > curve[HIGH] else curve[HIGH]


@inlined
def _refresh(curve: Floats, step: float) -> None:
    deviation, least = math.sqrt(curve[SQUARES] / curve[WEIGHT]), step / STEP_IN_DEVIATIONS
    curve[DEVIATION] = deviation if deviation > least else least
    curve[LOG_WIDTH] = math.log(step / curve[DEVIATION])


@inlined
def _log_odds(stream: Stream, row: int, leaf: Statistics, seen: Floats, odds: Floats) -> None:
    for label in range(len(seen)):
        total, product = 0.0, seen[label] + 1
        for column in range(len(stream.arity)):
            cell, curve = stream.cells[row, column], leaf.curves[column, label]
            if cell != cell:
                continue
            if stream.arity[column]:
                count = leaf.counts[stream.starts[column] + int(cell), label]
                product *= (count + 1) / (curve[WEIGHT] + stream.arity[column])
                if product < 1e-200:
                    total, product = total + math.log(product), 1.0
            else:
                step = stream.steps[column]
                total += _log_area(np.rint(cell / step) * step - curve[MEAN], step, curve)
        odds[label] = total + math.log(product)


@inlined
def _log_area(distance: float, step: float, curve: Floats) -> float:
    """The log of `step_area`. Where the step is narrow, a series gives it to seven digits."""
    score, width = distance / curve[DEVIATION], step / curve[DEVIATION]
    if not -25 < score < 15:
        return _LOG_LEAST_CHANCE
    if score < 6 and width * (abs(score) + 1) < 0.4:
        log_area = curve[LOG_WIDTH] + log_mean_density(score, width)
    else:
        log_area = math.log(step_area(distance, step, curve[DEVIATION]) + 1e-300)
    return log_area if log_area > _LOG_LEAST_CHANCE else _LOG_LEAST_CHANCE


@inlined
def _rank_splits(
    stream: Stream, rule: SplitRule, leaf: Statistics, trial: Floats, best: Floats
) -> tuple[int, float, float, float]:
    """The best column, its cut, its merit, and the merit of the next best column."""
    before = _impurity(leaf.class_weights, rule.is_gini)
    winner, winning_cut, first, second = NO_SPLIT, 0.0, -np.inf, -np.inf
    for column in range(len(stream.arity)):
        curves, arity = leaf.curves[column], stream.arity[column]
        low, high, own, to_beat = np.inf, -np.inf, -np.inf, first
        for label in range(len(curves)):
            low = curves[label, LOW] if curves[label, LOW] < low else low
            high = curves[label, HIGH] if curves[label, HIGH] > high else high
        for step in range(1 if arity else N_CUTS if low < high else 0):
            cut, n_branches = low + (high - low) / (N_CUTS + 1) * (step + 1), arity if arity else 2
            for label in range(len(curves)):
                for value in range(arity):
                    count = leaf.counts[stream.starts[column] + value, label]
                    trial[value, label] = count + (count > 0)
                if not arity:
                    trial[0, label] = _weight_up_to(cut, curves[label], rule.has_stale_deviations)
                    trial[1, label] = curves[label, WEIGHT] - trial[0, label]
            merit = before - _impurity_after(trial, n_branches, rule)
            if merit > own and merit > to_beat:
                winner, winning_cut = column, cut
                for branch in range(n_branches):
                    for label in range(len(curves)):
                        best[branch, label] = trial[branch, label]
            own = merit if merit > own else own
        first, second = (own, first) if own > first else (first, own if own > second else second)
    return winner, winning_cut, first, second


@inlined
def _weight_up_to(cut: float, curve: Floats, is_stale: bool) -> float:
    if cut < curve[LOW] or cut > curve[HIGH]:
        return 0.0 if cut < curve[LOW] else curve[WEIGHT]
    previous, curve[DEVIATION] = curve[DEVIATION], math.sqrt(curve[SQUARES] / curve[WEIGHT])
    deviation = previous if is_stale else curve[DEVIATION]
    if not deviation:
        return curve[WEIGHT] if cut >= curve[MEAN] else 0.0
    return curve[WEIGHT] * math.erfc((curve[MEAN] - cut) / deviation * math.sqrt(0.5)) / 2


@inlined
def _impurity_after(branches: Floats, n_branches: int, rule: SplitRule) -> float:
    total = left = 0.0
    for branch in range(n_branches):
        total += _sum(branches[branch])
    n_large = 0
    for branch in range(n_branches):
        share = _sum(branches[branch]) / total
        n_large += share > (0.0 if rule.is_gini else rule.min_branch)
        left += share * _impurity(branches[branch], rule.is_gini)
    return left if n_large >= 2 else np.inf


@routine
def _impurity(weights: Floats, is_gini: bool) -> float:
    total, impurity = _sum(weights), 0.0
    for weight in weights:
        if weight > 0:
            share = weight / total
            impurity += share * (1 - share if is_gini else -math.log2(share))
    return impurity


@routine
def _sum(weights: Floats) -> float:
    total = 0.0
    for weight in weights:
        total += weight
    return total
