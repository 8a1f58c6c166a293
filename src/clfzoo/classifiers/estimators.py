"""Each learner as a scikit-learn estimator, with the learner's parameters and docstring."""

from typing import Any

from clfzoo.classifiers.bayes.bayes_net import BayesNetLearner
from clfzoo.classifiers.bayes.naive_bayes import NaiveBayesLearner
from clfzoo.classifiers.functions.logistic import LogisticLearner
from clfzoo.classifiers.functions.mlp import MLPLearner
from clfzoo.classifiers.functions.svm import PolySVMLearner, RBFSVMLearner
from clfzoo.classifiers.lazy.knn import KNNLearner
from clfzoo.classifiers.lazy.kstar import KStarLearner
from clfzoo.classifiers.meta.bagging import BaggingLearner
from clfzoo.classifiers.meta.boosting import BoostingLearner
from clfzoo.classifiers.meta.kmeans import KMeansFilteredLearner
from clfzoo.classifiers.meta.lightgbm import LightGBMLearner
from clfzoo.classifiers.meta.stacking import CalibratedLearner, StackingLearner
from clfzoo.classifiers.meta.threshold import ThresholdLearner
from clfzoo.classifiers.meta.voting import VotingLearner
from clfzoo.classifiers.meta.wrapper import Wrapper
from clfzoo.classifiers.meta.xgboost import XGBoostLearner
from clfzoo.classifiers.rules.decision_table import DecisionTableLearner
from clfzoo.classifiers.rules.jrip import JRipLearner
from clfzoo.classifiers.rules.oner import OneRLearner
from clfzoo.classifiers.rules.zeror import ZeroRLearner
from clfzoo.classifiers.trees.forest import BalancedRandomForestLearner, RandomForestLearner
from clfzoo.classifiers.trees.j48 import J48Learner
from clfzoo.classifiers.trees.random_tree import RandomTreeLearner
from clfzoo.classifiers.trees.reptree import REPTreeLearner
from clfzoo.classifiers.trees.stump import DecisionStumpLearner
from clfzoo.core.estimator import Estimator, SeededEstimator
from clfzoo.core.foreign import ForeignLearner
from clfzoo.core.learner import Learner, Model
from clfzoo.core.sample import Sample

__all__ = [
    "J48",
    "KNN",
    "MLP",
    "RBFSVM",
    "Adapted",
    "Bagging",
    "BalancedRandomForest",
    "BayesNet",
    "Boosting",
    "Calibrated",
    "DecisionStump",
    "DecisionTable",
    "JRip",
    "KMeansFiltered",
    "KStar",
    "LightGBM",
    "Logistic",
    "NaiveBayes",
    "OneR",
    "PolySVM",
    "REPTree",
    "RandomForest",
    "RandomTree",
    "Stacking",
    "Threshold",
    "Voting",
    "XGBoost",
    "ZeroR",
]


class _Baseline(Estimator):
    """Too simple for the accuracy that scikit-learn's checks otherwise demand."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class ZeroR(_Baseline, ZeroRLearner): ...


class OneR(_Baseline, OneRLearner): ...


class JRip(SeededEstimator, JRipLearner): ...


class DecisionTable(SeededEstimator, DecisionTableLearner): ...


class DecisionStump(_Baseline, DecisionStumpLearner): ...


class J48(Estimator, J48Learner): ...


class REPTree(SeededEstimator, REPTreeLearner): ...


class RandomTree(SeededEstimator, RandomTreeLearner): ...


class RandomForest(SeededEstimator, RandomForestLearner): ...


class BalancedRandomForest(SeededEstimator, BalancedRandomForestLearner): ...


class NaiveBayes(Estimator, NaiveBayesLearner): ...


class BayesNet(Estimator, BayesNetLearner): ...


class KNN(Estimator, KNNLearner): ...


class KStar(Estimator, KStarLearner): ...


class Logistic(Estimator, LogisticLearner): ...


class PolySVM(Estimator, PolySVMLearner): ...


class RBFSVM(Estimator, RBFSVMLearner): ...


class MLP(SeededEstimator, MLPLearner): ...


class Bagging(SeededEstimator, BaggingLearner): ...


class Boosting(SeededEstimator, BoostingLearner): ...


class Stacking(SeededEstimator, StackingLearner): ...


class Calibrated(SeededEstimator, CalibratedLearner): ...


class Voting(SeededEstimator, VotingLearner): ...


class KMeansFiltered(SeededEstimator, KMeansFilteredLearner): ...


class Threshold(SeededEstimator, ThresholdLearner): ...


class XGBoost(SeededEstimator, XGBoostLearner): ...


class LightGBM(SeededEstimator, LightGBMLearner): ...


class Adapted(SeededEstimator, ForeignLearner): ...


class _Delegate(Wrapper):
    """A plugin's own Learner."""

    @property
    def gives_probabilities(self) -> bool:
        return self.learner.gives_probabilities

    def learn(self, train: Sample, seed: int) -> Model:
        return self.learner.learn(train, seed)


class Plugged(SeededEstimator, _Delegate): ...


_PUBLIC = {public.__bases__[-1]: public for public in map(globals().__getitem__, __all__)}


def as_estimator(learner: Learner) -> Any:
    if isinstance(learner, Estimator):
        return learner
    if type(learner) not in _PUBLIC:
        return Plugged(base=learner)
    estimator = _PUBLIC[type(learner)].like(learner)
    if isinstance(getattr(estimator, "base", None), Learner):
        estimator.base = as_estimator(estimator.base)
    return estimator
