"""What the tree learners return."""

from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.trees.export import as_dot, as_text, branches
from clfzoo.classifiers.trees.nodes import NODE, Records, Trees
from clfzoo.classifiers.trees.routing import add_votes
from clfzoo.core.learner import Model, Prediction
from clfzoo.core.sample import Rows
from clfzoo.data.dataset import Schema


@dataclass(frozen=True, eq=False)
class TreeModel(Model):
    nodes: Records
    counts: Floats
    title: str
    smoothing: float = 0.0  # added to each of a leaf's counts
    cuts_go_up: bool = False  # each cut lies just below the number to print

    def predict(self, rows: Rows) -> Prediction:
        votes = np.zeros((len(rows), self.counts.shape[1]))
        add_votes(self._tree, rows, self.smoothing, votes)
        return prediction_of(votes)

    def describe(self, schema: Schema) -> str:
        return as_text(self.title, list(branches(self._tree, schema, self.cuts_go_up)))

    def graphviz(self, schema: Schema) -> str:
        return as_dot(self.title, list(branches(self._tree, schema, self.cuts_go_up)))

    @property
    def _tree(self) -> Trees:
        return _trees(self.nodes, self.counts, np.zeros(1, dtype=np.int64))


@dataclass(frozen=True, eq=False)
class ForestModel(Model):
    batches: tuple[tuple[Records, Floats, Ints], ...]  # each holds the fields of a Trees

    def predict(self, rows: Rows) -> Prediction:
        batches = [_trees(*batch) for batch in self.batches]
        votes = np.zeros((len(rows), batches[0].counts.shape[1]))
        for trees in batches:
            add_votes(trees, rows, 0.0, votes)
        return prediction_of(votes)


def _trees(nodes: Records, counts: Floats, roots: Ints) -> Trees:
    # An array that was saved and loaded has lost its type's details.
    return Trees(nodes.view(NODE), counts, roots)


def prediction_of(votes: Floats) -> Prediction:
    return Prediction.of(votes / votes.sum(axis=1, keepdims=True))
