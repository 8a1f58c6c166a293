"""The architectures. Each turns a batch of rows into features, which one dense layer classifies."""

from collections.abc import Callable
from functools import partial

import jax.numpy as jnp
from flax import linen as nn
from jax import Array

from clfzoo_deep.shapes import Layout

# A wider row is read in WIDE_STEPS steps of several columns each, which bounds time and memory.
MAX_STEPS = 32
WIDE_STEPS = 16


class Network(nn.Module):
    layout: Layout

    @nn.compact
    def __call__(self, rows: Array, kept: Array | float = 1.0) -> tuple[Array, Array]:
        """Return the logits, and any loss of each row's own. `kept` is the dropout mask."""
        architecture, units, n_inputs, n_outputs = self.layout
        features = _BODIES[architecture](rows, units)
        logits = nn.Dense(n_outputs)(features * kept)
        if architecture != "autoencoder":
            return logits, jnp.zeros(len(rows))
        rebuilt = nn.Dense(n_inputs)(_dense(features, units))
        return logits, jnp.square(rebuilt - rows).mean(axis=1)


def _dense(features: Array, units: int) -> Array:
    return nn.relu(nn.Dense(units)(features))


def _sequence(rows: Array) -> Array:
    """Rows x steps x channels."""
    width = rows.shape[1]
    return rows.reshape(len(rows), width if width <= MAX_STEPS else WIDE_STEPS, -1)


def _convolved(sequence: Array, filters: int) -> Array:
    """Width 3, as a dense layer over each step and its neighbours."""
    edged = jnp.pad(sequence, ((0, 0), (1, 1), (0, 0)))
    return _dense(jnp.concatenate([edged[:, :-2], sequence, edged[:, 2:]], axis=2), filters)


def _pooled(sequence: Array) -> Array:
    return jnp.maximum(sequence[:, ::2], sequence[:, 1::2])


def _dnn(rows: Array, units: int) -> Array:
    return _dense(_dense(_dense(rows, 2 * units), units), units)


def _cnn(rows: Array, units: int, blocks: int = 1) -> Array:
    sequence = _sequence(rows)
    for _ in range(blocks):
        sequence = _pooled(_convolved(sequence, units))
    return _dense(sequence.reshape(len(rows), -1), units)


def _recurrent(cell: Callable[[int], nn.RNNCellBase], rows: Array, units: int) -> Array:
    # Backwards, so that the padding comes first and cannot wash out what was read.
    return jnp.asarray(nn.RNN(cell(units), reverse=True)(_sequence(rows)))[:, -1]


def _encoder(rows: Array, units: int) -> Array:
    return nn.Dense(n_features("autoencoder", units))(_dense(rows, units))


def n_features(architecture: str, units: int) -> int:
    """How many features the last layer gets."""
    return max(2, units // 8) if architecture == "autoencoder" else units


_BODIES: dict[str, Callable[[Array, int], Array]] = {
    "dnn": _dnn,
    "cnn": _cnn,
    "patro-cnn": partial(_cnn, blocks=2),
    "rnn": partial(_recurrent, nn.SimpleCell),
    "lstm": partial(_recurrent, nn.OptimizedLSTMCell),
    "gru": partial(_recurrent, nn.GRUCell),
    "autoencoder": _encoder,
}
