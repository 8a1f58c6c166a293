"""Splits of the training rows, for early stopping and for the hybrids."""

import numpy as np


def deal_folds(
    labels: np.ndarray, groups: np.ndarray | None, n_folds: int, rng: np.random.Generator
) -> np.ndarray:
    """Give each row a fold: whole groups, dealt in turn, one class after another.

    scikit-learn's StratifiedGroupKFold loops over the groups in Python, which outlasts a fit.
    """
    _, first_row, group_of_row = np.unique(
        np.arange(len(labels)) if groups is None else groups, return_index=True, return_inverse=True
    )
    order = np.lexsort((rng.random(len(first_row)), labels[first_row]))
    return (np.argsort(order) % n_folds)[group_of_row]


def validation_rows(
    labels: np.ndarray, groups: np.ndarray | None, share: float, rng: np.random.Generator
) -> np.ndarray:
    """Mark about `share` of the groups, but none of a class that would then go unlearned."""
    if not share:
        return np.zeros(len(labels), dtype=bool)
    n_folds = round(1 / share)
    held = deal_folds(labels, groups, n_folds, rng) == n_folds - 1
    unlearned = ~np.isin(labels, labels[~held])
    return held & ~(unlearned if groups is None else np.isin(groups, groups[unlearned]))
