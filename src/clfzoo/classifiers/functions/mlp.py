"""A multilayer perceptron of sigmoid units, with Weka's defaults."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.functions.backpropagation import Examples, Network, Span, SpannedNetwork
from clfzoo.core.learner import Learner, Model, Prediction
from clfzoo.core.numeric import NumericEncoder, encode_training
from clfzoo.core.parameters import NoEffect, Seed, WekaOption, parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.errors import InputError

INITIAL_WEIGHT = 0.05
MAX_DRAWN = 2**22  # initial weights of a first layer with more inputs than rows
MIN_DRAWN_INPUTS = 256
USUAL_VALIDATION = 0.2
MAX_FOLDS = 20  # held-out rows are whole folds, so their share is met to within one of these


class MLPLearner(Learner):
    """A network of sigmoid units, trained row by row with backpropagation and momentum.

    It can learn curved boundaries and interactions, but overfits small tables unless it stops
    early. Nominal values become separate inputs, each input is scaled from -1 to 1, and a missing
    one is 0. With the default layer, time grows with the square of the number of inputs, until
    they outnumber the rows. From a few thousand inputs, that layer is so large that the first
    steps saturate the outputs, and it answers one class: set `hidden`, or select columns first.

    Differences from Weka: training is in single precision. The rows that early stopping holds
    out are stratified. Row weights are scaled to average 1. A nominal column keeps its 100
    commonest values. Where inputs outnumber rows, a first layer of over 4 million weights reuses
    its initial ones, with random signs.
    """

    is_random = True
    # -A needs Weka's window, -C is for regression, and -R acts only on a network that diverges.
    weka_options = (
        Seed("-S", usual=0),
        *(NoEffect(flag, bare=True) for flag in ("-A", "-C", "-R", "-resume")),
    )

    hidden: int | str | tuple = parameter(
        default="a",
        doc="The units in each hidden layer, such as 10, '10,5' or (10, 5); 0 for none. 'i' is "
        "the number of inputs, 'o' of classes, 't' their sum and 'a' their mean.",
        weka="-H",
        at_least=0,
    )
    learning_rate: float = parameter(
        default=0.3, doc="The size of each step.", weka="-L", above=0, at_most=1
    )
    momentum: float = parameter(
        default=0.2, doc="The share of each step that carries over.", weka="-M", at_least=0, below=1
    )
    epochs: int = parameter(default=500, doc="The passes over the rows.", weka="-N", at_least=1)
    decay: bool = parameter(
        default=False, doc="Whether to divide the learning rate by the epoch's number.", weka="-D"
    )
    early_stopping: bool | float = parameter(
        default=False,
        doc="Whether to stop when held-out rows gain no more, and keep the best epoch. A number is "
        "the share of the rows to hold out, and true holds out 0.2.",
        weka=WekaOption("-V", values={"0": False, "20": True}, scale=100),
        at_least=0,
        at_most=1,
    )
    patience: int = parameter(
        default=20,
        doc="Early stopping ends after this many epochs without gain.",
        weka="-E",
        at_least=1,
    )

    def check_parameters(self) -> None:
        super().check_parameters()
        if not re.fullmatch(r"0|([aiot]|[1-9][0-9]*)(,([aiot]|[1-9][0-9]*))*", self._layers):
            raise InputError(
                "The parameter 'hidden' must be 0, or layer sizes or the letters a, i, o and t "
                f"with commas between, not {self.hidden!r}."
            )

    def learn(self, train: Sample, seed: int) -> "MLPModel":
        rng = np.random.default_rng(seed)
        train, held_out = self._held_out(train, seed)
        encoder, encoded = encode_training(train, "min-max", impute=False)
        order = rng.permutation(len(train))
        examples = Examples(
            _centred(encoded[order], encoder),
            np.eye(train.n_classes)[train.labels[order]],
            train.weights[order] / train.weights.mean(),
        )
        network = _untrained(self._sizes(encoded.shape[1], train.n_classes), examples, rng)
        span = network.span if isinstance(network, SpannedNetwork) else None
        epochs = np.arange(1, self.epochs + 1)
        rates = self.learning_rate / (epochs if self.decay else np.ones(self.epochs))

        def trained(rates: Floats) -> MLPModel:
            network.train(rates, float(self.momentum))
            return MLPModel(encoder, tuple(network.layers()), span)

        if held_out is None:
            return trained(rates)
        least_error, best_epoch = np.inf, 0
        for epoch in range(self.epochs):
            model = trained(rates[epoch : epoch + 1])
            if (error := model.squared_error(held_out)) < least_error:
                best, least_error, best_epoch = model, error, epoch
            elif epoch - best_epoch >= self.patience:
                break
        return best

    def _held_out(self, train: Sample, seed: int) -> tuple[Sample, Sample | None]:
        """Return the rows to train on, and any that early stopping watches."""
        if not self.early_stopping:
            return train, None
        wanted = USUAL_VALIDATION if self.early_stopping == 1 else float(self.early_stopping)
        least = Fraction(1, MAX_FOLDS)
        share = min(max(Fraction(wanted).limit_denominator(MAX_FOLDS), least), 1 - least)
        folds = list(islice(train.inner_folds(share.denominator, seed), share.numerator))
        if not folds:
            return train, None
        held = np.unique(np.concatenate([positions for _, positions in folds]))
        if len(folds) == 1 or len(held) == len(train):
            return folds[0][0], train.take(folds[0][1])
        return train.take(np.setdiff1d(np.arange(len(train)), held)), train.take(held)

    @property
    def _layers(self) -> str:
        """`hidden`, as Weka spells it."""
        layers = self.hidden if isinstance(self.hidden, tuple | list) else [self.hidden]
        return ",".join(map(str, layers)).replace(" ", "")

    def _sizes(self, n_inputs: int, n_classes: int) -> list[int]:
        both = n_inputs + n_classes
        named = {"a": both // 2, "i": n_inputs, "o": n_classes, "t": both}
        words = self._layers.split(",")
        return [n_inputs, *(named.get(w) or int(w) for w in words if w != "0"), n_classes]


def _untrained(
    sizes: list[int], examples: Examples, rng: np.random.Generator
) -> Network | SpannedNetwork:
    def layers(n_inputs: int) -> list[Floats]:
        shapes = pairwise([n_inputs, *sizes[1:]])
        return [rng.uniform(-1, 1, (a + 1, b)) * INITIAL_WEIGHT for a, b in shapes]

    if not SpannedNetwork.suits(examples):
        return Network.of(layers(sizes[0]), examples)
    n_drawn = min(sizes[0], max(MAX_DRAWN // sizes[1], MIN_DRAWN_INPUTS))
    start = layers(n_drawn)
    signs = np.append(np.ones(n_drawn), rng.choice([-1.0, 1.0], sizes[0] - n_drawn))
    return SpannedNetwork.of(start, signs, examples)


@dataclass(frozen=True, eq=False)
class MLPModel(Model):
    encoder: NumericEncoder
    layers: tuple[Floats, ...]  # each (1 + units before) x units, with the biases first
    span: Span | None = None  # if so, the first layer holds its moves in this

    def outputs(self, rows: Rows) -> Floats:
        signal = _centred(self.encoder.encode(rows), self.encoder)
        initial: Floats | float = 0.0
        if self.span is not None:
            signal, initial = signal @ self.span.basis, self.span.initial_sums(signal)
        for layer in self.layers:
            net, initial = signal @ layer[1:] + layer[0] + initial, 0.0
            signal = 1 / (1 + np.exp(np.minimum(-net, 700)))
        return signal

    def predict(self, rows: Rows) -> Prediction:
        outputs = self.outputs(rows)
        return Prediction.of(outputs / outputs.sum(axis=1, keepdims=True))

    def squared_error(self, sample: Sample) -> float:
        misses = self.outputs(sample) - np.eye(sample.n_classes)[sample.labels]
        return sample.weights @ np.square(misses).sum(axis=1)


def _centred(encoded: Floats, encoder: NumericEncoder) -> Floats:
    """From 0..1 to -1..1. A missing value and a constant column become 0."""
    return np.where(np.isnan(encoded), 0.0, 2 * encoded - (encoder.factor > 0))
