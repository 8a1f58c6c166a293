"""How many workers the machine's memory can hold."""

from contextlib import suppress
from pathlib import Path

import psutil

from clfzoo.data.dataset import Dataset

_WORKER_BYTES = 400e6  # Python, the libraries and the compiled kernels
_BYTES_A_CELL = 80  # a fold's copies, ranks and encodings, a model, and the work kept for others
_BYTES_A_ROW, _BYTES_A_COLUMN = 400, 20_000
_BYTES_AN_INDICATOR, _MOST_INDICATORS = 8, 100  # a nominal column as 0/1 columns
# A container's limit, under the two versions of Linux's control groups. psutil sees only the host.
_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def workers_that_fit(datasets: list[Dataset]) -> int:
    """At least one. With no datasets, how many can wait for the data to be read."""
    return max(int(free_bytes() // max(map(worker_bytes, datasets), default=_WORKER_BYTES)), 1)


def worker_bytes(dataset: Dataset) -> float:
    """About the most that a worker holds under the default classifiers."""
    columns = dataset.schema.columns
    n_indicators = sum(min(len(column.values or ()), _MOST_INDICATORS) for column in columns)
    row = _BYTES_A_ROW + _BYTES_A_CELL * len(columns) + _BYTES_AN_INDICATOR * n_indicators
    return _WORKER_BYTES + _BYTES_A_COLUMN * len(columns) + row * dataset.n_rows


def free_bytes() -> int:
    free = psutil.virtual_memory().available
    for path in _LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            free = min(free, int(Path(path).read_text()) - psutil.Process().memory_info().rss)
    return int(free)
