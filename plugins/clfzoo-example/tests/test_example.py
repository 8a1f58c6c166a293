import numpy as np
from clfzoo_example.classifier import ExampleClassifier

from clfzoo.testing import assert_conforms


def test_the_plugin_conforms():
    assert_conforms("example")


def test_it_picks_the_class_with_the_nearest_mean():
    model = ExampleClassifier().fit(np.array([[0], [2], [8], [10]]), ["low", "low", "high", "high"])
    assert model.predict(np.array([[4.9], [5.1]])).tolist() == ["low", "high"]
