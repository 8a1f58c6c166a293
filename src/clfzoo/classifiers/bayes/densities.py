"""Each class's distribution over the numeric columns: one normal curve, or one on every value.

John and Langley (1995), "Estimating continuous distributions in Bayesian classifiers". As in Weka,
a column is rounded to its precision, the mean step between its distinct training values, and the
chance of a value is the area over that step.
"""

import math
from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.classifiers.trees.nodes import last_at_most
from clfzoo.core.numeric import SHRINK
from clfzoo.core.sample import Ranks, Rows, Sample
from clfzoo.kernels.jit import inlined, lean_kernel, routine

DEFAULT_PRECISION = 0.01  # for a column with fewer than two values, of an ordinary size
LARGEST = float(np.finfo(np.float64).max)
STEP_IN_DEVIATIONS = 6.0  # no curve is narrower than a step divided by this
LEAST_CHANCE = 1e-75  # so that no single column rules a class out
NARROW, NEAR = 0.3, 5.0  # in deviations: the limits of a series for a step's area
KERNEL_TOLERANCE = 1e-6  # the share of a sum of kernels that may be left out
MEMO_SIZE = 1024  # steps whose chances a prediction remembers; a power of two
AREA_MEMO_SIZE = 8192  # the same, for the distances from a kernel


@dataclass(frozen=True, eq=False)
class Normals:
    columns: Ints
    precision: Floats
    weight: Floats  # these three are columns x classes
    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, train: Sample, columns: Ints) -> "Normals":
        precision = np.empty(len(columns))
        weight, mean, deviation = np.zeros((3, len(columns), train.n_classes))
        n_levels = np.diff(train.ranks.starts).max()
        held, rounded = np.zeros(n_levels + 1, dtype=np.bool_), np.empty(n_levels)
        _fit_normals(train.ranks, columns, train.labels, train.weights, held, rounded,
                     precision, weight, mean, deviation)  # fmt: skip
        return cls(columns, precision, weight, mean, deviation)

    def add_evidence(self, rows: Rows, log_odds: Floats) -> None:
        size = min(MEMO_SIZE, 4 << len(rows).bit_length())  # it is cleared for each column
        steps, memo = np.empty(size), np.empty((size, log_odds.shape[1]))
        widths, log_widths = np.empty((2, log_odds.shape[1]))
        _add_normals(rows.values, self.columns, self.precision, self.mean, self.deviation,
                     steps, memo, widths, log_widths, log_odds)  # fmt: skip

    def lines(self, position: int) -> list[list[str]]:
        figures = {"mean": self.mean, "deviation": self.deviation, "weight": self.weight}
        return [
            [f"  {name}", *(f"{figure:.6g}" for figure in table[position])]
            for name, table in figures.items()
        ]


@dataclass(frozen=True, eq=False)
class Kernels:
    """The kernels of the i-th column and class c are at `starts[i * n_classes + c]` and on."""

    columns: Ints
    precision: Floats
    starts: Ints
    centres: Floats  # ascending
    shares: Floats
    bandwidth: Floats  # columns x classes

    @classmethod
    def of(cls, train: Sample, columns: Ints) -> "Kernels":
        precision, ranks = Normals.of(train, columns).precision, train.ranks
        sizes = np.diff(ranks.starts)[columns]
        room = np.minimum(sizes * train.n_classes, len(train)).sum() + sizes.size * train.n_classes
        bandwidth = np.empty((len(columns), train.n_classes))
        starts, (centres, shares) = np.zeros(bandwidth.size + 1, np.int64), np.empty((2, room))
        table = np.zeros((train.n_classes, sizes.max() + 1))
        _fit_kernels(ranks, columns, train.labels, train.weights, precision, table,
                     starts, centres, shares, bandwidth)  # fmt: skip
        centres, shares = centres[: starts[-1]].copy(), shares[: starts[-1]].copy()
        return cls(columns, precision, starts, centres, shares, bandwidth)

    def add_evidence(self, rows: Rows, log_odds: Floats) -> None:
        memo = np.full((AREA_MEMO_SIZE, 3), np.nan)
        _add_kernels(rows.values, self.columns, self.precision, self.starts, self.centres,
                     self.shares, self.bandwidth, memo, log_odds)  # fmt: skip

    def lines(self, position: int) -> list[list[str]]:
        n_classes = self.bandwidth.shape[1]
        sizes = np.diff(self.starts[position * n_classes :][: n_classes + 1])
        return [
            ["  kernels", *map(str, sizes)],
            ["  bandwidth", *(f"{width:.6g}" for width in self.bandwidth[position])],
        ]


@lean_kernel
def _fit_normals(
    ranks: Ranks,
    columns: Ints,
    labels: Ints,
    weights: Floats,
    held: Flags,
    rounded: Floats,
    precision: Floats,
    weight: Floats,
    mean: Floats,
    deviation: Floats,
) -> None:
    """Naive twin: `naive_chances` in test_naive_bayes.py."""
    for position in range(len(columns)):
        codes = ranks.codes[columns[position]]
        levels = ranks.levels[ranks.starts[columns[position]] : ranks.starts[columns[position] + 1]]
        for code in codes:
            held[code] = True
        held[len(levels)] = False  # marked by missing cells

        n_held = 0
        for level in range(len(levels)):  # without a branch, which a bootstrap would defeat
            rounded[np.uint64(n_held)] = levels[level]
            n_held += held[level]
            held[level] = False
        span, last = 0.0, rounded[n_held - 1] if n_held else 0.0
        for place in range(n_held - 1):
            span += rounded[place + 1] * SHRINK - rounded[place] * SHRINK
        step = min(span / (n_held - 1) / SHRINK, LARGEST) if n_held > 1 else _lone_precision(last)
        precision[position] = step
        # Until the last line, values and means are shrunk, so that no sum overflows.
        for level in range(len(levels)):
            rounded[level] = np.rint(levels[level] / step) * (step * SHRINK)

        for row in range(len(codes)):
            own, label = codes[row], np.uint64(labels[row])
            if own < len(levels):
                weight[position, label] += weights[row]
                mean[position, label] += weights[row] * rounded[own]
        for other in range(weight.shape[1]):
            if weight[position, other] > 0:
                mean[position, other] /= weight[position, other]
        for row in range(len(codes)):  # in steps, whose squares cannot overflow
            own, label = codes[row], np.uint64(labels[row])
            if own < len(levels):
                distance = (rounded[own] - mean[position, label]) * (1 / (step * SHRINK))
                deviation[position, label] += weights[row] * distance * distance
        for other in range(weight.shape[1]):
            steps = math.sqrt(deviation[position, other] / weight[position, other])
            wide = steps > 1 / STEP_IN_DEVIATIONS  # false too for a class with no values
            deviation[position, other] = steps * step if wide else step / STEP_IN_DEVIATIONS
            mean[position, other] = max(-LARGEST, min(mean[position, other] / SHRINK, LARGEST))


@routine
def _lone_precision(value: float) -> float:
    """The step of a column with one value: never lost in that value's rounding, or beyond it."""
    is_ordinary = not value or DEFAULT_PRECISION <= abs(value) <= 1e6
    return DEFAULT_PRECISION if is_ordinary else abs(value) * DEFAULT_PRECISION


@routine
def step_area(distance: float, step: float, deviation: float) -> float:
    """The area under a normal curve over a step that is centred this far above its mean.

    Far in the upper tail the difference rounds to 0, as Weka's does, and predictions depend on it.
    """
    upper = math.erfc(-(distance + step / 2) / deviation * math.sqrt(0.5))
    lower = math.erfc(-(distance - step / 2) / deviation * math.sqrt(0.5))
    return (upper - lower) / 2


@inlined
def log_mean_density(z: float, width: float) -> float:
    """Of the standard normal curve over a narrow step, to 1e-8, by a series."""
    square, spread = z * z, width * width
    correction = (square - 1) / 24 - spread * (square * square + 4 * square - 2) / 2880
    return spread * correction - (square + math.log(2 * math.pi)) / 2


@lean_kernel
def _add_normals(
    values: Floats,
    columns: Ints,
    precision: Floats,
    mean: Floats,
    deviation: Floats,
    memo_steps: Floats,
    memo: Floats,
    widths: Floats,
    log_widths: Floats,
    log_odds: Floats,
) -> None:
    """Naive twin: `naive_chances` in test_naive_bayes.py."""
    for position in range(len(columns)):
        cells, step = values[columns[position]], precision[position]
        for slot in range(len(memo)):
            memo_steps[slot] = np.nan
        for label in range(len(widths)):
            widths[label] = step / deviation[position, label]
            log_widths[label] = math.log(widths[label])
        for row in range(len(cells)):
            if math.isnan(cells[row]):
                continue
            steps = np.rint(cells[row] / step)
            slot = int(steps) & (len(memo) - 1) if abs(steps) < 2.0**62 else 0
            if memo_steps[slot] != steps:
                memo_steps[slot] = steps
                for label in range(log_odds.shape[1]):
                    # In quarters, so that no difference overflows.
                    distance = steps * (step / 4) - mean[position, label] / 4
                    z, width = distance / (deviation[position, label] / 4), widths[label]
                    if width * (abs(z) + 2) < NARROW and abs(z) < NEAR:
                        memo[slot, label] = log_widths[label] + log_mean_density(z, width)
                        continue
                    area = step_area(distance, step / 4, deviation[position, label] / 4)
                    memo[slot, label] = math.log(area if area > LEAST_CHANCE else LEAST_CHANCE)
            for label in range(log_odds.shape[1]):
                log_odds[row, label] += memo[slot, label]


@lean_kernel
def _fit_kernels(
    ranks: Ranks,
    columns: Ints,
    labels: Ints,
    weights: Floats,
    precision: Floats,
    table: Floats,
    starts: Ints,
    centres: Floats,
    shares: Floats,
    bandwidth: Floats,
) -> None:
    """Naive twin: `naive_chances` in test_naive_bayes.py."""
    for position in range(len(columns)):
        column, step = columns[position], precision[position]
        levels = ranks.levels[ranks.starts[column] : ranks.starts[column + 1]]
        for row in range(len(labels)):
            table[np.uint64(labels[row]), ranks.codes[column, row]] += weights[row]
        for label in range(len(table)):
            first = starts[position * len(table) + label]
            end, total = first, 0.0
            for level in range(len(levels)):
                weight = table[label, level]
                if weight > 0:
                    centre = np.rint(levels[level] / step) * step
                    if end == first or centre != centres[end - 1]:
                        centres[end], shares[end] = centre, 0.0
                        end += 1
                    shares[end - 1] += weight
                    total += weight
            for level in range(len(levels) + 1):
                table[label, level] = 0.0
            if end == first:
                centres[end], shares[end], total = 0.0, 1.0, 1.0
                end += 1
            for own in range(first, end):
                shares[own] /= total
            spread = (centres[end - 1] - centres[first]) / math.sqrt(total)
            bandwidth[position, label] = max(spread, step / STEP_IN_DEVIATIONS)
            starts[position * len(table) + label + 1] = end


@lean_kernel
def _add_kernels(
    values: Floats,
    columns: Ints,
    precision: Floats,
    starts: Ints,
    centres: Floats,
    shares: Floats,
    bandwidth: Floats,
    memo: Floats,
    log_odds: Floats,
) -> None:
    """Sum outwards from each value, until the kernels further off can add next to nothing.

    Distances are whole steps, so few differ. A line of `memo` is a density, a distance, an area.
    Naive twin: `naive_chances` in test_naive_bayes.py.
    """
    for density in range(len(starts) - 1):
        position, label = divmod(density, log_odds.shape[1])
        cells, step = values[columns[position]], precision[position]
        first, end, per_step = starts[density], starts[density + 1], 1 / step
        for row in range(len(cells)):
            if math.isnan(cells[row]):
                continue
            value, total = np.rint(cells[row] / step) * step, 0.0
            nearest = first + last_at_most(centres[first:end], value)
            above = nearest + (centres[nearest] < value)
            for start, stop, way in ((above, end, 1), (above - 1, first - 1, -1)):
                for other in range(start, stop, way):
                    distance = centres[np.uint64(other)] - value
                    steps = np.rint(distance * per_step)
                    is_whole = abs(steps) < 2.0**52
                    slot = np.uint64(int(steps) & (AREA_MEMO_SIZE - 1) if is_whole else 0)
                    if memo[slot, 0] != density or memo[slot, 1] != steps or not is_whole:
                        memo[slot, 0], memo[slot, 1] = density, steps
                        distance = steps * step if is_whole else distance
                        memo[slot, 2] = step_area(distance, step, bandwidth[position, label])
                    total += memo[slot, 2] * shares[np.uint64(other)]
                    if memo[slot, 2] <= total * KERNEL_TOLERANCE:
                        break
            log_odds[row, label] += math.log(total if total > LEAST_CHANCE else LEAST_CHANCE)
