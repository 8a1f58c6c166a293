"""Logistic regression with the lasso's or the elastic net's penalty.

As in glmnet (Friedman, Hastie and Tibshirani, 2010), each Newton step is a penalised least-squares
fit by coordinate descent. scikit-learn's LogisticRegressionCV would scale the columns on all the
rows, and tries a grid that ignores them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from clfzoo.arrays import Flags, Floats, softmax
from clfzoo.classifiers.functions.coefficients import without_intervals
from clfzoo.classifiers.functions.logistic import LogisticModel
from clfzoo.core.inner import inner_splits
from clfzoo.core.learner import Learner
from clfzoo.core.numeric import encode_training
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample
from clfzoo.kernels.jit import lean_kernel, routine
from clfzoo.kernels.sums import dot

PATH = np.geomspace(1, 1e-3, 16)  # as shares of the least penalty that drops every term
PATIENCE = 2  # penalties in a row that do no better
MAX_STEPS = 30
MAX_SWEEPS = 100  # over the terms, in one step
SETTLED = (
    1e-7  # a sweep in which no slope moves the log-odds by more, as a mean square, is the last
)
MAX_MOVE = 1.0  # in a row's log-odds, at one step
TOLERANCE = 1e-3  # on the change in a probability
MIN_CURVATURE = 1e-3  # bounds the step for a row that is surely right or wrong


class LassoLearner(Learner):
    """Logistic regression whose penalty shrinks the coefficients, and sets the weakest to 0.

    It suits many columns for few rows, and gives a short model that can be read. Columns are
    prepared as for `logistic`, and standardised. The penalty is that with the least log loss on
    inner folds, along a path that starts where every coefficient is 0.
    """

    is_random = True
    fitted_attributes = ("coef_", "intercept_", "terms_")

    penalty: float | None = parameter(
        default=None,
        doc="The penalty's weight beside the mean log loss, as glmnet's lambda. None chooses it.",
        above=0,
    )
    folds: int = parameter(default=5, doc="The number of inner folds.", at_least=2)

    @property
    def l1_share(self) -> float:
        return 1.0

    def learn(self, train: Sample, seed: int) -> "PenalisedModel":
        _, terms = encode_training(train, "standard")
        shares = train.class_weights / train.weights.sum()
        pull = _pull(terms, train, np.tile(shares[:, None], len(train)))
        penalties = (pull.max() or 1.0) / self.l1_share * PATH
        if self.penalty is None:
            penalties = penalties[: self._best(train, penalties, seed) + 1]
        else:
            penalties = np.append(penalties[penalties > self.penalty], self.penalty)
        *_, model = _path(train, penalties, self.l1_share)
        cause = f"The penalty ({penalties[-1]:.3g})"
        inference = without_intervals(model.encoder, model.coefficients, cause)
        parts = model.encoder, model.coefficients, model.seen, model.n_classes
        return PenalisedModel(*parts, inference, float(penalties[-1]))

    def _best(self, train: Sample, penalties: Floats, seed: int) -> int:
        splits = inner_splits(train, self.folds, seed)
        paths = [_path(split.train, penalties, self.l1_share) for split in splits]
        losses: list[float] = []
        for models in zip(*paths, strict=True):
            losses.append(0.0)
            for model, (_, test, positions) in zip(models, splits, strict=True):
                chances = model.predict(test).distribution(train.n_classes)
                own = chances[np.arange(len(test)), train.labels[positions]]
                losses[-1] -= train.weights[positions] @ np.log(own.clip(1e-15))
            if len(losses) - 1 - np.argmin(losses) >= PATIENCE:
                break
        return int(np.argmin(losses))


class ElasticNetLearner(LassoLearner):
    """Logistic regression with a blend of the lasso's penalty and the ridge's.

    It suits many correlated columns, of which it keeps whole sets where the lasso picks one.
    Columns and the penalty are handled as for `lasso`.
    """

    l1_ratio: float = parameter(
        default=0.5, doc="The lasso's share of the penalty.", at_least=0.01, at_most=1
    )

    @property
    def l1_share(self) -> float:
        return self.l1_ratio


@dataclass(frozen=True, eq=False)
class PenalisedModel(LogisticModel):
    penalty: float = 0.0

    def details(self) -> dict[str, Any]:
        return {"penalty": self.penalty}


def _path(train: Sample, penalties: Floats, l1_share: float) -> Iterator[LogisticModel]:
    """Fit each penalty in turn, starting from the last one's solution.

    A coefficient stays 0 while the loss pulls on it less than the penalty does. So the solver gets
    only the other terms, which on a wide table are few.
    """
    encoder, terms = encode_training(train, "standard")
    seen = np.flatnonzero(train.class_weights)
    coefficients = np.zeros((len(seen), 1 + terms.shape[1]))
    coefficients[:, 0] = np.log(train.class_weights[seen])
    by_term = np.ascontiguousarray(terms.T)
    slopes, chances = coefficients[:, 1:], np.zeros((train.n_classes, len(train)))
    is_own, shares = seen[:, None] == train.labels, train.weights / train.weights.sum()
    for penalty in penalties:
        solved = np.zeros(terms.shape[1], dtype=np.bool_)
        while len(seen) > 1:
            chances[seen] = softmax(slopes @ by_term + coefficients[:, :1])
            wanted = _pull(terms, train, chances) > penalty * l1_share * (1 + 1e-9)
            if not ((wanted | slopes.any(axis=0)) & ~solved).any():
                break
            solved |= wanted | slopes.any(axis=0)
            used = np.append(True, solved)
            coefficients[:, used] = _solve(
                by_term[solved], is_own, shares, coefficients[:, used], penalty, l1_share
            )
        yield LogisticModel(encoder, coefficients[:-1] - coefficients[-1], seen, train.n_classes)


def _pull(terms: Floats, train: Sample, chances: Floats) -> Floats:
    """For each term, the steepest slope of the mean log loss in any class's coefficient."""
    misses = (np.arange(train.n_classes)[:, None] == train.labels) - chances
    return np.abs((misses * train.weights) @ terms).max(axis=0) / train.weights.sum()


def _solve(
    terms: Floats, is_own: Flags, shares: Floats, start: Floats, penalty: float, l1_share: float
) -> Floats:
    """Refit each class's intercept and slopes in turn. Of two classes, the first stays as it is."""
    found = start.copy(order="C")
    scores = found[:, 1:] @ terms + found[:, :1]
    chances = softmax(scores.copy())
    l1, l2, moments = penalty * l1_share, penalty * (1 - l1_share), np.empty((len(terms), 2))
    for _ in range(MAX_STEPS):
        before = chances
        for k in range(len(found) == 2, len(found)):
            curvature = np.maximum(chances[k] * (1 - chances[k]), MIN_CURVATURE)
            fitted, pulls = found[k].copy(), shares * (is_own[k] - chances[k])
            _least_squares(terms, shares * curvature, pulls, l1, l2, moments, fitted)
            step = fitted - found[k]
            move = step[1:] @ terms + step[0]
            # Far from here the parabola is a poor guide, and a full step can diverge.
            share = MAX_MOVE / max(np.abs(move[curvature > MIN_CURVATURE]).max(initial=0), MAX_MOVE)
            found[k] += share * step
            scores[k] += share * move
            chances = softmax(scores.copy())
        if np.abs(chances - before).max() < TOLERANCE:
            break
    return found


@lean_kernel
def _least_squares(
    terms: Floats,
    weights: Floats,
    pulls: Floats,
    l1: float,
    l2: float,
    moments: Floats,
    fitted: Floats,
) -> None:
    """Move the intercept and the slopes in `fitted` to the penalised fit, a slope at a time.

    `pulls` are the rows' residuals times their weights. Each term is centred on its weighted mean,
    so that they keep a sum of 0. Naive twin: scikit-learn's solver, in test_lasso.py.
    """
    total = level = 0.0
    for row in range(len(weights)):
        total, level = total + weights[row], level + pulls[row]
    for row in range(len(weights)):
        pulls[row] -= weights[row] * (level / total)
    fitted[0] += level / total
    for term in range(len(terms)):
        moments[term, 0] = np.nan  # until the term is used
    for _ in range(MAX_SWEEPS):
        largest = 0.0
        for term in range(len(terms)):
            cells, slope = terms[term], fitted[1 + term]
            pull = dot(pulls, cells)
            if not slope and abs(pull) <= l1:
                continue
            if np.isnan(moments[term, 0]):
                moments[term, 0] = dot(weights, cells) / total
                moments[term, 1] = _spread(cells, weights, moments[term, 0])
            centre, spread = moments[term, 0], moments[term, 1]
            pull += spread * slope
            shrunk = pull - l1 if pull > l1 else pull + l1 if pull < -l1 else 0.0
            fitted[1 + term] = shrunk / (spread + l2) if shrunk else 0.0
            change = fitted[1 + term] - slope
            fitted[0] -= change * centre
            for row in range(len(cells)):
                pulls[row] -= change * weights[row] * (cells[row] - centre)
            largest = max(largest, spread * change * change)
        if largest < SETTLED * total:
            return


@partial(routine, fastmath={"reassoc", "contract"})
def _spread(cells: Floats, weights: Floats, centre: float) -> float:
    total = 0.0
    for row in range(len(cells)):
        total += weights[row] * (cells[row] - centre) * (cells[row] - centre)
    return total
