"""How many workers the machine's memory can hold."""

from contextlib import suppress
from pathlib import Path

import psutil

from clfzoo.data.dataset import Dataset

_WORKER_BYTES = 400e6  # Python, the libraries and the compiled kernels
_BYTES_A_CELL = 80  # a fold's copies, ranks and encodings, a model, and the work kept for others
_BYTES_A_ROW = 400
# A container's limit, under the two versions of Linux's control groups. psutil sees only the host.
_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def workers_that_fit(datasets: list[Dataset]) -> int:
    """At least one. With no datasets, how many can wait for the data to be read."""
    table = max(
        (_BYTES_A_CELL * d.values.size + _BYTES_A_ROW * d.n_rows for d in datasets), default=0
    )
    return max(int(free_bytes() // (_WORKER_BYTES + table)), 1)


def free_bytes() -> int:
    free = psutil.virtual_memory().available
    for path in _LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            free = min(free, int(Path(path).read_text()) - psutil.Process().memory_info().rss)
    return int(free)
