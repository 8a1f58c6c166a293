from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfzoo.classifiers.discretize import discretize
from tests.samples import mixed_frame, sample_of, samples


def entropy(labels, weights):
    shares = np.bincount(labels, weights) / weights.sum()
    return -sum(share * np.log2(share) for share in shares if share)


def naive_cuts(cells, labels, weights, better_encoding):
    cuts = [(low + high) / 2 for low, high in pairwise(np.unique(cells))]
    if not cuts:
        return []
    total = weights.sum()

    def remainder(cut):
        sides = (cells <= cut, cells > cut)
        return sum(weights[s].sum() * entropy(labels[s], weights[s]) for s in sides) / total

    def spread(side):
        return len(set(labels[side])) * entropy(labels[side], weights[side])

    cut = min(cuts, key=lambda cut: round(remainder(cut), 10))
    sides = (cells <= cut, cells > cut)
    delta = np.log2(3 ** len(set(labels)) - 2) - spread(slice(None)) + sum(map(spread, sides))
    choices = len(cuts) if better_encoding else max(total - 1, len(cuts))
    if entropy(labels, weights) - remainder(cut) <= (np.log2(choices) + delta) / total:
        return []
    low, high = (naive_cuts(cells[s], labels[s], weights[s], better_encoding) for s in sides)
    return [*low, cut, *high]


@given(samples(), st.booleans())
def test_cuts_and_codes_match_the_naive_version(train, better_encoding):
    discretizer, codes = discretize(train, better_encoding=better_encoding)
    for column, cells in enumerate(train.values):
        known = ~np.isnan(cells)
        expected = cells
        if not train.arity[column]:
            cuts = naive_cuts(
                cells[known], train.labels[known], train.weights[known], better_encoding
            )
            assert discretizer.cuts_of(column) == pytest.approx(cuts)
            expected = np.searchsorted(cuts, cells)
        assert (codes[column] == np.where(known, expected, discretizer.arity[column])).all()


def test_a_value_on_a_cut_falls_below_it():
    frame = pd.DataFrame({"x": [0.0] * 9 + [2.0] * 9 + [4.0] * 9 + [6.0] * 9 + [1, 3, 3.1, 5, 7]})
    whole = sample_of(frame, np.arange(41) // 9)
    discretizer, _ = discretize(whole.take(np.arange(36)))
    assert discretizer.codes(whole.unlabelled(np.arange(36, 41))).tolist() == [[0, 1, 2, 2, 3]]
    assert discretizer.names(0, whole.columns[0]) == ("<= 1", "(1, 3]", "(3, 5]", "> 5")


def test_neighbouring_floats_are_told_apart():
    low = np.nextafter(1.0, 2.0)
    labels = np.arange(20) % 2
    frame = pd.DataFrame({"x": np.where(labels, np.nextafter(low, 2.0), low)})
    assert (discretize(sample_of(frame, labels))[1][0] == labels).all()


def test_rows_outside_the_sample_move_no_cut():
    frame, labels = mixed_frame(200, 3)
    part = discretize(sample_of(frame, labels).take(np.arange(90)))[0]
    alone = discretize(sample_of(frame[:90], labels[:90]))[0]
    assert len(part.cuts) > 0
    assert part.cuts.tolist() == alone.cuts.tolist()
