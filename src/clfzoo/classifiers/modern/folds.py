"""The inner folds that all the members share."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.core.sample import Rows, Sample

LEAST_PROBABILITY = 1e-12
# From this many rows, a few of twice the folds do: each trains on more, and still holds out many.
TALL = 20_000
_ROWS_TO_HOLD_OUT = 40_000


@dataclass(frozen=True, eq=False)
class Fold:
    train: Sample
    test: Rows
    held_out: Sample  # the same rows as `test`, with their labels, which no member gets to see

    def loss(self, probabilities: Floats) -> float:
        """The log loss, summed over the held-out rows."""
        own = probabilities[np.arange(len(self.test)), self.held_out.labels]
        return float(-self.held_out.weights @ np.log(np.maximum(own, LEAST_PROBABILITY)))


def folds_of(train: Sample, n_folds: int, seed: int) -> list[Fold]:
    """Stratified folds of whole groups. A sample that cannot be split is tested on itself.

    Held-out weights add up to the effective number of rows (Kish's), whatever their scale.
    """
    n_dealt = n_used = n_folds
    if len(train) >= TALL:
        n_dealt = 2 * n_folds
        n_used = int(np.clip(n_dealt * _ROWS_TO_HOLD_OUT // len(train), 2, n_folds))
    everything, weights = np.arange(len(train)), train.weights / train.weights.max()
    parts = [*islice(train.inner_folds(n_dealt, seed), n_used)]
    counted = train.reweighted(weights * (weights.sum() / (weights @ weights)))
    return [
        Fold(part, train.unlabelled(held), counted.take(held))
        for part, held in parts or [(train.take(everything), everything)]
    ]


def class_shares(train: Sample) -> Floats:
    """A class without rows gets a trace, so that its logarithm is finite."""
    return np.maximum(train.class_weights / train.weights.sum(), LEAST_PROBABILITY)
