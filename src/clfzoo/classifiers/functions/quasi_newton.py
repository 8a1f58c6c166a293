"""Limited-memory BFGS (Liu and Nocedal, 1989), for likelihoods with too many terms for Newton.

SciPy's takes longer to import than most fits take.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.functions.newton import MAX_HALVINGS, Likelihood

MEMORY = 10
PLAIN_STEPS = 150  # a fit that needs more has correlated terms, and is worth preconditioning
MAX_PRECONDITIONED = 3000  # terms
TOLERANCE = 1e-5  # on the loss that the remembered steps saved, as a share of the loss


class _Point(NamedTuple):
    coefficients: Floats
    loss: float
    gradient: Floats


class _Move(NamedTuple):
    step: Floats
    turn: Floats  # of the gradient
    curvature: float
    saving: float


def softmax(scores: Floats) -> Floats:
    """Turn classes x rows of scores into probabilities, in place."""
    scores -= scores.max(axis=0)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=0)
    return scores


def minimise(problem: Likelihood, means: Floats, start: Floats, max_iterations: int) -> Floats:
    """The terms may be a sparse matrix: their `means` are then taken off here, as they are used.

    The first term is the constant 1.
    """
    terms, labels, weights, penalty = problem
    own = labels * len(labels) + np.arange(len(labels))

    def evaluate(coefficients: Floats) -> _Point:
        scores = np.zeros((len(start) + 1, len(labels)))
        scores[:-1] = coefficients @ terms - (coefficients @ means)[:, None]
        misses = softmax(scores)
        loss = -weights @ np.log(misses.take(own) + 1e-300)
        misses.reshape(-1)[own] -= 1
        gradient = (terms @ (misses[:-1] * weights).T).T
        gradient = gradient - gradient[:, :1] * means + 2 * penalty * coefficients
        return _Point(coefficients, loss + np.square(coefficients).sum(axis=0) @ penalty, gradient)

    point = evaluate(start)
    moves: deque[_Move] = deque(maxlen=MEMORY)
    metric = None
    for iteration in range(max_iterations):
        if iteration == PLAIN_STEPS and len(means) <= MAX_PRECONDITIONED:
            metric = _inverse_covariance(problem, means)
        step = _direction(point.gradient, moves, metric)
        for _ in range(MAX_HALVINGS):
            trial = evaluate(point.coefficients + step)
            if trial.loss < point.loss + 1e-4 * np.vdot(step, point.gradient):
                break
            step /= 2
        else:
            break
        turn = trial.gradient - point.gradient
        move = _Move(step, turn, float(np.vdot(step, turn)), point.loss - trial.loss)
        point = trial
        moves.append(move)
        # Where classes are separable the loss nears 0, so a row's weight sets the scale.
        enough = TOLERANCE * max(point.loss, weights.mean())
        if move.curvature <= 0 or sum(earlier.saving for earlier in moves) < enough:
            break
    return point.coefficients


def _inverse_covariance(problem: Likelihood, means: Floats) -> Floats:
    terms, total = problem.terms, problem.weights.sum()
    products = (terms * problem.weights) @ terms.T
    products = products - total * np.outer(means, means)
    products[0, 1:] = products[1:, 0] = 0.0  # centred terms do not covary with the constant
    return np.linalg.inv(products + np.diag(2 * problem.penalty + 1e-7 * total))


def _direction(gradient: Floats, moves: deque[_Move], metric: Floats | None) -> Floats:
    """The two-loop recursion, from a multiple of the metric or else of the identity."""
    if not moves:
        return -gradient / (np.linalg.norm(gradient) or 1.0)
    direction, shares = -gradient, []
    for move in reversed(moves):
        shares.append(np.vdot(move.step, direction) / move.curvature)
        direction -= shares[-1] * move.turn
    turn = moves[-1].turn
    if metric is not None:
        direction, turn = direction @ metric, turn @ metric
    direction *= moves[-1].curvature / np.vdot(moves[-1].turn, turn)
    for move in moves:
        direction += (shares.pop() - np.vdot(move.turn, direction) / move.curvature) * move.step
    return direction
