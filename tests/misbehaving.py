"""Classifiers that raise, hang, crash or dawdle. As a plugin, this module offers each by name."""

import ctypes
import os
import sys
import time
from pathlib import Path

import numba
import numpy as np
from sklearn.naive_bayes import GaussianNB

import clfzoo


class Raises(GaussianNB):
    def fit(self, X, y):
        raise RuntimeError("no luck today")


class Exits(GaussianNB):
    def fit(self, X, y):
        sys.exit(3)


class Aborts(GaussianNB):
    def fit(self, X, y):
        os.abort()


class Segfaults(GaussianNB):
    def predict(self, X):
        ctypes.string_at(0)


@numba.njit
def _spin(cell):
    while cell[0] >= 0:
        cell[0] = np.sqrt(cell[0] + 1)


class Hangs(GaussianNB):
    def fit(self, X, y):
        _spin(np.zeros(1))


class Prints(GaussianNB):
    def fit(self, X, y):
        print("chatter", flush=True)
        return super().fit(X, y)


class Dawdles(GaussianNB):
    """Sleeps in each fit, and adds a line with its process id to the file that FIT_LOG names."""

    def __init__(self, seconds=0.05, *, priors=None, var_smoothing=1e-9):
        super().__init__(priors=priors, var_smoothing=var_smoothing)
        self.seconds = seconds

    def fit(self, X, y):
        if log := os.environ.get("FIT_LOG"):
            with Path(log).open("a") as file:
                print(os.getpid(), file=file)
        time.sleep(self.seconds)
        return super().fit(X, y)


@clfzoo.hookimpl
def clfzoo_classifiers():
    kinds = (Raises, Exits, Aborts, Segfaults, Hangs, Prints, Dawdles)
    return [clfzoo.ClassifierSpec(kind.__name__.lower(), kind, "Misbehaves.") for kind in kinds]


def installed_in(folder):
    """Return an environment in which a new process finds this module as an installed plugin."""
    info = folder / "misbehaving-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: misbehaving\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[clfzoo]\nmisbehaving = tests.misbehaving\n")
    places = folder, Path(__file__).parents[1], Path(clfzoo.__file__).parents[1]
    path = os.pathsep.join(map(str, places))
    return os.environ | {"PYTHONPATH": path, "FIT_LOG": str(folder / "fits")}


def fits_in(folder):
    """The process id of each fit of Dawdles so far."""
    log = folder / "fits"
    return [int(line) for line in log.read_text().split()] if log.exists() else []


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
