from itertools import combinations

import pytest

from clfzoo.classifiers.best_first import best_first

WORTH = [3.0, -1.0, 2.0, -4.0, 0.5]


def additive(subset):
    return sum(WORTH[column] for column in subset)


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_finds_the_best_subset_of_an_additive_merit(direction):
    found = best_first(5, additive, direction=direction)
    assert (found.subset, found.merit) == ((0, 2, 4), 5.5)


def test_patience_crosses_a_dip_that_stops_a_greedy_search():
    def pair_only(subset):
        return 10 * ({0, 1} <= set(subset)) - len(subset)

    assert best_first(4, pair_only, patience=1).subset == ()
    assert best_first(4, pair_only, patience=2).subset == (0, 1)


def test_no_subset_is_evaluated_twice():
    seen = []
    found = best_first(4, lambda subset: seen.append(subset) or additive(subset), direction="both")
    assert len(seen) == len(set(seen)) == found.evaluations
    assert set(seen) <= {subset for size in range(5) for subset in combinations(range(4), size)}


def test_a_tie_keeps_the_smaller_subset():
    for direction in ("forward", "backward"):
        assert best_first(3, lambda subset: float(1 in subset), direction=direction).subset == (1,)


def test_the_short_cut_gives_the_same_search():
    def merits_with(subset, columns):
        return [additive((*subset, column)) for column in columns]

    assert best_first(5, additive, merits_with=merits_with) == best_first(5, additive)


def test_no_columns():
    assert best_first(0, additive) == ((), 0.0, 1)
