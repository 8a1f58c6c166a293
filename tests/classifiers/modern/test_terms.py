import numpy as np
import pandas as pd
from hypothesis import given
from scipy.stats import rankdata

from clfzoo.classifiers.modern.terms import KNOTS, SOFT_LIMIT, TermEncoder
from clfzoo.core.numeric import MAX_INDICATORS
from tests.samples import mixed_frame, sample_of, samples

AMPLITUDES = (1.0, 0.5, 0.25)


def dense(encoder, rows):
    index, value = encoder.encode(rows)
    terms = np.zeros((len(rows), encoder.n_terms))
    np.add.at(terms, (np.arange(len(rows))[:, None], index), value)
    return terms


def naive_terms(train):
    parts = [np.ones(len(train))]
    for cells, arity in zip(train.values, train.arity, strict=True):
        known = ~np.isnan(cells)
        parts.append(~known)
        if arity:
            totals = [train.weights[cells == value].sum() for value in range(arity)]
            parts += [
                cells == v for v in np.argsort(np.negative(totals), kind="stable") if totals[v]
            ]
            continue
        seen, weights = cells[known], train.weights[known]
        if len(set(seen)) < 2:
            parts.append(0 * known)
            continue
        mean = np.average(seen, weights=weights)
        score = (cells - mean) / np.average((seen - mean) ** 2, weights=weights) ** 0.5
        parts.append(score / np.hypot(1, score / SOFT_LIMIT))
        knots = np.sort(seen)[((len(seen) - 1) * np.linspace(0, 1, KNOTS)).round().astype(int)]
        height = np.interp(cells, knots, -np.cos(np.pi * (rankdata(knots) - 0.5) / KNOTS))
        for order, amplitude in enumerate(AMPLITUDES[: len(set(knots)) - 2], start=1):
            parts.append(amplitude * np.cos(order * np.arccos(height)))
    return np.nan_to_num(np.column_stack(parts).astype(float))


@given(samples())
def test_the_terms_are_those_of_the_plain_method(train):
    encoded = dense(TermEncoder.fit(train, AMPLITUDES), train)
    np.testing.assert_allclose(encoded, naive_terms(train), atol=1e-5)


def test_an_unseen_value_counts_as_missing_and_a_wild_number_is_bounded():
    frame, labels = mixed_frame(60, missing=0)
    whole = sample_of(frame.assign(dose=frame["dose"].mask(frame.index == 0, 1e300)), labels)
    is_red = (frame["colour"] == "red").to_numpy()
    encoder = TermEncoder.fit(whole.take(np.flatnonzero(~is_red)[1:]), AMPLITUDES)
    terms, colour = dense(encoder, whole), frame.columns.get_loc("colour")
    assert (terms[:, encoder.layout.first_term[colour]] == is_red).all()
    assert np.abs(terms).max() <= SOFT_LIMIT


def test_the_rarest_of_many_values_share_a_term():
    codes = pd.Categorical([f"c{at % 150}" for at in range(400)])
    encoder = TermEncoder.fit(sample_of(pd.DataFrame({"code": codes}), np.arange(400) % 2))
    assert encoder.n_terms == 3 + MAX_INDICATORS
