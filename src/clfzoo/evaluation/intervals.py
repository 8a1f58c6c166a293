"""95% intervals for the measures of one set of predictions, with the subject as the unit.

Each subject's influence on a measure is known in closed form, which gives the variance that
resampling the subjects would, in one pass over the rows. Subjects count from 0, with none
skipped; None means that each row is its own.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core import calibration, measures
from clfzoo.core.measures import Outcomes, Tallies
from clfzoo.evaluation import influence
from clfzoo.evaluation.influence import Influence
from clfzoo.registry import MeasureSpec, load_factory

DRAWS = 4000
_MAX_BLOCKS = 500  # more subjects are dealt into this many blocks, which are as independent
_JACKKNIFE_BLOCKS, _JACKKNIFE_ROWS = (20, 200), 5_000_000


class Estimate(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


class Spread(NamedTuple):
    variance: float
    quantile: float  # of Student's t, for 95%
    n_subjects: float  # that would be as informative, if all were equally so


class Intervals:
    """The estimates of any measures on some outcomes."""

    def __init__(self, outcomes: Outcomes, subjects: Ints | None = None, seed: int = 1) -> None:
        self.outcomes, self.subjects, self.seed = outcomes, subjects, seed

    def of(self, measure: MeasureSpec) -> Estimate:
        function, outcomes = load_factory(measure.factory), self.outcomes
        value = float(function(outcomes, **measure.params))
        if not math.isfinite(value):
            return Estimate(value)
        if (rows := _counted_by(function, outcomes)) is not None:
            hits = outcomes.actual == outcomes.predicted
            return proportion(hits, rows, self.subjects)._replace(value=value)
        if function in measures.READ_ONLY_COUNTS:
            low, high = self._from_draws(function)
        elif function in _METHODS:
            influences, ends = _METHODS[function]
            low, high = ends(value, _spread(influences(outcomes, value), self.subjects), outcomes)
        else:
            low, high = self._from_jackknife(partial(function, **measure.params), value)
        return Estimate(value, min(low, value), max(high, value))  # these keep a NaN end

    def _from_draws(self, function: Callable[[Tallies], Any]) -> Any:
        """Percentiles, moved outwards as Student's t would have it for few subjects."""
        subjects = self.subjects
        n_subjects = len(self.outcomes.actual) if subjects is None else int(subjects.max()) + 1
        if n_subjects < 2:
            return math.nan, math.nan
        reach = _t(n_subjects - 1) * math.sqrt((n_subjects + 1) / (n_subjects - 1))
        tail = math.erfc(reach / math.sqrt(2)) / 2
        scores = function(self._drawn_tallies)
        return map(float, np.quantile(np.nan_to_num(scores), (tail, 1 - tail)))

    @cached_property
    def _drawn_tallies(self) -> Tallies:
        """Rubin's Bayesian bootstrap: each draw gives each subject a random weight."""
        outcomes, rng = self.outcomes, np.random.default_rng(self.seed)
        n_classes = outcomes.n_classes
        if self.subjects is None and n_classes**2 <= _MAX_BLOCKS:
            # The rows of one cell of the confusion matrix are alike, so they share one draw.
            cells = outcomes.actual * n_classes + outcomes.predicted
            _, blocks, sizes = np.unique(cells, return_inverse=True, return_counts=True)
            weights = rng.standard_gamma(sizes, (DRAWS, len(sizes))) / sizes
        else:
            blocks = self._blocks(_MAX_BLOCKS, rng)
            weights = rng.standard_exponential((DRAWS, blocks.max() + 1))

        def drawn(labels: Ints, counted: Any = None) -> Floats:
            size = weights.shape[1] * n_classes
            counts = np.bincount(blocks * n_classes + labels, counted, size)
            return weights @ counts.reshape(-1, n_classes).astype(np.float64)

        # Half a right and half a wrong row in each class (Jeffreys' prior) keep a perfect score
        # from looking certain. Many classes share four such rows, or those would bias the draws.
        present = outcomes.counts[1] > 0
        right, wrong = rng.standard_gamma(
            present * min(0.5, 2 / present.sum()), (2, DRAWS, n_classes)
        )
        mistaken = (wrong.sum(axis=1, keepdims=True) - wrong) * present / max(present.sum() - 1, 1)
        counts = (
            drawn(outcomes.actual, outcomes.actual == outcomes.predicted) + right,
            drawn(outcomes.actual) + right + wrong,
            drawn(outcomes.predicted) + right + mistaken,
        )
        return Tallies(counts, outcomes.positive)

    def _from_jackknife(self, function: Callable[[Outcomes], float], value: float) -> Any:
        """For a plugin's measure: leave out one block of subjects at a time."""
        most = int(np.clip(_JACKKNIFE_ROWS / len(self.outcomes.actual), *_JACKKNIFE_BLOCKS))
        blocks = self._blocks(most, np.random.default_rng(self.seed))
        if (n_blocks := int(blocks.max()) + 1) < 2:
            return math.nan, math.nan
        without = [function(part_of(self.outcomes, blocks != block)) for block in range(n_blocks)]
        margin = _t(n_blocks - 1) * math.sqrt((n_blocks - 1) * np.var(without))
        return value - margin, value + margin

    def _blocks(self, most: int, rng: np.random.Generator) -> Ints:
        subjects = np.arange(len(self.outcomes.actual)) if self.subjects is None else self.subjects
        return rng.permutation(subjects.max() + 1)[subjects] % most


def part_of(outcomes: Outcomes, rows: Flags | Ints) -> Outcomes:
    scores = None if outcomes.scores is None else outcomes.scores[rows]
    actual, predicted = outcomes.actual[rows], outcomes.predicted[rows]
    return replace(outcomes, actual=actual, predicted=predicted, scores=scores)


def proportion(hits: Flags, among: Flags, subjects: Ints | None = None) -> Estimate:
    """The share of hits among some rows. Repeated subjects count as fewer rows, never as more."""
    if not (n_rows := int(np.count_nonzero(among))):
        return Estimate()
    hits = hits[among]
    share = int(np.count_nonzero(hits)) / n_rows
    if subjects is None:
        return Estimate(share, *_wilson(share, n_rows, _t(math.inf)))
    spread = _spread(influence.of_mean(hits, share), subjects[among])
    least = share * (1 - share) / n_rows
    return Estimate(share, *_bounded(share, spread._replace(variance=max(spread.variance, least))))


def _counted_by(function: Any, outcomes: Outcomes) -> Flags | None:
    """Where a measure is the share of some rows that are predicted rightly: those rows."""
    if function is measures.accuracy:
        return np.ones(len(outcomes.actual), bool)
    if (positive := outcomes.positive) is None:
        return None
    if function in (measures.recall, measures.specificity):
        return (outcomes.actual == positive) == (function is measures.recall)
    if function in (measures.precision, measures.npv):
        return (outcomes.predicted == positive) == (function is measures.precision)
    return None


def _spread(influences: Iterable[Influence], subjects: Ints | None) -> Spread:
    """The sandwich variance, with Bell and McCaffrey's allowances for few or unequal subjects."""
    totals: Any = 0.0
    variances, sizes = [], []
    values: Any
    shares: Any
    for values, shares in influences:
        if subjects is not None:
            values, shares = np.bincount(subjects, values), np.bincount(subjects, shares)
        values = values / np.sqrt(np.maximum(1 - shares, 1e-9))
        totals += values
        variances.append(values @ values)
        sizes.append(1 / (shares @ shares))
    freedom = np.array(sizes) - 1
    # A lone subject shows no variation. That matters little only among many classes.
    if 2 * np.count_nonzero(freedom < 1e-6) >= len(freedom):
        return Spread(math.nan, math.nan, 1)
    weights = np.array(variances) + 1e-100
    combined = weights.sum() ** 2 / (weights**2 / np.maximum(freedom, 1)).sum()  # Satterthwaite
    return Spread(float(totals @ totals), _t(combined), min(sizes))


def _t(freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


def _wilson(share: float, n_rows: float, quantile: float) -> tuple[float, float]:
    pull = quantile**2 / n_rows
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side) / (1 + pull) for side in (-margin, margin))
    return (0.0 if share == 0 else low), (1.0 if share == 1 else high)


def _bounded(value: float, spread: Spread, _: Any = None) -> tuple[float, float]:
    """For a measure from 0 to 1: Wilson's interval, for as many rows as give that variance."""
    if math.isnan(spread.variance):
        return math.nan, math.nan
    if not 1e-9 < value < 1 - 1e-9:  # a perfect score has no variance to go by
        return _wilson(round(value), spread.n_subjects, spread.quantile)
    return _wilson(value, value * (1 - value) / max(spread.variance, 1e-100), spread.quantile)


def _for_brier(value: float, spread: Spread, outcomes: Outcomes) -> tuple[float, float]:
    most = 2 if outcomes.positive is None else 1
    low, high = _bounded(value / most, spread._replace(variance=spread.variance / most**2))
    return low * most, high * most


def _positive(value: float, spread: Spread, _: Any) -> tuple[float, float]:
    """Symmetric on the log scale."""
    if value < 1e-9:
        return math.nan, math.nan
    factor = math.exp(min(spread.quantile * math.sqrt(spread.variance) / value, 700))
    return value / factor, value * factor


def _symmetric(value: float, spread: Spread, _: Any) -> tuple[float, float]:
    margin = spread.quantile * math.sqrt(spread.variance)
    return value - margin, value + margin


_METHODS: dict[Any, tuple[Callable[..., Iterator[Influence]], Callable[..., Any]]] = {
    measures.roc_auc: (influence.of_roc_auc, _bounded),
    measures.pr_auc: (influence.of_pr_auc, _bounded),
    measures.brier: (influence.of_brier, _for_brier),
    measures.log_loss: (influence.of_log_loss, _positive),
    calibration.calibration_slope: (influence.of_slope, _symmetric),
    calibration.calibration_intercept: (influence.of_intercept, _symmetric),
    calibration.observed_expected: (influence.of_ratio, _positive),
}
