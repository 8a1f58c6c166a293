"""Which members `auto` tries. It goes by the table's size and the effort, never by the clock."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Ints
from clfzoo.classifiers.meta.committees import SubspaceModel
from clfzoo.classifiers.meta.wrapper import learner_of, members_of
from clfzoo.classifiers.modern.additive import AdditiveLearner
from clfzoo.classifiers.modern.cross_fitting import CrossFit, cross_fit
from clfzoo.classifiers.modern.folds import Fold
from clfzoo.classifiers.modern.network import NetworkLearner
from clfzoo.classifiers.modern.rotation_forest import RotationForestLearner
from clfzoo.classifiers.trees.forest import ExtraTreesLearner, RandomForestLearner
from clfzoo.core.numeric import encode_training
from clfzoo.core.sample import Sample
from clfzoo.errors import InputError
from clfzoo.registry import resolve_classifiers

WIDE = 300  # columns
_FEW, _ROTATED = 15, 100
_RANDOM_BOOSTING = "boosted-trees:random_cuts=true"


class Member(NamedTuple):
    name: str
    classifier: Any  # as `learner_of` takes it
    top: int | None = None  # how many columns it gets, if not all

    def cross_fit(self, folds: Sequence[Fold], seed: int) -> CrossFit:
        learner = learner_of(self.classifier)
        try:
            if self.top is None or all(len(fold.train.columns) <= self.top for fold in folds):
                return cross_fit(learner, folds, seed)
            kept, narrowed = zip(*(_narrowed(fold, self.top) for fold in folds), strict=True)
            models, predictions = cross_fit(learner, narrowed, seed)
            return CrossFit(list(map(SubspaceModel, kept, models)), predictions)
        finally:
            for fold in folds:
                fold.train.release()  # or every member's copies of the rows would pile up


class Plan(NamedTuple):
    members: list[Member]
    n_folds: int
    repeats: int


def plan_for(train: Sample, effort: float) -> Plan:
    n_rows, n_columns, n_classes = len(train), len(train.columns), train.n_classes
    top, room = int(np.clip(n_rows // 2, WIDE, 1000)), max(effort, 1)
    # A forest's size and time grow with the rows times the classes, and its use fades.
    takes_forests = n_rows * n_classes <= 40_000 * room and effort > 0.25
    takes_additive = n_rows * n_classes * min(n_columns, top) <= 5e6 * room and n_rows <= 50_000
    takes_boosting = n_classes <= 50 * room and (effort > 0.25 or not takes_additive)
    leaf = max(2, n_rows // 2000)
    rotated = RotationForestLearner(RandomForestLearner(trees=3, min_leaf=2 * leaf), rounds=8)
    offered = {
        Member("network", NetworkLearner(), top): True,
        Member("additive", AdditiveLearner(), top): takes_additive,
        Member("boosted-trees", "boosted-trees", top): takes_boosting,  # by name: a slow import
        Member("random-forest", RandomForestLearner(trees=40, min_leaf=leaf), top): takes_forests,
        Member("extra-trees", ExtraTreesLearner(trees=30, min_leaf=leaf), top): (
            takes_forests and effort >= 1
        ),
        Member("rotation-forest", rotated, _ROTATED): takes_forests and effort >= 1,
        # Among many columns, the truth may be in very few of them, or a little in each.
        Member(f"additive on {_FEW} columns", AdditiveLearner(), _FEW): n_columns > WIDE,
        Member("lasso", "lasso:folds=3"): n_columns > WIDE
        and n_rows * n_columns * n_classes <= 1e7 * effort,
        Member("additive:curves=0", AdditiveLearner(curves=0, adaptation=0), 10 * top): (
            n_columns > WIDE and takes_additive
        ),
        Member(_RANDOM_BOOSTING, _RANDOM_BOOSTING, top): takes_boosting and effort >= 2,
        Member("network:dropout=0", NetworkLearner(dropout=0, weight_decay=0.01), top): effort >= 2,
    }
    members = [member for member, is_taken in offered.items() if is_taken]
    return Plan(members, n_folds=5 if effort >= 1 else 3, repeats=max(1, round(effort / 1.7)))


def added_members(given: Any) -> list[Member]:
    """The user's own: names, groups, learners or scikit-learn classifiers."""
    if given is None:
        return []
    members = []
    for each in members_of(given) if isinstance(given, str | list | tuple) else [given]:
        if isinstance(each, str):
            members += [Member(found.label, found.build()) for found in resolve_classifiers([each])]
        elif hasattr(each, "learn") or hasattr(each, "fit"):
            members.append(Member(_name_of(each), learner_of(each)))
        else:
            raise InputError(f"The parameter 'members' takes classifiers, not {each!r}.")
    return members


def _name_of(classifier: Any) -> str:
    inner = getattr(classifier, "classifier", classifier)  # of an adapter
    return type(inner).__name__.removesuffix("Learner")


def _narrowed(fold: Fold, top: int) -> tuple[Ints, Fold]:
    kept = np.sort(_strongest_first(fold.train)[:top])
    narrowed = replace(fold, train=fold.train.with_columns(kept), test=fold.test.with_columns(kept))
    fold.train.release()
    return kept, narrowed


def _strongest_first(train: Sample) -> Ints:
    """The columns, by the share of their variance that lies between the classes."""

    def rank() -> Ints:
        encoder, encoded = encode_training(train, "standard")
        totals = train.class_weights
        sums = ((np.arange(train.n_classes)[:, None] == train.labels) * train.weights) @ encoded
        strengths = np.zeros(len(train.columns))
        np.maximum.at(strengths, encoder.source, (totals > 0) / totals.clip(1e-300) @ sums**2)
        return np.argsort(-strengths, kind="stable")

    return train.shared("strongest columns", rank, keep=True)
