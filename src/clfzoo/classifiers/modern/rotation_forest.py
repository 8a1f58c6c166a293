"""Rotation forests (Rodríguez, Kuncheva and Alonso, 2006)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.meta.voting import AveragedModel
from clfzoo.classifiers.meta.wrapper import Wrapper, weighted_for
from clfzoo.core.learner import Model, Prediction, child_seeds
from clfzoo.core.numeric import NumericEncoder, encode_training
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample, Table
from clfzoo.data.dataset import Column

_ROWS_FOR_AXES = 1000


class RotationForestLearner(Wrapper):
    """Averages trees (by default J48) that each see their own rotation of the columns.

    For each tree the columns are dealt into small groups, and each group is turned to its principal
    axes in a sample of some of the classes. It suits correlated measurements, where the classes
    part along slanting lines. Columns are prepared as for `logistic`, and standardised.
    """

    default_base: ClassVar[str] = "j48"

    rounds: int = parameter(default=30, doc="The number of rotations.", at_least=1)
    group_size: int = parameter(default=3, doc="The columns that are rotated together.", at_least=1)

    def learn(self, train: Sample, seed: int) -> Model:
        encoder, encoded = encode_training(train, "standard")
        learner, members = self.learner, []
        for own_seed in child_seeds(seed, self.rounds):
            groups, axes = _rotation(encoded, train.labels, self.group_size, own_seed)
            rotated = train.with_table(_rotated(encoded, groups, axes))
            model = learner.learn(weighted_for(learner, rotated, own_seed), own_seed)
            members.append(RotatedModel(encoder, groups, axes, model))
        return AveragedModel(tuple(members), train.n_classes)


def _rotation(encoded: Floats, labels: Ints, group_size: int, seed: int) -> tuple[Ints, Floats]:
    """Random groups of columns, and each one's principal axes in some rows of some classes."""
    rng, n_columns = np.random.default_rng(seed), encoded.shape[1]
    size = min(group_size, n_columns)
    groups = np.resize(rng.permutation(n_columns), (-(-n_columns // size), size))
    rows = rng.integers(len(labels), size=min(len(labels), _ROWS_FOR_AXES))
    # Each class is in a group's sample by even odds, and one always is.
    lots = rng.random((len(groups), labels.max() + 1))[:, labels[rows]]
    is_counted = lots <= lots.min(axis=1, keepdims=True).clip(0.5)
    weights = is_counted * rng.standard_exponential(lots.shape)
    weights /= weights.sum(axis=1, keepdims=True)
    cells = encoded[rows].T[groups]  # groups x columns x rows
    cells -= cells @ weights[..., None]
    return groups, np.linalg.eigh((cells * weights[:, None]) @ cells.mT).eigenvectors.mT


def _rotated(encoded: Floats, groups: Ints, axes: Floats) -> Table:
    # Summed term by term, so that a row's values do not depend on the rows beside it.
    cells = encoded.T[groups]
    values = sum(axes[:, :, at, None] * cells[:, None, at] for at in range(groups.shape[1]))
    values = np.ascontiguousarray(values).reshape(groups.size, -1)
    return Table((Column("axis"),) * len(values), values)


@dataclass(frozen=True, eq=False)
class RotatedModel(Model):
    encoder: NumericEncoder
    groups: Ints
    axes: Floats
    model: Model

    def predict(self, rows: Rows) -> Prediction:
        encoded = rows.shared(self.encoder, lambda: self.encoder.encode(rows))
        return self.model.predict(_rotated(encoded, self.groups, self.axes).rows())
