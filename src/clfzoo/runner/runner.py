"""Keep every slot of an executor busy until the jobs are done."""

import queue
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cloudpickle

from clfzoo.evaluation.records import Entry, Failure
from clfzoo.evaluation.shelf import Shelf
from clfzoo.runner.executors import Executor
from clfzoo.runner.schedule import Job, next_tasks, seconds_left
from clfzoo.runner.tasks import Batch, failure_of
from clfzoo.runner.worker import Outcome

_REFRESH_SECONDS = 0.2

Save = Callable[[Entry, list[int]], None]  # an entry's state, and these of its folds


class Progress(NamedTuple):
    done: int
    total: int
    running: list[str]
    compiling: list[str]
    seconds_left: float


class Watcher:
    """Hears how a run is going, on the thread that started it."""

    def began(self, entries: list[Entry]) -> None:
        """These start together: all of a run's, or a round's on a large table."""

    def progressed(self, progress: Progress) -> None:
        pass

    def finished(self, entry: Entry) -> None:
        pass


def run_jobs(
    jobs: list[Job],
    executor: Executor,
    time_limit: float,
    watcher: Watcher,
    save: Save | None,
    shelf: Shelf,
) -> None:
    """Finish each job. Slots have threads of their own, so saving never holds them up."""
    run = _Run(jobs, executor, time_limit, shelf)
    watcher.began([job.entry for job in jobs])
    for slot in range(executor.n_slots):
        threading.Thread(target=run.drive, args=(slot,), daemon=True).start()
    busy, announced = executor.n_slots, set()
    try:
        while busy:
            watcher.progressed(run.progress())
            try:
                news = run.news.get(timeout=_REFRESH_SECONDS)
            except queue.Empty:
                continue
            if isinstance(news, BaseException):
                raise news
            if news is None:
                busy -= 1
                continue
            entry, splits = news
            if save:
                save(entry, splits)
            if entry.status != "skipped" and entry.key not in announced:
                announced.add(entry.key)
                watcher.finished(entry)
    except KeyboardInterrupt:
        run.stop()
        while save and not run.news.empty():
            if isinstance(news := run.news.get(), tuple):
                save(*news)
        raise
    finally:
        run.stop()


class _Run:
    def __init__(
        self, jobs: list[Job], executor: Executor, time_limit: float, shelf: Shelf
    ) -> None:
        self.news: queue.SimpleQueue[tuple[Entry, list[int]] | BaseException | None]
        self.news = queue.SimpleQueue()
        self._jobs, self._executor, self._time_limit = jobs, executor, time_limit
        self._lock, self._stopped = threading.Lock(), False
        self._current: dict[int, Job] = {}
        self._pickles: dict[Job, bytes] = {}
        self._shelf = shelf
        for job in jobs:
            try:
                self._pickles[job] = cloudpickle.dumps(job.candidate)
            except Exception as error:
                reason = f"It cannot be sent to a worker. {failure_of(error).reason}"
                self._record(job, [], [Failure("failed", reason)])
            job.queue()
        self._total = sum(len(job.workload.splits) for job in jobs)

    def drive(self, slot: int) -> None:
        try:
            while tasks := self._take(slot):
                job, splits = tasks
                batch = Batch(job.workload.key, self._pickles[job], tuple(splits), self._time_limit)
                self._record(job, splits, self._executor.run(slot, job.workload, batch))
            self.news.put(None)
        except BaseException as error:
            self.news.put(error)

    def stop(self) -> None:
        """Change no entry from here on: the deaths of killed workers are no failures."""
        with self._lock:
            self._stopped = True

    def progress(self) -> Progress:
        with self._lock:
            left = sum(len(job.waiting) + job.running for job in self._jobs)
            names = {slot: job.entry.classifier for slot, job in self._current.items()}
            seconds = seconds_left(self._jobs, self._executor.n_slots, self._time_limit)
        compiling = [name for slot, name in names.items() if self._executor.is_compiling(slot)]
        return Progress(self._total - left, self._total, [*names.values()], compiling, seconds)

    def _take(self, slot: int) -> tuple[Job, list[int]] | None:
        with self._lock:
            self._current.pop(slot, None)
            tasks = None if self._stopped else next_tasks(self._jobs, slot, self._executor.n_slots)
            if tasks:
                self._current[slot] = tasks[0]
            return tasks

    def _record(self, job: Job, splits: list[int], outcomes: list[Outcome]) -> None:
        with self._lock:
            if self._stopped:
                return
            entry = job.entry
            pairs = zip(splits, outcomes, strict=False)
            finished = {
                split: each._replace(prediction=self._shelf.keep(each.prediction))
                for split, each in pairs
                if not isinstance(each, Failure)
            }
            if entry.failure is None and outcomes and isinstance(outcomes[-1], Failure):
                entry = replace(entry, failure=outcomes[-1], time_limit=self._time_limit)
            job.entry = replace(entry, folds={**entry.folds, **finished})
            job.running -= len(splits)
            job.update()
            self.news.put((job.entry, list(finished)))
