from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from clfzoo.data.dataset import Column
from clfzoo.evaluation.profile import profile_of
from tests.report.making import dataset


def test_the_profile_is_what_pandas_finds():
    data = dataset(columns="abc")
    frame, profile = pd.DataFrame(data.values.T), profile_of(data)
    np.testing.assert_allclose(profile["correlations"], frame.corr(), atol=1e-4)
    np.testing.assert_allclose(profile["missing"], frame.isna().mean())
    histogram = profile["histograms"][1]
    low, high = (float(end.strip("≤+")) for end in histogram["ends"])
    edges = np.linspace(low, high, len(histogram["counts"][0]) + 1)
    bins = pd.cut(frame[1], [-np.inf, *edges[1:-1], np.inf], right=False)
    assert histogram["counts"] == pd.crosstab(data.labels, bins, dropna=False).to_numpy().tolist()


def histogram_of(cells, values=None, name="a", is_date=False, groups=None):
    data = dataset(len(cells), columns="a")
    schema = replace(data.schema, columns=(Column(name, values, is_date),))
    data = replace(data, schema=schema, values=np.array([cells], dtype=float), groups=groups)
    histogram = profile_of(data)["histograms"][0]
    return histogram, np.sum(histogram["counts"], axis=0).tolist()


def test_dates_are_counted_by_the_month():
    histogram, sizes = histogram_of(range(10, 80), is_date=True)
    assert histogram["ends"] == ["1970-01-01", "1970-04-01"] and sizes == [21, 28, 21]


@pytest.mark.parametrize("counts", [[*range(16), 17], [*range(-5, 31)], [0, 1, 1, 3]])
def test_small_counts_have_a_bar_each(counts):
    histogram, sizes = histogram_of(counts * 6)
    scale = range(min(counts), max(counts) + 1)
    assert histogram["values"] == [*map(str, scale)]
    assert sizes == [6 * counts.count(each) for each in scale]


def test_a_thin_tail_of_counts_shares_the_last_bar():
    histogram, sizes = histogram_of([*range(20)] * 5 + [76, 300])
    assert histogram["values"][-2:] == ["18", "19+"] and sizes == [5] * 19 + [7]


def test_bars_of_whole_numbers_cover_equally_many():
    assert histogram_of([*range(24, 84)])[1] == [8, *[4] * 11, 8]  # with the extremes


def test_the_extreme_rows_do_not_set_the_ends():
    histogram, sizes = histogram_of([17, *range(40, 80), 103])
    assert histogram["ends"] == ["≤42", "78+"] and sum(sizes) == 42


@pytest.mark.parametrize("values", [tuple("abcdef"), None])
def test_rare_values_are_counted_together(values):
    step = 1 if values else 0.5
    histogram, sizes = histogram_of(step * np.repeat([0, 1, 2, 5], [50, 3, 50, 1]), values)
    assert histogram["values"] == [*(["a", "c"] if values else ["0", "1"]), "(2 rare values)"]
    assert sizes == [50, 50, 4]


def test_a_value_of_one_subject_is_rare_however_many_rows_it_has():
    subjects = np.repeat(np.arange(30), 8)
    histogram, _ = histogram_of(subjects == 7, ("common", "rare"), groups=subjects)
    assert histogram["values"] == ["common", "(1 rare value)"]


@pytest.mark.parametrize(
    ("name", "values", "is_withheld"),
    [
        ("LastName", ("smith", "jones", "patel"), True),
        ("x", tuple(f"name{n}" for n in range(25)), True),
        ("x", ("Anna Lee", "O'NEIL, Pat", "Dr. de Witt", "Éva Kis", "a@b.org"), True),
        ("patient_id", None, True),
        ("zip", None, True),
        ("doctor_visits", None, False),
        ("saw_doctor", ("no", "yes"), False),
        ("pain", ("none", "very mild", "Typical angina", "Very Severe", "non-anginal"), False),
    ],
)
def test_a_column_that_may_identify_people_keeps_no_value(name, values, is_withheld):
    histogram, _ = histogram_of([*range(len(values or "abc"))] * 10, values, name)
    assert (histogram["values"] == []) == is_withheld
