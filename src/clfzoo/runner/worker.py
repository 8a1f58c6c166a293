"""The parent's handle on one worker process, which it times, kills and replaces."""

import contextlib
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator
from multiprocessing import Pipe, resource_tracker
from time import monotonic
from typing import Any

from joblib.externals.loky.backend import get_context
from joblib.externals.loky.backend import resource_tracker as loky_tracker

from clfzoo.core.activity import Activity
from clfzoo.evaluation.records import Failure, FoldResult
from clfzoo.runner.child import IDLE_SECONDS, serve
from clfzoo.runner.sharing import Region, send_region
from clfzoo.runner.tasks import Batch

Outcome = FoldResult | Failure

# Starting, importing and compiling are outside the time limit, but must end too.
PREPARATION_SECONDS = 600.0

_ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "BLIS")},
    "VECLIB_MAXIMUM_THREADS": "1",
    # Stops glibc from handing each temporary array back to the system, and faulting it in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


class Worker:
    def __init__(self) -> None:
        self.compiling = False
        self._closed = False
        self._idle_since = monotonic()
        self._lock = threading.Lock()
        self._start()

    def run(self, region: Region, batch: Batch) -> list[Outcome]:
        """Return an outcome for each task, up to and including the first that fails."""
        outcomes: list[Outcome] = []
        try:
            with self._lock:
                if not self._closed and not self._process.is_alive():
                    self._start()
            send_region(self._pipe, region, self._process.pid)
            self._pipe.send(batch)
            for outcome in self._outcomes(batch.time_limit or math.inf):
                outcomes.append(outcome)
                if isinstance(outcome, Failure) or len(outcomes) == len(batch.splits):
                    break
        except TimeoutError as error:
            self._kill()
            outcomes.append(Failure("timed-out", str(error)))
        except (EOFError, OSError):
            self._process.join(1)
            self._kill()
            outcomes.append(Failure("failed", _cause_of_death(self._process.exitcode)))
        self.compiling = False
        return outcomes

    def forget(self) -> None:
        """Let go of the run's data, and wait a while for another run."""
        self._idle_since = monotonic()
        with contextlib.suppress(OSError):
            self._pipe.send(None)

    @property
    def is_waiting(self) -> bool:
        """Whether, since `forget`, it is still far from giving up."""
        return monotonic() - self._idle_since < IDLE_SECONDS / 2

    def close(self) -> None:
        """Kill the process for good. Any thread may call this."""
        self._closed = True
        self._kill()

    def _start(self) -> None:
        self._pipe, their_pipe = Pipe()
        their_lifeline, self._lifeline = Pipe(duplex=False)
        # loky's start method does not import `__main__`, so scripts need no guard.
        self._process: Any = get_context("loky").Process(
            target=serve, args=(their_pipe, their_lifeline), env=_ENVIRONMENT, daemon=True
        )
        with _deaf_to_ctrl_c():
            self._process.start()
        their_pipe.close()
        their_lifeline.close()

    def _outcomes(self, limit: float) -> Iterator[Outcome]:
        deadline, started = monotonic() + PREPARATION_SECONDS, False
        paused: list[float] = []  # the time that was left at each pause
        while True:
            if not self._pipe.poll(min(max(deadline - monotonic(), 0), 1.0)):
                if not self._process.is_alive():  # a child of its own may hold the pipe open
                    raise EOFError
                if monotonic() < deadline:
                    continue
                raise TimeoutError(
                    f"A fold ran past the time limit of {limit:g} s. Raise --time-limit."
                    if started and not paused
                    else f"Importing or compiling took over {PREPARATION_SECONDS:g} s."
                )
            message = self._pipe.recv()
            if message is Activity.COMPILING:
                self.compiling = True
            elif message is Activity.PAUSED:
                paused.append(deadline - monotonic())
                deadline = monotonic() + PREPARATION_SECONDS
            elif message is Activity.RESUMED:
                deadline, self.compiling = monotonic() + paused.pop(), False
            else:
                deadline, started = monotonic() + limit, True
                if message is not Activity.RESTARTED:
                    yield message

    def _kill(self) -> None:
        with self._lock:
            if sys.platform == "win32":
                self._process.terminate()
            elif self._process.is_alive():
                for kill in (os.killpg, os.kill):  # it may have yet to lead a group
                    # A Mac refuses permission for a group that has just died.
                    with contextlib.suppress(ProcessLookupError, PermissionError):
                        kill(self._process.pid, signal.SIGKILL)
            self._process.join()


@contextlib.contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts in here inherits that, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        # The first process would start these two, and starting either unblocks the signal.
        loky_tracker.ensure_running()
        resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _cause_of_death(exit_code: int | None) -> str:
    if sys.platform == "win32" or exit_code is None or exit_code >= 0:
        return f"Its process crashed, with exit status {exit_code}."
    if -exit_code == signal.SIGKILL:
        return "Its process was killed (SIGKILL), most likely for lack of memory. Try fewer --jobs."
    return f"Its process crashed: {signal.strsignal(-exit_code)} (signal {-exit_code})."
