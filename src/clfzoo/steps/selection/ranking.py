"""Selectors that score each column, and choose those that beat shuffled copies of the columns."""

from abc import abstractmethod

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample, Table
from clfzoo.steps.columns import class_correlations
from clfzoo.steps.selection.base import Choice, Selector

SHUFFLED_COPIES = 100

# A nominal column with more values than this scores high by chance. Its copies would set the bar
# for all, so it has a bar of its own.
FEW_VALUES = 10
OWN_COPIES = 20

ROUNDING = 1e-9


class ChanceSelector(Selector):
    """A selector whose bar is what chance scores."""

    percentile: float = parameter(
        default=95.0,
        doc="A column must beat this percentile of the shuffled copies' scores.",
        at_least=0,
        at_most=100,
    )

    def beats(self, scores: Floats, by_chance: Floats) -> Flags:
        return scores > np.percentile(by_chance, self.percentile) + ROUNDING


class Ranker(ChanceSelector):
    """Subclass this and write `score`. It is called for the columns, and for shuffled copies."""

    @abstractmethod
    def score(self, train: Sample, seed: int) -> Floats:
        """Score each column by itself. The higher, the better."""

    def choose(self, train: Sample, seed: int) -> Choice:
        copies, sources = train.shared(("shuffled", seed), lambda: _shuffled_copies(train, seed))
        scores, by_chance = self.score(train, seed), self.score(copies, seed)
        pools = np.where(train.arity > FEW_VALUES, np.arange(len(scores)), -1)
        chosen = np.empty(len(scores), dtype=np.bool_)
        for pool in np.unique(pools):
            members = pools == pool
            chosen[members] = self.beats(scores[members], by_chance[members[sources]])
        return Choice(chosen, scores)


class Correlation(Ranker):
    """Scores a column by its absolute Pearson correlation with the class."""

    def score(self, train: Sample, seed: int) -> Floats:
        return class_correlations(train)


def _shuffled_copies(train: Sample, seed: int) -> tuple[Sample, Ints]:
    """Return the copies, and the column that each is of."""
    rng = np.random.default_rng(seed)
    pooled = rng.permutation(np.flatnonzero(train.arity <= FEW_VALUES))
    sources = np.concatenate(
        [
            np.tile(pooled, SHUFFLED_COPIES)[:SHUFFLED_COPIES],
            np.repeat(np.flatnonzero(train.arity > FEW_VALUES), OWN_COPIES),
        ]
    )
    values = train.values[sources]
    rng.permuted(values, axis=1, out=values)
    columns = tuple(train.columns[source] for source in sources)
    return train.with_table(Table(columns, values)), sources
