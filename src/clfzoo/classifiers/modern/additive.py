"""Additive logistic regression (Hastie and Tibshirani, 1986), by penalised splines."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clfzoo.arrays import Floats, softmax
from clfzoo.classifiers.functions import newton, quasi_newton
from clfzoo.classifiers.modern.cross_fitting import EarlyStopping, Limits, Trainer
from clfzoo.classifiers.modern.folds import Fold, class_shares
from clfzoo.classifiers.modern.terms import TermEncoder, Terms
from clfzoo.core.learner import Model, Prediction
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample

# Each step starts near its answer, so it needs few iterations. Newton's cost more for each term.
_MAX_NEWTON, _NEWTON_ITERATIONS, _OTHER_ITERATIONS = 120, 2, 10
_PENALTY_RATIO = 2.5  # from one step to the next


class AdditiveLearner(EarlyStopping):
    """Logistic regression in which each number has a smooth curve, a spline, in place of a slope.

    It suits small and noisy tables, where it is often the most accurate single model. It finds no
    interactions. A ridge shrinks the slopes and the curves, more for the weaker columns and the
    rougher curves. The ridge is eased in steps on each inner fold, all stop at the step with the
    least held-out log loss, and their probabilities are averaged. A missing cell has its own term.
    """

    curves: int = parameter(
        default=5, doc="The spline terms of each number. 0 gives slopes.", at_least=0, at_most=16
    )
    adaptation: float = parameter(
        default=0.8,
        doc="How far the ridge follows each column's strength. 0 shrinks all columns alike.",
        at_least=0,
        below=1,
    )

    def limits(self, train: Sample) -> Limits:
        return Limits(steps=14, patience=2)

    def start(self, fold: Fold, seed: int) -> Trainer:
        return _AdditiveTrainer(self, fold)


class _AdditiveTrainer(Trainer):
    def __init__(self, learner: AdditiveLearner, fold: Fold) -> None:
        train, self.adaptation = fold.train, learner.adaptation
        amplitudes = np.arange(1, learner.curves + 1) ** -1.2
        self.encoder = encoder = TermEncoder.fit(train, tuple(amplitudes))
        self.test, terms = encoder.encode(fold.test), encoder.encode(train)
        # The solvers hold the last class's coefficients at 0, so that is to be the commonest.
        self.log_shares = np.log(class_shares(train))
        order = np.argsort(train.class_weights, kind="stable")
        self.seen = order[train.class_weights[order] > 0]
        labels = order.argsort()[train.labels] - (len(order) - len(self.seen))
        self.used = terms.used(encoder.n_terms)
        self.coefficients = np.zeros((len(self.seen) - 1, len(self.used)))
        self.coefficients[:, 0] = self.log_shares[self.seen[:-1]] - self.log_shares[self.seen[-1]]
        self.rows = self._matrix(terms), labels, train.weights / train.weights.mean()
        # A column's slope or values are one block, and its curve is another.
        blocks = (2 * encoder.source + (encoder.order > 0))[self.used[1:]]
        self.blocks = np.unique(blocks, return_inverse=True)[1]
        self.penalty = 0.5 * np.sqrt(len(train) * max(len(train.columns), 1))

    def _matrix(self, terms: Terms) -> Any:
        """The used terms x rows. Nominal columns of many values make it sparse."""
        n_rows, n_entries = terms.term.shape
        places = np.zeros(self.encoder.n_terms, dtype=np.int32)
        places[self.used] = np.arange(len(self.used))
        if self.coefficients.size <= _MAX_NEWTON or len(self.used) < 3 * n_entries:
            matrix = np.zeros((len(self.used), n_rows))
            matrix[places[terms.term], np.arange(n_rows)[:, None]] = terms.value
            return matrix
        from scipy.sparse import csc_array

        cells = terms.value.ravel().astype(np.float64), places[terms.term].ravel()
        return csc_array((*cells, np.arange(n_rows + 1) * n_entries), (len(self.used), n_rows))

    def advance(self) -> Floats:
        penalty = np.append(0.0, self.penalty / self._freedom())
        problem, start = newton.Likelihood(*self.rows, penalty), self.coefficients
        if start.size > _MAX_NEWTON:
            means = np.zeros(len(penalty))
            self.coefficients = quasi_newton.minimise(problem, means, start, _OTHER_ITERATIONS)
        elif start.size:
            self.coefficients = newton.minimise(problem, start, _NEWTON_ITERATIONS)
        self.penalty /= _PENALTY_RATIO
        coefficients = np.zeros((len(self.log_shares), self.encoder.n_terms))
        coefficients[:, 0] = self.log_shares - self.log_shares[self.seen[-1]]
        coefficients[np.ix_(self.seen[:-1], self.used)] = self.coefficients
        self.model = AdditiveModel(self.encoder, coefficients)
        return self.model.probabilities(self.test)

    def _freedom(self) -> Floats:
        """Each term's share of the ridge is less as its block was stronger at the last step."""
        squares = np.square(self.coefficients[:, 1:]).sum(axis=0)
        if not squares.any():
            return np.ones(len(squares))
        sizes = np.sqrt(np.bincount(self.blocks, squares) / np.bincount(self.blocks))
        return (1 - self.adaptation + self.adaptation * sizes / sizes.mean())[self.blocks]

    def keep(self) -> None:
        self.kept = self.model

    def kept_model(self) -> Model:
        return self.kept


@dataclass(frozen=True, eq=False)
class AdditiveModel(Model):
    encoder: TermEncoder
    coefficients: Floats  # classes x terms

    def predict(self, rows: Rows) -> Prediction:
        return Prediction.of(self.probabilities(self.encoder.encode(rows)))

    def probabilities(self, terms: Terms) -> Floats:
        scores = [(own.take(terms.term) * terms.value).sum(axis=1) for own in self.coefficients]
        return np.ascontiguousarray(softmax(np.array(scores)).T)
