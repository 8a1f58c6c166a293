"""The tree half of a hybrid, whose class probabilities become more inputs of the network."""

from typing import Any

import numpy as np

import clfzoo
from clfzoo_deep.folds import deal_folds

INNER_FOLDS = 5


def fit_trees(
    name: str,
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray | None,
    rng: np.random.Generator,
) -> tuple[Any, np.ndarray]:
    """Return the model of all rows, and each row's probabilities from a model that never saw it."""

    def fitted(rows: np.ndarray) -> Any:
        model = clfzoo.make(name)
        if "random_state" in model.get_params():
            model.set_params(random_state=int(rng.integers(2**31)))
        return model.fit(
            features[rows], labels[rows], weights[rows], None if groups is None else groups[rows]
        )

    n_classes = labels.max() + 1
    probabilities = np.full((len(labels), n_classes), 1 / n_classes)
    folds = deal_folds(labels, groups, INNER_FOLDS, rng)
    for held in (folds == fold for fold in np.unique(folds)):
        if not held.all():
            probabilities[held] = tree_probabilities(fitted(~held), features[held], n_classes)
    return fitted(np.arange(len(labels))), probabilities


def tree_probabilities(model: Any, features: np.ndarray, n_classes: int) -> np.ndarray:
    probabilities = np.zeros((len(features), n_classes))
    probabilities[:, model.classes_] = model.predict_proba(features)
    return probabilities
