"""Online backpropagation with momentum (Rumelhart, Hinton and Williams, 1986)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core.jit import kernel, routine
from clfzoo.core.lanes import (
    MAX_EXPONENT,
    WIDTH,
    Lanes,
    Singles,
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


class Network(NamedTuple):
    """Layers in flat arrays, each padded to whole Lanes. Layer 0 is the inputs.

    A layer's weights come in blocks, one for each Lanes of its units: the biases, and then the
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

    @classmethod
    def of(cls, layers: list[Floats]) -> "Network":
        """Each layer is (1 + units before) x units, with the biases first."""
        sizes = [len(layers[0]) - 1, *(layer.shape[1] for layer in layers)]
        unit_starts = np.cumsum([0, *map(padded, sizes)])
        weight_starts = np.cumsum([0, 0, *((a + 1) * padded(b) for a, b in pairwise(sizes))])
        by_weight = (aligned_zeros(weight_starts[-1]) for _ in range(2))
        by_unit = (aligned_zeros(unit_starts[-1]) for _ in range(4))
        network = cls(np.array(sizes), unit_starts, weight_starts, *by_weight, *by_unit)
        for layer, weights in enumerate(layers, start=1):
            network.weights[network._positions(layer)] = weights
            network.real[unit_starts[layer] :][: sizes[layer]] = 1
        return network

    def layers(self) -> list[Floats]:
        cells = (self._positions(layer) for layer in range(1, len(self.sizes)))
        return [self.weights[positions].astype(np.float64) for positions in cells]

    def _positions(self, layer: int) -> Ints:
        n_sources = self.sizes[layer - 1] + 1
        block, lane = np.divmod(np.arange(self.sizes[layer]), WIDTH)
        sources = np.arange(n_sources)[:, None]
        return self.weight_starts[layer] + (block * n_sources + sources) * WIDTH + lane


class Examples(NamedTuple):
    inputs: Singles  # rows x padded inputs, flat
    targets: Singles  # rows x padded classes, flat
    weights: Floats

    @classmethod
    def of(cls, inputs: Floats, targets: Floats, weights: Floats) -> "Examples":
        return cls(_flat(inputs), _flat(targets), weights)


def _flat(rows: Floats) -> Singles:
    flat = aligned_zeros(len(rows) * padded(rows.shape[1]))
    flat.reshape(len(rows), -1)[:, : rows.shape[1]] = rows
    return flat


@kernel
def train(network: Network, examples: Examples, rates: Floats, momentum: float) -> None:
    """Run an epoch at each learning rate, descending the squared error after every row."""
    sizes, unit_starts, weight_starts, weights, changes, real, outputs, slopes, errors = network
    last = len(sizes) - 1
    input_width, output_start = unit_starts[1], unit_starts[last]
    output_width = unit_starts[last + 1] - output_start
    for epoch in range(len(rates)):
        for row in range(len(examples.weights)):
            for unit in range(0, input_width, WIDTH):
                store(outputs, unit, load(examples.inputs, row * input_width + unit))

            for layer in range(1, last + 1):
                at, before, start = weight_starts[layer], unit_starts[layer - 1], unit_starts[layer]
                for unit in range(start, unit_starts[layer + 1], WIDTH):
                    net = _net_input(weights, at, outputs, before, sizes[layer - 1])
                    output, slope = _sigmoid(net)
                    store(outputs, unit, output)
                    store(slopes, unit, slope * load(real, unit))
                    at += (sizes[layer - 1] + 1) * WIDTH

            for lane in range(0, output_width, WIDTH):
                unit = output_start + lane
                miss = load(examples.targets, row * output_width + lane) - load(outputs, unit)
                store(errors, unit, miss * load(slopes, unit))

            rate = rates[epoch] * examples.weights[row]
            for layer in range(last, 0, -1):
                first, before, start = (
                    weight_starts[layer],
                    unit_starts[layer - 1],
                    unit_starts[layer],
                )
                stop, block = unit_starts[layer + 1], (sizes[layer - 1] + 1) * WIDTH
                if layer > 1:
                    for source in range(before, before + sizes[layer - 1]):
                        at, blame = first + (source - before + 1) * WIDTH, spread(0.0)
                        for unit in range(start, stop, WIDTH):
                            blame = blame + load(weights, at) * load(errors, unit)
                            at += block
                        errors[np.uint64(source)] = total(blame) * slopes[np.uint64(source)]
                at = first
                for unit in range(start, stop, WIDTH):
                    push = load(errors, unit) * rate
                    _move(weights, changes, at, push, momentum)
                    for source in range(before, before + sizes[layer - 1]):
                        at += WIDTH
                        _move(weights, changes, at, push * outputs[np.uint64(source)], momentum)
                    at += WIDTH


@routine
def _net_input(weights: Singles, at: int, outputs: Singles, first: int, count: int) -> Lanes:
    # Two running sums, so that one addition need not wait for the last.
    net, other = load(weights, at), spread(0.0)
    for source in range(first, first + count):
        at += WIDTH
        net, other = other + load(weights, at) * outputs[np.uint64(source)], net
    return net + other


@routine
def _sigmoid(net: Lanes) -> tuple[Lanes, Lanes]:
    """Return its value and its slope."""
    top, bottom = exp_as_ratio(at_least(at_most(net, MAX_EXPONENT), -MAX_EXPONENT))
    output = top / (top + bottom)
    return output, output * (1.0 - output)


@routine
def _move(weights: Singles, changes: Singles, at: int, push: Lanes, momentum: float) -> None:
    change = push + (load(changes, at) * momentum + DRIFT)
    store(changes, at, change)
    store(weights, at, load(weights, at) + change)
