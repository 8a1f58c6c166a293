"""Machines are noisy, so a benchmark times its peer in the same run, and reports the ratio."""

import time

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


def pytest_terminal_summary(terminalreporter):
    for title, lines in (("seconds: command, call", _TIMINGS), ("ratios: peer / clfzoo", _RATIOS)):
        if lines:
            terminalreporter.section(title)
            terminalreporter.write_line("\n".join(lines))
