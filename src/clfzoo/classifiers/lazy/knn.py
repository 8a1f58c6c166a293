"""k nearest neighbours (Aha, Kibler and Albert, 1991)."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.lazy.neighbours import NeighbourIndex, Neighbours
from clfzoo.core.learner import Learner, Model, Prediction
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.data.dataset import Schema

Weighting = Literal["none", "inverse", "similarity"]

NEAREST_DISTANCE = 0.001  # added before inverting, so that a copy's vote is finite


class KNNLearner(Learner):
    """Lets the k nearest training rows vote, with any rows that tie with the k-th.

    It suits a modest number of columns that all matter. Numeric columns are scaled to their range,
    nominal values differ by 0 or 1, and a missing value is as far away as it could be. Time grows
    with the square of the rows.

    Differences from Weka: k is chosen by default, as with `-X`, where Weka takes 1, and that choice
    leaves out a row's whole group if rows are grouped. A value beyond the training range widens
    the range for its own row only; in Weka it stays wider for every row predicted later.
    """

    k: int | None = parameter(
        default=None,
        doc="The number of neighbours. None picks the best up to `max_k` by leave-one-out.",
        weka="-K",
        at_least=1,
    )
    max_k: int | None = parameter(
        default=None,
        doc="The largest k to try. None is the square root of the number of training rows.",
        weka="-K with -X",
        at_least=1,
    )
    weighting: Weighting = parameter(
        default="none",
        doc="Whether votes are equal, or weighted by 1 / distance, or by 1 - distance.",
        weka="-I, -F",
    )

    def learn(self, train: Sample, seed: int) -> "KNNModel":
        index = NeighbourIndex.of(train)
        k = self.k or min(self.max_k or math.isqrt(len(train)), len(train))
        model = KNNModel(index, train.labels, train.weights, train.n_classes, k, self.weighting)
        if self.k is not None:
            return model
        return replace(model, k=int(model.leave_one_out_errors(train).argmin()) + 1, chosen=True)


@dataclass(frozen=True, eq=False)
class KNNModel(Model):
    index: NeighbourIndex
    labels: Ints
    weights: Floats
    n_classes: int
    k: int
    weighting: Weighting
    chosen: bool = False  # whether k came from leave-one-out

    def predict(self, rows: Rows) -> Prediction:
        votes = np.concatenate(
            [
                self._tally(block, block.query, block.stop - block.first)
                for block in self.index.search(rows, self.k)
            ]
        )
        # As in Weka, each class starts with a little, so that none is impossible.
        votes = votes + 1 / len(self.labels)
        return Prediction.of(votes / votes.sum(axis=1, keepdims=True))

    def leave_one_out_errors(self, train: Sample) -> Ints:
        """How many training rows are misclassified with each k from 1 to this model's."""
        groups = np.arange(len(train)) if train.groups is None else train.groups
        errors = np.zeros(self.k, dtype=np.int64)
        for block in self.index.search(train, self.k, groups):
            labels = self.labels[block.first : block.stop]
            votes = self._tally(block, block.rank * len(labels) + block.query, self.k * len(labels))
            by_k = votes.reshape(self.k, len(labels), self.n_classes).cumsum(axis=0)
            errors += (by_k.argmax(axis=2) != labels).sum(axis=1)
        return errors

    def describe(self, schema: Schema) -> str:
        how = ", chosen by leave-one-out" if self.chosen else ""
        return f"Nearest neighbours among {len(self.labels)} rows, with k = {self.k}{how}"

    def details(self) -> dict[str, Any]:
        return {"k": self.k} if self.chosen else {}

    def _tally(self, block: Neighbours, ballot: Ints, n_ballots: int) -> Floats:
        """Add each pair's vote to its ballot. Return ballots x classes."""
        votes = self.weights[block.row]
        if self.weighting != "none":
            distance = np.sqrt(block.squared_distance / len(self.index.scaled))
            votes *= (
                1 / (distance + NEAREST_DISTANCE) if self.weighting == "inverse" else 1 - distance
            )
        cells = ballot * self.n_classes + self.labels[block.row]
        totals = np.bincount(cells, votes, n_ballots * self.n_classes)
        return totals.astype(np.float64, copy=False).reshape(n_ballots, self.n_classes)
