"""The CPU seconds of each command, start-up included, on a small, a tall and a wide table.

python -m benchmarks.commands
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.conftest import usage
from benchmarks.reference import write_arff
from benchmarks.tables import SHAPES, mixed

COMMANDS = (
    "describe data.csv",
    "describe data.arff",
    "describe data.parquet",
    "compare data.csv -c j48 --repeats 1 --out run --no-report",
    "compare data.csv -c j48 --test new.csv",
    "compare sites.csv -c j48 --site site",
    "compare data.csv -c j48 --repeats 1 --steps vote",
    "report run",
    "select data.csv --repeats 1",
    "train data.csv -c logistic -o model",
    "predict model data.csv",
    "evaluate model data.csv",
    "explain model data.csv",
)


def cpu_seconds(n_rows, n_columns):
    both = mixed(n_rows + n_rows // 4, n_columns)
    frame, sites = both[:n_rows], np.resize([*"abcde"], n_rows)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        frame.to_csv("data.csv", index=False)
        frame.to_parquet("data.parquet")
        write_arff(frame, Path("data.arff"))
        both[n_rows:].to_csv("new.csv", index=False)
        frame.insert(0, "site", sites)
        frame.to_csv("sites.csv", index=False)
        return [usage(sys.executable, "-m", "clfzoo", *each.split()).cpu for each in COMMANDS]


if __name__ == "__main__":
    columns = [cpu_seconds(*shape) for shape in SHAPES.values()]
    print("Command", *(f"{rows:,} x {width:,}" for rows, width in SHAPES.values()), sep=" | ")
    for command, *times in zip(COMMANDS, *columns, strict=True):
        print(f"`{command}`", *(f"{each:.1f}" for each in times), sep=" | ")
