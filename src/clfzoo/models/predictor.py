"""The part of a trained model that saving, explaining and evaluating work on."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.core.held_out import Expected
from clfzoo.core.learner import Model, Prediction
from clfzoo.core.sample import Table
from clfzoo.data.dataset import Finding, Schema, SubjectKey
from clfzoo.models.row_sketch import RowSketch

# Rows are predicted in batches of about this many cells and class scores, to bound the memory.
BATCH_CELLS = 2_000_000
_BATCH_ROWS = 32_768
REFERENCE_ROWS = 32


@dataclass(frozen=True, eq=False, repr=False)
class Predictor:
    """A model with the columns that it was trained on. It takes rows that are already read."""

    model: Model
    schema: Schema
    classifier: str
    definition: str  # the steps and the classifier, with their parameters
    n_rows: int
    reference: Floats  # columns x made-up rows, with each column's spread in training
    findings: tuple[Finding, ...] = ()
    subjects: tuple[SubjectKey, ...] = field(default=(), kw_only=True)
    seen: tuple[RowSketch, ...] = field(default=(), kw_only=True)  # none, from release 0.1.0
    expected: tuple[Expected, ...] = field(default=(), kw_only=True)  # where training could tell

    def predictions(self, values: Floats) -> Iterator[Prediction]:
        """Predict the rows in order, a batch at a time."""
        for start in range(0, values.shape[1], self.batch_size):
            batch = values[:, start : start + self.batch_size]
            yield self.model.predict(Table(self.schema.columns, batch).rows())

    def outputs(self, values: Floats) -> Floats:
        """Rows x classes: probabilities, else decision scores, else 1 for the predicted class."""
        n_classes = len(self.schema.target.classes)
        return np.concatenate(
            [
                part.distribution(n_classes) if part.scores is None else part.scores
                for part in self.predictions(values)
            ]
        )

    @property
    def batch_size(self) -> int:
        width = len(self.schema.columns) + len(self.schema.target.classes)
        return min(_BATCH_ROWS, 1 + BATCH_CELLS // width)


def reference_rows(values: Floats) -> Floats:
    """Each column's quantiles, NaN included, shuffled apart so that they form no one's record."""
    positions = ((np.arange(REFERENCE_ROWS) + 0.5) / REFERENCE_ROWS * values.shape[1]).astype(int)
    quantiles = np.array([np.sort(cells)[positions] for cells in values])
    return np.random.default_rng(0).permuted(quantiles, axis=1)
