"""Machines are noisy, so a benchmark times its peer in the same run, and reports the ratio."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

import pytest

from tests.conftest import public_data  # noqa: F401 - a fixture

_RATIOS = []
_TIMINGS = []


@pytest.fixture
def ratio(request):
    """Record how many times `ours` goes into `peer`."""

    def record(peer, ours, label=""):
        name = f"{request.node.name} {label}".strip()
        _RATIOS.append(f"{name:<72} {peer:9.3f} / {ours:8.3f} = {peer / ours:6.2f}")

    return record


@pytest.fixture
def timings(request):
    """Record a feature's seconds as a whole command, and as a call in a running Python."""

    def record(command, call):
        _TIMINGS.append(f"{request.node.name:<72} {command:9.3f}   {call:8.3f}")

    return record


def least_seconds(rounds, function, *arguments):
    return min(seconds(function, *arguments) for _ in range(rounds))


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


class Usage(NamedTuple):
    wall: float
    cpu: float  # with that of its workers
    peak_bytes: int  # of the largest process
    output: str


def usage(*command, env=None):
    """Run a whole process. Unlike its wall time, its CPU time holds on a busy machine."""
    start = time.perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, text=True, **pipes) as process:
        output = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    assert status == 0, command
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, peak, output)


def pytest_terminal_summary(terminalreporter):
    for title, lines in (
        ("seconds: command, call", _TIMINGS),
        ("ratios: peer / clfzoo, unless labelled", _RATIOS),
    ):
        if lines:
            terminalreporter.section(title)
            terminalreporter.write_line("\n".join(lines))
