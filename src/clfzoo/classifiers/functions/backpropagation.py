"""Online backpropagation with momentum (Rumelhart, Hinton and Williams, 1986)."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.kernels.jit import inlined, lean_kernel
from clfzoo.kernels.simd import (
    MAX_EXPONENT,
    WIDTH,
    Singles,
    Vector,
    aligned_zeros,
    at_least,
    at_most,
    exp_as_ratio,
    load,
    padded,
    spread,
    store,
    total,
)

DRIFT = 1e-25  # added to each change, which would else decay into slow, denormal numbers
SATURATED = 1e-3  # the sum of the outputs' slopes over an epoch


class Examples(NamedTuple):
    inputs: Floats  # rows x inputs, in the order of training
    targets: Floats  # rows x classes
    weights: Floats


class Network(NamedTuple):
    """Layers in flat arrays, each padded to whole Vectors. Layer 0 is the inputs.

    A layer's weights come in blocks, one for each Vector of its units: the biases, and then the
    weights from each unit of the layer before.
    """

    sizes: Ints
    unit_starts: Ints
    weight_starts: Ints
    weights: Singles
    changes: Singles  # the last change of each weight
    real: Singles  # 1 for a unit and 0 for padding
    outputs: Singles
    slopes: Singles  # of each unit's sigmoid
    errors: Singles
    inputs: Singles  # rows x padded inputs
    targets: Singles  # rows x padded classes
    row_weights: Floats

    @classmethod
    def of(cls, layers: list[Floats], examples: Examples) -> "Network":
        """Each layer is (1 + units before) x units, with the biases first."""
        sizes = [len(layers[0]) - 1, *(layer.shape[1] for layer in layers)]
        unit_starts = np.cumsum([0, *map(padded, sizes)])
        weight_starts = np.cumsum([0, 0, *((a + 1) * padded(b) for a, b in pairwise(sizes))])
        weights, changes = (aligned_zeros(weight_starts[-1]) for _ in range(2))
        real, outputs, slopes, errors = (aligned_zeros(unit_starts[-1]) for _ in range(4))
        network = cls(
            np.array(sizes), unit_starts, weight_starts, weights, changes,
            real, outputs, slopes, errors,
            _flat(examples.inputs), _flat(examples.targets), examples.weights,
        )  # fmt: skip
        for layer, values in enumerate(layers, start=1):
            weights[network._positions(layer)] = values
            real[unit_starts[layer] :][: sizes[layer]] = 1
        return network

    def train(self, rates: Floats, momentum: float) -> None:
        """Run an epoch at each learning rate, descending the squared error after every row."""
        _train(self, rates, momentum)

    def layers(self) -> list[Floats]:
        cells = (self._positions(layer) for layer in range(1, len(self.sizes)))
        return [self.weights[positions].astype(np.float64) for positions in cells]

    def _positions(self, layer: int) -> Ints:
        n_sources = self.sizes[layer - 1] + 1
        block, offset = np.divmod(np.arange(self.sizes[layer]), WIDTH)
        sources = np.arange(n_sources)[:, None]
        return self.weight_starts[layer] + (block * n_sources + sources) * WIDTH + offset


@dataclass(frozen=True, eq=False)
class Span:
    """A first layer's inputs, where they outnumber the rows.

    Each step moves that layer's weights along a row. So in an orthonormal basis of the rows, a
    network with only as many inputs as rows takes the very same steps. The layer is then its
    initial weights, plus its moves in that basis.
    """

    basis: Floats  # inputs x rows
    start: Floats  # inputs x units. If it has fewer rows, the inputs go through them again,
    signs: Floats  # each times its sign

    def initial_sums(self, inputs: Floats) -> Floats:
        """Rows x units: the inputs under the initial weights."""
        folded = np.zeros((len(inputs), len(self.start)))
        for first in range(0, len(self.signs), len(self.start)):
            part = slice(first, first + len(self.start))
            folded[:, : len(self.signs[part])] += inputs[:, part] * self.signs[part]
        return folded @ self.start


class SpannedNetwork(NamedTuple):
    """A Network that is trained in the Span of its rows."""

    network: Network
    span: Span
    spanned_start: Floats

    @staticmethod
    def suits(examples: Examples) -> bool:
        n_rows, n_inputs = examples.inputs.shape
        return n_inputs > 1.25 * n_rows

    @classmethod
    def of(cls, layers: list[Floats], signs: Floats, examples: Examples) -> "SpannedNetwork":
        start, *others = layers
        basis, coordinates = np.linalg.qr(examples.inputs.T)
        span = Span(basis, start[1:], signs)
        spanned = span.initial_sums(basis.T)
        first = np.vstack([start[:1], spanned])
        network = Network.of([first, *others], examples._replace(inputs=coordinates.T))
        return cls(network, span, spanned)

    def train(self, rates: Floats, momentum: float) -> None:
        self.network.train(rates, momentum)

    def layers(self) -> list[Floats]:
        """The first holds its biases, and then its moves."""
        layers = self.network.layers()
        layers[0][1:] -= self.spanned_start
        return layers


def _flat(rows: Floats) -> Singles:
    flat = aligned_zeros(len(rows) * padded(rows.shape[1]))
    flat.reshape(len(rows), -1)[:, : rows.shape[1]] = rows
    return flat


@lean_kernel
def _train(network: Network, rates: Floats, momentum: float) -> None:
    """A saturated network only creeps. While it does, an epoch at the sum of several rates stands
    for all of them.

    Naive twin: `naive_training` in test_mlp.py.
    """
    outputs, last = network.outputs, len(network.sizes) - 1
    input_width, output_start = network.unit_starts[1], network.unit_starts[last]
    output_width = len(outputs) - output_start
    epoch, n_merged, previous = 0, 1, 0.0
    while epoch < len(rates):
        merged_rate, slopes = 0.0, spread(0.0)
        for own_rate in rates[epoch : epoch + n_merged]:
            merged_rate += own_rate
        for row in range(len(network.row_weights)):
            for offset in range(0, input_width, WIDTH):
                store(outputs, offset, load(network.inputs, row * input_width + offset))
            for layer in range(1, last + 1):
                _feed_forward(network, layer)
            rate = merged_rate * network.row_weights[row]
            for offset in range(0, output_width, WIDTH):
                unit = output_start + offset
                miss = load(network.targets, row * output_width + offset) - load(outputs, unit)
                store(network.errors, unit, miss * load(network.slopes, unit) * rate)
                slopes = slopes + load(network.slopes, unit)
            for layer in range(last, 0, -1):
                if layer > 1:
                    _pass_errors_back(network, layer)
                _update(network, layer, momentum)
        slope = float(total(slopes))
        is_creeping = slope < SATURATED and abs(slope - previous) <= 0.02 * slope
        epoch, previous = epoch + n_merged, slope
        n_merged = 2 * n_merged if is_creeping else 1 + n_merged // 4


@inlined
def _feed_forward(network: Network, layer: int) -> None:
    weights, outputs, starts = network.weights, network.outputs, network.unit_starts
    at, first, n_sources = network.weight_starts[layer], starts[layer - 1], network.sizes[layer - 1]
    for unit in range(starts[layer], starts[layer + 1], WIDTH):
        # Two running sums, so that one addition need not wait for the last.
        net, other = load(weights, at), spread(0.0)
        for source in range(first, first + n_sources):
            at += WIDTH
            net, other = other + load(weights, at) * outputs[np.uint64(source)], net
        at += WIDTH
        output, slope = _sigmoid(net + other, load(network.real, unit))
        store(outputs, unit, output)
        store(network.slopes, unit, slope)


@inlined
def _pass_errors_back(network: Network, layer: int) -> None:
    errors, n_sources = network.errors, network.sizes[layer - 1]
    starts = network.unit_starts
    first, start, stop = starts[layer - 1], starts[layer], starts[layer + 1]
    for source in range(n_sources):
        at, blame = network.weight_starts[layer] + (source + 1) * WIDTH, spread(0.0)
        for unit in range(start, stop, WIDTH):
            blame = blame + load(network.weights, at) * load(errors, unit)
            at += (n_sources + 1) * WIDTH
        cell = np.uint64(first + source)
        errors[cell] = total(blame) * network.slopes[cell]


@inlined
def _update(network: Network, layer: int, momentum: float) -> None:
    weights, changes, starts = network.weights, network.changes, network.unit_starts
    at, first, n_sources = network.weight_starts[layer], starts[layer - 1], network.sizes[layer - 1]
    for unit in range(starts[layer], starts[layer + 1], WIDTH):
        push = load(network.errors, unit)
        _move(weights, changes, at, push, momentum)
        for source in range(first, first + n_sources):
            at += WIDTH
            _move(weights, changes, at, push * network.outputs[np.uint64(source)], momentum)
        at += WIDTH


@inlined
def _sigmoid(net: Vector, real: Vector) -> tuple[Vector, Vector]:
    """Return its value and its slope, which are 0 where `real` is."""
    top, bottom = exp_as_ratio(at_least(at_most(net, MAX_EXPONENT), -MAX_EXPONENT))
    output = top * real / (top + bottom)
    return output, output - output * output


@inlined
def _move(weights: Singles, changes: Singles, at: int, push: Vector, momentum: float) -> None:
    change = push + (load(changes, at) * momentum + DRIFT)
    store(changes, at, change)
    store(weights, at, load(weights, at) + change)
