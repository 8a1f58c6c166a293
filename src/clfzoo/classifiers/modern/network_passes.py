"""The network's forward and backward passes, a row at a time, in single precision.

A layer's input is a list of the units that are not 0: most of them are, through ReLU, dropout or
being another value's indicator. The weights are one flat array of lines, each WIDTH wide: a line
for each term, then one for each unit of the first layer and its bias, and one for each class.
The classes' biases come last.
"""

import math
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.classifiers.modern.terms import Terms
from clfzoo.classifiers.trees.nodes import signed, unsigned
from clfzoo.kernels.jit import inlined, lean_kernel
from clfzoo.kernels.random import State, next_bits, shuffle
from clfzoo.kernels.simd import Singles, aligned_zeros, load, padded, spread, store, total

WIDTH = 64  # units in each hidden layer: four Vectors, which stay in registers
MOMENTUM, MEMORY = 0.9, 0.99  # Adam's two rates
_FLOOR = 1e-12  # added to each gradient, so that an idle weight's moments never become subnormal


class Work(NamedTuple):
    first: Singles  # each layer's units, after ReLU and dropout
    second: Singles
    active: Codes  # the first layer's units that are not 0, as lines,
    outputs: Singles  # and their values
    first_error: Singles
    second_error: Singles
    scores: Floats

    @classmethod
    def empty(cls, n_classes: int) -> "Work":
        first, second, outputs, *errors = (aligned_zeros(WIDTH + 1) for _ in range(5))
        active = np.zeros(WIDTH + 1, dtype=np.uint32)
        return cls(first, second, active, outputs, errors[0], errors[1], np.empty(n_classes))


class Optimiser(NamedTuple):
    weights: Singles
    averaged: Singles  # a moving average of the weights, which is the model
    gradient: Singles
    mean: Singles
    square: Singles
    steps: Ints  # one cell
    state: State


class Settings(NamedTuple):
    batch: int
    rate: float
    decay: float
    dropout: float
    averaging: float  # the weight of the past in the average


def size_of(n_terms: int, n_classes: int) -> int:
    return WIDTH * (n_terms + WIDTH + 1 + n_classes) + padded(n_classes)


@lean_kernel
def train_epoch(
    terms: Terms,
    n_terms: int,
    labels: Ints,
    row_weights: Floats,
    order: Ints,
    settings: Settings,
    optimiser: Optimiser,
    work: Work,
) -> None:
    """Naive twin: `naive_epoch` in test_network.py."""
    shuffle(optimiser.state, order)
    n_batches = -(-len(order) // settings.batch)
    for batch in range(n_batches):
        rows = order[batch * len(order) // n_batches : (batch + 1) * len(order) // n_batches]
        for row in rows:
            index, value = terms.term[row], terms.value[row]
            n_active = _forward(
                optimiser.weights, n_terms, index, value, settings.dropout, optimiser.state, work
            )
            work.scores[labels[row]] -= 1.0
            share, gain = row_weights[row] / len(rows), 1 / (1 - settings.dropout)
            _backward(optimiser, n_terms, n_active, share, gain, work)
            _add_outer(optimiser.gradient, index, value, len(index), work.first_error)
        _step(optimiser, settings, WIDTH * (n_terms + WIDTH + 1 + len(work.scores)))


@lean_kernel
def predict_rows(
    weights: Singles, n_terms: int, terms: Terms, state: State, work: Work, probabilities: Floats
) -> None:
    """Naive twin: `naive_probabilities` in test_network.py."""
    for row in range(len(probabilities)):
        _forward(weights, n_terms, terms.term[row], terms.value[row], 0.0, state, work)
        for label in range(len(work.scores)):
            probabilities[row, label] = work.scores[label]


@inlined
def _forward(
    weights: Singles,
    n_terms: int,
    index: Codes,
    value: Singles,
    dropout: float,
    state: State,
    work: Work,
) -> int:
    """Leave the probabilities in `work.scores`, and return the length of `work.active`."""
    _sum_lines(weights, index, value, len(index), work.first)
    _activate(work.first, dropout, state)
    n_active = unsigned(0)
    for unit in range(WIDTH):
        work.active[n_active], work.outputs[n_active] = n_terms + unit, work.first[unit]
        n_active += unsigned(work.first[unit] > 0)
    work.active[n_active], work.outputs[n_active] = n_terms + WIDTH, 1.0
    _sum_lines(weights, work.active, work.outputs, signed(n_active) + 1, work.second)
    _activate(work.second, dropout, state)

    scores, highest, summed = work.scores, -np.inf, 0.0
    first_line = n_terms + WIDTH + 1
    for label in range(len(scores)):
        bias = weights[WIDTH * (first_line + len(scores)) + label]
        scores[label] = bias + _dot(weights, first_line + label, work.second)
        highest = max(highest, scores[label])
    for label in range(len(scores)):
        scores[label] = math.exp(max(scores[label] - highest, -30.0))
        summed += scores[label]
    for label in range(len(scores)):
        scores[label] /= summed
    return signed(n_active) + 1


@inlined
def _activate(units: Singles, dropout: float, state: State) -> None:
    """ReLU and dropout. One draw is spread over the units by a hash, which is vectorised."""
    gain, bar = np.float32(1 / (1 - dropout)), np.uint32(dropout * 2.0**32)
    drawn = np.uint32(next_bits(state))
    for unit in range(WIDTH):
        bits = np.uint32(drawn + np.uint32(unit) * np.uint32(0x9E3779B9))
        bits = np.uint32((bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B))
        is_kept = (units[unit] > 0) & (bits >= bar)
        units[unit] = units[unit] * gain if is_kept else np.float32(0)


@inlined
def _backward(
    optimiser: Optimiser, n_terms: int, n_active: int, share: float, gain: float, work: Work
) -> None:
    """From the errors in `work.scores`, add the upper gradients, and fill `work.first_error`."""
    weights, gradient, errors = optimiser.weights, optimiser.gradient, work.second_error
    first_line = n_terms + WIDTH + 1
    for unit in range(WIDTH):
        errors[unit] = work.first_error[unit] = 0.0
    for label in range(len(work.scores)):
        error, line = share * work.scores[label], WIDTH * (first_line + label)
        gradient[WIDTH * (first_line + len(work.scores)) + label] += error
        for at in range(0, WIDTH, 16):
            store(gradient, line + at, load(gradient, line + at) + load(work.second, at) * error)
            store(errors, at, load(errors, at) + load(weights, line + at) * (error * gain))
    for unit in range(WIDTH):
        errors[unit] = errors[unit] if work.second[unit] > 0 else np.float32(0)
    _add_outer(gradient, work.active, work.outputs, n_active, errors)
    for at in range(n_active - 1):
        line = signed(work.active[at])
        work.first_error[unsigned(line - n_terms)] = _dot(weights, line, errors) * np.float32(gain)


@inlined
def _step(optimiser: Optimiser, settings: Settings, n_decayed: int) -> None:
    """AdamW (Loshchilov and Hutter, 2019). The classes' biases do not decay."""
    weights, averaged, gradient, mean, square, steps, _ = optimiser
    steps[0] += 1
    correction = math.sqrt(1 - MEMORY ** steps[0]) / (1 - MOMENTUM ** steps[0])
    rate, one = np.float32(settings.rate * correction), np.float32(1)
    kept = np.float32(1 - settings.rate * settings.decay)
    recent = np.float32((1 - settings.averaging) / (1 - settings.averaging ** steps[0]))
    for at in range(len(weights)):
        slope = gradient[at] + np.float32(_FLOOR)
        gradient[at] = 0.0
        mean[at] += np.float32(1 - MOMENTUM) * (slope - mean[at])
        square[at] += np.float32(1 - MEMORY) * (slope * slope - square[at])
        move = rate * mean[at] / (np.sqrt(square[at]) + np.float32(1e-7))
        weights[at] = weights[at] * (kept if at < n_decayed else one) - move
        averaged[at] += recent * (weights[at] - averaged[at])


@inlined
def _sum_lines(weights: Singles, lines: Codes, factors: Singles, count: int, out: Singles) -> None:
    a = b = c = d = spread(0.0)
    for at in range(count):
        start, factor = WIDTH * signed(lines[at]), spread(factors[at])
        a, b = a + load(weights, start) * factor, b + load(weights, start + 16) * factor
        c, d = c + load(weights, start + 32) * factor, d + load(weights, start + 48) * factor
    store(out, 0, a)
    store(out, 16, b)
    store(out, 32, c)
    store(out, 48, d)


@inlined
def _add_outer(into: Singles, lines: Codes, factors: Singles, count: int, errors: Singles) -> None:
    a, b, c, d = load(errors, 0), load(errors, 16), load(errors, 32), load(errors, 48)
    for at in range(count):
        start, factor = WIDTH * signed(lines[at]), spread(factors[at])
        store(into, start, load(into, start) + a * factor)
        store(into, start + 16, load(into, start + 16) + b * factor)
        store(into, start + 32, load(into, start + 32) + c * factor)
        store(into, start + 48, load(into, start + 48) + d * factor)


@inlined
def _dot(weights: Singles, line: int, units: Singles) -> float:
    start = WIDTH * line
    low = load(weights, start) * load(units, 0) + load(weights, start + 16) * load(units, 16)
    high = load(weights, start + 32) * load(units, 32) + load(weights, start + 48) * load(units, 48)
    return total(low + high)
