from typing import ClassVar

import numpy as np

from clfzoo.classifiers.meta.voting import AveragedModel
from clfzoo.classifiers.meta.wrapper import Wrapper
from clfzoo.core.learner import Model, child_seeds
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample


class BaggingLearner(Wrapper):
    """Fits its classifier (by default REPTree) to bootstrap samples, and averages the answers.

    It suits unstable classifiers, such as trees and rules, and does little for stable ones.
    """

    default_base: ClassVar[str] = "reptree"

    rounds: int = parameter(default=10, doc="The number of samples.", weka="-I", at_least=1)
    bag_share: float = parameter(
        default=1.0,
        doc="Each sample's size, as a share of the rows.",
        weka="-P / 100",
        above=0,
        at_most=1,
    )

    def learn(self, train: Sample, seed: int) -> Model:
        learner, rng = self.learner, np.random.default_rng([seed, 1])
        size = max(1, int(self.bag_share * len(train)))
        models = tuple(
            learner.learn(train.resampled(rng, size, as_weights=learner.weights_are_copies), child)
            for child in child_seeds(seed, self.rounds)
        )
        return AveragedModel(models, train.n_classes)
