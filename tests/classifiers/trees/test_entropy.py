import numpy as np

from clfzoo.classifiers.trees.entropy import log2, x_log_x_table


def test_log2_is_accurate_over_the_range_of_weights():
    numbers = np.exp(np.random.default_rng(0).uniform(-60, 60, 2000))
    np.testing.assert_allclose([log2(x) for x in numbers], np.log2(numbers), rtol=0, atol=1e-12)
    assert 0 * log2(0.0) == 0


def test_sums_from_the_table_do_not_depend_on_their_order():
    table = x_log_x_table(10)
    np.testing.assert_allclose(table[1:], np.arange(1, 1024) * np.log2(np.arange(1, 1024)))
    a, b, c = table[np.random.default_rng(0).integers(341, size=(3, 1000))]
    np.testing.assert_array_equal((a + b) + c, a + (b + c))
