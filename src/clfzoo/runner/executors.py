"""Where batches run. This is the runner's only variable part."""

import os
import sys
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

import joblib

from clfzoo.data.dataset import Dataset
from clfzoo.runner.memory import workers_that_fit
from clfzoo.runner.sharing import SharedWorkloads
from clfzoo.runner.tasks import Batch, Workload
from clfzoo.runner.worker import Outcome, Worker


class Executor(ABC):
    """Has numbered slots. Each runs one batch at a time, called from a thread of its own."""

    n_slots: int

    @abstractmethod
    def run(self, slot: int, workload: Workload, batch: Batch) -> list[Outcome]: ...

    @abstractmethod
    def close(self, finished: bool) -> None:
        """Stop whatever still runs."""

    def make_room_for(self, datasets: list[Dataset]) -> None:  # noqa: B027 - not all need to
        """Give up the slots that the memory cannot hold, unless the user chose their number."""

    def is_compiling(self, slot: int) -> bool:
        return False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.close(finished=error_type is None)


class LocalExecutor(Executor):
    """A worker process for each slot.

    After a run of clfzoo's own code the workers wait for the next, which saves it their start-up.
    Anyone else's code may have been edited by then, so workers that ran it are never used again.
    """

    _idle: list[tuple[Any, Worker]] = []  # noqa: RUF012 - shared by all runs on purpose
    _idle_lock = threading.Lock()

    def __init__(self, jobs: int | None, n_tasks: int, reusable: bool) -> None:
        self.n_slots = min(jobs or min(joblib.cpu_count(), workers_that_fit([])), n_tasks)
        self._reusable, self._is_chosen = reusable, jobs is not None
        self._surroundings = (os.getpid(), Path.cwd(), list(sys.path), dict(os.environ))
        self._workers = [self._idle_worker() or Worker() for _ in range(self.n_slots)]
        self._shared = SharedWorkloads()

    def run(self, slot: int, workload: Workload, batch: Batch) -> list[Outcome]:
        region = self._shared.region(workload.key, workload)
        assert region is not None
        return self._workers[slot].run(region, batch)

    def make_room_for(self, datasets: list[Dataset]) -> None:
        if not self._is_chosen:
            self.n_slots = min(self.n_slots, workers_that_fit(datasets))
        while len(self._workers) > self.n_slots:
            self._workers.pop().close()

    def is_compiling(self, slot: int) -> bool:
        return self._workers[slot].compiling

    def close(self, finished: bool) -> None:
        for worker in self._workers:
            if finished and self._reusable:
                worker.forget()
                self._idle.append((self._surroundings, worker))
            else:
                worker.close()
        self._shared.close()

    def _idle_worker(self) -> Worker | None:
        with self._idle_lock:
            while self._idle:
                surroundings, worker = self._idle.pop()
                if surroundings == self._surroundings and worker.is_waiting:
                    return worker
                if surroundings[0] == os.getpid():  # after a fork, they are the parent's
                    worker.close()
        return None
