"""LightGBM with small trees, stopped early."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.meta.gradient import prediction_of
from clfzoo.classifiers.meta.lightgbm import (
    LightGBMLearner,
    LightGBMModel,
    dataset_of,
    settings_for,
)
from clfzoo.classifiers.modern.cross_fitting import (
    CrossFit,
    EarlyStopping,
    Limits,
    Trainer,
    cross_fit,
)
from clfzoo.classifiers.modern.folds import Fold
from clfzoo.core.learner import Model
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample
from clfzoo.core.single_precision import SinglePrecisionModel, scale_factors, scaled
from clfzoo.errors import needing_openmp

with needing_openmp("LightGBM"):
    import lightgbm

ROUNDS_IN_STEP = 5


class BoostedTreesLearner(EarlyStopping):
    """LightGBM, with settings that follow the table's size, and early stopping.

    It suits thresholds and interactions, and large tables above all. On small ones it overfits far
    less than `lightgbm`, through small, penalised trees. One model is boosted on each inner
    fold. All stop at the round with the least held-out log loss, and their probabilities are
    averaged.
    """

    fitted_attributes = ("feature_importances_",)

    rounds: int | None = parameter(
        default=None, doc="The most rounds. None is 600, and fewer with many classes.", at_least=1
    )
    learning_rate: float | None = parameter(
        default=None,
        doc="Shrinks each tree. None is 0.08, rising to 0.16 with the rows and classes.",
        above=0,
    )
    leaves: int | None = parameter(
        default=None,
        doc="The most leaves of a tree. None is 6, rising to 31 with the rows.",
        at_least=2,
        at_most=2**17,
    )
    random_cuts: bool = parameter(
        default=False, doc="Try one random cut in each column, in place of them all."
    )

    def limits(self, train: Sample) -> Limits:
        return Limits(-(-self.most_rounds(train) // ROUNDS_IN_STEP), patience=4)

    def most_rounds(self, train: Sample) -> int:
        return self.rounds or int(np.clip(2400 // train.n_classes, 60, 600))

    def cross_fit(self, folds: Sequence[Fold], seed: int) -> CrossFit:
        if folds[0].train.n_classes > 1:
            return super().cross_fit(folds, seed)
        return cross_fit(LightGBMLearner(), folds, seed)  # the library wants two classes

    def start(self, fold: Fold, seed: int) -> Trainer:
        return _BoostingTrainer(self, fold, seed)

    def settings(self, train: Sample) -> dict[str, object]:
        """In the library's own terms."""
        n_rows, n_classes = len(train), train.n_classes
        rate = np.clip(0.08 * (n_rows * n_classes / 4000) ** 0.2, 0.08, 0.16)
        return {
            "learning_rate": float(self.learning_rate or rate),
            "num_leaves": int(self.leaves or np.clip(n_rows**0.5 / 4, 6, 31)),
            "extra_trees": bool(self.random_cuts),
            "feature_fraction": 0.5 if len(train.columns) > 4 else 0.8,
            "min_data_in_leaf": int(np.clip(n_rows**0.5 / n_classes, 2, 20)),
            "lambda_l2": 2.0 if n_classes <= 4 else 0.5,
            # Splits of a nominal column overfit more easily than those of a number.
            "max_cat_to_onehot": 8,
            "max_cat_threshold": 12,
            "cat_smooth": float(np.clip(n_rows / 700, 5, 100)),
            "cat_l2": float(np.clip(n_rows / 1500, 10, 50)),
            "min_data_per_group": int(np.clip(n_rows / 400, 10, 200)),
            "metric": "None",
            "feature_pre_filter": False,
        }


class _BoostingTrainer(Trainer):
    def __init__(self, learner: BoostedTreesLearner, fold: Fold, seed: int) -> None:
        self.factors, self.rounds_left = scale_factors(fold.train), learner.most_rounds(fold.train)
        train = fold.train.reweighted(fold.train.weights / fold.train.weights.mean())
        settings = learner.settings(train)
        settings |= settings_for(train, train.n_classes, seed)
        data = dataset_of(scaled(train, self.factors), train.labels, settings)
        self.booster = lightgbm.Booster(settings, data)
        test = data.create_valid(scaled(fold.test, self.factors).by_row, params=settings)
        self.booster.add_valid(test, "test")

    def advance(self) -> Floats:
        for _ in range(min(ROUNDS_IN_STEP, self.rounds_left)):
            self.booster.update()
        self.rounds_left -= ROUNDS_IN_STEP
        # The library updates the test rows' probabilities, and shows them only to a metric.
        seen: list[Floats] = []
        self.booster.eval_valid(partial(_note, seen))
        return prediction_of(seen[0]).distribution(0)

    def keep(self) -> None:
        self.kept_rounds = self.booster.current_iteration()

    def kept_model(self) -> Model:
        model = LightGBMModel(self.booster.model_to_string(self.kept_rounds))
        return SinglePrecisionModel(model, self.factors)


def _note(seen: list[Floats], output: Floats, data: lightgbm.Dataset) -> tuple[str, float, bool]:
    seen.append(np.asarray(output))
    return "none", 0.0, False
