import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from clfzoo.classifiers.rules.oner import OneRLearner
from tests.samples import sample_of, samples


def naive_answers(train, column, min_bucket):
    cells = train.values[column]

    def tally(rows):
        return np.bincount(train.labels[rows], train.weights[rows], train.n_classes)

    buckets = []
    for value in np.unique(cells[~np.isnan(cells)]):
        rows = cells == value
        if buckets and not train.arity[column]:
            counts = tally(buckets[-1])
            if counts.max() < min_bucket or counts.argmax() == tally(rows).argmax():
                rows |= buckets.pop()
        buckets.append(rows)
    answers = np.empty(len(train), dtype=int)
    for rows in [*buckets, np.isnan(cells)]:
        answers[rows] = tally(rows).argmax()
    return answers


@given(samples(), st.integers(1, 8))
def test_matches_the_naive_version(train, min_bucket):
    rules = [naive_answers(train, column, min_bucket) for column in range(len(train.columns))]
    best = max(rules, key=lambda answers: round(train.weights @ (answers == train.labels), 9))
    assert (OneRLearner(min_bucket).learn(train, 0).predict(train).labels == best).all()


def test_prints_intervals_and_sends_a_bound_upwards():
    frame = pd.DataFrame({"dose [mg]": [1, 1, 2, 4, 5, 5, 5, 8, 9, np.nan, 3]})
    whole = sample_of(frame, list("aaabbbaaaba"))
    model = OneRLearner(2).learn(whole.take(np.arange(10)), 0)
    assert model.describe(whole.schema).splitlines() == [
        "dose [mg] < 3          => class = a (3 covered, 0 wrong)",
        "dose [mg] in [3, 6.5)  => class = b (4 covered, 1 wrong)",
        "dose [mg] >= 6.5       => class = a (2 covered, 0 wrong)",
        "dose [mg] is missing   => class = b (1 covered, 0 wrong)",
        "",
        "9 of 10 right in training",
    ]
    assert model.predict(whole.unlabelled(np.array([10]))).scores.tolist() == [[0.25, 0.75]]


def test_an_unseen_value_gets_the_first_class_and_even_chances():
    whole = sample_of(pd.DataFrame({"colour": ["red", "red", "blue", "green"]}), list("bbab"))
    model = OneRLearner().learn(whole.take(np.arange(3)), 0)
    prediction = model.predict(whole.unlabelled(np.array([3])))
    assert (prediction.labels.tolist(), prediction.scores.tolist()) == ([0], [[0.5, 0.5]])
    assert "otherwise" in model.describe(whole.schema)
