"""Random forests (Breiman, 2001), plain and balanced (Chen, Liaw and Breiman, 2004)."""

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.trees.grower import grow_trees
from clfzoo.classifiers.trees.models import ForestModel
from clfzoo.classifiers.trees.random_tree import RandomGrowth
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample

# Trees are grown in batches with about this many rows in all, which bounds the working memory.
_BATCH_ROWS = 2**17


class RandomForestLearner(RandomGrowth):
    """Random trees, each on a bootstrap sample, whose class probabilities are averaged.

    It is among the most accurate classifiers without tuning, on any kind of table, but cannot be
    read. Row weights set each row's chance of being drawn.
    """

    trees: int = parameter(default=100, doc="The number of trees.", weka="-I", at_least=1)
    bag_size: float = parameter(
        default=1.0,
        doc="The size of each bootstrap sample, as a fraction of the usual size.",
        weka="-P (in percent)",
        above=0,
        at_most=1,
    )

    def learn(self, train: Sample, seed: int) -> ForestModel:
        rng, rules = np.random.default_rng(seed), self._rules(len(train.columns))
        distinct, original = _merge_copies(train)
        strata, size = self._strata(train)
        n_draws = max(int(size * self.bag_size), 1)
        step = max(_BATCH_ROWS // len(train), 1)
        batches = []
        for done in range(0, self.trees, step):
            shape = (min(step, self.trees - done), n_draws)
            draws = [_draw(rng, original[rows], train.weights[rows], shape) for rows in strata]
            bags = _count_draws(draws, len(distinct))
            grown = grow_trees(distinct, bags, rules, int(rng.integers(2**31)))
            batches += [(nodes, counts, roots) for nodes, counts, roots in grown]
        return ForestModel(tuple(batches))

    def _strata(self, train: Sample) -> tuple[list[Ints], int]:
        """The sets of rows that are sampled apart, and how many are drawn from each."""
        return [np.arange(len(train))], len(train)


class BalancedRandomForestLearner(RandomForestLearner):
    """A random forest whose trees each draw, from every class, as many rows as the rarest one has.

    It suits unbalanced classes when recall of the rare one matters more than accuracy. Its
    probabilities are those of equally common classes. Weka has no such classifier.
    """

    def _strata(self, train: Sample) -> tuple[list[Ints], int]:
        classes = [np.flatnonzero(train.labels == label) for label in np.unique(train.labels)]
        return classes, min(map(len, classes))


def _merge_copies(train: Sample) -> tuple[Sample, Ints]:
    """Return the sample without the repeats that bagging makes, and each row's place in it."""
    if (train.index[1:] > train.index[:-1]).all():
        return train, np.arange(len(train))
    keys = train.index * train.n_classes + train.labels
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return train.take(first), places


def _draw(rng: np.random.Generator, rows: Ints, weights: Floats, shape: tuple[int, int]) -> Ints:
    uniform = (weights == weights[0]).all()
    return rng.choice(rows, shape, p=None if uniform else weights / weights.sum())


def _count_draws(draws: list[Ints], n_rows: int) -> Ints:
    """Return trees x rows: how often each was drawn."""
    cells = np.hstack(draws)
    cells += n_rows * np.arange(len(cells))[:, np.newaxis]
    return np.bincount(cells.ravel(), minlength=len(cells) * n_rows).reshape(-1, n_rows)
