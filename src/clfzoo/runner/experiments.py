"""Carry out an experiment: read, split, run what a run folder does not yet hold, and keep it."""

import platform
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from clfzoo.data.dataset import Dataset
from clfzoo.evaluation.candidates import Candidate, candidates_of, with_baseline
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.leak_costs import with_leak_costs
from clfzoo.evaluation.options import USUAL_REPEATS
from clfzoo.evaluation.records import DatasetRecord, Entry, Run
from clfzoo.evaluation.shelf import Shelf
from clfzoo.evaluation.sources import open_datasets
from clfzoo.evaluation.sufficient_columns import with_sufficient_columns
from clfzoo.registry import find, registry
from clfzoo.runner.executors import Executor, LocalExecutor
from clfzoo.runner.runner import Save, Watcher, run_jobs
from clfzoo.runner.schedule import Job
from clfzoo.runner.screening import Screening
from clfzoo.runner.tasks import Workload

_LIBRARIES = (
    "clfzoo",
    "numpy",
    "numba",
    "pandas",
    "scipy",
    "scikit-learn",
    "imbalanced-learn",
    "lightgbm",
    "xgboost",
    "xgboost-cpu",
    "optuna",
)


class RunInterrupted(KeyboardInterrupt):
    def __init__(self, run: Run) -> None:
        self.run = run  # as far as it got


def run_experiment(experiment: Experiment, out: Path | None, watcher: Watcher) -> Run:
    experiment = with_baseline(experiment)
    candidates = candidates_of(experiment)
    for name in experiment.measures:
        find("measures", name)
    with ExitStack() as stack:
        # Workers start first, so that they import Numba while this process imports pandas.
        executor = stack.enter_context(_executor(experiment, candidates))
        datasets = list(map(with_leak_costs, open_datasets(experiment)))
        folder = None
        if out is not None:
            from clfzoo.runner.run_folder import RunFolder

            folder = stack.enter_context(RunFolder.held(out))
            experiment = folder.with_stored_choices(experiment)
        records = [DatasetRecord.of(dataset, experiment) for dataset in datasets]
        experiment = _with_repeats(experiment, records)
        if folder:
            records = folder.with_stored_names(records)
        executor.make_room_for(datasets)
        by_dataset = [[*_jobs(experiment, *pair)] for pair in zip(datasets, records, strict=True)]
        jobs = [job for own in by_dataset for job in own]
        run = Run(experiment, records, [job.entry for job in jobs], installed_versions())
        if folder:
            run = folder.resume(run)
            for job, entry in zip(jobs, run.entries, strict=True):
                job.entry = entry
        try:
            _finish(by_dataset, experiment, executor, watcher, folder.save if folder else None)
        except KeyboardInterrupt:
            raise RunInterrupted(run._replace(entries=[job.entry for job in jobs])) from None
        run = with_sufficient_columns(run._replace(entries=[job.entry for job in jobs]), datasets)
        if folder:
            folder.save_findings(run.datasets)
    return run


def _finish(
    by_dataset: list[list[Job]],
    experiment: Experiment,
    executor: Executor,
    watcher: Watcher,
    save: Save | None,
) -> None:
    """Screen each large table, and then run all the finalists together."""
    shelf = Shelf()

    def run(jobs: list[Job]) -> None:
        if jobs:
            run_jobs(jobs, executor, experiment.time_limit, watcher, save, shelf)

    screenings = [Screening(jobs, experiment, run, save) for jobs in by_dataset]
    for screening in screenings:
        screening.narrow()
    run([job for jobs in by_dataset for job in jobs if job.entry.stop is None])
    for screening in screenings:
        screening.settle()


def _with_repeats(experiment: Experiment, records: list[DatasetRecord]) -> Experiment:
    """Where every table got the usual repeats, the run's record says how many those were."""
    if all(record.splits.n_repeats == USUAL_REPEATS for record in records):
        return replace(experiment, repeats=USUAL_REPEATS)
    return experiment


def _jobs(experiment: Experiment, dataset: Dataset, record: DatasetRecord) -> Iterator[Job]:
    workload = Workload(dataset, record.splits, experiment.seed)
    for candidate in candidates_of(experiment, record.target):
        entry = Entry(record, candidate.variant, candidate.recipe.label, candidate.definition)
        yield Job(entry, candidate, workload)


def installed_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):  # XGBoost comes under one of two names
            versions[name] = metadata.version(name)
    plugins = [p for p in registry().plugins if p.state == "ok" and p.version[:1].isdigit()]
    return versions | {f"plugin {plugin.name}": plugin.version for plugin in plugins}


def _executor(experiment: Experiment, candidates: list[Candidate]) -> Executor:
    if experiment.cluster is None:
        n_splits = experiment.resampling.max_splits or sys.maxsize
        n_tasks = n_splits * len(candidates) * len(experiment.data)
        return LocalExecutor(experiment.jobs, n_tasks, all(each.is_built_in for each in candidates))
    from clfzoo.runner.cluster import ClusterExecutor

    return ClusterExecutor(experiment.cluster, experiment.jobs)
