"""A run always ends, says what happened, and loses nothing."""

import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import psutil
import pytest

import clfzoo
from tests import misbehaving
from tests.misbehaving import Dawdles, fits_in, installed_in, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals")

COMPARE = [sys.executable, "-m", "clfzoo", "compare", "pima"]


def started(folder, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [*COMPARE, *map(str, arguments)]
    return subprocess.Popen(command, env=folder.env, preexec_fn=as_in_a_terminal, **pipes)


def as_in_a_terminal():
    """`nohup` and a shell's `&` hand down deafness to these signals."""
    os.setsid()
    for each in (signal.SIGHUP, signal.SIGINT):
        signal.signal(each, signal.SIG_DFL)


def all_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))


@pytest.fixture
def site(tmp_path):
    class Site:
        env = installed_in(tmp_path) | {"TMPDIR": str(tmp_path)}

    return Site


def test_each_kind_of_misbehaviour_costs_only_its_own_row():
    specs = [spec for spec in misbehaving.clfzoo_classifiers() if spec.name != "dawdles"]
    good, options = ["j48", "random-forest", "stacking-knn"], {"folds": 3, "repeats": 1}
    results = clfzoo.compare("pima", classifiers=[*specs, *good], time_limit=3, **options)
    summary = results.summary.set_index("classifier")
    assert dict(summary["status"]) == {
        **dict.fromkeys([*good, "prints"], "ok"),
        **dict.fromkeys(["raises", "exits", "aborts", "segfaults"], "failed"),
        "hangs": "timed-out",
    }
    assert summary.loc["raises", "reason"] == "RuntimeError: no luck today"
    assert "Aborted" in summary.loc["aborts", "reason"]
    assert "Segmentation fault" in summary.loc["segfaults", "reason"]
    assert (
        "3 s" in summary.loc["hangs", "reason"] and "--time-limit" in summary.loc["hangs", "reason"]
    )
    assert summary.query("status != 'ok'")["accuracy"].isna().all()
    survivors = results.predictions.query("classifier != 'prints'").reset_index(drop=True)
    pd.testing.assert_frame_equal(
        survivors, clfzoo.compare("pima", classifiers=good, **options).predictions
    )


def test_compiling_counts_against_neither_the_limit_nor_the_time():
    class CompilesSlowly(Dawdles):
        def fit(self, X, y):
            with clfzoo.off_the_clock():
                return super().fit(X, y)

    results = clfzoo.compare("pima", classifiers=[CompilesSlowly(2)], holdout=0.2, time_limit=1)
    assert results.summary["status"].item() == "ok"
    assert results.summary["fit_seconds"].item() < 1


def test_a_killed_run_resumes_and_repeats_no_finished_fold(site, tmp_path):
    out = tmp_path / "run"
    command = ["-c", "dawdles,j48,random-forest", "--jobs", 2, "--out", out, "--no-report"]
    for more_fits in np.random.default_rng(0).integers(2, 9, size=3):
        goal = len(fits_in(tmp_path)) + more_fits
        process = started(site, *command)
        wait_until(lambda goal=goal: len(fits_in(tmp_path)) >= goal)
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.communicate()
        wait_until(lambda family=family: all_gone(family))
    saved = sum(len(e.folds) for e in clfzoo.load(out).entries if e.classifier == "dawdles")
    before = len(fits_in(tmp_path))
    process = started(site, *command)
    process.communicate()
    assert process.returncode == 0 and 0 < saved < 30
    assert len(fits_in(tmp_path)) - before == 30 - saved
    spec = clfzoo.ClassifierSpec("dawdles", Dawdles, "", params={"seconds": 0})
    unbroken = clfzoo.compare("pima", classifiers=[spec, "j48", "random-forest"])
    pd.testing.assert_frame_equal(clfzoo.load(out).predictions, unbroken.predictions)


@pytest.mark.parametrize("signal_name", ["SIGHUP", "SIGKILL"])
def test_no_copy_of_the_data_outlasts_a_killed_process_group(site, tmp_path, signal_name):
    (temporary := tmp_path / "temporary").mkdir()
    site.env["TMPDIR"] = str(temporary)
    process = started(site, "-c", "dawdles:seconds=60", "--jobs", 1)
    wait_until(lambda: fits_in(tmp_path))
    assert not any(temporary.iterdir())  # so none can stay, even where a mapped file is locked
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, getattr(signal, signal_name))
    process.communicate()
    wait_until(lambda: all_gone(family))
    assert not any(temporary.iterdir())


def test_ctrl_c_while_the_workers_start_is_a_clean_stop(site):
    process = started(site, "-c", "dawdles:seconds=60", "--jobs", 2)
    parent = psutil.Process(process.pid)

    def importing():
        workers = [each for each in parent.children() if "popen_loky" in " ".join(each.cmdline())]
        return any("numpy" in part.path for each in workers for part in each.memory_maps())

    wait_until(importing)
    family = parent.children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    _, err = process.communicate()
    wait_until(lambda: all_gone(family))
    assert (process.returncode, err.strip()) == (130, "Interrupted.")


@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_a_stopped_run_leaves_no_process_behind(site, tmp_path, signal_name):
    process = started(site, "-c", "oner,dawdles:seconds=0,hangs", "--jobs", 1, "--repeats", 1)
    wait_until(lambda: len(fits_in(tmp_path)) == 10)
    worker = psutil.Process(fits_in(tmp_path)[0])
    spinning = worker.cpu_times().user + 2
    wait_until(lambda: worker.cpu_times().user > spinning)
    family = psutil.Process(process.pid).children(recursive=True)
    os.kill(process.pid, getattr(signal, signal_name))
    out, err = process.communicate()
    wait_until(lambda: all_gone(family))
    if signal_name == "SIGINT":
        assert process.returncode == 130 and "Traceback" not in err
        assert "0.7" in next(line for line in out.splitlines() if "oner" in line)
        assert "hangs: Stopped after 0 of 10 folds." in out


def test_a_full_disk_gives_a_clear_error_and_a_readable_folder(tmp_path):
    import resource

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    command = [*COMPARE, "-c", "zeror,oner,naive-bayes,j48", "--out", tmp_path, "--no-report"]
    clfzoo.compare("pima", classifiers=command[-4], holdout=0.5)  # compiles while there is room
    full = subprocess.run(command, preexec_fn=small_files, capture_output=True, text=True)
    assert full.returncode == 2 and "Traceback" not in full.stderr
    assert "Cannot write to the run folder" in full.stderr and "free space" in full.stderr
    assert 0 < sum(len(entry.folds) for entry in clfzoo.load(tmp_path).entries) < 120
    subprocess.run(command, check=True, capture_output=True)
    assert set(clfzoo.load(tmp_path).summary["status"]) == {"ok"}
