"""What the tree learners return."""

from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.trees.nodes import Records, Trees
from clfzoo.classifiers.trees.routing import add_votes
from clfzoo.core.learner import Model, Prediction
from clfzoo.core.sample import Rows


@dataclass(frozen=True, eq=False)
class TreeModel(Model):
    nodes: Records
    counts: Floats
    title: str
    smoothing: float = 0.0

    def predict(self, rows: Rows) -> Prediction:
        votes = np.zeros((len(rows), self.counts.shape[1]))
        tree = Trees(self.nodes, self.counts, np.zeros(1, dtype=np.int64))
        add_votes(tree, rows, self.smoothing, votes)
        return _prediction(votes)


@dataclass(frozen=True, eq=False)
class ForestModel(Model):
    batches: tuple[tuple[Records, Floats, Ints], ...]  # each holds the fields of a Trees

    def predict(self, rows: Rows) -> Prediction:
        batches = [Trees(*batch) for batch in self.batches]
        votes = np.zeros((len(rows), batches[0].counts.shape[1]))
        for trees in batches:
            add_votes(trees, rows, 0.0, votes)
        return _prediction(votes)


def _prediction(votes: Floats) -> Prediction:
    return Prediction.of(votes / votes.sum(axis=1, keepdims=True))
