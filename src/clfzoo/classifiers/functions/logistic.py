"""Multinomial logistic regression with a ridge (le Cessie and van Houwelingen, 1992)."""

from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.functions.newton import Likelihood, softmax
from clfzoo.core.learner import Learner, Model, Prediction
from clfzoo.core.numeric import NumericEncoder, encode_training
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample


class LogisticLearner(Learner):
    """Models the log-odds of each class against the last as a weighted sum of the columns."""

    ridge: float = parameter(
        default=1e-8,
        doc="The penalty on the squared coefficients of the standardised columns.",
        weka="-R",
        at_least=0,
    )
    max_iterations: int = parameter(
        default=200, doc="The most Newton steps to take.", weka="-M", at_least=1
    )

    def learn(self, train: Sample, seed: int) -> "LogisticModel":
        encoder, encoded = encode_training(train, "standard")
        totals = train.class_weights
        seen = np.flatnonzero(totals)
        terms = np.vstack([np.ones(len(train)), encoded.T])
        coefficients = np.zeros((len(seen) - 1, len(terms)))
        coefficients[:, 0] = np.log(totals[seen[:-1]] / totals[seen[-1]])
        if len(seen) > 1:
            penalty = np.full(len(terms), float(self.ridge))
            penalty[0] = 0.0
            labels = np.searchsorted(seen, train.labels)
            likelihood = Likelihood(terms, labels, train.weights, penalty)
            coefficients = likelihood.minimise(coefficients, self.max_iterations)
        return LogisticModel(encoder, coefficients, seen, train.n_classes)

    @property
    def weights_are_copies(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class LogisticModel(Model):
    encoder: NumericEncoder
    coefficients: Floats  # (seen classes - 1) x (1 + encoded columns); the intercept comes first
    seen: Ints  # the classes that had training rows
    n_classes: int

    def predict(self, rows: Rows) -> Prediction:
        scores = np.full((self.n_classes, len(rows)), -np.inf)
        slopes, intercepts = self.coefficients[:, 1:], self.coefficients[:, :1]
        scores[self.seen[:-1]] = slopes @ self.encoder.encode(rows).T + intercepts
        scores[self.seen[-1]] = 0.0
        return Prediction.of(np.ascontiguousarray(softmax(scores).T))
