import numpy as np
import pandas as pd

from clfzoo.classifiers.rules.zeror import ZeroRLearner
from tests.samples import sample_of


def test_answers_the_heaviest_class_with_smoothed_shares():
    train = sample_of(pd.DataFrame({"x": [1.0, 2, 3]}), ["no", "no", "yes"], weights=[1, 1, 4])
    model = ZeroRLearner().learn(train, 0)
    prediction = model.predict(train)
    assert prediction.labels.tolist() == [1, 1, 1]
    np.testing.assert_allclose(prediction.scores, [[3 / 8, 5 / 8]] * 3)
    assert model.describe(train.schema) == "always => class = yes (6 covered, 2 wrong)"
