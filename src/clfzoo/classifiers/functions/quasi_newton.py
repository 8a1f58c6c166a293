"""SciPy's L-BFGS, for likelihoods with too many terms for Newton's method."""

from collections import deque
from typing import Any

import numpy as np

from clfzoo.arrays import Floats, softmax
from clfzoo.classifiers.functions.newton import Likelihood
from clfzoo.core.activity import off_the_clock

PLAIN_STEPS = 150  # a fit that needs more has correlated terms, and is worth preconditioning
MAX_PRECONDITIONED = 3000  # terms
SPANNED_FROM = 0.04  # terms, for each square of the rows
RECENT_STEPS = 10
TOLERANCE = 1e-5  # on the loss that the recent steps saved, as a share of the loss


def minimise(problem: Likelihood, means: Floats, start: Floats, max_iterations: int) -> Floats:
    """The terms may be a sparse matrix: their `means` are then taken off here, as they are used.

    The first term is the constant 1.
    """
    n_terms, n_rows = problem.terms.shape
    is_wide = n_terms > max(2 * n_rows, SPANNED_FROM * n_rows**2)
    stays_in_span = is_wide and not start[:, 1:].any() and np.ptp(problem.penalty[1:]) == 0
    if stays_in_span and isinstance(problem.terms, np.ndarray):
        return _minimise_in_span(problem, start, max_iterations)
    plain_steps = PLAIN_STEPS if len(means) <= MAX_PRECONDITIONED else max_iterations
    found, n_steps = _descend(problem, means, start, None, min(plain_steps, max_iterations))
    if plain_steps <= n_steps < max_iterations:
        found, _ = _descend(
            problem, means, found, _whitening(problem, means), max_iterations - n_steps
        )
    return found


def _minimise_in_span(problem: Likelihood, start: Floats, max_iterations: int) -> Floats:
    """Slopes that start at 0, and are penalised alike, move along the rows. An orthonormal basis of
    those takes the same steps, with far fewer terms."""
    constant, terms = problem.terms[:1], problem.terms[1:]
    squares, directions = np.linalg.eigh(terms.T @ terms)
    kept = squares > 1e-12 * squares.max()
    lengths, directions = np.sqrt(squares[kept]), directions[:, kept]
    size = 1 + len(lengths)
    spanned = problem._replace(
        terms=np.vstack([constant, (directions * lengths).T]), penalty=problem.penalty[:size]
    )
    found = minimise(spanned, np.zeros(size), start[:, :size], max_iterations)
    return np.hstack([found[:, :1], (found[:, 1:] / lengths) @ directions.T @ terms.T])


def _descend(
    problem: Likelihood, means: Floats, start: Floats, basis: Floats | None, max_steps: int
) -> tuple[Floats, int]:
    """Search for the move from `start`, along the rows of `basis`. Also count the steps."""
    with off_the_clock():
        from scipy.optimize import minimize

    losses: deque[float] = deque(maxlen=RECENT_STEPS + 1)
    row_weight = problem.weights.mean()

    def moved(move: Floats) -> Floats:
        move = move.reshape(start.shape)
        return start + (move if basis is None else move @ basis)

    def objective(move: Floats) -> tuple[float, Floats]:
        loss, gradient = _loss_and_gradient(problem, means, moved(move))
        return loss, (gradient if basis is None else gradient @ basis.T).ravel()

    def stop_when_flat(intermediate_result: Any) -> None:
        losses.append(intermediate_result.fun)
        # Where classes are separable the loss nears 0, so a row's weight sets the scale.
        enough = TOLERANCE * max(losses[-1], row_weight)
        if len(losses) > RECENT_STEPS and losses[0] - losses[-1] < enough:
            raise StopIteration

    options = {"maxiter": max_steps, "ftol": 0, "gtol": 0}
    result = minimize(objective, np.zeros(start.size), method="L-BFGS-B", jac=True,
                      callback=stop_when_flat, options=options)  # fmt: skip
    return moved(result.x), result.nit


def _loss_and_gradient(
    problem: Likelihood, means: Floats, coefficients: Floats
) -> tuple[float, Floats]:
    terms, labels, weights, penalty = problem
    own = labels * len(labels) + np.arange(len(labels))
    scores = np.zeros((len(coefficients) + 1, len(labels)))
    scores[:-1] = coefficients @ terms - (coefficients @ means)[:, None]
    misses = softmax(scores)
    loss = -weights @ np.log(misses.take(own) + 1e-300)
    misses.reshape(-1)[own] -= 1
    gradient = (terms @ (misses[:-1] * weights).T).T
    gradient = gradient - gradient[:, :1] * means + 2 * penalty * coefficients
    return loss + np.square(coefficients).sum(axis=0) @ penalty, gradient


def _whitening(problem: Likelihood, means: Floats) -> Floats:
    """A basis of the coefficients in which the terms are uncorrelated."""
    terms, total = problem.terms, problem.weights.sum()
    products = (terms * problem.weights) @ terms.T
    products = products - total * np.outer(means, means)
    products[0, 1:] = products[1:, 0] = 0.0  # centred terms do not covary with the constant
    return np.linalg.inv(np.linalg.cholesky(products + np.diag(2 * problem.penalty + 1e-7 * total)))
