"""The time that each step takes on one training fold: small, wide and tall."""

import numpy as np
import pandas as pd
import pytest

from clfzoo.core.sample import Sample
from clfzoo.data.options import DataOptions
from clfzoo.evaluation.sources import open_dataset
from tests.samples import sample_of
from tests.steps.making import EVERY_STEP, step

pytestmark = pytest.mark.filterwarnings("ignore::clfzoo.errors.Notice")


def pima(n_noise=0):
    rows = Sample.of(open_dataset("pima", DataOptions())).take(np.arange(691))
    noise = np.random.default_rng(0).normal(size=(len(rows), n_noise))
    return sample_of(pd.DataFrame(np.hstack([rows.by_row, noise])), rows.labels)


def survey(n_rows):
    """21 questions with few answers, and one positive row in seven."""
    rng = np.random.default_rng(0)
    labels = rng.random(n_rows) < 1 / 7
    answers = rng.poisson(np.linspace(0.2, 20, 21) + 0.5 * labels[:, None])
    return sample_of(pd.DataFrame(answers), labels)


TABLES = {
    "pima": pima,
    "wide": lambda: pima(2000),
    "medium": lambda: survey(22_800),
    "tall": lambda: survey(228_000),
}


@pytest.fixture(scope="module", params=TABLES)
def table(request):
    return request.param, TABLES[request.param]()


@pytest.mark.parametrize("name", EVERY_STEP)
def test_step(benchmark, table, name):
    kind, rows = table
    benchmark.group = f"steps, {kind}: {len(rows):,} x {len(rows.columns):,}"
    made = step(name)
    made.prepare(rows.take(np.arange(200)), 1)  # compiles and imports

    def fresh_fold():
        return (rows.take(np.arange(len(rows))), 1), {}

    rounds = 5 if kind == "pima" else 1
    prepared = benchmark.pedantic(made.prepare, setup=fresh_fold, rounds=rounds)
    assert prepared.train.class_weights.all()
