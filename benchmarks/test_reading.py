"""Reading and auditing a survey of BRFSS's size, beside `pandas.read_csv` alone."""

import numpy as np
import pandas as pd
import pytest

from clfzoo.data.loading import load_dataset

N_ROWS = 253_680
SCALES = (2,) * 14 + (5, 6, 8, 13, 31, 31, 84)  # how many values each of its questions has


@pytest.fixture(scope="module", params=[1, 10], ids=["1x", "10x"])
def survey(request, tmp_path_factory):
    """Skewed answers, so that rows repeat by chance and the search for copies has work to do."""
    rng = np.random.default_rng(0)
    answers = {
        f"q{position}": np.minimum(rng.geometric(0.8 if scale == 2 else 0.5, N_ROWS) - 1, scale - 1)
        for position, scale in enumerate(SCALES)
    }
    frame = pd.DataFrame(answers).assign(outcome=rng.random(N_ROWS) < 0.14).astype(float)
    path = tmp_path_factory.mktemp("reading") / "survey.csv"
    header, *lines = frame.to_csv(index=False).splitlines(keepends=True)
    with path.open("w") as file:
        file.write(header)
        for part in ["", *map(str, range(1, request.param))]:
            file.writelines(part + line for line in lines)  # a new first answer, so no copies
    return path, N_ROWS * request.param


def test_pandas(benchmark, survey):
    path, n_rows = survey
    benchmark.group = f"reading {n_rows:,} rows"
    assert len(benchmark.pedantic(pd.read_csv, (path,), rounds=3)) == n_rows


def test_clfzoo(benchmark, survey):
    path, n_rows = survey
    benchmark.group = f"reading {n_rows:,} rows"
    dataset = benchmark.pedantic(load_dataset, (path,), rounds=3)
    assert dataset.n_rows == n_rows and dataset.groups is None
