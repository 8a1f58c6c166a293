"""An entry's measures, from its predictions."""

import math
from functools import cached_property

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.core.learner import Prediction
from clfzoo.core.measures import Outcomes
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.registry import MeasureSpec, load_factory


class Scorecard:
    """The scores of an entry whose status is `ok`. Each is computed when first asked for."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self._by_fold: dict[str, Floats] = {}

    @cached_property
    def folds(self) -> list[Outcomes]:
        record = self.entry.dataset
        return [
            Outcomes.of(record.labels[rows], self.entry.folds[split].prediction, record.target)
            for split, rows in enumerate(record.test_rows)
        ]

    @cached_property
    def repeats(self) -> list[Outcomes]:
        """Each repeat's pooled predictions, in the order of the dataset's rows."""
        record, pooled = self.entry.dataset, []
        for repeat in range(record.splits.n_repeats):
            splits = slice(repeat * record.splits.n_folds, (repeat + 1) * record.splits.n_folds)
            rows, folds = np.concatenate(record.test_rows[splits]), self.folds[splits]
            order = np.argsort(rows)
            scores = [fold.scores for fold in folds if fold.scores is not None]
            prediction = Prediction(
                np.concatenate([fold.predicted for fold in folds])[order],
                np.concatenate(scores)[order] if len(scores) == len(folds) else None,
                all(fold.calibrated for fold in folds),
            )
            pooled.append(Outcomes.of(record.labels[rows[order]], prediction, record.target))
        return pooled

    def by_fold(self, measure: MeasureSpec) -> Floats:
        if measure.name not in self._by_fold:
            self._by_fold[measure.name] = _measured(measure, self.folds)
        return self._by_fold[measure.name]

    def mean(self, measure: MeasureSpec) -> float:
        """Over the repeats' pooled labels or, as folds' scores need not compare, over the folds."""
        values = self.by_fold(measure) if measure.uses_scores else _measured(measure, self.repeats)
        values = values[~np.isnan(values)]
        return float(values.mean()) if len(values) else math.nan

    def sd(self, measure: MeasureSpec) -> float:
        values = self.by_fold(measure)
        values = values[~np.isnan(values)]
        return float(values.std(ddof=1)) if len(values) > 1 else math.nan


def constant_answer(record: DatasetRecord, label: int) -> Outcomes:
    """The outcomes, on the tested rows, of always giving one class."""
    actual = record.labels[record.splits.fold_of_row[0] >= 0]
    return Outcomes.of(actual, Prediction(np.full_like(actual, label), None, False), record.target)


def _measured(measure: MeasureSpec, outcomes: list[Outcomes]) -> Floats:
    function = load_factory(measure.factory)
    return np.array([function(each, **measure.params) for each in outcomes], dtype=np.float64)
