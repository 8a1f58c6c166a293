"""Random forests (Breiman, 2001), plain and balanced (Chen, Liaw and Breiman, 2004)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.trees.grower import grow_trees, rows_by_leaf
from clfzoo.classifiers.trees.models import ForestModel, prediction_of
from clfzoo.classifiers.trees.nodes import Trees, signed, unsigned
from clfzoo.classifiers.trees.random_tree import RandomGrowth
from clfzoo.classifiers.trees.routing import add_votes
from clfzoo.classifiers.trees.settings import GrowthSettings
from clfzoo.core.learner import Answer
from clfzoo.core.parameters import BAG_REPORTS, NoEffect, WekaOption, parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.timing import Timer, timed
from clfzoo.kernels.jit import lean_kernel
from clfzoo.kernels.random import State, below, new_state, uniform

# Trees are grown in batches with about this many rows in all, which bounds the working memory.
_BATCH_ROWS = 2**17
_CACHED_CELLS = 2**18
_ROWS_IN_CACHE_LINE = 16.0
_GUIDES_FOR_EACH_ROW = 4
# Exact shares would carry a row with missing values to hundreds of leaves, and need logarithms.
_SHARE_PLACES = 4


class RandomForestLearner(RandomGrowth):
    """Random trees, each on a bootstrap sample, whose class probabilities are averaged.

    It is among the most accurate classifiers without tuning, on any kind of table, but cannot be
    read. Row weights set each row's chance of being drawn.

    A row that misses a tested value goes down every branch with a share of its weight. Unlike Weka,
    training rounds that share to sixteenths, up or down by chance, which is two to three times as
    fast and moves the predictions less than another seed does.
    """

    is_random = True
    fitted_attributes = ("feature_importances_",)
    weka_options = (*BAG_REPORTS, NoEffect("-attribute-importance", bare=True))

    trees: int = parameter(default=100, doc="The number of trees.", weka="-I", at_least=1)
    bag_size: float = parameter(
        default=1.0,
        doc="The size of each bootstrap sample, as a fraction of the usual size.",
        weka=WekaOption("-P", scale=100),
        above=0,
        at_most=1,
    )

    def learn(self, train: Sample, seed: int) -> ForestModel:
        return ForestModel(
            tuple((n, counts, roots) for n, counts, roots in self._grow(train, seed))
        )

    def learn_for(self, train: Sample, seed: int, test: Rows) -> Answer:
        votes, predicting = np.zeros((len(test), train.n_classes)), Timer()
        for trees in self._grow(train, seed):
            with timed(predicting):
                add_votes(trees, test, 0.0, votes)
        return Answer(prediction_of(votes), predicting)

    def _grow(self, train: Sample, seed: int) -> Iterator[Trees]:
        state, settings = new_state(seed), self._settings(len(train.columns))
        distinct, original = _merge_copies(train)
        if distinct.ranks.has_missing:
            settings = settings._replace(share_places=_SHARE_PLACES)
        if len(distinct) * len(train.columns) > _CACHED_CELLS and self.trees >= 10:
            # Trees divide the rows alike, so each then finds a node's cells in few cache lines.
            order = rows_by_leaf(distinct, settings._replace(min_leaf=_ROWS_IN_CACHE_LINE))
            distinct, original = distinct.take(order), order.argsort()[original]
        step = max(_BATCH_ROWS // len(train), 1)
        shapes = [
            (min(step, self.trees - done), len(distinct)) for done in range(0, self.trees, step)
        ]
        for bags in self._bags(train, original, shapes, state):
            yield from (batch.trees for batch in grow_trees(distinct, bags, settings, state))

    def _bags(
        self, train: Sample, places: Ints, shapes: list[tuple[int, int]], state: State
    ) -> Iterator[np.ndarray]:
        """For each batch, its trees x the weights of the distinct rows, which are at `places`."""
        strata, size = self._strata(train)
        pools = [WeightedRows.of(places[rows], train.weights[rows]) for rows in strata]
        for shape in shapes:
            bags = np.zeros(shape, dtype=np.int64)
            for pool in pools:
                draw_bags(state, pool, max(int(size * self.bag_size), 1), bags)
            yield bags

    def _strata(self, train: Sample) -> tuple[list[Ints], int]:
        """The sets of rows that are sampled apart, and how many are drawn from each."""
        return [np.arange(len(train))], len(train)


class BalancedRandomForestLearner(RandomForestLearner):
    """A random forest whose trees each draw, from every class, as many rows as the rarest one has.

    It suits unbalanced classes when recall of the rare one matters more than accuracy. Its
    probabilities are those of equally common classes. One very rare class leaves every tree few
    rows to learn from. Weka has no such classifier.
    """

    def _strata(self, train: Sample) -> tuple[list[Ints], int]:
        classes = [np.flatnonzero(train.labels == label) for label in np.unique(train.labels)]
        return classes, min(map(len, classes))


class ExtraTreesLearner(RandomForestLearner):
    """A random forest whose trees see all the rows, and cut each numeric column at random.

    A node takes the best of a few such cuts. Its probabilities change more smoothly with a number
    than a forest's do, which suits noisy tables. Missing values are handled as in the forest.
    """

    bag_size: float | None = parameter(  # type: ignore[assignment]
        default=None,
        doc="The size of a bootstrap sample, as a share of the rows. None draws none.",
        above=0,
        at_most=1,
    )

    def _settings(self, n_columns: int) -> GrowthSettings:
        n_draws = self.features or max(round(n_columns**0.5), n_columns.bit_length())
        settings = super()._settings(n_columns)
        return settings._replace(
            n_draws=int(min(n_draws, n_columns)), random_cuts=True, random_ties=True
        )

    def _bags(
        self, train: Sample, places: Ints, shapes: list[tuple[int, int]], state: State
    ) -> Iterator[np.ndarray]:
        if self.bag_size is not None:
            return super()._bags(train, places, shapes, state)
        weights = np.bincount(places, train.weights)
        return (np.tile(weights, (n_trees, 1)) for n_trees, _ in shapes)


def _merge_copies(train: Sample) -> tuple[Sample, Ints]:
    """Return the sample without the repeats that bagging makes, and each row's place in it."""
    if (train.index[1:] > train.index[:-1]).all():
        return train, np.arange(len(train))
    keys = train.index * train.n_classes + train.labels
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return train.take(first), places


class WeightedRows(NamedTuple):
    """Rows to draw by weight. The last two are empty if all weigh the same."""

    rows: Ints
    bounds: Floats  # each row's end on a line of length len(guides),
    guides: Ints  # and the row at each whole number on it, from which a search is short

    @classmethod
    def of(cls, rows: Ints, weights: Floats) -> "WeightedRows":
        if (weights == weights[0]).all():
            return cls(rows, np.empty(0), np.empty(0, dtype=np.int64))
        length, bounds = _GUIDES_FOR_EACH_ROW * len(rows), weights.cumsum()
        bounds *= length / bounds[-1]
        bounds[-1] = np.inf
        return cls(rows, bounds, bounds.searchsorted(np.arange(length), "right"))


@lean_kernel
def draw_bags(state: State, pool: WeightedRows, n_draws: int, bags: Ints) -> None:
    """Count draws with replacement into each bag.

    Naive twin: the full search in tests/classifiers/trees/test_bags.py.
    """
    for bag in range(len(bags)):
        for _ in range(n_draws):
            if len(pool.guides):
                point = uniform(state) * len(pool.guides)
                drawn = pool.guides[unsigned(point)]
                drawn += pool.bounds[unsigned(drawn)] <= point  # the usual step, without a branch
                while pool.bounds[unsigned(drawn)] <= point:
                    drawn += 1
            else:
                drawn = signed(below(state, len(pool.rows)))
            bags[bag, pool.rows[drawn]] += 1
