"""Real Weka's predictions on clfzoo's folds, kept in a cache since they take hours to make."""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from clfzoo.core.folds import deal_folds

WEKA = Path(__file__).parent / "weka"
CACHE = user_cache_path("clfzoo-benchmarks")
SCHEMES = [line.split("\t")[0] for line in (WEKA / "schemes.tsv").read_text().splitlines()]
PARITY_FILES = [
    "diabetes",
    "credit-g",
    "soybean",
    "labor",
    "vote",
    "glass",
    "breast-cancer",
    "ionosphere",
    "segment-challenge",
]


def example(name):
    """The path of one of Weka's example files, from Debian's package. A path stands as it is."""
    if Path(name).is_file():
        return Path(name)
    folder = CACHE / "debian" / "usr" / "share" / "doc" / "weka" / "examples"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory() as download:
            subprocess.run(["apt-get", "download", "weka"], cwd=download, check=True)
            CACHE.mkdir(parents=True, exist_ok=True)
            package = next(Path(download).glob("*.deb"))
            subprocess.run(["dpkg", "-x", package, CACHE / "debian"], check=True)
    return folder / f"{name}.arff"


def default_folds(labels, repeats):
    """Repeats x rows: the folds of `clfzoo compare --as-is` with its default seed."""
    generators = (np.random.default_rng([1, repeat]) for repeat in range(repeats))
    return np.array([deal_folds(labels, None, 10, rng) for rng in generators])


def weka_run(path, folds, scheme, *, shuffled=False, cached_only=False):
    """Return Weka's predicted labels (repeats x rows) and CPU seconds.

    `shuffled` gives Weka the rows in another order, which shows how well it agrees with itself.
    """
    head, rows = _split_arff(path)
    order = np.random.default_rng(0).permutation(len(rows)) if shuffled else np.arange(len(rows))
    arff = "\n".join(head + [rows[row] for row in order]) + "\n"
    splits = splits_csv(folds[:, order])
    folder = CACHE / "runs" / hashlib.sha256((arff + splits).encode()).hexdigest()[:16]
    times, predictions = folder / f"{scheme}.times.csv", folder / f"{scheme}.csv"
    if not times.exists():
        if cached_only:
            return None
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "data.arff").write_text(arff)
        (folder / "splits.csv").write_text(splits)
        command = [sys.executable, WEKA / "reference", "data.arff", "-c", scheme]
        command += ["--splits", "splits.csv", "--predictions", predictions]
        times.write_bytes(
            subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
        )
    table = pd.read_csv(predictions, dtype={"predicted": str}, keep_default_na=False)
    predicted = np.empty(folds.shape, dtype=object)
    predicted[table["repeat"], order[table["row"]]] = table["predicted"]
    return predicted, pd.read_csv(times)["cpu_seconds"].item()


def splits_csv(folds):
    return "repeat,fold,row\n" + "".join(
        f"{repeat},{fold},{row}\n"
        for repeat, fold_of_row in enumerate(folds)
        for fold in range(folds.max() + 1)
        for row in np.flatnonzero(fold_of_row == fold)
    )


def write_arff(frame, path):
    """Write a DataFrame whose last column is the class."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(table := Path(folder, "table.csv"), index=False)
        convert = [sys.executable, WEKA / "csv-to-arff", table, frame.columns[-1], path]
        subprocess.run(convert, check=True)
    return path


def _split_arff(path):
    lines = path.read_text(errors="replace").splitlines()
    start = 1 + next(i for i, line in enumerate(lines) if line.strip().lower().startswith("@data"))
    return lines[:start], [line for line in lines[start:] if line.strip()[:1] not in ("", "%")]
