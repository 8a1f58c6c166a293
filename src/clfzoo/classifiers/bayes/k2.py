"""K2: Cooper and Herskovits (1992), "A Bayesian method for the induction of probabilistic networks
from data". The scores are those of Bouckaert (2004), "Bayesian network classifiers in Weka"."""

import math
from typing import Literal

import numpy as np

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.classifiers.rules.cells import cell_keys
from clfzoo.core.sample import Sample

Score = Literal["bayes", "bdeu", "mdl", "aic", "entropy"]

BAYES_PRIOR_COUNT = 0.5
MIN_GAIN = 1e-9  # as a share of the score; anything less is rounding


def find_parents(
    train: Sample, codes: Codes, arity: Ints, max_parents: int, score: Score
) -> list[list[int]]:
    """Each column's parents besides the class, taken greedily from the columns before it."""
    parents: list[list[int]] = [[] for _ in arity]
    useful = np.flatnonzero(arity > 1).tolist() if max_parents > 1 else []
    for position, node in enumerate(useful):
        chosen, candidates = parents[node], useful[:position]
        best = _node_score(train, codes, arity, node, chosen, score)
        while candidates and len(chosen) + 1 < max_parents:
            winner = None
            for candidate in candidates:
                merit = _node_score(train, codes, arity, node, [*chosen, candidate], score)
                if merit > best + MIN_GAIN * (abs(best) + 1):
                    winner, best = candidate, merit
            if winner is None:
                break
            chosen.append(winner)
            candidates.remove(winner)
    return parents


def _node_score(
    train: Sample, codes: Codes, arity: Ints, node: int, parents: list[int], score: Score
) -> float:
    """Empty cells add nothing to any of the scores, so only those that hold rows are visited."""
    contexts = _cell_weights(train, codes, arity, parents)
    families = _cell_weights(train, codes, arity, [*parents, node])
    n_values = int(arity[node])
    n_contexts = train.n_classes * math.prod(map(float, arity[parents]))
    if score in ("bayes", "bdeu"):
        prior = BAYES_PRIOR_COUNT if score == "bayes" else 1 / (n_values * n_contexts)
        return _log_rising(families, prior) - _log_rising(contexts, prior * n_values)
    likelihood = float(families @ np.log(families) - contexts @ np.log(contexts))
    price = {"entropy": 0.0, "aic": 1.0, "mdl": math.log(max(train.weights.sum(), 1)) / 2}[score]
    return likelihood - price * n_contexts * (n_values - 1)


def _cell_weights(train: Sample, codes: Codes, arity: Ints, columns: list[int]) -> Floats:
    """The weight of each combination of the class and the columns that occurs."""
    keys = cell_keys(codes[columns], arity[columns], limit=len(train))
    weights = np.bincount(keys * train.n_classes + train.labels, train.weights)
    return weights[weights > 0].astype(np.float64, copy=False)


def _log_rising(counts: Floats, prior: float) -> float:
    return sum(map(math.lgamma, (counts + prior).tolist())) - len(counts) * math.lgamma(prior)
