"""Run a large table's classifiers on growing samples, and stop those that are not worth more."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from clfzoo.evaluation.comparison import Comparison, ranking_measure
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.options import LARGE_ROWS
from clfzoo.evaluation.records import DatasetRecord, Entry, Run, Stop
from clfzoo.evaluation.screening.prospects import Bid, Prospect, chosen, could_win, prospects_of
from clfzoo.evaluation.screening.samples import Sampler, on_test_rows_of, spares_test_rows
from clfzoo.registry import MeasureSpec, Shape, resolve_classifier
from clfzoo.runner.runner import Save
from clfzoo.runner.schedule import Job
from clfzoo.runner.tasks import Workload

# What a round may cost: as many fits of a random forest to all rows, or these seconds if more.
_SAMPLE_FORESTS, _SAMPLE_SECONDS = 5, 5.0
_FINAL_FORESTS, _FINAL_SECONDS = 20, 12.0  # for ten folds
_FEW = 3.5
_LATECOMERS = 8  # one that the first round cannot afford gets this part of a round, on fewer rows
_LONGEST_FIT = 100.0  # estimated seconds: a third of the default time limit

RunJobs = Callable[[list[Job]], None]


class Screening:
    """One dataset's jobs. A classifier's variants go on or stop together, to stay comparable.

    Stored folds spare their fits but never sway a decision, so a resumed run decides the same.
    """

    def __init__(
        self, jobs: list[Job], experiment: Experiment, run_jobs: RunJobs, save: Save | None
    ) -> None:
        self._experiment, self._run_jobs, self._save = experiment, run_jobs, save
        self._record, self._workload = jobs[0].entry.dataset, jobs[0].workload
        self._forms: dict[str, list[Job]] = {}
        for job in jobs:
            self._forms.setdefault(job.entry.classifier, []).append(job)
        self._tried: dict[Job, list[Entry]] = {job: [] for job in jobs}
        self._sizes: list[int] = []

    def narrow(self) -> None:
        """Leave only the finalists' jobs unstopped."""
        if not self._is_worthwhile():
            return
        sampler = Sampler(self._workload.dataset, self._record, self._experiment.seed)
        small, sizes = sampler.sizes(self._workload.shape.n_inputs)
        self._sizes = small + sizes
        samples = [*map(sampler.sample, sizes)]
        names = self._affordable_on(samples[0])
        if latecomers := [name for name in self._forms if name not in names]:
            self._try_latecomers(latecomers, [*map(sampler.sample, small or sizes[:1])])
        for sample, following in pairwise([*samples, self._record]):
            self._try(names, sample)
            bids = self._bids(names, following)
            going_on = chosen(bids, self._budget(following), is_final=following is self._record)
            self._stop([name for name in names if name not in going_on])
            names = [name for name in names if name in going_on]

    def settle(self) -> None:
        """After the final: replace finalists that all failed, and hold the rest to the winner."""
        if not any(job.entry.status == "screened" for job in self._tried):
            return
        for entry in self._ranked():
            if any(job.entry.status == "ok" for job in self._tried):
                break
            if entry.status == "screened" and self._can_finish(entry.classifier):
                for job in (reserves := self._forms[entry.classifier]):
                    self._change(job, stop=None)
                self._run_jobs(reserves)
        if (best := self._ranked()[0]).status == "ok":
            self._set_against(best)

    def _is_worthwhile(self) -> bool:
        if self._experiment.full or len(self._record.own_labels) <= LARGE_ROWS:
            return False
        optional = [name for name in self._forms if not self._is_assured(name)]
        return sum(self._seconds(name, self._record) for name in optional) > _SAMPLE_SECONDS

    def _affordable_on(self, sample: DatasetRecord) -> list[str]:
        """The cheapest, for as long as two rounds' budgets last."""
        left, names = 2 * self._budget(sample), set()
        for name in sorted(self._forms, key=lambda name: self._seconds(name, sample)):
            if (left := left - self._seconds(name, sample)) >= 0 or self._is_assured(name):
                names.add(name)
        return [name for name in self._forms if name in names]

    def _try_latecomers(self, names: list[str], samples: list[DatasetRecord]) -> None:
        """Give each a score, on the largest sample that it can afford, or else the smallest."""
        for sample in reversed(samples):
            share = self._budget(sample) / _LATECOMERS
            able = [n for n in names if self._seconds(n, sample) <= share or sample is samples[0]]
            self._try(able, sample)
            self._stop(able)
            names = [name for name in names if name not in able]

    def _try(self, names: list[str], sample: DatasetRecord) -> None:
        if not (jobs := self._jobs_of(names)):
            return
        dataset = self._workload.dataset.take(sample.source_rows)
        workload, trials = Workload(dataset, sample.splits, self._experiment.seed), []
        for job in jobs:
            fresh = Entry(sample, *job.entry.key[1:], job.entry.definition)
            entry = replace(job.entry.samples.get(sample.digest, fresh), dataset=sample)
            trials.append(Job(entry, job.candidate, workload))
        self._run_jobs(trials)
        for job, trial in zip(jobs, trials, strict=True):
            self._tried[job].append(trial.entry)
            job.entry = replace(
                job.entry, samples={**job.entry.samples, sample.digest: trial.entry}
            )

    def _bids(self, names: list[str], following: DatasetRecord) -> dict[str, Bid]:
        jobs, bids = self._jobs_of(names), {}
        prospects = dict(zip(jobs, self._prospects(jobs), strict=True))
        for name in names:
            forms, is_assured = self._forms[name], self._is_assured(name)
            if not is_assured and all(map(self._has_failed, forms)):
                continue
            own = filter(None, map(prospects.get, forms))
            bids[name] = Bid(
                max(own, key=lambda prospect: prospect.cautious, default=None),
                self._seconds(name, following),
                self._can_finish(name),
                is_assured,
                forms[0].candidate.recipe.spec.readable > 0,
            )
        return bids

    def _has_failed(self, job: Job) -> bool:
        """An error on the first sample may come from its size, so that gets a second try."""
        tried = self._tried[job]
        return tried[-1].status == "timed-out" or (tried[-1].status == "failed" and len(tried) > 1)

    def _stop(self, names: list[str]) -> None:
        for job in self._jobs_of(names):
            if job.entry.status != "ok":
                last = self._tried[job][-1]
                stop = None if last.failure else Stop(last.dataset.digest, could_win=True)
                self._change(job, stop=stop, failure=last.failure, time_limit=last.time_limit)

    def _set_against(self, winner: Entry) -> None:
        """Set each one's prospect against what the winner scored on the same test rows."""
        if spares_test_rows(self._record):
            winner = next(tried[-1] for job, tried in self._tried.items() if job.entry is winner)
        reach = (winner.dataset.sample_size or math.inf) if winner.status == "ok" else 0
        by_sample: dict[DatasetRecord, list[Job]] = {}
        for job in self._tried:
            if job.entry.status == "screened" and job.entry.scored.dataset.sample_size <= reach:
                by_sample.setdefault(job.entry.scored.dataset, []).append(job)
        for sample, jobs in by_sample.items():
            *prospects, best = self._prospects(jobs, on_test_rows_of(sample, winner))
            for job, prospect in zip(jobs, prospects, strict=True):
                self._change(job, stop=Stop(sample.digest, could_win(prospect, best)))

    def _change(self, job: Job, **state: Any) -> None:
        job.entry = replace(job.entry, **state)
        if self._save:
            self._save(job.entry, [])

    def _prospects(self, jobs: list[Job], *finished: Entry) -> list[Prospect | None]:
        """From these jobs' last sample. Any entries that are `finished` can rise no more."""
        if not jobs:
            return []
        size = self._tried[jobs[0]][-1].dataset.sample_size
        curves = [(self._tried[job], sum(each >= size for each in self._sizes)) for job in jobs]
        curves += [([entry], 0) for entry in finished]
        return prospects_of(curves, self._measure(), self._experiment.seed)

    def _measure(self) -> MeasureSpec:
        tried = [entry for entries in self._tried.values() for entry in entries]
        return ranking_measure(self._experiment, self._record, tried)

    def _ranked(self) -> list[Entry]:
        run = Run(self._experiment, [self._record], [job.entry for job in self._tried], {})
        return Comparison(run).ranked(self._record)

    def _jobs_of(self, names: list[str]) -> list[Job]:
        return [job for name in names for job in self._forms[name]]

    def _is_assured(self, name: str) -> bool:
        return self._forms[name][0].candidate.is_named or name == self._experiment.baseline

    def _can_finish(self, name: str) -> bool:
        recipe = self._forms[name][0].candidate.recipe
        return recipe.estimated_seconds(self._workload.shape) <= _LONGEST_FIT

    def _seconds(self, name: str, record: DatasetRecord) -> float:
        """For one variant, untuned: variants and tuning multiply every classifier's cost alike."""
        recipe = self._forms[name][0].candidate.recipe
        return len(record.splits) * recipe.estimated_seconds(self._shape(record))

    def _budget(self, record: DatasetRecord) -> float:
        """Even in a group whose members are all costly, it is enough for a few."""
        costs = sorted(
            self._seconds(name, record) for name in self._forms if self._can_finish(name)
        )
        return max(self._usual_budget(record), _FEW * costs[len(costs) // 4] if costs else 0)

    def _usual_budget(self, record: DatasetRecord) -> float:
        forest = resolve_classifier("random-forest").estimated_seconds(self._workload.shape)
        if record.sample_size:
            return min(
                max(_SAMPLE_FORESTS * forest, _SAMPLE_SECONDS), len(record.splits) * _LONGEST_FIT
            )
        return max(_FINAL_FORESTS * forest, _FINAL_SECONDS) * max(len(record.splits) / 10, 1)

    def _shape(self, record: DatasetRecord) -> Shape:
        if not record.sample_size:
            return self._workload.shape
        n_tested = len(record.tested_rows) // len(record.splits)
        return self._workload.shape._replace(n_trained=record.sample_size, n_tested=n_tested)
