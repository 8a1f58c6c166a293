"""Machines are noisy, so a benchmark times its peer in the same run, and reports the ratio."""

import time

import pytest

from tests.conftest import public_data  # noqa: F401 - a fixture

_RATIOS = []


@pytest.fixture
def ratio(request, benchmark):
    """Record how many times `ours` goes into `peer`."""

    def record(peer, ours, label=""):
        name = f"{request.node.name} {label}".strip()
        benchmark.extra_info[label or "ratio"] = peer / ours
        _RATIOS.append(f"{name:<72} {peer:9.3f} / {ours:8.3f} = {peer / ours:6.1f}")

    return record


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def pytest_terminal_summary(terminalreporter):
    if _RATIOS:
        terminalreporter.section("ratios: peer / clfzoo")
        terminalreporter.write_line("\n".join(_RATIOS))
