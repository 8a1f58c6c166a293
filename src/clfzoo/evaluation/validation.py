"""A saved model's scores on labelled rows: overall, by subgroup, by threshold and by class."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Flags, Ints
from clfzoo.core.measures import Outcomes
from clfzoo.data.dataset import Finding, Target
from clfzoo.evaluation.clinical import net_benefit
from clfzoo.evaluation.intervals import Estimate, Intervals, part_of, proportion
from clfzoo.registry import MeasureSpec, find, registry

ALL = "all"
# A subgroup gets no score without this many rows and subjects, and a measure that needs a class,
# or a predicted class, gets none without this many rows of it.
FEWEST_ROWS, FEWEST_SUBJECTS, FEWEST_OF_A_CLASS = 10, 3, 5
CLASS_MEASURES = ("recall", "specificity", "precision", "roc_auc", "observed_expected")

_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_FOR_ANY_CLASSES = ("accuracy", "brier", "log_loss")


class Scores(NamedTuple):
    """Of all the rows, of a subgroup, or of one class against the rest."""

    name: str
    class_rows: Ints
    estimates: dict[str, Estimate]  # by measure

    @property
    def n_rows(self) -> int:
        return int(self.class_rows.sum())


class Cut(NamedTuple):
    """What happens if the rows at or above a threshold are called positive."""

    threshold: float
    is_own: bool  # the model predicts by it
    flagged: float  # the share of the rows
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    net_benefit: float


class Subjects(NamedTuple):
    """Whose rows they are. Without `numbers`, each row is a subject of its own."""

    numbers: Ints | None = None
    columns: tuple[str, ...] = ()
    has_copies: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Validation:
    """The predictions, and what is known about them. Scores are computed when first asked for."""

    classifier: str
    definition: str
    n_trained: int
    data_name: str
    target: Target
    outcomes: Outcomes
    subjects: Subjects
    members: Mapping[str, Ints]  # each subgroup's rows, by a name such as sex=female
    thresholds: Sequence[float]  # none, for the usual ones
    own_threshold: float | None
    seen: Mapping[str, float]  # the share of the rows that it was "trained" or "recalibrated" on
    findings: tuple[Finding, ...]
    seed: int

    @cached_property
    def measures(self) -> list[MeasureSpec]:
        return registry().specs("measures")

    @cached_property
    def overall(self) -> Scores:
        return self._scores(ALL, self.outcomes, self.subjects.numbers, self.measures)

    @cached_property
    def subgroups(self) -> list[Scores]:
        scores = []
        for name, rows in self.members.items():
            outcomes, subjects = part_of(self.outcomes, rows), self.subjects.numbers
            if subjects is not None:
                subjects = np.unique(subjects[rows], return_inverse=True)[1]
            supported = [each for each in self.measures if _supports(outcomes, subjects, each.name)]
            scores.append(self._scores(name, outcomes, subjects, supported))
        return scores

    @cached_property
    def classes(self) -> list[Scores]:
        """Each class that has rows, against the rest. With two classes, none."""
        whole, measures = self.outcomes, [find("measures", name) for name in CLASS_MEASURES]
        found = []
        for label in np.unique(whole.actual) if whole.positive is None else ():
            own = None if whole.scores is None else whole.scores[:, label]
            actual, predicted = ((each == label) * 1 for each in (whole.actual, whole.predicted))
            scores = None if own is None else np.column_stack([1 - own, own])
            outcomes = Outcomes(actual, predicted, scores, whole.is_probability, 2, 1)
            name = str(self.target.classes[label])
            found.append(self._scores(name, outcomes, self.subjects.numbers, measures))
        return found

    @cached_property
    def cuts(self) -> list[Cut]:
        """For two classes and a model with scores."""
        outcomes, positive = self.outcomes, self.target.positive
        if outcomes.scores is None or positive is None:
            return []
        scores = outcomes.scores[:, positive]
        flags = {
            float(each): scores >= each for each in self.thresholds or self._usual_thresholds()
        }
        if self.own_threshold is not None:
            flags[self.own_threshold] = outcomes.predicted == positive
        return [self._cut(threshold, flags[threshold]) for threshold in sorted(flags)]

    def _usual_thresholds(self) -> Iterator[float]:
        outcomes = self.outcomes
        assert outcomes.scores is not None
        scores = outcomes.scores[:, outcomes.positive]
        if not outcomes.is_probability:
            yield from np.quantile(scores, np.arange(1, 10) / 10).round(2)
            return
        prevalence = np.mean(outcomes.actual == outcomes.positive)
        lower = [each for each in (0.001, 0.002, 0.005, 0.01, 0.02) if each > prevalence / 5]
        yield from (each for each in (*lower, *_THRESHOLDS) if each <= max(scores.max(), 0.5))

    def _cut(self, threshold: float, flagged: Flags) -> Cut:
        outcomes = self.outcomes
        happened = outcomes.actual == outcomes.positive
        rates = (
            proportion(flagged == happened, rows, self.subjects.numbers)
            for rows in (happened, ~happened, flagged, ~flagged)
        )
        benefit = math.nan
        if outcomes.is_probability and 0 < threshold < 1:
            benefit = float(
                net_benefit(flagged.astype(np.float64), happened, np.array([threshold]))[0]
            )
        sensitivity, specificity, ppv, npv = rates
        is_own, share = threshold == self.own_threshold, float(flagged.mean())
        return Cut(threshold, is_own, share, sensitivity, specificity, ppv, npv, benefit)

    def _scores(
        self, name: str, outcomes: Outcomes, subjects: Ints | None, measures: Sequence[MeasureSpec]
    ) -> Scores:
        intervals = Intervals(outcomes, subjects, self.seed)
        estimates = dict.fromkeys((each.name for each in self.measures), Estimate())
        estimates |= {measure.name: intervals.of(measure) for measure in measures}
        return Scores(name, outcomes.counts[1], estimates)


def _supports(outcomes: Outcomes, subjects: Ints | None, measure: str) -> bool:
    """Whether a subgroup has enough rows for a measure."""
    _, actual, predicted = outcomes.counts
    if actual.sum() < FEWEST_ROWS or (
        subjects is not None and subjects.max() + 1 < FEWEST_SUBJECTS
    ):
        return False
    if measure in _FOR_ANY_CLASSES:
        return True
    fewest = np.sort(actual)[-2]
    if (positive := outcomes.positive) is not None:
        fewest = {
            "recall": actual[positive],
            "specificity": actual[1 - positive],
            "precision": min(fewest, predicted[positive]),
            "npv": min(fewest, predicted[1 - positive]),
        }.get(measure, fewest)
    return bool(fewest >= FEWEST_OF_A_CLASS)
