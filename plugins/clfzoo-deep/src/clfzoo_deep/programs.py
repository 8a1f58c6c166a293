"""A network's two compiled programs: one trains on a stack of batches, and one scores rows.

Neither knows how many rows a fold has, and both take the weights as one flat vector. Random
numbers come from NumPy, which spares compiling JAX's generator.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.flatten_util import ravel_pytree

import clfzoo
from clfzoo_deep.networks import Network, n_features
from clfzoo_deep.shapes import Layout

STACKED_BATCHES = 32
SCORED_ROWS = 128


class Batches(NamedTuple):
    """Each array starts with STACKED_BATCHES x the batch size. Padding has the weight 0."""

    rows: Any
    labels: Any
    weights: Any
    kept: Any  # the dropout mask


class Rates(NamedTuple):
    """Arguments of the program, not part of it, so that tuning them compiles nothing."""

    learning_rate: Any
    weight_decay: Any


def initial_state(layout: Layout, rng: np.random.Generator) -> tuple[np.ndarray, Any]:
    """Glorot's uniform weights with zero biases, and the optimiser's empty memory."""
    weights = np.concatenate(
        [
            rng.uniform(-1, 1, leaf.size) * (np.sqrt(6 / sum(leaf.shape)) if leaf.ndim > 1 else 0)
            for leaf in jax.tree.leaves(_shapes(layout))
        ]
    ).astype(np.float32)
    return weights, _empty_memory(len(weights))


@cache
def trainer(layout: Layout, batch_size: int) -> Callable[..., Any]:
    """Compile `(state, batches, n_batches, n_classes, rates) -> state`."""

    def loss(weights: jax.Array, batch: Batches, n_classes: jax.Array) -> jax.Array:
        logits, own_loss = _apply(layout, weights, batch.rows, batch.kept)
        logits = jnp.where(jnp.arange(layout.n_outputs) < n_classes, logits, -1e9)
        losses = optax.softmax_cross_entropy_with_integer_labels(logits, batch.labels) + own_loss
        return (losses * batch.weights).mean()

    def train_network(
        state: Any, batches: Batches, n_batches: jax.Array, n_classes: jax.Array, rates: Rates
    ) -> Any:
        def step(number: jax.Array, state: Any) -> Any:
            weights, memory = state
            gradient = jax.grad(loss)(weights, Batches(*(a[number] for a in batches)), n_classes)
            change, memory = _optimiser(rates).update(gradient, memory, weights)
            return weights + change, memory

        return jax.lax.fori_loop(0, n_batches, step, state)

    stack = (STACKED_BATCHES, batch_size)
    batches = Batches(
        _floats(*stack, layout.n_inputs),
        jax.ShapeDtypeStruct(stack, np.int32),
        _floats(*stack),
        _floats(*stack, n_features(layout.architecture, layout.units)),
    )
    state = (_floats(size := _n_weights(layout)), _empty_memory(size))
    count = jax.ShapeDtypeStruct((), np.int32)
    return _compiled(train_network, state, batches, count, count, Rates(_floats(), _floats()))


@cache
def scorer(layout: Layout) -> Callable[..., Any]:
    """Compile `(weights, rows) -> logits`, for SCORED_ROWS rows."""

    def score_rows(weights: jax.Array, rows: jax.Array) -> jax.Array:
        return _apply(layout, weights, rows, 1.0)[0]

    return _compiled(score_rows, _floats(_n_weights(layout)), _floats(SCORED_ROWS, layout.n_inputs))


def _compiled(function: Callable[..., Any], *shapes: Any) -> Callable[..., Any]:
    with clfzoo.off_the_clock():
        return jax.jit(function).lower(*shapes).compile()


def _optimiser(rates: Rates) -> optax.GradientTransformation:
    return optax.adamw(rates.learning_rate, weight_decay=rates.weight_decay)


@cache
def _empty_memory(n_weights: int) -> Any:
    shapes = jax.eval_shape(_optimiser(Rates(0.0, 0.0)).init, _floats(n_weights))
    return jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), shapes)


def _apply(layout: Layout, weights: jax.Array, rows: jax.Array, kept: Any) -> Any:
    _, as_tree = ravel_pytree(jax.tree.map(jnp.zeros_like, _shapes(layout)))
    return Network(layout).apply(as_tree(weights), rows, kept)


@cache
def _shapes(layout: Layout) -> Any:
    with clfzoo.off_the_clock():
        return jax.eval_shape(
            lambda rows: Network(layout).init(jax.random.key(0), rows), _floats(1, layout.n_inputs)
        )


def _n_weights(layout: Layout) -> int:
    return sum(leaf.size for leaf in jax.tree.leaves(_shapes(layout)))


def _floats(*shape: int) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct(shape, np.float32)
