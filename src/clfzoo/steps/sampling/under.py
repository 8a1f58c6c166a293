"""Samplers that thin out every class but the smallest."""

import warnings

import numpy as np
from imblearn import under_sampling
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from clfzoo.arrays import Ints
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample
from clfzoo.steps.sampling.base import (
    Sampler,
    class_sizes,
    fitting_neighbours,
    points_of,
    resampled_by,
    sparing_classes,
)
from clfzoo.steps.sampling.neighbours import Neighbours

# Beyond this many rows x clusters, k-means++ and a run to convergence take minutes to hours.
THOROUGH_K_MEANS = 20_000_000


class RandomUnder(Sampler):
    """Keeps as many random rows of each class as the smallest has."""

    def resample(self, train: Sample, seed: int) -> Sample:
        return resampled_by(under_sampling.RandomUnderSampler(random_state=seed), train)


class ClusterCentroids(Sampler):
    """Replaces each larger class with as many k-means centres as the smallest has rows.

    A centre's nominal and missing values, weight and group are those of the nearest row. So are its
    numbers where a column's values recur: a tree would know a centre by its lying between them.
    """

    real_rows: bool = parameter(
        default=False, doc="Keep the real row nearest each centre, in place of the centre."
    )

    def resample(self, train: Sample, seed: int) -> Sample:
        if not (goals := _smallest_size_for_larger(train)):
            return train
        k_means = KMeans(n_init=1, random_state=seed)
        if len(train) * min(goals.values()) > THOROUGH_K_MEANS:
            k_means.set_params(init="random", max_iter=5)
        voting = "hard" if self.real_rows else "soft"
        sampler = under_sampling.ClusterCentroids(
            sampling_strategy=goals, estimator=k_means, voting=voting
        )
        coarse = np.array([len(np.unique(cells)) for cells in train.values]) * 10 <= len(train)
        # Repeated rows can leave fewer distinct centres than were asked for.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return resampled_by(sampler, train, unmoved=coarse)


class UnderTomek(Sampler):
    """Undersamples at random, then drops the larger class's row of each Tomek link.

    A Tomek link is two rows of different classes that are each other's nearest.
    """

    def resample(self, train: Sample, seed: int) -> Sample:
        if not (larger := list(_smallest_size_for_larger(train))):
            return train
        fewer = RandomUnder().resample(train, seed)
        return _without_tomek_links(fewer, np.arange(len(fewer)), larger)


class NearMiss(Sampler):
    """NearMiss-3: of the rows that are nearest to the smallest class's, keeps the farthest."""

    neighbours: int = parameter(default=3, doc="How many neighbours to look at.", at_least=1)

    def resample(self, train: Sample, seed: int) -> Sample:
        if not (goals := _smallest_size_for_larger(train)):
            return train
        count = fitting_neighbours(self.neighbours, min(goals.values()))
        sampler = under_sampling.NearMiss(
            sampling_strategy=goals,
            version=3,
            n_neighbors=Neighbours(count),
            n_neighbors_ver3=Neighbours(count),
        )
        with warnings.catch_warnings():
            # Version 3 often finds fewer rows than the smallest class has, and keeps them all.
            warnings.filterwarnings("ignore", "The number of the samples to be selected")
            return resampled_by(sampler, train)


class OneSided(Sampler):
    """One-sided selection: drops rows that are far from the border, and then Tomek links."""

    def resample(self, train: Sample, seed: int) -> Sample:
        if not (larger := list(_smallest_size_for_larger(train))):
            return train
        # imbalanced-learn's version cannot be given another search.
        points, labels, sizes = points_of(train), train.labels, class_sizes(train)
        smallest = np.flatnonzero(labels == min(sizes, key=sizes.__getitem__))
        rng, kept = np.random.RandomState(seed), []
        for label, size in sizes.items():
            rows = np.flatnonzero(labels == label)
            if label in larger:
                chosen = rng.randint(size, size=1)
                known, others = np.append(smallest, rows[chosen]), np.delete(rows, chosen)
                answers = Neighbours(1).fit(points[known], labels[known]).predict(points[others])
                rows = np.append(rows[chosen], others[answers != label])
            kept.append(rows)
        return _without_tomek_links(train, np.concatenate(kept), larger)


class NeighbourhoodCleaning(Sampler):
    """Drops rows that their neighbours outvote, or that outvote a row of the smallest class."""

    neighbours: int = parameter(default=3, doc="How many neighbours vote.", at_least=1)

    def resample(self, train: Sample, seed: int) -> Sample:
        count = fitting_neighbours(self.neighbours, len(train) - 1)
        editor = under_sampling.EditedNearestNeighbours(
            n_neighbors=Neighbours(count + 1), kind_sel="mode"
        )
        sampler = under_sampling.NeighbourhoodCleaningRule(
            edited_nearest_neighbours=editor, n_neighbors=Neighbours(count)
        )
        return resampled_by(sampler, train)


def _without_tomek_links(train: Sample, rows: Ints, classes: list[int]) -> Sample:
    """Keep these rows, but for those of the `classes` that form a link among them."""
    points, labels = points_of(train)[rows], train.labels[rows]
    nearest = Neighbours(2).fit(points).kneighbors(points, return_distance=False)[:, 1]
    is_link = (nearest[nearest] == np.arange(len(rows))) & (labels[nearest] != labels)
    return sparing_classes(train, rows[~(is_link & np.isin(labels, classes))])


def _smallest_size_for_larger(train: Sample) -> dict[int, int]:
    sizes = class_sizes(train)
    smallest = min(sizes.values())
    return {label: smallest for label, size in sizes.items() if size > smallest}
