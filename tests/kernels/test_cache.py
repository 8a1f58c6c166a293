import importlib.util
import os
import subprocess
import sys

import numpy as np
import pytest
from numba.core.codegen import JITCPUCodegen

from clfzoo.kernels import jit

SOURCE = """
from clfzoo.kernels.jit import inlined, lean_kernel

@inlined
def scaled(cell):
    return {factor} * cell

@lean_kernel
def first(cells):
    return scaled(cells[0])
"""
WRITER = """
import sys, numpy, doubling
from clfzoo.files import write_atomically
from clfzoo.kernels import cache

def race(path, content):
    print(flush=True)
    input()  # until all have compiled
    for _ in range(20):
        write_atomically(path, content)
        assert len(path.read_bytes()) > len(content) / 2

cache.write_atomically = race
assert doubling.first(numpy.array([21], sys.argv[1])) == 42
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Import a module of kernels, as a new process would. Say if its kernel had to be compiled."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

    def run(factor=2, dtype=np.float64):
        (tmp_path / "doubling.py").write_text(SOURCE.format(factor=factor))
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "doubling", module)
        jit._fingerprint.cache_clear()
        spec.loader.exec_module(module)
        assert module.first(np.array([21], dtype)) == 21 * factor
        return "loaded" if module.first.stats.cache_hits else "compiled"

    return run


def test_a_kernel_is_compiled_once_until_a_routine_changes(start):
    assert [start(), start(), start(factor=30)] == ["compiled", "loaded", "compiled"]


@pytest.mark.parametrize(
    "damaged",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:500] + bytes(100) + content[600:],  # in the machine code
    ],
    ids=["empty", "cut short", "overwritten"],
)
def test_a_damaged_cache_is_rebuilt(start, tmp_path, damaged):
    start()
    (path,) = (tmp_path / "cache" / "kernels").iterdir()
    path.write_bytes(damaged(path.read_bytes()))
    assert [start(), start()] == ["compiled", "loaded"]


def test_another_processor_keeps_its_own_code(start, monkeypatch):
    start()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(JITCPUCodegen, "_get_host_cpu_name", lambda self: "another")
        assert [start(), start()] == ["compiled", "loaded"]
    assert start() == "loaded"


def test_kernels_run_with_nowhere_to_write(start, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert [start(), start()] == ["compiled", "compiled"]


def test_racing_writers_leave_a_whole_cache(start, tmp_path):
    (tmp_path / "doubling.py").write_text(SOURCE.format(factor=2))
    path = os.pathsep.join([str(tmp_path), *sys.path])
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", WRITER, dtype],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": path},
        )
        for dtype in ("float64", "float64", "int64")
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0, 0]
    assert [start(), start(dtype=np.int64)] == ["loaded", "loaded"]
    assert len(list((tmp_path / "cache" / "kernels").iterdir())) == 2
