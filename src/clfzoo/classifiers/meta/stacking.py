from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.meta.wrapper import Wrapper, learner_of, members_of
from clfzoo.core.inner import class_scores, out_of_fold_scores
from clfzoo.core.learner import Answer, Model, Prediction
from clfzoo.core.odds_ratios import OddsRatios, intervals_wanted, with_intervals, with_notes
from clfzoo.core.parameters import WekaOption, parameter
from clfzoo.core.sample import Rows, Sample, Table
from clfzoo.data.dataset import Column, Schema

# On separable classes, how far below this a logistic member's probabilities lie depends on where
# its optimiser stopped. That differs between the inner fits and the final one, and misleads a tree.
NEGLIGIBLE = 1e-7
_CALIBRATED = (
    "These figures are from before calibration: a second model turns this one's scores into the "
    "final probabilities."
)


class StackingLearner(Wrapper):
    """Fits its classifier (by default logistic) to the out-of-fold answers of several others.

    It suits members with different strengths, given rows enough to learn whom to trust. The
    default members are not Weka's: its lone ZeroR leaves nothing to learn from. A member's
    probability under 1e-7 counts as 0.
    """

    weka_unrefined: ClassVar = {"decision_scores": False}

    base: Any = parameter(
        default=None,
        doc="The meta learner: an estimator or a name.",
        weka=WekaOption("-M", nests="classifiers", default="ZeroR"),
    )
    members: Any = parameter(
        default="j48+naive-bayes+logistic+knn:k=5",
        doc="The level-0 classifiers: a list of estimators or names, or names joined by `+`.",
        weka=WekaOption("-B", nests="classifiers", repeats=True, default="ZeroR"),
    )
    folds: int = parameter(
        default=5, doc="The number of inner folds.", weka=WekaOption("-X", default="10"), at_least=2
    )
    decision_scores: bool = parameter(
        default=True,
        doc="Whether a member without probabilities, such as an SVM, passes on its decision scores."
        " If not, only its class, as in a Weka scheme.",
    )

    @property
    def gives_probabilities(self) -> bool:
        return self.learner.gives_probabilities

    def learn(self, train: Sample, seed: int) -> Model:
        return self._stack(train, seed, None)

    def learn_for(self, train: Sample, seed: int, test: Rows) -> Model:
        return self._stack(train, seed, test)

    def _stack(self, train: Sample, seed: int, test: Rows | None) -> Model:
        members = members_of(self.members)
        answers, level0 = train.shared(
            ("level 0", members, self.folds, self.decision_scores, seed, test),
            lambda: _fit_level0(members, train, self.folds, self.decision_scores, seed, test),
            keep=True,
        )
        with with_intervals(False):
            return StackedModel(level0, self.learner.learn(answers, seed))


class CalibratedLearner(Wrapper):
    """Turns a classifier's scores into probabilities, by a logistic model fitted on inner folds.

    It suits support vector machines (the default), which give no probabilities of their own.
    """

    folds: int = parameter(default=5, doc="The number of inner folds.", at_least=2)

    def learn(self, train: Sample, seed: int) -> Model:
        member = "svm-poly" if self.base is None else self.base
        return StackingLearner(members=[member], folds=self.folds).learn(train, seed)


@dataclass(frozen=True, eq=False)
class Level0:
    members: tuple[Model, ...]
    n_classes: int
    decision_scores: bool = True

    def answers(self, rows: Rows) -> Rows:
        scores_of = class_scores if self.decision_scores else Prediction.distribution
        scores = [scores_of(member.predict(rows), self.n_classes) for member in self.members]
        return _table_of(scores).rows()


@dataclass(frozen=True, eq=False)
class StackedModel(Model):
    level0: Level0
    meta: Model

    def predict(self, rows: Rows) -> Prediction:
        answers = rows.shared(self.level0, lambda: self.level0.answers(rows), keep=True)
        return self.meta.predict(answers)

    def describe(self, schema: Schema) -> str | None:
        text = self._lone_member.describe(schema) if self._lone_member else None
        return text and with_notes(text, [_CALIBRATED])

    def odds_ratios(self, schema: Schema) -> OddsRatios | None:
        table = self._lone_member.odds_ratios(schema) if self._lone_member else None
        return table and table._replace(notes=(*table.notes, _CALIBRATED))

    @property
    def _lone_member(self) -> Model | None:
        """The classifier inside `calibrated-`."""
        return self.level0.members[0] if len(self.level0.members) == 1 else None


def _fit_level0(
    members: tuple[Any, ...],
    train: Sample,
    folds: int,
    decision_scores: bool,
    seed: int,
    test: Rows | None,
) -> tuple[Sample, Level0]:
    """Given the only rows to predict, it keeps the members' answers and drops their models."""
    learners = [learner_of(member) for member in members]
    scores_of = class_scores if decision_scores else Prediction.distribution
    tested, scores = out_of_fold_scores(learners, train, folds, seed, scores_of)
    with with_intervals(intervals_wanted.get() and len(learners) == 1):  # a lone one is shown
        models = tuple(
            each.learn(train, seed)
            if test is None
            else Answer.of(each.learn_for(train, seed, test), test)
            for each in learners
        )
    return tested.with_table(_table_of(scores)), Level0(models, train.n_classes, decision_scores)


def _table_of(scores: list[Floats]) -> Table:
    values = np.ascontiguousarray(np.hstack(scores).T)
    values[np.abs(values) < NEGLIGIBLE] = 0.0
    return Table(tuple(Column(f"score {number}") for number in range(len(values))), values)
