"""Turning the members' answers into one: calibrate each, mix them, and calibrate the mixture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.classifiers.modern.folds import LEAST_PROBABILITY
from clfzoo.classifiers.modern.temperature import Temperature, fit_temperature
from clfzoo.core.inner import class_scores
from clfzoo.core.learner import Prediction

_DOUBT = 0.003  # of a class's share, added to a member's probability, since a forest's may be 0
_FIRMNESS = 4.0  # with which a probability's temperature is held at 1
_PRIOR_ROWS = 4.0  # made-up rows that favour equal weights
LEAST_WEIGHT = 0.02  # a member with less is not worth its time in predicting
_GAIN_OF_AVERAGING = 1.8  # fitted to the calibration slopes on the design half of the benchmark
_MAX_STEPS = 60


def evidence_of(prediction: Prediction, shares: Floats) -> Floats:
    """Classes x rows: how much likelier than its share a member finds each class, as logarithms."""
    scores = np.ascontiguousarray(class_scores(prediction, len(shares)).T, dtype=np.float64)
    if prediction.is_probability:
        return np.log(scores / shares[:, None] + _DOUBT)
    return np.arcsinh(scores.clip(-1e6, 1e6))  # decision scores come on any scale


@dataclass(frozen=True, eq=False)
class Blend:
    shares: Floats  # of the classes
    chosen: Ints  # the members that have a weight
    weights: Floats
    temperatures: tuple[Temperature, ...]
    final: Temperature

    def mix(self, evidence: Iterable[Floats]) -> Floats:
        """From the evidence of each chosen member, classes x rows of probabilities."""
        parts = zip(self.weights, self.temperatures, evidence, strict=True)
        return np.sum([weight * temperature.apply(own) for weight, temperature, own in parts], 0)

    def for_average(self, n_rows: int) -> "Blend":
        """The blend for the mean of the folds' models.

        That errs less than the single models that the blend was fitted to, so it may be surer.
        """
        slope = self.final.slope * (1 + _GAIN_OF_AVERAGING / max(n_rows, 100) ** 0.5)
        return replace(self, final=self.final._replace(slope=slope))

    def finish(self, mixture: Floats) -> Prediction:
        probabilities = self.final.apply(_lift(mixture, self.shares))
        return Prediction.of(np.ascontiguousarray(probabilities.T))


def fit_blend(
    evidence: Sequence[Floats], is_probability: Flags, labels: Ints, weights: Floats, shares: Floats
) -> tuple[Blend, Floats]:
    """Fit to the members' evidence on held-out rows. Also return each member's log loss there."""
    temperatures = [
        fit_temperature(own, labels, weights, shares, _FIRMNESS if is_firm else 0.01)
        for own, is_firm in zip(evidence, is_probability, strict=True)
    ]
    calibrated = list(map(Temperature.apply, temperatures, evidence))
    right = np.array([own[labels, np.arange(len(labels))] for own in calibrated])
    right = right.clip(LEAST_PROBABILITY)
    votes = mixture_weights(right, weights)
    chosen = np.flatnonzero(votes >= min(LEAST_WEIGHT, votes.max()))
    votes = votes[chosen] / votes[chosen].sum()
    mixture = np.tensordot(votes, [calibrated[member] for member in chosen], 1)
    final = fit_temperature(_lift(mixture, shares), labels, weights, shares, _FIRMNESS)
    blend = Blend(shares, chosen, votes, tuple(temperatures[member] for member in chosen), final)
    return blend, -np.log(right) @ weights / weights.sum()


def mixture_weights(right: Floats, weights: Floats) -> Floats:
    """The members' weights with the least log loss, drawn a little toward equal ones.

    `right` is members x rows: the probability of each row's own class. Greedy ensemble selection
    with replacement (Caruana et al., 2004) approaches the same optimum, and is bagged so as not to
    overfit. Here Newton's method finds it, and a Dirichlet prior does the work of the bagging.
    """
    prior, found = _PRIOR_ROWS / len(right), np.full(len(right), 1 / len(right))
    total = weights.sum() + _PRIOR_ROWS  # the multiplier at which the weights add up to 1
    for _ in range(_MAX_STEPS):
        ratios = right / (found @ right)
        gradient = ratios @ weights + prior / found - total
        step = np.linalg.solve((ratios * weights) @ ratios.T + np.diag(prior / found**2), gradient)
        found += step / max(1.0, (-step / found).max() / 0.8)  # none may fall to 0
        if gradient @ step < 1e-6:
            break
    return found / found.sum()


def _lift(probabilities: Floats, shares: Floats) -> Floats:
    return np.log(np.maximum(probabilities, LEAST_PROBABILITY) / shares[:, None])
