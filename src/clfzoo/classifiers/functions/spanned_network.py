"""Backpropagation for more inputs than rows.

Each step moves the first layer's weights along a row. So in an orthonormal basis of the rows, a
network with only as many inputs as rows takes the very same steps.
"""

from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.functions.backpropagation import Examples, Network


class SpannedNetwork(NamedTuple):
    network: Network
    basis: Floats  # inputs x rows
    start: Floats  # the first layer before training,
    spanned_start: Floats  # and its weights in the basis

    @staticmethod
    def suits(examples: Examples) -> bool:
        n_rows, n_inputs = examples.inputs.shape
        return n_inputs > 1.25 * n_rows

    @classmethod
    def of(cls, layers: list[Floats], examples: Examples) -> "SpannedNetwork":
        start, *others = layers
        basis, coordinates = np.linalg.qr(examples.inputs.T)
        spanned = basis.T @ start[1:]
        first = np.vstack([start[:1], spanned])
        network = Network.of([first, *others], examples._replace(inputs=coordinates.T))
        return cls(network, basis, start, spanned)

    def train(self, rates: Floats, momentum: float) -> None:
        self.network.train(rates, momentum)

    def layers(self) -> list[Floats]:
        spanned, *others = self.network.layers()
        first = np.empty_like(self.start)
        np.matmul(self.basis, spanned[1:] - self.spanned_start, out=first[1:])
        first[0] = spanned[0]
        first[1:] += self.start[1:]
        return [first, *others]
