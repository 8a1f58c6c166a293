"""The life of a worker process: take a batch, answer for each task, and die with the parent."""

import gc
import os
import signal
import sys
import threading
from collections import OrderedDict
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any

from clfzoo.core import activity
from clfzoo.core.activity import Activity
from clfzoo.core.garbage import collect_garbage_rarely
from clfzoo.runner.sharing import Region, received_memory, workload_in
from clfzoo.runner.tasks import Batch, Workbench, failure_of

IDLE_SECONDS = 300.0  # for which a worker waits for another run
_WORKBENCHES = 2


def serve(pipe: Connection, lifeline: Connection) -> None:
    collect_garbage_rarely()
    _detach(lifeline)
    _watch_numba()
    activity.listeners.append(pipe.send)
    gc.freeze()  # spares the collector from walking the imported modules again and again
    benches: OrderedDict[str, Workbench] = OrderedDict()
    try:
        while True:
            if (region := pipe.recv()) is None:  # the run is over
                benches.clear()
                gc.collect()  # lets go of its data
                if not pipe.poll(IDLE_SECONDS):
                    return
            else:
                _answer(pipe, benches, region, received_memory(pipe, region), pipe.recv())
    except (EOFError, ConnectionError):
        os._exit(0)


def _answer(
    pipe: Connection,
    benches: OrderedDict[str, Workbench],
    region: Region,
    memory: Any,
    batch: Batch,
) -> None:
    try:
        bench = benches.pop(region.key, None) or Workbench(workload_in(memory, region))
        benches[region.key] = bench
        if len(benches) > _WORKBENCHES:
            benches.popitem(last=False)
        learner = bench.learner(batch.candidate)
        pipe.send(Activity.RESTARTED)
        for split in batch.splits:
            pipe.send(bench.run(learner, split))
    except BaseException as error:  # a plugin may call sys.exit
        pipe.send(failure_of(error))


def _detach(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, which then kills this process and any that it started."""
    with suppress(OSError):  # a windowed program on Windows has neither stream
        os.dup2(2, 1)  # what a classifier prints must not mix with the results
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setsid()
    if sys.platform == "linux":
        import fcntl

        # The parent's end closing now sends SIGIO, which kills even while the GIL is held.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, fcntl.fcntl(lifeline, fcntl.F_GETFL) | os.O_ASYNC)
    else:
        threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(0)


def _watch_numba() -> None:
    """Take compiling, and loading from the cache, off the clock."""
    from numba.core import event

    class Pauses(event.Listener):
        def __init__(self) -> None:
            self.depth, self.pause = 0, ExitStack()

        def on_start(self, _: Any) -> None:
            self.depth += 1
            if self.depth == 1:
                self.pause.enter_context(activity.off_the_clock())

        def on_end(self, _: Any) -> None:
            self.depth -= 1
            if self.depth == 0:
                self.pause.close()

    class Compiles(event.Listener):
        def on_start(self, _: Any) -> None:
            activity.announce(Activity.COMPILING)

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compiler_lock", Pauses())
    event.register("numba:compile", Compiles())
