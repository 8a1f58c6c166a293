from dataclasses import replace

import numpy as np
import pandas as pd

from clfzoo.data.dataset import Column
from clfzoo.evaluation.profile import profile_of
from tests.report.making import dataset


def test_the_profile_is_what_pandas_finds():
    data = dataset(columns="abc")
    frame, profile = pd.DataFrame(data.values.T), profile_of(data)
    np.testing.assert_allclose(profile["correlations"], frame.corr(), atol=1e-4)
    np.testing.assert_allclose(profile["missing"], frame.isna().mean())
    expected = pd.crosstab(data.labels, pd.cut(frame[1], 16), dropna=False)
    assert profile["histograms"][1]["counts"] == expected.to_numpy().tolist()


def test_dates_are_named_as_dates():
    data = dataset(32, columns="a")
    schema = replace(data.schema, columns=(Column("day", is_date=True),))
    profile = profile_of(replace(data, schema=schema, values=np.arange(32.0)[np.newaxis]))
    assert profile["histograms"][0]["ends"] == ["1970-01-01", "1970-02-01"]
