"""`train`, `predict` and `explain` as whole commands, on Pima and on a tall and a wide table."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(params=["pima", "250000x21", "200x2000"])
def data(request, tmp_path):
    if request.param == "pima":
        return "pima"
    cells = np.random.default_rng(0).integers(30, size=tuple(map(int, request.param.split("x"))))
    frame = pd.DataFrame(cells).add_prefix("q").assign(outcome=cells[:, :3].sum(axis=1) > 50)
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def clfzoo(*arguments):
    command = [sys.executable, "-m", "clfzoo", *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout


@pytest.mark.parametrize("command", ["train", "predict", "explain"])
def test_command(benchmark, command, data, tmp_path):
    model = tmp_path / "j48.model"
    training = ("train", data, "-c", "j48", "-o", model)
    clfzoo(*training)
    arguments = training if command == "train" else (command, model, data)
    assert benchmark.pedantic(clfzoo, arguments, rounds=1)
