"""Exact nearest neighbours under the distance of Aha, Kibler and Albert (1991).

Numeric columns are scaled to their range, and nominal values differ by 0 or 1. A missing value is
as far away as it could be. Rows that tie with the k-th nearest are all kept.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core.jit import kernel, routine
from clfzoo.core.sample import Rows

MAX_PAIRS = 2**20  # in a block of results, unless one query alone has more

# A batch of queries meets a tile of stored rows while the tile is still in the processor's cache.
BATCH = 8
TILE = 1024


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
    nominal: Flags
    has_gaps: Flags
    low: Floats
    high: Floats
    digest: str  # equal for equal rows, so that models of them can share a search

    @classmethod
    def of(cls, rows: Rows) -> "NeighbourIndex":
        values, nominal = rows.values, rows.arity > 0
        low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        low[nominal], high[nominal] = 0.0, 1.0
        scaled = (values - low[:, None]) / np.where(high > low, high - low, 1.0)[:, None]
        digest = hashlib.sha256(values.data).hexdigest()
        return cls(scaled, nominal, np.isnan(values).any(axis=1), low, high, digest)

    def search(self, rows: Rows, k: int, groups: Ints | None = None) -> Iterator[Neighbours]:
        """Yield the k nearest stored rows of each of `rows`, in blocks of bounded size.

        To search among the stored rows themselves, give their `groups`: a row's own is skipped.
        """
        if groups is None:
            # Each round of boosting asks the same of the same rows.
            key = ("neighbours", self.digest, k)
            block = rows.shared(key, lambda: self._block(rows, 0, k, None))
        else:
            block = self._block(rows, 0, k, groups)
        yield block
        while block.stop < len(rows):
            block = self._block(rows, block.stop, k, groups)
            yield block

    def _block(self, rows: Rows, first: int, k: int, groups: Ints | None) -> Neighbours:
        n_stored = self.scaled.shape[1]
        k = min(k, n_stored)
        room = n_stored + min(MAX_PAIRS, 8 * k * len(rows))
        query, row, rank = np.empty((3, room), dtype=np.int64)
        found = _Found(query, row, rank, np.empty(room))
        n_lanes = min(n_stored, 32 * (1 + k // 16))
        work = _Work(np.empty((BATCH, n_stored)), np.empty(n_lanes), np.empty(k))
        stored = _Stored(self.scaled, self.nominal, self.has_gaps, self.low, self.high)
        groups = np.empty(0, np.int64) if groups is None else groups.astype(np.int64)
        stop, n_pairs = _search(stored, rows.by_row, first, groups, work, found)
        return Neighbours(first, stop, *(part[:n_pairs] for part in found))


class _Stored(NamedTuple):
    scaled: Floats
    nominal: Flags
    has_gaps: Flags
    low: Floats
    high: Floats


class _Work(NamedTuple):
    distances: Floats  # squared; batch x stored rows
    lane_minima: Floats
    nearest: Floats  # the k smallest squared distances, ascending


class _Found(NamedTuple):
    query: Ints
    row: Ints
    rank: Ints
    squared_distance: Floats


@kernel
def _search(
    stored: _Stored, queries: Floats, first: int, groups: Ints, work: _Work, found: _Found
) -> tuple[int, int]:
    """Answer queries until `found` might overflow. Return the next query and the pair count."""
    n_stored = work.distances.shape[1]
    n_pairs = 0
    for query in range(first, len(queries)):
        if n_pairs + n_stored > len(found.row):
            return query, n_pairs
        slot = (query - first) % BATCH
        if slot == 0:
            for start in range(0, n_stored, TILE):
                for ahead in range(query, query + BATCH):
                    if ahead < len(queries):
                        tile = work.distances[ahead - query, start : start + TILE]
                        _measure(stored, queries[ahead], start, tile)
        distances = work.distances[slot]
        if len(groups):
            own = groups[query]
            for row in range(n_stored):
                distances[row] = np.inf if groups[row] == own else distances[row]
        end = _keep_nearest(distances, work, found, n_pairs)
        for pair in range(n_pairs, end):
            found.query[pair] = query - first
        n_pairs = end
    return len(queries), n_pairs


@routine
def _measure(stored: _Stored, query: Floats, start: int, total: Floats) -> None:
    """Fill `total` with the squared distances to the stored rows from `start` on."""
    n_rows = len(total)
    for row in range(n_rows):
        total[row] = 0.0
    for column in range(len(query)):
        cells, value = stored.scaled[column, start:], query[column]
        low, high = stored.low[column], stored.high[column]
        if stored.nominal[column]:
            for row in range(n_rows):
                total[row] += 0.0 if cells[row] == value else 1.0
        elif value != value:
            for row in range(n_rows):
                gap = cells[row] if cells[row] > 0.5 else 1.0 - cells[row]
                total[row] += gap * gap if gap == gap else 1.0
        elif low <= value <= high and low < high and not stored.has_gaps[column]:
            position = (value - low) / (high - low)
            for row in range(n_rows):
                gap = cells[row] - position
                total[row] += gap * gap
        else:
            # A query beyond the stored range widens it, as in Weka.
            bottom = low if low < value else value
            width = (high if high > value else value) - bottom
            width = width if width > 0.0 else 1.0
            position = (value - bottom) / width
            stretch, shift = (high - low) / width, (low - bottom) / width
            farthest = position if position > 0.5 else 1.0 - position
            for row in range(n_rows):
                gap = cells[row] * stretch + shift - position
                total[row] += gap * gap if gap == gap else farthest * farthest


@routine
def _keep_nearest(distances: Floats, work: _Work, found: _Found, begin: int) -> int:
    """Append the k nearest rows, and those that tie with them, to `found`. Return its new end."""
    minima, nearest = work.lane_minima, work.nearest
    k = len(nearest)
    bound = _bound_on_kth(distances, minima, k)

    end = begin
    for lane in range(len(minima)):
        if minima[lane] <= bound:
            for row in range(lane, len(distances), len(minima)):
                found.row[np.uint64(end)] = row
                end += distances[np.uint64(row)] <= bound

    for place in range(k):
        nearest[place] = bound
    for pair in range(begin, end):
        distance = distances[np.uint64(found.row[pair])]
        if distance < nearest[k - 1]:
            # An insertion without branches, which a processor could not predict.
            before = distance
            for place in range(k):
                held = nearest[place]
                moved = before if before > distance else distance
                nearest[place] = moved if moved < held else held
                before = held

    kept = begin
    for pair in range(begin, end):
        row = found.row[pair]
        distance = distances[np.uint64(row)]
        rank = 0
        for place in range(k):
            rank += nearest[place] < distance
        found.row[kept], found.rank[kept], found.squared_distance[kept] = row, rank, distance
        kept += (rank < k) & (distance < np.inf)
    return kept


@routine
def _bound_on_kth(distances: Floats, minima: Floats, k: int) -> float:
    """Deal the rows into lanes. A distance that k lanes' minima reach, k rows reach too."""
    n_lanes = len(minima)
    for lane in range(n_lanes):
        minima[lane] = distances[lane]
    for start in range(n_lanes, len(distances), n_lanes):
        dealt = distances[start : start + n_lanes]
        for lane in range(len(dealt)):
            minima[lane] = dealt[lane] if dealt[lane] < minima[lane] else minima[lane]
    bound = np.inf
    for lane in range(n_lanes):
        candidate = minima[lane]
        if candidate < bound:
            reached = 0
            for other in range(n_lanes):
                reached += minima[other] <= candidate
            bound = candidate if reached >= k else bound
    return bound
