"""Samplers that add rows to the smaller classes."""

from typing import Any

import numpy as np
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from imblearn.under_sampling import EditedNearestNeighbours
from scipy import sparse

from clfzoo.arrays import Floats, Ints
from clfzoo.core.learner import child_seeds
from clfzoo.core.parameters import Seed, WekaOption, parameter
from clfzoo.core.sample import Sample
from clfzoo.errors import InputError, notify
from clfzoo.steps.sampling.base import (
    MAX_PERCENT,
    Sampler,
    class_sizes,
    derived_rows,
    fitting_neighbours,
    points_of,
    resampled_by,
)
from clfzoo.steps.sampling.neighbours import Neighbours


class RandomOver(Sampler):
    """Copies random rows of the smaller classes."""

    def resample(self, train: Sample, seed: int) -> Sample:
        return resampled_by(RandomOverSampler(random_state=seed), train)


class Smote(Sampler):
    """Makes rows of the smaller classes, each between a row and a near neighbour of its class.

    Nominal and missing values, the weight and the group come from the nearer of the two.
    """

    weka_options = (Seed("-S"),)

    neighbours: int = parameter(
        default=5, doc="How many neighbours to pick from.", weka="-K", at_least=1
    )
    percent: float | None = parameter(
        default=None,
        doc="Grow one class by this percentage, rather than every class to the largest's size.",
        weka=WekaOption("-P", default="100"),
        at_least=0,
        at_most=MAX_PERCENT,
    )
    class_number: int = parameter(
        default=0,
        doc="With `percent`, the class to grow, counted from 1. 0 is the smallest.",
        weka="-C",
        at_least=0,
    )

    def goals(self, train: Sample, sizes: dict[int, int]) -> dict[int, int]:
        """The size that each class is to have."""
        if self.percent is None:
            return dict.fromkeys(sizes, max(sizes.values()))
        number, classes = self.class_number, train.target.classes
        if number > len(classes):
            raise InputError(f"SMOTE is to grow class {number}, but there are {len(classes)}.")
        if number and train.target.is_reordered:
            notify(
                f"SMOTE's class {number} was taken to be {classes[number - 1]!r}. Weka may order"
                " this table's classes otherwise."
            )
        grown = number - 1 if number else min(sizes, key=sizes.__getitem__)
        return {c: n + int(n * self.percent / 100) * (c == grown) for c, n in sizes.items()}

    def resample(self, train: Sample, seed: int) -> Sample:
        sizes = class_sizes(train)
        goals = self.goals(train, sizes)
        # imbalanced-learn does not say which rows it mixed. Given the identity matrix as rows, it
        # returns each new row as the shares of its two parents.
        identity = sparse.eye_array(len(train), format="csr")
        mixes = [identity]
        for (label, size), own in zip(sizes.items(), child_seeds(seed, len(sizes)), strict=True):
            if size == (goal := goals[label]):
                continue
            if count := fitting_neighbours(self.neighbours, size - 1):
                search = NeighboursByNumber(points_of(train), count + 1)
                mixed = self.mix(identity, train.labels, {label: goal}, search, own)
                mixes.append(mixed[len(train) :])
            else:
                mixes.append(identity[np.repeat(np.flatnonzero(train.labels == label), goal - 1)])
        return _mixed_rows(train, sparse.vstack(mixes, format="csr")) if mixes[1:] else train

    def mix(self, rows: Any, labels: Ints, goal: dict[int, int], search: Any, seed: int) -> Any:
        smote = SMOTE(sampling_strategy=goal, k_neighbors=search, random_state=seed)
        return smote.fit_resample(rows, labels)[0]


class Adasyn(Smote):
    """SMOTE that makes more rows where a class is surrounded by others."""

    def mix(self, rows: Any, labels: Ints, goal: dict[int, int], search: Any, seed: int) -> Any:
        adasyn = ADASYN(sampling_strategy=goal, n_neighbors=search, random_state=seed)
        try:
            return adasyn.fit_resample(rows, labels)[0]
        except (RuntimeError, ValueError):  # no row has such neighbours; every share rounds to 0
            notify("ADASYN found no rows to favour in a class, so it made them as SMOTE does.")
            return super().mix(rows, labels, goal, search, seed)


class SmoteEnn(Smote):
    """SMOTE, then drops each row that has a row of another class among its three nearest."""

    def resample(self, train: Sample, seed: int) -> Sample:
        grown = super().resample(train, seed)
        count = fitting_neighbours(3, len(grown) - 1)
        return resampled_by(
            EditedNearestNeighbours(sampling_strategy="all", n_neighbors=Neighbours(count + 1)),
            grown,
        )


class NeighboursByNumber(Neighbours):
    """A neighbour search over `points`, which rows of the identity matrix stand for."""

    def __init__(self, points: Floats, n_neighbors: int) -> None:
        super().__init__(n_neighbors)
        self.points = points

    def _points(self, rows: Any) -> Floats:
        return self.points[rows.indices]


def _mixed_rows(train: Sample, shares: Any) -> Sample:
    """Make the rows that a sparse matrix, with one or two parents in each line, describes."""
    first, last = shares.indptr[:-1], shares.indptr[1:] - 1
    first_is_nearer = shares.data[first] >= shares.data[last]
    near, far = np.where(first_is_nearer, [first, last], [last, first])
    sources = shares.indices[near].astype(np.int64)
    start, end = train.values[:, sources], train.values[:, shares.indices[far]]
    half_way = end / 2 - start / 2  # the whole way could overflow
    return derived_rows(train, sources, start + 2 * shares.data[far] * half_way)
