"""Exact nearest neighbours under the distance of Aha, Kibler and Albert (1991).

Numeric columns are scaled to their range, and nominal values differ by 0 or 1. A missing value is
as far away as it could be. Rows that tie with the k-th nearest are all kept.

For the usual, Euclidean distance, a pass in single precision picks out the candidates, which are
then measured in double precision. Any other distance is measured to every row.
"""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core.sample import Rows
from clfzoo.kernels.jit import inlined, lean_kernel
from clfzoo.kernels.simd import (
    WIDTH,
    Singles,
    aligned_zeros,
    at_least,
    at_most,
    load,
    spread,
    store,
)

MAX_PAIRS = 2**20  # in a block of results, unless one query alone has more
LARGEST = float(np.finfo(np.float64).max)
TILE = 4 * WIDTH  # rows whose sums stay in registers


class Neighbours(NamedTuple):
    """Pairs of a query and a stored row, for the queries from `first` up to `stop`, in order."""

    first: int
    stop: int
    query: Ints  # counted from `first`
    row: Ints
    rank: Ints  # how many stored rows are strictly nearer
    squared_distance: Floats


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    scaled: Floats  # columns x stored rows
    tiles: Singles  # the same, as tiles x columns x TILE, flat
    nominal: Flags
    low: Floats
    high: Floats
    digest: str  # equal for equal rows, so that models of them can share a search
    power: float = 2.0  # of the Minkowski distance; infinity takes the largest difference
    is_normalized: bool = True  # if not, `scaled` holds the cells as they are

    @classmethod
    def of(cls, rows: Rows, power: float = 2.0, normalize: bool = True) -> "NeighbourIndex":
        values, nominal = rows.values, rows.arity > 0
        low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        low[nominal], high[nominal] = 0.0, 1.0
        scaled = values / 2  # halves cannot overflow
        scaled -= low[:, None] / 2
        scaled /= np.where(high > low, high / 2 - low / 2, 1.0)[:, None]
        tiles = aligned_zeros(len(values) * -(-len(rows) // TILE) * TILE)
        by_column = tiles.reshape(-1, len(values), TILE).swapaxes(0, 1)
        n_full, rest = divmod(len(rows), TILE)
        by_column[:, :n_full] = scaled[:, : n_full * TILE].reshape(len(values), n_full, TILE)
        by_column[:, n_full:, :rest] = scaled[:, np.newaxis, n_full * TILE :]
        digest = hashlib.sha256(values.data).hexdigest()
        cells = scaled if normalize else values.copy()
        return cls(cells, tiles, nominal, low, high, digest, power, normalize)

    def distances(self, rows: Rows, first: int) -> Floats:
        """Queries x stored rows, for a bounded number of `rows` from the `first` on."""
        n_stored = self.scaled.shape[1]
        distances = np.zeros((min(len(rows) - first, max(1, MAX_PAIRS // n_stored)), n_stored))
        _measure_all(self._stored, self.power, self.is_normalized, rows.values, first, distances)
        if self.power != math.inf:
            with np.errstate(over="ignore"):
                distances **= 1 / self.power
        return np.fmin(distances, math.sqrt(LARGEST), out=distances)

    def search(self, rows: Rows, k: int, groups: Ints | None = None) -> Iterator[Neighbours]:
        """Yield the k nearest stored rows of each of `rows`, in blocks of bounded size.

        To search among the stored rows themselves, give their `groups`: a row's own is skipped.
        """
        if groups is None:
            # Each round of boosting asks the same of the same rows.
            key = ("neighbours", self.digest, self.power, self.is_normalized, k)
            block = rows.shared(key, lambda: self._block(rows, 0, k, None))
        else:
            block = self._block(rows, 0, k, groups)
        yield block
        while block.stop < len(rows):
            block = self._block(rows, block.stop, k, groups)
            yield block

    @property
    def _stored(self) -> "_Stored":
        return _Stored(self.scaled, self.tiles, self.nominal, self.low, self.high)

    def _block(self, rows: Rows, first: int, k: int, groups: Ints | None) -> Neighbours:
        n_columns, n_stored = self.scaled.shape
        k = min(k, n_stored)
        if self.power != 2 or not self.is_normalized:
            return _nearest_of(self.distances(rows, first), first, k, groups)
        room = n_stored + min(MAX_PAIRS, 8 * k * len(rows))
        query, row, rank = np.empty((3, room), dtype=np.int64)
        found = _Found(query, row, rank, np.empty(room))
        n_buckets = 2 * WIDTH * (1 + k // WIDTH)
        work = _Work(
            np.empty((n_columns, 4)),
            np.empty((n_columns, 4), dtype=np.float32),
            aligned_zeros(n_stored + n_buckets + TILE),
            aligned_zeros(n_buckets),
            np.empty(k),
        )
        groups = np.empty(0, np.int64) if groups is None else groups.astype(np.int64)
        stop, n_pairs = _search(self._stored, rows.values, first, groups, work, found)
        pairs: list[Any] = [part[:n_pairs] for part in found]
        return Neighbours(first, stop, *pairs)


def _nearest_of(distances: Floats, first: int, k: int, groups: Ints | None) -> Neighbours:
    stop = first + len(distances)
    if groups is not None:
        distances[groups[first:stop, np.newaxis] == groups] = np.inf
    kth = np.partition(distances, k - 1, axis=1)[:, k - 1 : k]
    query, row = np.nonzero(distances <= np.minimum(kth, LARGEST))
    found = distances[query, row]
    # Complex numbers sort by their real part and then by their imaginary one.
    keys = query + 1j * found
    rank = np.sort(keys).searchsorted(keys) - query.searchsorted(query)
    return Neighbours(first, stop, query.copy(), row.copy(), rank, found * found)


class _Stored(NamedTuple):
    scaled: Floats
    tiles: Singles
    nominal: Flags
    low: Floats
    high: Floats


class _Work(NamedTuple):
    query_terms: Floats  # for each column, what `_squared_difference` needs to know of the query
    rough_terms: Singles
    estimates: Singles  # of the squared distances, and then infinities
    bucket_minima: Singles
    nearest: Floats  # the k smallest squared distances, ascending


class _Found(NamedTuple):
    query: Ints
    row: Ints
    rank: Ints
    squared_distance: Floats


@lean_kernel
def _search(
    stored: _Stored, queries: Floats, first: int, groups: Ints, work: _Work, found: _Found
) -> tuple[int, int]:
    """Answer queries until `found` might overflow. Return the next query and the pair count.

    Naive twin: `naive_distances` in test_neighbours.py.
    """
    n_columns, n_stored = stored.scaled.shape
    n_pairs = 0
    for query in range(first, queries.shape[1]):
        if n_pairs + n_stored >= len(found.row):
            return query, n_pairs
        for column in range(n_columns):
            terms = _query_terms(stored, column, queries[column, query])
            for i in range(4):
                work.query_terms[column, i] = work.rough_terms[column, i] = terms[i]
        _estimate(stored, work.rough_terms, work.estimates)
        own = groups[query] if len(groups) else 0
        for row in range(len(groups)):
            if groups[row] == own:
                work.estimates[row] = np.inf
        bound = _bound_on_kth(work, n_stored, n_columns)
        # More than twice what single precision can be out by.
        bound += 1e-6 * n_columns * (math.sqrt(bound) + 1e-6) + 2e-7 * (n_columns + 8) * bound
        end = _collect(work, n_stored, bound, found.row, n_pairs)
        rows, distances = found.row[n_pairs:end], found.squared_distance[n_pairs:end]
        _measure(stored.scaled, work.query_terms, rows, distances)
        for _ in range(_keep_nearest(rows, distances, found.rank[n_pairs:], work.nearest)):
            found.query[n_pairs] = query - first
            n_pairs += 1
    return queries.shape[1], n_pairs


@lean_kernel
def _measure_all(
    stored: _Stored, power: float, is_normalized: bool, queries: Floats, first: int, sums: Floats
) -> None:
    """Add up the powers of the differences, or take their largest if the power is infinite.

    Naive twin: `naive_differences` in test_neighbours.py.
    """
    for query in range(len(sums)):
        own = sums[query]
        for column in range(len(queries)):
            cells, value = stored.scaled[column], queries[column, first + query]
            factor, below, above, limit = _query_terms(stored, column, value)
            limit = math.sqrt(limit)
            if not is_normalized and not stored.nominal[column]:
                low, high = stored.low[column], stored.high[column]
                factor, below, above = 1.0, value, value
                if value != value:
                    below, above = low, high
                limit = at_least(at_least(high - below, above - low), 0.0)
            if power == 2:
                for row in range(len(own)):
                    difference = _difference(cells[row] * factor, below, above, limit)
                    own[row] += difference * difference
            elif power == 1:
                for row in range(len(own)):
                    own[row] += _difference(cells[row] * factor, below, above, limit)
            elif power == np.inf:
                for row in range(len(own)):
                    difference = _difference(cells[row] * factor, below, above, limit)
                    own[row] = at_least(difference, own[row])
            else:
                for row in range(len(own)):
                    difference = _difference(cells[row] * factor, below, above, limit)
                    is_own_power = difference == 0 or difference == 1  # as nominal ones all are
                    own[row] += difference if is_own_power else difference**power


@inlined
def _difference(cell: float, below: float, above: float, limit: float) -> float:
    return at_most(at_least(cell - below, above - cell), limit)


@inlined
def _query_terms(stored: _Stored, column: int, value: float) -> tuple[float, float, float, float]:
    if stored.nominal[column]:
        return 1.0, value, value, 1.0
    if value != value:
        return 1.0, 0.0, 1.0, 1.0
    # A query beyond the stored range widens it, as in Weka.
    low, high, value = stored.low[column] / 2, stored.high[column] / 2, value / 2
    bottom = at_most(low, value)
    width = at_least(high, value) - bottom
    width = width if width > 0.0 else 1.0
    position = (value - bottom) / width
    farthest = at_least(position, 1.0 - position)
    position -= (low - bottom) / width
    return (high - low) / width, position, position, farthest * farthest


@inlined
def _squared_difference(cells: Any, query: Any, column: int) -> Any:
    """One formula for every kind of column. A missing cell is NaN, and so gets the limit."""
    cells = cells * query[column, 0]
    difference = at_least(cells - query[column, 1], query[column, 2] - cells)
    return at_most(difference * difference, query[column, 3])


@inlined
def _estimate(stored: _Stored, query: Singles, estimates: Singles) -> None:
    n_columns, n_stored = stored.scaled.shape
    at = 0
    for start in range(0, n_stored, TILE):
        a = b = c = d = spread(0.0)
        for column in range(n_columns):
            a = a + _squared_difference(load(stored.tiles, at), query, column)
            b = b + _squared_difference(load(stored.tiles, at + WIDTH), query, column)
            c = c + _squared_difference(load(stored.tiles, at + 2 * WIDTH), query, column)
            d = d + _squared_difference(load(stored.tiles, at + 3 * WIDTH), query, column)
            at += TILE
        store(estimates, start, a)
        store(estimates, start + WIDTH, b)
        store(estimates, start + 2 * WIDTH, c)
        store(estimates, start + 3 * WIDTH, d)
    for start in range(n_stored, len(estimates) - WIDTH + 1, WIDTH):
        store(estimates, start, spread(np.inf))


@inlined
def _bound_on_kth(work: _Work, n_stored: int, n_columns: int) -> float:
    """Deal the rows into buckets. A distance that k buckets' minima reach, k rows reach too."""
    minima = work.bucket_minima
    for bucket in range(0, len(minima), WIDTH):
        least = spread(np.inf)
        for start in range(bucket, n_stored, len(minima)):
            least = at_most(load(work.estimates, start), least)
        store(minima, bucket, least)
    bound = float(n_columns)
    for candidate in minima:
        reached = 0
        for bucket in range(len(minima)):
            reached += minima[bucket] <= candidate
        bound = candidate if (reached >= len(work.nearest)) & (candidate < bound) else bound
    return bound


@inlined
def _collect(work: _Work, n_stored: int, bound: float, rows: Ints, end: int) -> int:
    """Append the rows whose estimates are within the bound. Return the new end."""
    for bucket in range(len(work.bucket_minima)):
        if work.bucket_minima[bucket] <= bound:
            for row in range(bucket, n_stored, len(work.bucket_minima)):
                rows[np.uint64(end)] = row
                end += work.estimates[np.uint64(row)] <= bound
    return end


@inlined
def _measure(scaled: Floats, query: Floats, rows: Ints, distances: Floats) -> None:
    for pair in range(len(rows)):
        distances[pair] = 0.0
    for column in range(len(scaled)):
        for pair in range(len(rows)):
            cell = scaled[column, np.uint64(rows[pair])]
            distances[pair] += _squared_difference(cell, query, column)


@inlined
def _keep_nearest(rows: Ints, distances: Floats, ranks: Ints, nearest: Floats) -> int:
    """Move the k nearest candidates, and those that tie with them, to the front. Count them."""
    k = len(nearest)
    for place in range(k):
        nearest[place] = np.inf
    for distance in distances:
        if distance >= nearest[k - 1]:
            continue
        # An insertion without branches, which a processor could not predict.
        before = distance
        for place in range(k):
            held = nearest[place]
            nearest[place] = at_most(at_least(before, distance), held)
            before = held
    kept, rank, ranked = 0, 0, -1.0
    for pair in range(len(rows)):
        if distances[pair] != ranked:  # in a table of few values, thousands of rows may tie
            rank, ranked = 0, distances[pair]
            for place in range(k):
                rank += nearest[place] < ranked
        rows[kept], distances[kept], ranks[kept] = rows[pair], distances[pair], rank
        kept += rank < k
    return kept
