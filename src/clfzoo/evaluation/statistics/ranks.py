"""Classifiers over several datasets, as in Demšar (2006): mean ranks, Friedman and Nemenyi."""

import math
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.evaluation.results import Results
from clfzoo.evaluation.statistics.significance import ALPHA


class Ranking(NamedTuple):
    names: list[tuple[str, str]]  # variant and classifier, best first
    ranks: Floats  # names x datasets; 1 is best
    statistic: float
    p_value: float
    critical_difference: float

    @property
    def mean_ranks(self) -> Floats:
        return self.ranks.mean(axis=1)

    @property
    def n_tied(self) -> int:
        """How many cannot be told from the best, which counts among them."""
        if not self.p_value < ALPHA:
            return len(self.names)
        return int(np.sum(self.mean_ranks - self.mean_ranks[0] < self.critical_difference))


def rank_across(results: Results) -> Ranking | None:
    """Rank those that finished on every dataset. None without two of them, and two datasets."""
    sign, n_datasets = -1 if results.rank_by.higher_is_better else 1, len(results.datasets)
    if n_datasets < 2:
        return None
    losses: dict[tuple[str, str], list[float]] = {}
    for entry in (entry for record in results.datasets for entry in results.ranked(record)):
        if entry.status == "ok":
            loss = sign * results.card(entry).mean(results.rank_by)
            losses.setdefault(entry.key[1:], []).append(math.inf if math.isnan(loss) else loss)
    complete = {name: row for name, row in losses.items() if len(row) == n_datasets}
    if len(complete) < 2:
        return None
    return friedman(list(complete), np.round(list(complete.values()), 12))


def friedman(names: list[tuple[str, str]], losses: Floats) -> Ranking:
    """`losses` is names x datasets, and the lowest is best. Ties share their ranks."""
    from scipy import stats

    ranks = stats.rankdata(losses, axis=0)
    (k, n), centred = ranks.shape, ranks - (len(ranks) + 1) / 2
    spread = np.square(centred).sum()
    statistic = float((k - 1) * np.square(centred.sum(axis=1)).sum() / spread) if spread else 0.0
    studentized = stats.studentized_range.ppf(1 - ALPHA, k, np.inf)
    order = np.argsort(ranks.mean(axis=1), kind="stable")
    return Ranking(
        [names[position] for position in order],
        ranks[order],
        statistic,
        float(stats.chi2.sf(statistic, k - 1)),
        float(studentized * math.sqrt(k * (k + 1) / (12 * n))),
    )
