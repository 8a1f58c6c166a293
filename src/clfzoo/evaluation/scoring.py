"""An entry's measures, from its predictions."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core import measures
from clfzoo.core.learner import Prediction
from clfzoo.core.measures import Outcomes, Tallies
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.shelf import ShelvedPrediction
from clfzoo.registry import MeasureSpec, load_factory


class Part(NamedTuple):
    """Test rows that are scored together."""

    rows: Ints
    outcomes: Outcomes


class _Folds(Sequence[Outcomes]):
    """An entry's outcomes, which are made anew each time, so that none stays in memory."""

    def __init__(self, entry: Entry, splits: Ints) -> None:
        self._entry, self._splits = entry, splits

    def __len__(self) -> int:
        return len(self._splits)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return _Folds(self._entry, self._splits[at])
        record, split = self._entry.dataset, self._splits[at]
        prediction = self._entry.folds[split].prediction
        return Outcomes.of(record.test_labels[split], prediction, record.target)


class Scorecard:
    """An entry's scores on the folds that it finished. Each is computed when first asked for."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.record = entry, entry.dataset
        self.splits = np.array(sorted(entry.folds), dtype=np.int64)
        self._by_fold: dict[str, Floats] = {}
        self._means: dict[str, float] = {}

    @cached_property
    def folds(self) -> Sequence[Outcomes]:
        folds = _Folds(self.entry, self.splits)
        is_large = any(
            isinstance(f.prediction, ShelvedPrediction) for f in self.entry.folds.values()
        )
        return folds if is_large else list(folds)

    @cached_property
    def n_rows(self) -> int:
        """How many rows its scores come from."""
        sizes = np.array([len(self.record.test_rows[split]) for split in self.splits])
        return max((int(sizes[own].sum()) for own in self.repeats), default=0)

    @cached_property
    def repeats(self) -> list[Ints]:
        """For each repeat, the positions of its folds among `folds`."""
        repeat = self.splits // self.record.splits.n_folds
        return [np.flatnonzero(repeat == each) for each in np.unique(repeat)]

    @cached_property
    def fold_tallies(self) -> Tallies:
        right, actual, predicted = np.swapaxes([fold.counts for fold in self.folds], 0, 1) * 1.0
        return Tallies((right, actual, predicted), self.record.target.positive)

    @cached_property
    def repeat_tallies(self) -> Tallies:
        starts = [own[0] for own in self.repeats]
        right, actual, predicted = (np.add.reduceat(c, starts) for c in self.fold_tallies.counts)
        return self.fold_tallies._replace(counts=(right, actual, predicted))

    @cached_property
    def confusion(self) -> Floats:
        """Actual x predicted, as the mean over the repeats."""
        return np.asarray(sum(fold.confusion for fold in self.folds)) / len(self.repeats)

    def pooled(self, repeat: int, *, with_scores: bool = True) -> Part:
        """A repeat's folds together. They are not kept, which would double the memory."""
        own = self.repeats[repeat]
        folds = [self.folds[position] for position in own]
        scores = [fold.scores for fold in folds if with_scores and fold.scores is not None]
        prediction = Prediction(
            np.concatenate([fold.predicted for fold in folds]),
            np.concatenate(scores) if len(scores) == len(folds) else None,
            all(fold.is_probability for fold in folds),
        )
        rows = np.concatenate([self.record.test_rows[split] for split in self.splits[own]])
        return Part(rows, Outcomes.of(self.record.labels[rows], prediction, self.record.target))

    def parts(self, repeat: int, measure: MeasureSpec) -> Iterator[Part]:
        """Those of a repeat that the measure is averaged over."""
        if is_pooled(measure, self.record):
            yield self.pooled(repeat, with_scores=measure.uses_scores)
        else:
            for fold in self.repeats[repeat]:
                yield Part(self.record.test_rows[self.splits[fold]], self.folds[fold])

    def by_fold(self, measure: MeasureSpec) -> Floats:
        if measure.name not in self._by_fold:
            function = function_of(measure)
            self._by_fold[measure.name] = (
                function(self.fold_tallies)
                if reads_only_counts(measure)
                else np.array([*map(function, self.folds)], dtype=np.float64)
            )
        return self._by_fold[measure.name]

    def mean(self, measure: MeasureSpec) -> float:
        """Over the repeats' pooled rows or, as folds' scores need not compare, over the folds."""
        if measure.name not in self._means:
            function = function_of(measure)
            if reads_only_counts(measure):
                values = function(self.repeat_tallies)
            elif is_pooled(measure, self.record):
                parts = (next(self.parts(repeat, measure)) for repeat in range(len(self.repeats)))
                values = np.array([function(part.outcomes) for part in parts], dtype=np.float64)
            else:
                values = self.by_fold(measure)
            values = values[~np.isnan(values)]
            self._means[measure.name] = float(values.mean()) if len(values) else math.nan
        return self._means[measure.name]

    def sd(self, measure: MeasureSpec) -> float:
        if has_no_fold_scores(measure, self.record):
            return math.nan
        values = self.by_fold(measure)
        values = values[~np.isnan(values)]
        return float(values.std(ddof=1)) if len(values) > 1 else math.nan


def function_of(measure: MeasureSpec) -> Callable[[Any], Any]:
    return partial(load_factory(measure.factory), **measure.params)


def reads_only_counts(measure: MeasureSpec) -> bool:
    return load_factory(measure.factory) in measures.READ_ONLY_COUNTS


def is_loss(measure: MeasureSpec) -> bool:
    return measure.uses_scores and measure.higher_is_better is False


def has_no_fold_scores(measure: MeasureSpec, record: DatasetRecord) -> bool:
    """One fold is too small to show calibration, and a fold of one class has no AUC."""
    needs_both_classes = measure.uses_scores and not is_loss(measure)
    return measure.ideal is not None or (needs_both_classes and record.has_one_class_folds)


def is_pooled(measure: MeasureSpec, record: DatasetRecord) -> bool:
    """Whether a measure is computed on a repeat's rows together, and not fold by fold."""
    return not measure.uses_scores or has_no_fold_scores(measure, record)


def constant_answer(record: DatasetRecord, label: int) -> Outcomes:
    """The outcomes, on the tested rows, of always giving one class."""
    actual = record.tested_labels
    return Outcomes.of(actual, Prediction(np.full_like(actual, label), None, False), record.target)
