"""One copy of a workload for all the workers, in storage that ends with the processes that hold it.

On Unix that is a file without a name, and on Windows it is memory. So however a run ends, none of
its data is left in the temporary folder.
"""

import io
import mmap
import os
import pickle
import sys
import tempfile
import threading
from multiprocessing import reduction
from typing import IO, Any, NamedTuple

import numpy as np

from clfzoo.errors import InputError
from clfzoo.files import no_temporary_room
from clfzoo.runner.tasks import Workload

_ALIGNMENT = 64  # bytes: a cache line


class Region(NamedTuple):
    """Where a workload lies: its arrays, and then the pickle that refers to them."""

    key: str
    descriptor: int  # of the file, in this process. Windows finds the memory by the key
    start: int
    size: int
    pickle_start: int


class SharedWorkloads:
    def __init__(self) -> None:
        self._regions: dict[str, Region] = {}
        self._storage: list[Any] = []
        self._lock = threading.Lock()

    def region(self, key: str, workload: Workload | None) -> Region | None:
        """Return the workload's region, or None if it is neither given nor known."""
        with self._lock:
            if key not in self._regions and workload is not None:
                try:
                    self._regions[key] = self._stored(workload)
                except OSError as error:
                    raise _no_room(error) from error
            return self._regions.get(key)

    def close(self) -> None:
        with self._lock:
            while self._storage:
                self._storage.pop().close()

    def _stored(self, workload: Workload) -> Region:
        pickler = _ArraysApart(rest := io.BytesIO())
        pickler.dump(workload)
        size = pickler.end + rest.tell()
        if sys.platform == "win32":
            self._storage.append(mmap.mmap(-1, size, tagname=workload.key))
            descriptor, start = -1, 0
        else:
            # One file holds them all, since a Mac lets a process open only 256.
            self._storage = self._storage or [tempfile.TemporaryFile(buffering=0)]  # noqa: SIM115
            descriptor = self._storage[0].fileno()
            start = _rounded_up(os.fstat(descriptor).st_size, mmap.ALLOCATIONGRANULARITY)
        for offset, part in (*pickler.arrays, (pickler.end, rest.getbuffer())):
            self._storage[-1].seek(start + offset)
            while part:  # one write may take only some
                part = part[self._storage[-1].write(part) :]
        return Region(workload.key, descriptor, start, size, pickler.end)


def send_region(pipe: Any, region: Region, process_id: int) -> None:
    pipe.send(region)
    if sys.platform != "win32":
        try:
            reduction.send_handle(pipe, region.descriptor, process_id)
        except RuntimeError as error:  # a Mac waits for an answer, and the worker has died
            raise EOFError from error
        os.set_blocking(pipe.fileno(), True)  # as it was, whatever `socket.setdefaulttimeout` says


def received_memory(pipe: Any, region: Region) -> mmap.mmap:
    """Copy-on-write pages are shared between workers, yet look writable, as kernels need."""
    if sys.platform == "win32":
        return mmap.mmap(-1, region.size, tagname=region.key, access=mmap.ACCESS_COPY)
    descriptor = reduction.recv_handle(pipe)
    try:
        os.set_blocking(pipe.fileno(), True)
        return mmap.mmap(descriptor, region.size, access=mmap.ACCESS_COPY, offset=region.start)
    finally:
        os.close(descriptor)


def workload_in(memory: mmap.mmap, region: Region) -> Workload:
    return _ArraysInPlace(memory, region.pickle_start).load()


class _ArraysApart(pickle.Pickler):
    """Pickles each array of numbers as its place, and lists the bytes that belong there."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.arrays: list[tuple[int, memoryview]] = []
        self.end = 0

    def persistent_id(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
            return None
        offset = self.end
        self.arrays.append((offset, value.ravel().view(np.uint8).data))
        self.end = _rounded_up(offset + value.nbytes, _ALIGNMENT)
        return offset, value.shape, value.dtype


class _ArraysInPlace(pickle.Unpickler):
    def __init__(self, memory: mmap.mmap, start: int) -> None:
        super().__init__(io.BytesIO(memory[start:]))
        self._memory = memory

    def persistent_load(self, place: Any) -> np.ndarray:
        offset, shape, dtype = place
        return np.ndarray(shape, dtype, self._memory, offset)


def _rounded_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit


def _no_room(error: OSError) -> InputError:
    if sys.platform == "win32":
        return InputError(
            f"Cannot share the data with the workers: {error.strerror}. Free some memory."
        )
    return no_temporary_room(error)
