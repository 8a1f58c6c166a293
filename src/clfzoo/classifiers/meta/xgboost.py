from dataclasses import dataclass
from functools import partial

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.classifiers.meta.gradient import prediction_of
from clfzoo.core.absent_classes import learn_without_absent_classes
from clfzoo.core.learner import Learner, Model, Prediction, as_shares
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.single_precision import learn_in_single_precision
from clfzoo.errors import needing_openmp

with needing_openmp("XGBoost"):
    import xgboost


class XGBoostLearner(Learner):
    """Gradient-boosted trees from the XGBoost library, with its defaults and parameter names.

    It suits thousands of rows or more; on small tables it overfits unless tuned. Nominal and
    missing values go to the library's own handling.
    """

    is_random = True
    fitted_attributes = ("feature_importances_",)

    n_estimators: int = parameter(default=100, doc="The number of rounds.", at_least=1)
    learning_rate: float = parameter(default=0.3, doc="Shrinks each tree.", above=0)
    max_depth: int = parameter(default=6, doc="The depth of a tree; 0 is no limit.", at_least=0)
    min_child_weight: float = parameter(default=1.0, doc="The least Hessian in a leaf.", at_least=0)
    subsample: float = parameter(
        default=1.0, doc="The share of rows for a tree.", above=0, at_most=1
    )
    colsample_bytree: float = parameter(
        default=1.0, doc="The share of columns for a tree.", above=0, at_most=1
    )
    gamma: float = parameter(default=0.0, doc="The least gain of a split.", at_least=0)
    reg_alpha: float = parameter(default=0.0, doc="The L1 penalty on leaves.", at_least=0)
    reg_lambda: float = parameter(default=1.0, doc="The L2 penalty on leaves.", at_least=0)

    def learn(self, train: Sample, seed: int) -> Model:
        return learn_in_single_precision(
            train, lambda rows: learn_without_absent_classes(rows, partial(self._fit, rows, seed))
        )

    def _fit(self, train: Sample, seed: int, labels: Ints) -> Model:
        names = XGBoostLearner.__annotations__.keys() - {"n_estimators"}
        settings = {name: getattr(self, name) for name in names} | {"seed": seed, "nthread": 1}
        if labels.max() > 1:
            settings |= {"objective": "multi:softprob", "num_class": int(labels.max()) + 1}
        else:
            settings |= {"objective": "binary:logistic"}
        if len(train.columns) > len(train):  # a histogram is large, and quick to make
            settings |= {"max_cached_hist_node": 2}
        data = xgboost.QuantileDMatrix(
            train.by_row,
            labels,
            weight=train.weights,
            feature_types=["c" if arity else "q" for arity in train.arity],
            enable_categorical=True,
            nthread=1,
        )
        booster = _Booster(settings, [data])
        for number in range(self.n_estimators):
            booster.update(data, number)
        return XGBoostModel(np.frombuffer(booster.save_raw("ubj"), dtype=np.uint8))


class _Booster(xgboost.Booster):
    def _assign_dmatrix_features(self, data: xgboost.DMatrix) -> None:
        """Each round would read back every column's type, which is slow on a wide table."""


@dataclass(frozen=True, eq=False)
class XGBoostModel(Model):
    saved: np.ndarray  # the library's stable format, which its later versions read

    def predict(self, rows: Rows) -> Prediction:
        return prediction_of(self._booster().inplace_predict(rows.by_row))

    def feature_importances(self, n_columns: int) -> Floats:
        gains = self._booster().get_score(importance_type="total_gain")
        return as_shares(np.array([gains.get(f"f{column}", 0.0) for column in range(n_columns)]))

    def _booster(self) -> xgboost.Booster:
        return xgboost.Booster({"nthread": 1}, model_file=bytearray(self.saved.data))
