"""Temperature scaling (Guo et al., 2017), with a shift for each class."""

from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints, softmax

_MAX_STEPS = 30
_SHIFT_PENALTY = 0.5
LEAST_SLOPE = 0.02  # a slope of 0 would tie all rows, and a negative one would reward bad luck


class Temperature(NamedTuple):
    slope: float  # one over the temperature
    shifts: Floats

    def apply(self, evidence: Floats) -> Floats:
        """Classes x rows of evidence, as probabilities."""
        return softmax(self.slope * evidence + self.shifts[:, None])


def fit_temperature(
    evidence: Floats, labels: Ints, weights: Floats, shares: Floats, firmness: float
) -> Temperature:
    """Minimise the log loss by Newton's method.

    Evidence of 0 stands for the classes' `shares`. `firmness` draws the slope toward 1, which keeps
    it finite where the classes are separable, and near 1 where the rows cannot tell.
    """
    start = np.append(1.0, np.log(shares))
    penalty = np.append(firmness, np.full(len(shares), _SHIFT_PENALTY))
    own = labels, np.arange(len(labels))
    observed = np.append(evidence[own] @ weights, np.bincount(labels, weights, len(shares)))
    found, step, least = start, np.zeros(len(start)), np.inf
    for _ in range(_MAX_STEPS):
        trial = found - step
        chances = Temperature(trial[0], trial[1:]).apply(evidence)
        loss = penalty @ (trial - start) ** 2 / 2 - np.log(chances[own] + 1e-300) @ weights
        if loss > least:
            step /= 2
            continue
        found, least = trial, loss
        mean, weighted = (chances * evidence).sum(axis=0), chances * weights
        totals, moved = weighted.sum(axis=1), weighted * (evidence - mean)
        gradient = np.append(mean @ weights, totals) - observed + penalty * (found - start)
        hessian = np.diag(penalty + np.append((moved * evidence).sum(), totals))
        hessian[1:, 1:] -= weighted @ chances.T
        hessian[0, 1:] = hessian[1:, 0] = moved.sum(axis=1)
        step = np.linalg.solve(hessian, gradient)
        if found[0] - step[0] < LEAST_SLOPE:
            step[0] = found[0] - LEAST_SLOPE
            step[1:] = np.linalg.solve(hessian[1:, 1:], gradient[1:] - hessian[1:, 0] * step[0])
        if gradient @ step < 1e-3:
            break
    return Temperature(float(found[0]), found[1:])
