"""The scores to expect of a model that cross-validated itself while it was trained."""

import math

import numpy as np

from clfzoo.core.held_out import Expected, Offers
from clfzoo.core.learner import Model, Prediction
from clfzoo.core.measures import Outcomes
from clfzoo.evaluation.intervals import Intervals
from clfzoo.evaluation.scoring import function_of
from clfzoo.evaluation.statistics.scores import within_range
from clfzoo.registry import find

# The folds share training rows, so their errors are not independent, as an interval would assume.
# Where labels are random, that doubles the variance.
_WIDENING = math.sqrt(2)


def expected_scores(model: Model, offers: Offers) -> tuple[Expected, ...]:
    """None, unless the model offered held-out predictions.

    Those of a model inside a wrapper do not count, since the wrapper has seen all the labels. A
    moved threshold is the exception: it leaves the probabilities as they are.
    """
    from clfzoo.classifiers.meta.threshold import ThresholdModel

    names = ["roc_auc", "accuracy", "log_loss"]
    if isinstance(model, ThresholdModel):
        model, names = model.model, ["roc_auc", "log_loss"]
    if model not in offers:
        return ()
    folds, predictions = offers[model]()
    labels, target = np.concatenate([rows.labels for rows in folds]), folds[0].target
    groups = [rows.groups for rows in folds if rows.groups is not None]
    subjects = np.unique(np.concatenate(groups), return_inverse=True)[1] if groups else None
    probabilities = np.vstack([each.distribution(len(target.classes)) for each in predictions])
    outcomes = Outcomes.of(labels, Prediction.of(probabilities), target)
    shares = np.bincount(labels, minlength=len(target.classes)) / len(labels)
    blind = Outcomes.of(labels, Prediction.of(np.tile(shares, (len(labels), 1))), target)
    intervals, found = Intervals(outcomes, subjects), []
    for measure in (find("measures", name) for name in names):
        value, low, high = intervals.of(measure)
        low, high = (value + (end - value) * _WIDENING for end in (low, high))
        low, high = within_range(np.array([low, high]), measure).tolist()
        found.append(Expected(measure.name, value, low, high, float(function_of(measure)(blind))))
    if found[0].low > found[0].by_chance:
        return tuple(found)
    # What the AUC cannot tell from guessing is taken to be luck, good or bad.
    return tuple(
        Expected(name, chance, min(low, chance), max(high, chance), chance)
        for name, _, low, high, chance in found
    )
