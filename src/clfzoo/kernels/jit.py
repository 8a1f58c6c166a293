"""The decorators behind every Numba function.

A kernel is compiled again when its module changes, or anything that the module takes from others.
"""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

from clfzoo.kernels.cache import KernelCache
from clfzoo.kernels.compiling import Pipeline, make_callable_in_kernels

Function = TypeVar("Function", bound=Callable[..., Any])

# Wrappers for C callers are never used, and cost compile time.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "nogil": True}

_compiled_modules = {__name__, KernelCache.__module__, Pipeline.__module__}


def kernel(function: Function, **options: Any) -> Function:
    """Compile a function that Python calls. Always give it the same dtypes and layouts."""
    _compiled_modules.add(function.__module__)
    compiled: Any = numba.njit(pipeline_class=Pipeline, **_OPTIONS, **options)(function)
    if compiled is not function:  # as it is under NUMBA_DISABLE_JIT
        place = f"{_fingerprint(function.__module__)}:{function.__code__.co_firstlineno}"
        compiled._cache = KernelCache(function.__name__, place)
    return cast(Function, compiled)


def lean_kernel(function: Function) -> Function:
    """A kernel that, with its routines, makes no array, and so need not count references to any."""
    return kernel(function, _nrt=False)


def routine(function: Function, **options: Any) -> Function:
    """Mark a function that kernels call. It is compiled into them, and stays Python for Python."""
    _compiled_modules.add(function.__module__)
    make_callable_in_kernels(function, options)
    return function


def inlined(function: Function) -> Function:
    """A routine for inner loops: a real call would pass every field of every array."""
    return routine(function, forceinline=True)


@cache
def _fingerprint(module_name: str) -> str:
    module = sys.modules[module_name]
    digest = hashlib.sha256(Path(str(module.__file__)).read_bytes())
    for name, value in sorted(vars(module).items()):
        origin = (
            value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        )
        if origin in _compiled_modules and origin != module_name:
            digest.update(_fingerprint(origin).encode())
        elif isinstance(value, int | float):
            digest.update(f"{name}={value}".encode())
    return digest.hexdigest()[:16]
