"""What a comparison on one dataset shows: who ties with the best, and what a variant changed."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clfzoo.evaluation.candidates import PLAIN
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.results import Results
from clfzoo.evaluation.statistics.blocks import n_informative
from clfzoo.evaluation.statistics.pairs import Contest
from clfzoo.evaluation.statistics.significance import ALPHA, holm

# With fewer rows or groups outside the commonest class, a bootstrap only repeats their luck.
MIN_EVIDENCE = 5


class Winner(NamedTuple):
    """What picking the best is worth, by bootstrap bias correction (Tsamardinos et al. 2018)."""

    score: float  # as the table shows it, which is optimistic
    corrected: float
    low: float
    high: float
    chance: float  # what its predictions would score against shuffled labels
    beats_chance: bool


@dataclass(frozen=True, eq=False)
class Verdict:
    contest: Contest  # the entries with a score, best first
    p_values: dict[Entry, float]  # against the best, corrected over all pairs
    tied: list[Entry]  # the best, and those that cannot be told from it

    @property
    def best(self) -> Entry:
        return self.contest.entries[0]

    @cached_property
    def winner(self) -> Winner:
        return _winner(self.contest)


class Change(NamedTuple):
    """A variant against its plain form."""

    plain: Entry
    varied: Entry
    p_value: float
    p_holm: float  # corrected over the classifiers in that variant
    effect: int  # 1 if it is better, -1 if it is worse, and 0 if the test cannot tell


def verdict_of(results: Results, record: DatasetRecord) -> Verdict | None:
    """None if no entry has a score. All variants compete together."""
    measure = results.rank_by
    entries = [
        entry
        for entry in results.ranked(record)
        if entry.status == "ok" and not math.isnan(results.card(entry).mean(measure))
    ]
    if not entries:
        return None
    contest = Contest(results, entries, measure)
    # The best was picked from these same scores, so any pair could have been the one to test.
    tests = contest.test(*np.triu_indices(len(entries), 1))
    of_best = slice(len(entries) - 1)
    p_values = dict(zip(entries[1:], holm(tests.p_value)[of_best].tolist(), strict=True))
    leads = tests.difference[of_best] * _sign(contest) > 0
    beaten = {e for e, lead in zip(p_values, leads, strict=True) if lead and p_values[e] < ALPHA}
    return Verdict(contest, p_values, [e for e in entries if e not in beaten])


def changes_of(results: Results, record: DatasetRecord, variant: str) -> list[Change]:
    """For each classifier that finished in both forms."""
    entries = [e for e in results.ranked(record) if e.status == "ok"]
    plain = {entry.classifier: entry for entry in entries if entry.variant == PLAIN}
    varied = [e for e in entries if e.variant == variant and e.classifier in plain]
    if not varied:
        return []
    before = [plain[entry.classifier] for entry in varied]
    contest, positions = Contest(results, varied + before, results.rank_by), np.arange(len(varied))
    tests = contest.test(positions, positions + len(varied))
    p_values = tests.p_value
    adjusted = holm(p_values)
    effects = np.where(adjusted < ALPHA, np.sign(tests.difference) * _sign(contest), 0).astype(int)
    columns = (before, varied, p_values.tolist(), adjusted.tolist(), effects.tolist())
    return [Change(*cells) for cells in zip(*columns, strict=True)]


def _winner(contest: Contest) -> Winner:
    resamples, score = contest.resamples, float(contest.means[0])
    usable = np.isfinite(resamples.left_out) & np.isfinite(resamples.by_chance)
    record = contest.entries[0].dataset
    if n_informative(record, record.tested_rows) < MIN_EVIDENCE or not usable.any():
        return Winner(score, math.nan, math.nan, math.nan, math.nan, False)
    scores, chance = resamples.left_out[usable], resamples.by_chance[usable]
    low, high = np.quantile(scores, [ALPHA / 2, 1 - ALPHA / 2]).tolist()
    lead = np.quantile((scores - chance) * _sign(contest), ALPHA / 2)
    return Winner(score, float(scores.mean()), low, high, float(chance.mean()), bool(lead > 1e-9))


def _sign(contest: Contest) -> int:
    return 1 if contest.measure.higher_is_better else -1
