"""The samplers' search for neighbours, whose time grows in step with the rows."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors

from clfzoo.arrays import Floats, Ints

MAX_PAIRS = 40_000**2  # that an exact search may compare
MAX_REGION = 8_000  # rows, in any other


class Neighbours(BaseEstimator):
    """What imbalanced-learn asks of a search, and of a classifier by nearest neighbours.

    Among many rows, each query searches only its own region, and may miss a row just outside it.
    """

    def __init__(self, n_neighbors: int, n_jobs: None = None) -> None:
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs

    def fit(self, rows: Any, labels: Any = None) -> Self:
        self.points_, self.labels_ = self._points(rows), labels
        return self

    def kneighbors(
        self, rows: Any, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        queries, count = self._points(rows), n_neighbors or self.n_neighbors
        distances, found = np.empty((len(queries), count)), np.empty((len(queries), count), int)
        for stored, asked in _regions(self.points_, queries, count):
            search = NearestNeighbors(n_neighbors=self.n_neighbors).fit(self.points_[stored])
            distances[asked], places = search.kneighbors(queries[asked], count)
            found[asked] = stored[places]
        return (distances, found) if return_distance else found

    def kneighbors_graph(self, rows: Any) -> Any:
        raise NotImplementedError("imbalanced-learn looks for this method, but never calls it.")

    def predict(self, rows: Any) -> Ints:
        votes = self.labels_[self.kneighbors(rows, return_distance=False)]
        tallies = [(votes == label).sum(axis=1) for label in range(self.labels_.max() + 1)]
        return np.argmax(tallies, axis=0)

    def _points(self, rows: Any) -> Floats:
        return rows


def _regions(points: Floats, queries: Floats, least: int) -> Iterator[tuple[Ints, Ints]]:
    """Yield the points and the queries of each region. Each cut is at the mean of the column that
    varies most, among those that leave `least` points on either side."""
    limit = len(points) if len(points) * len(queries) <= MAX_PAIRS else MAX_REGION
    waiting = [(np.arange(len(points)), np.arange(len(queries)))]
    while waiting:
        stored, asked = waiting.pop()
        if not len(asked):
            continue
        if len(stored) > limit:
            cells = points[stored]
            means = cells.mean(axis=0)
            n_low = (cells <= means).sum(axis=0)
            spread = cells.var(axis=0) * (np.minimum(n_low, len(stored) - n_low) >= least)
            if spread[column := spread.argmax()]:
                is_low, asks_low = (
                    each <= means[column] for each in (cells[:, column], queries[asked, column])
                )
                waiting += [(stored[is_low], asked[asks_low]), (stored[~is_low], asked[~asks_low])]
                continue
        yield stored, asked
