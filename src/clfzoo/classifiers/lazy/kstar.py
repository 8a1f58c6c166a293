"""K*, nearest neighbours under an entropic distance (Cleary and Trigg, 1995)."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from clfzoo.arrays import Codes, Flags, Floats, Ints
from clfzoo.core.learner import Learner, Model, Prediction
from clfzoo.core.parameters import WekaOption, parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.kernels.jit import inlined, lean_kernel
from clfzoo.kernels.simd import (
    MAX_EXPONENT,
    WIDTH,
    Singles,
    at_most,
    exp_as_ratio,
    load,
    padded,
    spread,
    total,
)

BLOCK_CELLS = 2**20  # queries x training rows
MIN_RATE = 0.01  # Weka's, for each unit of a numeric column
MAX_SPAN = 20_000  # of a column to which that rate applies
TIE = 1e-5  # Weka's: distances this close count as equal
MAX_LOG_POWER = 200.0  # keeps the powers, and so their sums, finite
MAX_STEPS = 60


class KStarLearner(Learner):
    """Lets every training row vote, by the chance that random changes turn it into the new row.

    Each column's scale is set for each new value, so it suits mixed and skewed columns and missing
    values. Time grows with the training rows times the predicted rows.

    As in Weka, a numeric column's influence fades at least as fast as exp(-0.01 x difference), and
    for a row with missing values, earlier columns count for more than later ones.

    Differences from Weka: that least rate is dropped for a column that spans over 20,000, which it
    would let outvote all the others. Row weights count as copies, where Weka takes none. Chances
    are kept as logarithms, so a row far from all others is still classified; Weka gives it the
    first class.
    """

    blend: float = parameter(
        default=20.0,
        doc="The percentage of rows with a say in each column: 0 is the nearest alone, 100 all.",
        weka="-B",
        at_least=0,
        at_most=100,
    )
    missing: Literal["average", "farthest"] = parameter(
        default="average",
        doc="Whether a missing training value is as near as the average value, or the farthest.",
        weka=WekaOption("-M", values={"a": "average", "m": "farthest"}),
    )

    def learn(self, train: Sample, seed: int) -> "KStarModel":
        codes, starts, levels = train.ranks
        # One slot for each level of the whole table, and after each column's one for missing.
        first_slots = starts + np.arange(len(starts))
        slots = codes + first_slots[:-1, None]
        weights = np.tile(train.weights / train.weights.sum(), len(codes))
        shares = np.bincount(slots.ravel(), weights, first_slots[-1]).astype(np.float64)
        values = np.insert(levels, starts[1:], np.nan)
        kept = (shares > 0) | np.isnan(values)
        new_slots = np.concatenate([[0], kept.cumsum()])
        columns = Columns(
            train.arity > 0,
            new_slots[first_slots],
            values[kept],
            shares[kept],
            new_slots[slots].astype(np.uint32),
        )
        votes = np.eye(train.n_classes)[train.labels] * train.weights[:, None]
        min_rates = _min_rates(columns.values, columns.starts)
        return KStarModel(*columns, votes, self.blend / 100, self.missing == "average", min_rates)

    @property
    def weights_are_copies(self) -> bool:
        return True


def _min_rates(values: Floats, starts: Ints) -> Floats:
    """Each column's least rate of decay. One with no values compares NaN, and so gets none."""
    lowest, highest = values[starts[:-1]], values[starts[1:] - 2]
    return np.where(highest <= lowest + MAX_SPAN, MIN_RATE, 0.0)


class Columns(NamedTuple):
    """Column c has the slots from `starts[c]` up to `starts[c + 1]`; the last means missing."""

    nominal: Flags
    starts: Ints
    values: Floats  # for each slot
    shares: Floats  # for each slot, of the training weight
    slots: Codes  # columns x training rows


@dataclass(frozen=True, eq=False)
class KStarModel(Model):
    nominal: Flags
    starts: Ints
    values: Floats
    shares: Floats
    slots: Codes
    votes: Floats  # training rows x classes
    blend: float
    average_missing: bool
    min_rates: Floats  # of decay, for each column

    def predict(self, rows: Rows) -> Prediction:
        step = max(1, BLOCK_CELLS // len(self.votes))
        votes = np.empty((len(rows), self.votes.shape[1]))
        for first in range(0, len(rows), step):
            chances = self.log_chances(rows.values[:, first : first + step].copy())
            chances -= chances.max(axis=1, keepdims=True)
            votes[first : first + step] = np.exp(chances, out=chances) @ self.votes
        return Prediction.of(votes / votes.sum(axis=1, keepdims=True))

    def log_chances(self, queries: Floats) -> Floats:
        """From columns x queries to queries x training rows, up to a constant for each query."""
        distances, shares = np.zeros((2, padded(np.diff(self.starts).max())), dtype=np.float32)
        work = _Work(np.empty(len(self.values)), np.empty(len(self.votes)), distances, shares)
        columns = Columns(self.nominal, self.starts, self.values, self.shares, self.slots)
        chances = np.zeros((queries.shape[1], len(self.votes)))
        order, powers = queries.argsort(axis=1), _powers(np.isnan(queries))
        _add_columns(
            columns,
            queries,
            order,
            powers,
            self.min_rates,
            self.blend,
            self.average_missing,
            work,
            chances,
        )
        return chances


def _powers(missing: Flags) -> Floats:
    """The power to which each column's chance is raised, for each query.

    After each known column, Weka raises the product to make up for the missing values so far.
    """
    n_attributes = len(missing) + 1  # with the class
    growth = np.where(missing, 0.0, -np.log1p(-missing.cumsum(axis=0) / n_attributes))
    return np.exp(np.minimum(growth[::-1].cumsum(axis=0)[::-1], MAX_LOG_POWER))


class _Work(NamedTuple):
    by_slot: Floats  # log chances for one value of one column
    by_row: Floats
    distances: Singles  # for one column's slots: beyond the nearest, from 0 to 1
    shares: Singles


@lean_kernel
def _add_columns(
    columns: Columns,
    queries: Floats,
    order: Ints,
    powers: Floats,
    min_rates: Floats,
    blend: float,
    average_missing: bool,
    work: _Work,
    chances: Floats,
) -> None:
    """Queries come in each column's order, so that a table is made once for each distinct value.

    Naive twin: `naive_column` in test_kstar.py.
    """
    by_slot, by_row = work.by_slot, work.by_row
    for column in range(len(queries)):
        start, missing = columns.starts[column], columns.starts[column + 1] - 1
        if missing - start < 2:
            continue
        values, shares = columns.values[start:missing], columns.shares[start:missing]
        table = by_slot[start:missing]
        tabled = np.nan
        for position in range(len(chances)):
            query = order[column, position]
            value = queries[column, query]
            if value != value:
                break
            if value != tabled:
                tabled = value
                if columns.nominal[column]:
                    average, farthest = _nominal_table(values, shares, value, blend, table)
                else:
                    average, farthest = _numeric_table(
                        values, shares, value, blend, min_rates[column], work, table
                    )
                by_slot[missing] = average if average_missing else farthest
                for row in range(len(by_row)):
                    by_row[row] = by_slot[columns.slots[column, row]]
            power = powers[column, query]
            for row in range(len(by_row)):
                chances[query, row] += power * by_row[row]


@inlined
def _nominal_table(
    values: Floats, shares: Floats, value: float, blend: float, table: Floats
) -> tuple[float, float]:
    """Fill in each value's log chance. Return those of the average and of the farthest row."""
    same = known = 0.0
    for level in range(len(values)):
        known += shares[level]
        same += shares[level] if values[level] == value else 0.0
    same /= known
    other = 1.0 - same
    sphere = same + blend * other
    # The root of (same + other * c) ** 2 = sphere * (same + other * c ** 2) between 0 and 1.
    chance = same * blend / (same + math.sqrt(same * sphere * (1.0 - blend))) if same else 1.0
    farthest = math.log(chance + 1e-12)
    for level in range(len(values)):
        table[level] = 0.0 if values[level] == value else farthest
    return math.log(same + other * chance), farthest


@inlined
def _numeric_table(
    values: Floats,
    shares: Floats,
    value: float,
    blend: float,
    min_rate: float,
    work: _Work,
    table: Floats,
) -> tuple[float, float]:
    """As `_nominal_table`, with chances that fall exponentially with the distance."""
    nearest, reach, known = np.inf, 0.0, 0.0
    for level in range(len(values)):
        distance = table[level] = min(abs(values[level] - value), 1e308)
        nearest = distance if distance < nearest else nearest
        reach = distance if distance > reach else reach
        known += shares[level]
    reach -= nearest
    tie = TIE * (reach if reach < 1.0 else 1.0)
    tied = 0.0
    per_reach, per_known = 1.0 / (reach + 1e-300), 1.0 / known
    for level in range(len(values)):
        table[level] -= nearest
        work.distances[level] = table[level] * per_reach
        work.shares[level] = shares[level] * per_known
        if table[level] <= tie:
            tied += shares[level] * per_known
    for level in range(len(values), (len(values) + WIDTH - 1) // WIDTH * WIDTH):
        work.shares[level] = 0.0
    sphere = tied + blend * (1.0 - tied)
    rate, average = _rate_for(work, len(values), sphere, min_rate * reach)
    for level in range(len(values)):
        table[level] *= -rate * per_reach
    return math.log(average), -rate * per_reach * reach


@inlined
def _rate_for(work: _Work, n_levels: int, sphere: float, min_rate: float) -> tuple[float, float]:
    """Find the rate of decay at which this share of the rows has a say, and the average chance.

    That share, the sphere of influence, is mean(chance) ** 2 / mean(chance ** 2). Newton's method
    runs on logarithms, within a bracket.
    """
    low, high = math.log(min_rate + 1e-6), 40.0
    log_rate = low if low > 3.0 else 3.0
    rate = mean = 1.0
    for _ in range(MAX_STEPS):
        rate = math.exp(log_rate)
        chances = squares = moments = square_moments = spread(0.0)
        for start in range(0, n_levels, WIDTH):
            decay = at_most(load(work.distances, start) * rate, MAX_EXPONENT)
            top, bottom = exp_as_ratio(decay)
            chance = bottom / top
            weighted = chance * load(work.shares, start)
            chances, moments = chances + weighted, moments + weighted * decay
            weighted = weighted * chance
            squares, square_moments = squares + weighted, square_moments + weighted * decay
        mean, mean_square = float(total(chances)), float(total(squares))
        excess = math.log(mean * mean / mean_square / sphere)
        if excess > 0.0:
            low = log_rate
        else:
            high = log_rate
        if abs(excess) < 1e-4 or high - low < 1e-4:
            break
        slope = 2.0 * (total(moments) / mean - total(square_moments) / mean_square)
        log_rate += excess / (slope + abs(excess) / 3 + 1e-30)
        if not low < log_rate < high:
            log_rate = (low + high) / 2
    return rate, mean
