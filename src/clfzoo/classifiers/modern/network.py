"""A small, regularised neural network."""

from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.modern.cross_fitting import EarlyStopping, Limits, Trainer
from clfzoo.classifiers.modern.folds import TALL, Fold, class_shares
from clfzoo.classifiers.modern.network_passes import (
    WIDTH,
    Optimiser,
    Settings,
    Work,
    predict_rows,
    size_of,
    train_epoch,
)
from clfzoo.classifiers.modern.terms import TermEncoder, Terms
from clfzoo.core.learner import Model, Prediction
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.kernels.random import new_state
from clfzoo.kernels.simd import Singles, aligned_zeros

_CURVES = (1.0, 0.6, 0.4)  # the amplitudes of each number's splines
_BATCHES = 16  # in an epoch, unless they would be too small or too large
_AVERAGED_EPOCHS, _MOST_AVERAGED_STEPS = 2, 300
_INITIAL_SCALE = 0.6


class NetworkLearner(EarlyStopping):
    """Two hidden layers of 64 ReLU units, with dropout, weight decay and early stopping.

    It suits smooth effects and interactions among the columns, and overfits far less than `mlp`. A
    number enters as its softly clipped standard score and three splines of its rank, and a missing
    cell has an input of its own. One network is trained on each inner fold, by AdamW with a moving
    average of the weights. All stop at the epoch with the least held-out log loss, and their
    probabilities are averaged.
    """

    learning_rate: float = parameter(default=0.004, doc="AdamW's step size.", above=0, at_most=1)
    weight_decay: float = parameter(default=0.1, doc="AdamW's decay.", at_least=0, at_most=1)
    dropout: float = parameter(
        default=0.15, doc="The share of units left out for each row.", at_least=0, below=1
    )
    epochs: int | None = parameter(
        default=None,
        doc="The most passes over the rows. None is 200, falling to 40 on large tables.",
        at_least=1,
    )

    def limits(self, train: Sample) -> Limits:
        epochs = self.epochs or int(np.clip(4_000_000 // len(train), 40, 200))
        return Limits(epochs, patience=8 if len(train) < TALL else 3)

    def start(self, fold: Fold, seed: int) -> Trainer:
        return _NetworkTrainer(self, fold, seed)


class _NetworkTrainer(Trainer):
    def __init__(self, learner: NetworkLearner, fold: Fold, seed: int) -> None:
        self.train = train = fold.train
        self.encoder = encoder = TermEncoder.fit(train, _CURVES)
        self.terms, self.held_out = encoder.encode(train), encoder.encode(fold.test)
        self.row_weights, self.order = train.weights / train.weights.mean(), np.arange(len(train))
        self.work = Work.empty(train.n_classes)
        batch = int(np.clip(len(train) // _BATCHES, 8, max(64, len(train) // 256)))
        averaging = 1 - 1 / min(1 + _AVERAGED_EPOCHS * len(train) / batch, _MOST_AVERAGED_STEPS)
        rate, decay = float(learner.learning_rate), float(learner.weight_decay)
        self.settings = Settings(batch, rate, decay, float(learner.dropout), float(averaging))
        size = size_of(encoder.n_terms, train.n_classes)
        weights, averaged, gradient, mean, square = (aligned_zeros(size) for _ in range(5))
        self._initialise(weights, np.random.default_rng(seed))
        steps, state = np.zeros(1, dtype=np.int64), new_state(seed)
        self.optimiser = Optimiser(weights, averaged, gradient, mean, square, steps, state)

    def _initialise(self, weights: Singles, rng: np.random.Generator) -> None:
        """It starts at the classes' shares. A term that no training row has gets no effect."""
        n_terms, n_classes = self.encoder.n_terms, self.train.n_classes
        lines = weights[: WIDTH * (n_terms + WIDTH)].reshape(-1, WIDTH)
        lines[:] = 2 * rng.random(lines.shape, dtype=np.float32) - 1
        is_used = np.isin(np.arange(n_terms), self.terms.used(n_terms))
        lines[:n_terms] *= _INITIAL_SCALE * is_used[:, None] / np.sqrt(self.terms.term.shape[1])
        lines[n_terms:] *= _INITIAL_SCALE / np.sqrt(WIDTH)
        biases = weights[WIDTH * (n_terms + WIDTH + 1 + n_classes) :]
        biases[:n_classes] = np.log(class_shares(self.train))

    def advance(self) -> Floats:
        n_terms, optimiser = self.encoder.n_terms, self.optimiser
        rows = self.train.labels, self.row_weights, self.order
        train_epoch(self.terms, n_terms, *rows, self.settings, optimiser, self.work)
        return _probabilities(optimiser.averaged, n_terms, self.held_out, self.work)

    def keep(self) -> None:
        self.kept = self.optimiser.averaged.copy()

    def kept_model(self) -> Model:
        return NetworkModel(self.encoder, self.kept, self.train.n_classes)


@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    encoder: TermEncoder
    weights: Singles
    n_classes: int

    def predict(self, rows: Rows) -> Prediction:
        terms, work = self.encoder.encode(rows), Work.empty(self.n_classes)
        return Prediction.of(_probabilities(self.weights, self.encoder.n_terms, terms, work))


def _probabilities(weights: Singles, n_terms: int, terms: Terms, work: Work) -> Floats:
    probabilities = np.empty((len(terms.term), len(work.scores)))
    predict_rows(weights, n_terms, terms, new_state(0), work, probabilities)
    return probabilities
