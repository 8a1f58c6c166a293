"""For libraries that want classes numbered without gaps, and at least two of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Ints
from clfzoo.core.learner import Model, Prediction
from clfzoo.core.sample import Rows, Sample

# The decision score of a class without training rows: below any other, yet safe to square.
NEVER = -1e30


def learn_present_classes(
    train: Sample, fit: Callable[[Ints], Model], calibrated: bool = True
) -> Model:
    """Call `fit` with the labels renumbered over the classes that have rows."""
    present, labels = np.unique(train.labels, return_inverse=True)
    if len(present) == train.n_classes > 1:
        return fit(labels)
    model = fit(labels) if len(present) > 1 else None
    return PresentClasses(model, present, train.n_classes, calibrated)


@dataclass(frozen=True, eq=False)
class PresentClasses(Model):
    model: Model | None  # None where a single class has rows
    present: Ints
    n_classes: int
    calibrated: bool

    def predict(self, rows: Rows) -> Prediction:
        if self.model is None:
            inner = Prediction.of(np.ones((len(rows), 1)))
        else:
            inner = self.model.predict(rows)
        if inner.scores is None:
            return inner._replace(labels=self.present[inner.labels])
        scores = np.full((len(rows), self.n_classes), 0.0 if self.calibrated else NEVER)
        scores[:, self.present] = inner.scores
        return Prediction(self.present[inner.labels], scores, self.calibrated)
