import numpy as np
import pytest

from clfzoo.classifiers.rules.cells import cell_keys


@pytest.mark.parametrize("limit", [10, 2**62])
def test_keys_sort_like_the_rows_however_many_columns_there_are(limit):
    rng = np.random.default_rng(0)
    codes = rng.integers(801, size=(40, 30), dtype=np.uint32)[:, rng.integers(30, size=100)]
    codes[:20] //= 790  # so that the later columns decide the order too
    keys = cell_keys(codes, np.full(40, 800), limit)
    expected = np.unique(codes.T, axis=0, return_inverse=True)[1].ravel()
    assert (np.unique(keys, return_inverse=True)[1] == expected).all()
    assert keys.max() < max(limit, 100)
