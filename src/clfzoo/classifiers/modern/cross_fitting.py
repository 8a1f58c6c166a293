"""A model for each inner fold, and its answers on the rows that it did not see."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from clfzoo.arrays import Floats
from clfzoo.classifiers.meta.voting import AveragedModel
from clfzoo.classifiers.meta.wrapper import weighted_for
from clfzoo.classifiers.modern.folds import Fold, folds_of
from clfzoo.core.learner import Learner, Model, Prediction, child_seeds
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample

# A step counts as progress if it saves this share of the loss, and a little more.
_LEAST_SHARE, _LEAST_SAVING = 1e-4, 0.05


class CrossFit(NamedTuple):
    models: list[Model]
    predictions: list[Prediction]  # of each fold's held-out rows


class Limits(NamedTuple):
    steps: int
    patience: int  # steps in a row without progress


class Trainer(ABC):
    """A model that is learned in steps, each of which fits the training rows more closely."""

    @abstractmethod
    def advance(self) -> Floats:
        """Take a step, and return the held-out rows' probabilities."""

    @abstractmethod
    def keep(self) -> None:
        """Remember this step as the best so far."""

    @abstractmethod
    def kept_model(self) -> Model: ...


class EarlyStopping(Learner, ABC):
    """Trains on each inner fold, stops them all at the best common step, and averages them."""

    is_random = True

    folds: int = parameter(
        default=5,
        doc="The number of inner folds, each of which gives a model. From 20,000 rows there are "
        "twice as many, and only some are used.",
        at_least=2,
        kw_only=True,
    )

    @abstractmethod
    def limits(self, train: Sample) -> Limits: ...

    @abstractmethod
    def start(self, fold: Fold, seed: int) -> Trainer: ...

    def learn(self, train: Sample, seed: int) -> Model:
        with one_blas_thread():
            fitted = self.cross_fit(folds_of(train, self.folds, seed), seed)
        return AveragedModel(tuple(fitted.models), train.n_classes)

    def cross_fit(self, folds: Sequence[Fold], seed: int) -> CrossFit:
        """A fold's answers come from the step that the other folds prefer, so they gain no luck."""
        trainers = list(map(self.start, folds, child_seeds(seed, len(folds))))
        chosen: list[Floats] = [np.empty(0)] * len(folds)
        least, least_of_others = np.inf, np.full(len(folds), np.inf)
        to_beat, last_progress = np.inf, 0
        max_steps, patience = self.limits(folds[0].train)
        for step in range(max_steps):
            answers = [trainer.advance() for trainer in trainers]
            losses = np.array(list(map(Fold.loss, folds, answers)))
            loss = losses.sum()
            of_others = loss - losses if len(folds) > 1 else losses
            for at in np.flatnonzero(of_others < least_of_others):
                chosen[at], least_of_others[at] = answers[at], of_others[at]
            if loss < least:
                least = loss
                for trainer in trainers:
                    trainer.keep()
            if loss < to_beat:
                to_beat, last_progress = loss * (1 - _LEAST_SHARE) - _LEAST_SAVING, step
            if step - last_progress >= patience:
                break
        models = [trainer.kept_model() for trainer in trainers]
        return CrossFit(models, list(map(Prediction.of, chosen)))


def one_blas_thread() -> AbstractContextManager[object]:
    """These fits multiply many small matrices, for which more threads only wait on each other."""
    import scipy.linalg  # noqa: F401 - it has a BLAS of its own, which must be loaded to be limited

    return threadpool_limits(1, "blas")


def cross_fit(learner: Learner, folds: Sequence[Fold], seed: int) -> CrossFit:
    """Fit any learner to each fold."""
    # An estimator's `learn` is its own: it applies `class_weight` and `random_state`.
    if isinstance(learner, EarlyStopping) and type(learner).learn is EarlyStopping.learn:
        return learner.cross_fit(folds, seed)
    models = [
        learner.learn(weighted_for(learner, fold.train, own_seed), own_seed)
        for fold, own_seed in zip(folds, child_seeds(seed, len(folds)), strict=True)
    ]
    return CrossFit(models, [m.predict(fold.test) for m, fold in zip(models, folds, strict=True)])
