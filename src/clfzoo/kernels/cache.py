"""Where compiled kernels are kept between runs.

Numba's own cache notices a change only in the file that defines a function, fails on a damaged
file, and keeps an index in which two writers can claim the same name. Here each compiled kernel is
one file, named by all that it depends on, which starts with its own checksum.
"""

import contextlib
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from clfzoo.files import write_atomically

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE")


class KernelCache(NullCache):
    """One kernel's compiled forms, behind the two methods that Numba's dispatcher calls."""

    def __init__(self, name: str, fingerprint: str) -> None:
        self._name, self._fingerprint = name, fingerprint

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            content = self._path(signature, context).read_bytes()
        except OSError:
            return None
        checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(pickled).digest():
            return None
        # Numba would also import all that compiling needs, which takes longer than the loading.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(pickled))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # it holds addresses of this process
            return
        path, pickled = self._path(signature, result.target_context), dumps(result._reduce())
        # With nowhere to write, each process compiles for itself.
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, hashlib.sha256(pickled).digest() + pickled)

    def _path(self, signature: Any, context: Any) -> Path:
        versions = sys.version_info, numba.__version__, llvmlite.__version__, np.__version__
        processor = context.codegen().magic_tuple()  # the system, the CPU and its features
        settings = [getattr(numba.config, name) for name in _SETTINGS]
        key = repr((self._fingerprint, signature, versions, processor, settings))
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("clfzoo"), "kernels")
        return folder / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"
