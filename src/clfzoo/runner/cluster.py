"""Run batches on a Dask cluster.

Each Dask thread drives a worker process of its own, just as a local slot does, so time limits and
crashes are handled by the same code and never take a Dask worker down.
"""

import contextlib
import multiprocessing
import threading
import uuid
from collections import defaultdict
from concurrent.futures import CancelledError
from typing import Any

from clfzoo.errors import InputError
from clfzoo.evaluation.records import Failure
from clfzoo.runner.executors import Executor
from clfzoo.runner.sharing import SharedWorkloads
from clfzoo.runner.tasks import Batch, Workload
from clfzoo.runner.worker import Outcome, Worker

try:
    import distributed
except ImportError:
    raise InputError("--cluster needs Dask. Install clfzoo with its extra `cluster`.") from None

CONNECT_SECONDS = 10
WORKER_SECONDS = 120
_ATTEMPTS = 4


class ClusterExecutor(Executor):
    def __init__(self, address: str, jobs: int | None) -> None:
        self._address, self._run = address, uuid.uuid4().hex
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}: {error}. Start one with"
                " `dask scheduler`, or leave out --cluster."
            ) from None
        try:
            self.n_slots = jobs or len(self._threads())
        except BaseException:
            self._client.close()
            raise
        self._sending: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._homes: dict[int, str] = {}  # a slot stays with one Dask worker, which has its folds

    def run(self, slot: int, workload: Workload, batch: Batch) -> list[Outcome]:
        for _ in range(_ATTEMPTS):
            if slot not in self._homes:
                threads = self._threads()
                self._homes[slot] = threads[slot % len(threads)]
            try:
                return self._run_at(self._homes[slot], workload, batch)
            except (distributed.KilledWorker, CancelledError, OSError, KeyError):
                del self._homes[slot]
            except ImportError as error:
                raise InputError(f"The Dask workers need the same clfzoo: {error}.") from None
        return [Failure("failed", f"{_ATTEMPTS} Dask workers in turn were lost while running it.")]

    def close(self, finished: bool) -> None:
        with contextlib.suppress(Exception):  # the cluster may be gone
            self._client.run(
                _end_run, self._run, on_error="ignore", callback_timeout=CONNECT_SECONDS
            )
        self._client.close()

    def _run_at(self, home: str, workload: Workload, batch: Batch) -> list[Outcome]:
        while (outcomes := self._call(home, _run_batch, batch)) is None:
            with self._sending[home]:
                if not self._call(home, _receive, workload.key, None):
                    sent = self._client.scatter(
                        [workload], [home], hash=False, timeout=CONNECT_SECONDS
                    )
                    self._call(home, _receive, workload.key, sent[0])
        return outcomes

    def _call(self, home: str, function: Any, *arguments: Any) -> Any:
        future = self._client.submit(function, self._run, *arguments, workers=[home], pure=False)
        while True:
            with contextlib.suppress(TimeoutError):
                return future.result(timeout=1)
            if home not in self._threads():
                future.cancel()
                raise CancelledError

    def _threads(self) -> list[str]:
        """A Dask worker's address for each of its threads."""
        try:
            if self._client.status != "running":
                raise OSError
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
            threads = self._client.nthreads()
        except TimeoutError:
            raise InputError(
                f"The cluster at {self._address} had no worker for {WORKER_SECONDS} s."
                f" Start some with `dask worker {self._address}`."
            ) from None
        except (OSError, RuntimeError, CancelledError):
            raise InputError(f"The Dask scheduler at {self._address} is gone.") from None
        return [
            home for home, count in sorted(threads.items()) for _ in range(count)
        ] or self._threads()


# The rest runs on the Dask workers.


class _Station:
    """One run's data and worker processes."""

    def __init__(self) -> None:
        self.shared = SharedWorkloads()
        self.workers: list[Worker] = []
        self.idle: list[Worker] = []


_stations: dict[str, _Station] = {}
_stations_lock = threading.Lock()


def _receive(run: str, key: str, workload: Workload | None) -> bool:
    """Keep the workload if it is given, and say whether this Dask worker has it."""
    with _stations_lock:
        if run not in _stations:
            _stations[run] = _Station()
    return _stations[run].shared.region(key, workload) is not None


def _run_batch(run: str, batch: Batch) -> list[Outcome] | None:
    """Return None if the workload has yet to be sent here."""
    station = _stations.get(run)
    if station is None or (region := station.shared.region(batch.workload_key, None)) is None:
        return None
    with _stations_lock:
        if not station.idle:
            # Dask starts its workers as daemons, which Python forbids to have children.
            multiprocessing.current_process().daemon = False
            station.workers.append(Worker())
            station.idle.append(station.workers[-1])
        worker = station.idle.pop()
    try:
        return worker.run(region, batch)
    finally:
        station.idle.append(worker)


def _end_run(run: str) -> None:
    if station := _stations.pop(run, None):
        for worker in station.workers:
            worker.close()
        station.shared.close()
