import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pandas as pd
import psutil
import pytest

import clfzoo
from tests.evaluation import test_screening as large
from tests.evaluation.test_natural_splits import cohort, with_dates, with_sites
from tests.misbehaving import Aborts, Dawdles, Hangs, fits_in, installed_in, wait_until

pytestmark = pytest.mark.extended


class Cluster(NamedTuple):
    address: str
    workers: list


@pytest.fixture
def cluster(tmp_path):
    from distributed import Client

    def dask(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(command, env=env, cwd=tmp_path, stderr=subprocess.DEVNULL)

    env, file = installed_in(tmp_path) | {"TMPDIR": str(tmp_path)}, tmp_path / "scheduler.json"
    processes = [dask("scheduler", "--port", "0", "--scheduler-file", file)]
    try:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for nanny in ("--no-nanny", "--nanny"):
            processes.append(dask("worker", address, "--nthreads", "1", nanny))
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield Cluster(address, processes[1:])
    finally:
        for process in processes:
            children = psutil.Process(process.pid).children() if process.poll() is None else []
            for each in (process, *children):
                each.kill()
            process.wait()


def test_a_cluster_gives_the_local_results_also_when_a_worker_is_killed(cluster, tmp_path):
    options = {"classifiers": [Dawdles(0.2), "j48", "random-forest", "stacking-knn"], "repeats": 2}
    local = clfzoo.compare("pima", **options).predictions
    pd.testing.assert_frame_equal(
        clfzoo.compare("pima", cluster=cluster.address, **options).predictions, local
    )
    assert len(fits_in(tmp_path)) == 20 and len(set(fits_in(tmp_path))) == 2
    with ThreadPoolExecutor() as threads:
        running = threads.submit(clfzoo.compare, "pima", cluster=cluster.address, **options)
        wait_until(lambda: len(fits_in(tmp_path)) >= 26)
        cluster.workers[0].kill()
        pd.testing.assert_frame_equal(running.result().predictions, local)


def test_limits_and_crashes_are_handled_on_a_cluster_too(cluster):
    results = clfzoo.compare(
        "pima", classifiers=[Hangs(), Aborts(), "j48"], cluster=cluster.address, time_limit=2
    )
    statuses = results.summary.set_index("classifier")["status"]
    assert dict(statuses) == {"j48": "ok", "Aborts": "failed", "Hangs": "timed-out"}
    assert all(worker.poll() is None for worker in cluster.workers)


def test_an_unreachable_scheduler_gives_one_clear_line(cli):
    import socket

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = cli("compare", "pima", "--cluster", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert done.status == 2 and done.err.count("\n") == 1
    assert "Cannot reach a Dask scheduler" in done.err


def test_a_cluster_tests_by_site_in_time_and_on_another_table(cluster):
    table = with_dates(with_sites(cohort()))
    other = with_dates(with_sites(cohort(99, seed=1)), seed=6)
    for option in ({"site": "centre"}, {"time": "seen"}, {"test": other}):
        options = {"target": "ill", "classifiers": "j48,threshold-logistic", **option}
        remote = clfzoo.compare(table, cluster=cluster.address, **options)
        local = clfzoo.compare(table, jobs=1, **options)
        pd.testing.assert_frame_equal(remote.predictions, local.predictions)


def test_a_cluster_screens_a_large_table_as_one_machine_does(cluster, monkeypatch):
    monkeypatch.setattr("clfzoo.runner.screening._SAMPLE_SECONDS", 0.01)
    there, here = (
        large.table(large.compare(cluster=each, jobs=None)) for each in (cluster.address, None)
    )
    assert "screened" in set(there.status)
    pd.testing.assert_frame_equal(there, here)
