from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.meta.gradient import prediction_of
from clfzoo.core.absent_classes import learn_without_absent_classes
from clfzoo.core.learner import Learner, Model, Prediction, as_shares
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.single_precision import learn_in_single_precision
from clfzoo.errors import needing_openmp

with needing_openmp("LightGBM"):
    import lightgbm

# Left to itself, LightGBM times two histogram layouts and takes the faster, which varies by run.
_REPEATABLE = {"num_threads": 1, "deterministic": True, "force_row_wise": True, "verbosity": -1}
# With more columns than rows, these give the same trees in less time and memory.
_FOR_WIDE = {
    "force_row_wise": False,
    "force_col_wise": True,
    "enable_bundle": False,
    "histogram_pool_size": 64,
}


class LightGBMLearner(Learner):
    """Gradient-boosted trees from the LightGBM library, with its defaults and parameter names.

    It suits large tables, where it is often the most accurate and among the fastest. Nominal and
    missing values go to the library's own handling.
    """

    is_random = True
    fitted_attributes = ("feature_importances_",)

    n_estimators: int = parameter(default=100, doc="The number of rounds.", at_least=1)
    learning_rate: float = parameter(default=0.1, doc="Shrinks each tree.", above=0)
    num_leaves: int = parameter(default=31, doc="The most leaves of a tree.", at_least=2)
    max_depth: int = parameter(default=-1, doc="The depth of a tree; -1 is no limit.", at_least=-1)
    min_child_samples: int = parameter(default=20, doc="The fewest rows in a leaf.", at_least=0)
    subsample: float = parameter(
        default=1.0, doc="The share of rows for a tree.", above=0, at_most=1
    )
    colsample_bytree: float = parameter(
        default=1.0, doc="The share of columns for a tree.", above=0, at_most=1
    )
    reg_alpha: float = parameter(default=0.0, doc="The L1 penalty on leaves.", at_least=0)
    reg_lambda: float = parameter(default=0.0, doc="The L2 penalty on leaves.", at_least=0)

    def learn(self, train: Sample, seed: int) -> Model:
        return learn_in_single_precision(
            train, lambda rows: learn_without_absent_classes(rows, partial(self._fit, rows, seed))
        )

    def _fit(self, train: Sample, seed: int, labels: Ints) -> Model:
        names = LightGBMLearner.__annotations__.keys() - {"n_estimators"}
        settings = {name: getattr(self, name) for name in names} | {"subsample_freq": 1}
        settings |= settings_for(train, int(labels.max()) + 1, seed)
        data = dataset_of(train, labels, settings)
        # Unless told to keep the booster, `train` writes it out as text and reads it back.
        booster = lightgbm.train(settings, data, self.n_estimators, keep_training_booster=True)
        return LightGBMModel(booster.model_to_string())


def settings_for(train: Sample, n_classes: int, seed: int) -> dict[str, Any]:
    """The objective, and what makes a fit repeatable."""
    several = {"objective": "multiclass", "num_class": n_classes}
    layout = _FOR_WIDE if len(train.columns) > len(train) else {}
    return (
        _REPEATABLE
        | layout
        | {"seed": seed}
        | (several if n_classes > 2 else {"objective": "binary"})
    )


def dataset_of(train: Sample, labels: Ints, settings: dict[str, Any]) -> lightgbm.Dataset:
    nominal = np.flatnonzero(train.arity).tolist()
    return lightgbm.Dataset(
        train.by_row, labels, weight=train.weights, categorical_feature=nominal, params=settings
    )


@dataclass(frozen=True, eq=False)
class LightGBMModel(Model):
    saved: str  # the library's stable format, which its later versions read

    def predict(self, rows: Rows) -> Prediction:
        booster = lightgbm.Booster(model_str=self.saved)
        return prediction_of(np.asarray(booster.predict(rows.by_row, num_threads=1)))

    def feature_importances(self, n_columns: int) -> Floats:
        return as_shares(lightgbm.Booster(model_str=self.saved).feature_importance("gain"))
