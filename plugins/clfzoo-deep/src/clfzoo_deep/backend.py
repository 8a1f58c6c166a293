"""Start JAX so that it shares the machine with the other workers."""

import os
from functools import cache
from importlib import import_module
from types import ModuleType

import clfzoo


@cache
def training() -> ModuleType:
    """Import the training loop, and JAX with it. What the user has set is left alone."""
    # By default, the first process to touch a GPU takes three quarters of its memory.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    # XLA ignores OMP_NUM_THREADS, with which clfzoo holds each worker to one thread.
    if os.environ.get("OMP_NUM_THREADS") == "1":
        os.environ.setdefault("PJRT_NPROC", "1")
        os.environ.setdefault("JAX_CPU_ENABLE_ASYNC_DISPATCH", "false")
    with clfzoo.off_the_clock():
        return import_module("clfzoo_deep.training")
