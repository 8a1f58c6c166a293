"""How often each class has each value of the discrete columns: what both Bayes learners count."""

import math
from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.classifiers.rules.layout import weight_text
from clfzoo.core.sample import Sample
from clfzoo.data.dataset import Target
from clfzoo.kernels.jit import lean_kernel


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The i-th column has the rows `starts[i]:starts[i + 1]`, the last of them for missing."""

    columns: Ints
    starts: Ints
    counts: Floats  # values x classes
    log_chances: Floats  # of each value given the class; 0 for missing, which thus has no say

    @classmethod
    def of(
        cls, train: Sample, codes: Codes, arity: Ints, columns: Ints, prior_count: float
    ) -> "Frequencies":
        """Count some columns of `codes`, and smooth as if each count began at `prior_count`."""
        starts = np.zeros(len(columns) + 1, dtype=np.int64)
        np.add.accumulate(arity[columns] + 1, out=starts[1:])
        counts, chances = np.zeros((2, starts[-1], train.n_classes))
        _count(codes, columns, starts, train.labels, train.weights, prior_count, counts, chances)
        return cls(columns, starts, counts, np.log(chances, out=chances))

    @property
    def has_missing(self) -> bool:
        return bool(self.counts[self.starts[1:] - 1].any())

    def modes(self) -> Codes:
        """Each column's commonest value, or the first of several."""
        firsts, ends = self.starts[:-1], self.starts[1:]
        totals = self.counts.sum(axis=1)
        totals[ends - 1] = -1
        order = np.lexsort((-totals, firsts.repeat(ends - firsts)))
        return (order[firsts] - firsts).astype(np.uint32)

    def add_evidence(self, codes: Codes, log_odds: Floats) -> None:
        _add_evidence(codes, self.columns, self.starts, self.log_chances, log_odds)

    def lines(self, position: int, names: tuple[str, ...]) -> list[list[str]]:
        """The table rows of the column at a position in `columns`: each count and its chance."""
        first = self.starts[position]
        return [
            [f"  {name}", *chance_texts(self.counts[value], np.exp(self.log_chances[value]))]
            for value, name in enumerate(names, first)
        ]


def class_shares(class_weights: Floats, prior_count: float) -> Floats:
    smoothed = class_weights + prior_count
    return smoothed / smoothed.sum()


def heading(target: Target, class_weights: Floats, prior_count: float) -> list[list[str]]:
    priors = chance_texts(class_weights, class_shares(class_weights, prior_count))
    return [[target.name, *map(str, target.classes)], ["  prior", *priors]]


def probabilities(log_odds: Floats) -> Floats:
    """Normalise rows x classes of logarithms, in place."""
    _normalise(log_odds)
    return log_odds


def chance_texts(counts: Floats, chances: Floats) -> list[str]:
    return [f"{p:.3f} ({weight_text(n)})" for n, p in zip(counts, chances, strict=True)]


@lean_kernel
def _count(
    codes: Codes,
    columns: Ints,
    starts: Ints,
    labels: Ints,
    weights: Floats,
    prior_count: float,
    counts: Floats,
    chances: Floats,
) -> None:
    """Naive twin: `naive_chances` in test_naive_bayes.py."""
    for position in range(len(columns)):
        column, first, missing = columns[position], starts[position], starts[position + 1] - 1
        for row in range(len(labels)):
            counts[np.uint64(first + codes[column, row]), np.uint64(labels[row])] += weights[row]
        for label in range(counts.shape[1]):
            total = 0.0
            for value in range(first, missing):
                total += counts[value, label] + prior_count
            for value in range(first, missing):
                chances[value, label] = (counts[value, label] + prior_count) / total
            chances[missing, label] = 1.0


@lean_kernel
def _add_evidence(
    codes: Codes, columns: Ints, starts: Ints, log_chances: Floats, log_odds: Floats
) -> None:
    """Naive twin: `naive_chances` in test_naive_bayes.py."""
    for position in range(len(columns)):
        column, first = columns[position], starts[position]
        for row in range(len(log_odds)):
            value = np.uint64(first + codes[column, row])
            for label in range(log_odds.shape[1]):
                log_odds[row, label] += log_chances[value, label]


@lean_kernel
def _normalise(log_odds: Floats) -> None:
    """Naive twin: the end of `test_matches_the_naive_version` in test_naive_bayes.py."""
    for row in range(len(log_odds)):
        top, total = -np.inf, 0.0
        for label in range(log_odds.shape[1]):
            if log_odds[row, label] > top:
                top = log_odds[row, label]
        for label in range(log_odds.shape[1]):
            log_odds[row, label] = math.exp(log_odds[row, label] - top)
            total += log_odds[row, label]
        for label in range(log_odds.shape[1]):
            log_odds[row, label] /= total
