import numpy as np
import pytest

from clfzoo.data.options import DEFAULTS
from clfzoo.errors import InputError
from clfzoo.evaluation.sources import open_dataset
from clfzoo.registry import resolve_step
from clfzoo.studies.leaks import Protocol, as_published, leaked

CLEANING = ("zeros-missing:columns=Insulin", "impute-mean")


@pytest.fixture(scope="module")
def pima():
    return open_dataset("pima", DEFAULTS)


def test_without_a_leak_the_two_protocols_are_one(pima):
    assert as_published(pima, ("smote",), "j48", ()) == (Protocol(("smote",)), "j48")
    assert as_published(pima, (), "j48", ("steps", "k-means")) == (Protocol(()), "j48")


def test_each_early_step_is_named_by_its_kind(pima):
    steps = ("min-max", "cfs", "smote")
    protocol, _ = as_published(pima, steps, "j48", ["steps"])
    assert protocol == Protocol((), steps, ("sampling", "selection", "steps"))
    assert np.bincount(leaked(pima, protocol, 1).labels).tolist() == [500, 500]
    assert leaked(pima, protocol, 1).groups is None


def test_a_gap_gets_the_mean_of_its_own_class(pima):
    protocol, _ = as_published(pima, CLEANING, "j48", ["steps", "class-mean"])
    before, after = pima.values[4], leaked(pima, protocol, 1).values[4]
    assert np.array_equal(after[before > 0], before[before > 0])
    for member in (pima.labels == 0, pima.labels == 1):
        assert after[member & (before == 0)] == pytest.approx(before[member & (before > 0)].mean())


def test_kmeans_moves_from_the_classifier_to_the_table(pima):
    protocol, classifier = as_published(pima, (), "kmeans-logistic", ["k-means"])
    table = leaked(pima, protocol, 1)
    assert classifier == "logistic"
    assert 384 < table.n_rows < 600
    assert "LEAKY" in table.name


@pytest.mark.parametrize("name", ["class-mean", "k-means"])
def test_no_comparison_can_name_a_leaky_step(name):
    with pytest.raises(InputError, match="Unknown step"):
        resolve_step(name)
