"""Newton's method for the multinomial log-likelihood with a ridge penalty.

scikit-learn's solvers penalise another parametrisation and cost a second to import.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints

MAX_DIRECT = 160  # more coefficients than this are solved for by conjugate gradients
MAX_HALVINGS = 30
MAX_CONJUGATE_STEPS = 50
TOLERANCE = 1e-7  # on the loss that a further step would save, as a share of the loss


class Point(NamedTuple):
    coefficients: Floats  # (classes - 1) x terms
    probabilities: Floats  # classes x rows
    loss: float


def softmax(scores: Floats) -> Floats:
    """Turn classes x rows of scores into probabilities, in place."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The last class is the reference, whose coefficients are 0."""

    terms: Floats  # terms x rows
    labels: Ints
    weights: Floats
    penalty: Floats  # for each term

    def minimise(self, start: Floats, max_iterations: int) -> Floats:
        point = self._at(start)
        actual = self.labels == np.arange(len(start))[:, None]
        for _ in range(max_iterations):
            residuals = (point.probabilities[:-1] - actual) * self.weights
            gradient = residuals @ self.terms.T + 2 * self.penalty * point.coefficients
            solve = self._direct if start.size <= MAX_DIRECT or len(start) == 1 else self._conjugate
            step = solve(point.probabilities, gradient)
            saving = np.vdot(step, gradient)
            if saving <= TOLERANCE * point.loss:
                return point.coefficients - step
            for _ in range(MAX_HALVINGS):
                trial = self._at(point.coefficients - step)
                if trial.loss < point.loss:
                    break
                step /= 2
            else:
                break
            point = trial
        return point.coefficients

    def _at(self, coefficients: Floats) -> Point:
        scores = np.zeros((len(coefficients) + 1, len(self.labels)))
        np.matmul(coefficients, self.terms, out=scores[:-1])
        probabilities = softmax(scores)
        own = probabilities[self.labels, np.arange(len(self.labels))]
        loss = np.square(coefficients).sum(axis=0) @ self.penalty - self.weights @ np.log(
            own + 1e-300
        )
        return Point(coefficients, probabilities, loss)

    def _block(self, curvature: Floats) -> Floats:
        return (self.terms * (curvature * self.weights)) @ self.terms.T

    def _direct(self, p: Floats, gradient: Floats) -> Floats:
        n_free, n_terms = gradient.shape
        hessian = np.empty((n_free, n_terms, n_free, n_terms))
        for a in range(n_free):
            for b in range(a + 1):
                hessian[a, :, b] = hessian[b, :, a] = self._block(p[a] * ((a == b) - p[b]))
        hessian = hessian.reshape(gradient.size, gradient.size)
        diagonal = np.einsum("ii->i", hessian).reshape(gradient.shape)
        diagonal += 2 * self.penalty + 1e-13 * diagonal + 1e-14
        return np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape)

    def _conjugate(self, p: Floats, gradient: Floats) -> Floats:
        p = p[:-1]
        ridge = np.diag(2 * self.penalty + 1e-10)
        inverses = np.linalg.inv([self._block(row * (1 - row)) + ridge for row in p])
        step, residual = np.zeros_like(gradient), gradient.copy()
        direction = (inverses @ residual[:, :, None])[:, :, 0]
        first = size = np.vdot(residual, direction)
        for _ in range(MAX_CONJUGATE_STEPS):
            if size <= 1e-2 * first:
                break
            change = p * (direction @ self.terms)
            change -= p * change.sum(axis=0)
            curved = (change * self.weights) @ self.terms.T + 2 * self.penalty * direction
            length = size / np.vdot(direction, curved)
            step += length * direction
            residual -= length * curved
            eased = (inverses @ residual[:, :, None])[:, :, 0]
            size, previous = np.vdot(residual, eased), size
            direction = eased + size / previous * direction
        return step
