import numpy as np
from sklearn import metrics

from tests.report.making import HOSTILE, dataset, results_of


def test_the_per_class_table_is_scikit_learns():
    results = results_of({"a": 1}, dataset(classes="xyz"), repeats=1)
    rows = results.predictions
    expected = metrics.precision_recall_fscore_support(rows["actual"], rows["predicted"])
    table = results.per_class.set_index("class")
    np.testing.assert_allclose(table[["precision", "recall", "f_measure", "rows"]].T, expected)
    assert table.index.tolist() == ["x", "y", "z"]


def test_selections_count_the_folds_that_kept_each_feature(hostile):
    table = hostile.selections
    assert table["feature"].tolist() == list(HOSTILE) and set(table["variant"]) == {HOSTILE[2]}
    assert table["share"].tolist() == [1, 0.5, *[0] * 6]
