"""What a run shows: its scores, their order and their tests, each worked out once."""

import math
from collections import defaultdict
from functools import cached_property

import numpy as np

from clfzoo.data.dataset import Finding
from clfzoo.evaluation.experiment import PLAIN, Experiment
from clfzoo.evaluation.records import DatasetRecord, Entry, Run
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.evaluation.specs import clfzoo_measures
from clfzoo.evaluation.statistics.pairs import Contest
from clfzoo.evaluation.statistics.ranks import Ranking, friedman
from clfzoo.evaluation.statistics.verdict import Change, Verdict, changes_of, verdict_of
from clfzoo.registry import MeasureSpec, find, registry

_SHOWN = ("accuracy", "f_measure", "roc_auc")
_USUAL = ("accuracy", "f_measure", "precision", "recall", "specificity", "roc_auc", "mcc")


class Comparison:
    """The statistics of a run. Tables, text and figures are all made from this."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.experiment, self.datasets, self.entries, self.versions = run
        self._cards = {entry: Scorecard(entry.scored) for entry in run.entries}
        self._intervals: dict[tuple[DatasetRecord, str], dict[Entry, tuple[float, float]]] = {}

    def card(self, entry: Entry) -> Scorecard:
        """A screened entry's is that of its last sample."""
        return self._cards[entry]

    def measure_of(self, record: DatasetRecord) -> MeasureSpec:
        """The one that ranks."""
        return self._ranking_measures[record]

    def score(self, entry: Entry) -> float:
        """In the measure that ranks. NaN unless the entry finished."""
        measure = self.measure_of(entry.dataset)
        return self.card(entry).mean(measure) if entry.status == "ok" else math.nan

    def ranked(self, record: DatasetRecord) -> list[Entry]:
        """Best first. Then come undefined scores, the screened, and last those without scores."""

        def place(entry: Entry) -> tuple[bool, bool, float, str]:
            return entry.status != "ok", not entry.has_scores, self._loss(entry), entry.classifier

        return sorted((entry for entry in self.entries if entry.dataset is record), key=place)

    def finished(self, record: DatasetRecord) -> list[Entry]:
        return [entry for entry in self.ranked(record) if entry.status == "ok"]

    def screened(self, record: DatasetRecord) -> list[Entry]:
        return [entry for entry in self.ranked(record) if entry.status == "screened"]

    def verdict(self, record: DatasetRecord) -> Verdict | None:
        """None if no entry has a score. All variants compete together."""
        return self._verdicts[record]

    def winner_on(self, record: DatasetRecord) -> Entry | None:
        """The best, if it beats chance."""
        verdict = self.verdict(record)
        return verdict.best if verdict and verdict.winner.beats_chance else None

    def with_probabilities(self, record: DatasetRecord) -> list[Entry]:
        """The finished entries that give them, best first."""
        return [
            entry
            for entry in self.finished(record)
            if all(f.prediction.is_probability for f in entry.folds.values())
        ]

    def interval(self, entry: Entry, measure: MeasureSpec) -> tuple[float, float]:
        """A finished entry's own 95% interval, with no correction for picking among them."""
        if (key := (entry.dataset, measure.name)) not in self._intervals:
            cards = map(self.card, self.finished(entry.dataset))
            scored = [card for card in cards if not math.isnan(card.mean(measure))]
            ends = Contest(scored, measure, self.experiment.seed).intervals() if scored else ()
            pairs = zip(scored, zip(*ends, strict=True), strict=True)
            self._intervals[key] = {card.entry: pair for card, pair in pairs}
        return self._intervals[key].get(entry, (math.nan, math.nan))

    def changes(self, record: DatasetRecord, variant: str) -> list[Change]:
        return self._changes[record, variant]

    def findings_of(self, record: DatasetRecord) -> list[Finding]:
        """What was noticed in the data, and then while fitting."""
        raised: dict[str, set[str]] = defaultdict(set)
        for entry in self.entries:  # a notice on a sample may be owed to its size alone
            for fold in entry.folds.values() if entry.dataset is record else ():
                for notice in fold.notices:
                    raised[notice].add(entry.classifier)
        notices = [
            f"{', '.join(sorted(names))}: {text}" if len(names) <= 3 else text
            for text, names in sorted(raised.items())
        ]
        return [*record.findings, *(Finding("notice", None, notice) for notice in notices)]

    @cached_property
    def shown_measures(self) -> list[MeasureSpec]:
        """Those that a table for people shows."""
        ranking = (measure.name for measure in self._ranking_measures.values())
        return _installed(*(self.experiment.measures or _SHOWN), *ranking)

    @cached_property
    def usual_measures(self) -> list[MeasureSpec]:
        """Those that a wide table has room for."""
        return _installed(*(measure.name for measure in self.shown_measures), *_USUAL)

    @cached_property
    def all_measures(self) -> list[MeasureSpec]:
        """The built-in ones, and any plugin's that was asked for."""
        more = [*clfzoo_measures(), *self.shown_measures]
        return _installed(*_USUAL, *(measure.name for measure in more))

    @cached_property
    def variants(self) -> list[str]:
        """Those besides the plain one."""
        return list(dict.fromkeys(e.variant for e in self.entries if e.variant != PLAIN))

    @cached_property
    def effects(self) -> dict[Entry, int]:
        """Whether each variant is measurably better than its plain form (1), or worse (-1)."""
        return {c.varied: c.effect for changes in self._changes.values() for c in changes}

    @cached_property
    def against_baseline(self) -> dict[Entry, Change]:
        """For each entry that has a score where the baseline has one. Each test stands alone."""
        tests = []
        for record in self.datasets:
            cards = [self.card(e) for e in self.ranked(record) if not math.isnan(self.score(e))]
            for base in [c for c in cards if c.entry.key[1:] == (PLAIN, self.experiment.baseline)]:
                if pairs := [(base, card) for card in cards if card is not base]:
                    measure, seed = self.measure_of(record), self.experiment.seed
                    tests += changes_of(pairs, measure, seed, corrected=False)
        return {test.varied: test for test in tests}

    @cached_property
    def ranking(self) -> Ranking | None:
        """Of those with scores on every dataset. None without two of them, and two datasets."""
        n_datasets = len(self.datasets)
        losses: dict[tuple[str, str], list[float]] = {}
        for record in self.datasets:
            entries = [entry for entry in self.ranked(record) if entry.has_scores]
            # As in the table, the screened come after those that ran on all rows.
            keys = [(entry.status != "ok", round(self._loss(entry), 12)) for entry in entries]
            for entry, key in zip(entries, keys, strict=True):
                losses.setdefault(entry.key[1:], []).append(keys.index(key))
        complete = {name: row for name, row in losses.items() if len(row) == n_datasets}
        if n_datasets < 2 or len(complete) < 2:
            return None
        return friedman(list(complete), np.array(list(complete.values())))

    def _loss(self, entry: Entry) -> float:
        measure = self.measure_of(entry.dataset)
        score = self.card(entry).mean(measure) if entry.has_scores else math.nan
        return math.inf if math.isnan(score) else -score if measure.higher_is_better else score

    @cached_property
    def _ranking_measures(self) -> dict[DatasetRecord, MeasureSpec]:
        def measure(record: DatasetRecord) -> MeasureSpec:
            entries = [entry.scored for entry in self.entries if entry.dataset is record]
            return ranking_measure(self.experiment, record, entries)

        return {record: measure(record) for record in self.datasets}

    @cached_property
    def _verdicts(self) -> dict[DatasetRecord, Verdict | None]:
        def verdict(record: DatasetRecord) -> Verdict | None:
            cards = [self.card(e) for e in self.ranked(record) if not math.isnan(self.score(e))]
            seed = self.experiment.seed
            return verdict_of(cards, self.measure_of(record), seed) if cards else None

        return {record: verdict(record) for record in self.datasets}

    @cached_property
    def _changes(self) -> dict[tuple[DatasetRecord, str], list[Change]]:
        def changes(record: DatasetRecord, variant: str) -> list[Change]:
            cards = {entry.key[1:]: self.card(entry) for entry in self.finished(record)}
            pairs = [
                (cards[PLAIN, name], card)
                for (form, name), card in cards.items()
                if form == variant and (PLAIN, name) in cards
            ]
            return changes_of(pairs, self.measure_of(record), self.experiment.seed) if pairs else []

        return {(d, v): changes(d, v) for d in self.datasets for v in self.variants}


def ranking_measure(
    experiment: Experiment, record: DatasetRecord, entries: list[Entry]
) -> MeasureSpec:
    """The default depends on whether any of the entries gives class scores."""
    has_scores = any(f.prediction.scores is not None for e in entries for f in e.folds.values())
    return _installed(experiment.ranking_measure(record.target, has_scores), "f1")[0]


def _installed(*names: str) -> list[MeasureSpec]:
    """Each measure once. A stored run opens without the plugin that gave one of its measures."""
    specs = [find("measures", n) for n in names if n.casefold() in registry().names["measures"]]
    return list({spec.name: spec for spec in specs}.values())
