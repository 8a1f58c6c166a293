"""The one training loop, which stops early on rows held out of the training rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import log_softmax

from clfzoo_deep import programs
from clfzoo_deep.networks import n_features
from clfzoo_deep.programs import SCORED_ROWS, STACKED_BATCHES, Batches, Rates
from clfzoo_deep.shapes import Layout, padded

if TYPE_CHECKING:
    from clfzoo_deep.classifier import NeuralClassifier


class Examples(NamedTuple):
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


def train(
    layout: Layout,
    examples: Examples,
    held_out: np.ndarray,
    settings: "NeuralClassifier",
    rng: np.random.Generator,
) -> tuple[np.ndarray, list[float]]:
    """Return the weights of the epoch with the least held-out loss, and each epoch's loss.

    With no row held out, every epoch runs and the last one's weights are returned.
    """
    n_classes = np.int32(examples.labels.max() + 1)
    learned, watched = (
        Examples(*(part[rows] for part in examples)) for rows in (~held_out, held_out)
    )
    run = programs.trainer(layout, int(settings.batch_size))
    rates = Rates(np.float32(settings.learning_rate), np.float32(settings.weight_decay))
    state = programs.initial_state(layout, rng)
    best, losses = state[0], []
    for epoch in range(settings.epochs):
        for batches, n_batches in _shuffled_batches(layout, learned, settings, rng):
            state = run(state, batches, n_batches, n_classes, rates)
        if held_out.any():
            logs = log_probabilities(layout, state[0], watched.rows, int(n_classes))
            of_truth = logs[np.arange(len(logs)), watched.labels]
            losses.append(-float(np.average(of_truth, weights=watched.weights)))
        since_best = epoch - int(np.argmin(np.nan_to_num(losses, nan=np.inf))) if losses else 0
        if since_best == 0:
            best = state[0]
        elif since_best >= settings.patience:
            break
    if not np.isfinite(best).all():
        raise FloatingPointError("Training diverged. Lower learning_rate.")
    return np.array(best), losses


def log_probabilities(
    layout: Layout, weights: np.ndarray, rows: np.ndarray, n_classes: int
) -> np.ndarray:
    score = programs.scorer(layout)
    logits = [
        score(weights, padded(rows[start : start + SCORED_ROWS], SCORED_ROWS, layout.n_inputs))
        for start in range(0, len(rows), SCORED_ROWS)
    ]
    return log_softmax(np.concatenate(logits, dtype=np.float64)[: len(rows), :n_classes], axis=1)


def _shuffled_batches(
    layout: Layout, examples: Examples, settings: "NeuralClassifier", rng: np.random.Generator
) -> Iterator[tuple[Batches, np.int32]]:
    """Yield an epoch as stacks of batches, each with the number of its batches that hold rows."""
    size = STACKED_BATCHES * settings.batch_size
    order = rng.permutation(len(examples.labels))
    width = n_features(layout.architecture, layout.units)
    for chosen in np.split(order, range(size, len(order), size)):
        kept = rng.random((size, width), np.float32) >= settings.dropout
        parts = (
            padded(examples.rows[chosen], size, layout.n_inputs),
            padded(examples.labels[chosen], size),
            padded(examples.weights[chosen], size),
            kept * np.float32(1 / (1 - settings.dropout)),
        )
        batches = Batches(*(a.reshape(STACKED_BATCHES, -1, *a.shape[1:]) for a in parts))
        yield batches, np.int32(-(-len(chosen) // settings.batch_size))
