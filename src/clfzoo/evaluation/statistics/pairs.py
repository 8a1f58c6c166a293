"""Paired tests of entries on one dataset: over the folds, or over resamples of a holdout."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from clfzoo.evaluation.records import Entry
from clfzoo.evaluation.results import Results
from clfzoo.evaluation.statistics.blocks import n_informative
from clfzoo.evaluation.statistics.bootstrap import Resamples, resample
from clfzoo.evaluation.statistics.scores import fold_scores, within_range
from clfzoo.evaluation.statistics.significance import Difference, corrected_t_test, moments
from clfzoo.registry import MeasureSpec, find


class Contest:
    """Entries that are `ok` on one dataset, under one measure. Tests name them by position."""

    def __init__(self, results: Results, entries: Sequence[Entry], measure: MeasureSpec) -> None:
        self.entries, self.measure = list(entries), measure
        self._cards = [results.card(entry) for entry in entries]
        self._seed, self._splits = results.experiment.seed, entries[0].dataset.splits

    @cached_property
    def means(self) -> Any:
        return np.array([card.mean(self.measure) for card in self._cards])

    @cached_property
    def resamples(self) -> Resamples:
        return resample(self._cards, self.measure, self._seed)

    def test(self, first: Any, second: Any) -> Difference:
        """Positions, or arrays of them."""
        test = self._spread(self._scores[first] - self._scores[second])
        if not self._splits.is_holdout:
            return test
        observed = fold_scores(self._cards, self.measure)[:, 0]
        return test._replace(difference=observed[first] - observed[second])

    def intervals(self) -> tuple[Any, Any]:
        """Each entry's own 95% interval, with no correction for picking among them."""
        low, high = self._spread(self._scores)._replace(difference=self.means).interval()
        return within_range(low, self.measure), within_range(high, self.measure)

    @cached_property
    def _scores(self) -> Any:
        if self._splits.is_holdout:
            return self.resamples.drawn
        return fold_scores(self._cards, self.measure)

    def _spread(self, values: Any) -> Difference:
        if not self._splits.is_holdout:
            return corrected_t_test(values, 1 / (self._splits.n_folds - 1))
        # The share of draws beyond 0 is too coarse for hundreds of pairs, so their spread is used.
        mean, variance, _ = moments(values)
        # That spread is only as well known as the rarer classes are.
        record = self.entries[0].dataset
        n_cases = min(self.resamples.n_blocks, n_informative(record, record.tested_rows))
        freedom = np.full(np.shape(mean), n_cases - 1)[()]
        return Difference(mean, np.sqrt(variance * (1 + 1 / np.maximum(freedom, 1))), freedom)


def paired_test(
    results: Results, first: Entry, second: Entry, measure: MeasureSpec | str | None = None
) -> Difference:
    """Test one planned comparison, by default in the measure that ranks.

    This is the corrected resampled t-test or, for a holdout, a paired bootstrap. The p-value is
    not corrected for other comparisons.
    """
    if first.dataset is not second.dataset or {first.status, second.status} != {"ok"}:
        raise ValueError("A paired test needs two entries that finished on the same dataset.")
    spec = find("measures", measure) if isinstance(measure, str) else measure or results.rank_by
    return Contest(results, [first, second], spec).test(0, 1)
