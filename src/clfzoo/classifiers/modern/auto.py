"""An ensemble that chooses and weights its own members."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.modern.blending import Blend, evidence_of, fit_blend
from clfzoo.classifiers.modern.cross_fitting import one_blas_thread
from clfzoo.classifiers.modern.folds import Fold, class_shares, folds_of
from clfzoo.classifiers.modern.portfolio import Member, Plan, added_members, plan_for
from clfzoo.core.held_out import HeldOut, offer_held_out
from clfzoo.core.learner import Model, Prediction, child_seeds
from clfzoo.core.odds_ratios import with_intervals
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.step import RefitsSteps, Transform, details_of, prepare_steps, transformed
from clfzoo.data.dataset import Schema
from clfzoo.data.notes import counted, listing, printable
from clfzoo.errors import InputError, notify
from clfzoo.registry.importing import described

EFFORTS = {"low": 0.5, "medium": 1, "high": 3}


class AutoLearner(RefitsSteps):
    """A weighted average of a few strong and unlike classifiers, which needs no tuning.

    It suits any table, when the best predictions matter more than a model that can be read. Each
    member is fitted on the same inner folds. The held-out rows then calibrate each member, set the
    weights, and calibrate their average. It predicts with the models of all the folds. The members
    depend on the table's size and on `effort`, and never on the clock. Steps are refitted in each
    inner fold. The fitted estimator's `weights_` maps each member to its weight.
    """

    is_random = True

    effort: float | Literal["low", "medium", "high"] = parameter(
        default=1,
        doc="About how many times the usual time to spend. Below 1 there are fewer folds, and from "
        "2 more members and repeated folds. low is 0.5, and high is 3.",
        above=0,
        at_most=100,
    )
    members: Any = parameter(
        default=(),
        doc="More members: a list of estimators, names or groups, or names as `a+b` or `[a,b]`.",
    )

    @property
    def weights_(self) -> dict[str, float]:
        return self.model_.weights  # type: ignore[attr-defined]

    def check_parameters(self) -> None:
        super().check_parameters()
        added_members(self.members)

    def learn(self, train: Sample, seed: int) -> Model:
        plan = plan_for(train, EFFORTS.get(self.effort, self.effort))  # type: ignore[arg-type]
        deals = [self._deal(train, plan, own) for own in child_seeds(seed, plan.repeats)]
        folds = [fold for deal in deals for fold in deal.folds]
        shares = class_shares(train)
        with with_intervals(False), one_blas_thread():
            fitted = _fit_all(plan.members + added_members(self.members), deals, shares)
        blend, losses = _blend_on(fitted, folds, range(len(folds)), shares, plan.repeats)
        kept = [fitted[member] for member in blend.chosen]
        model = AutoModel(
            tuple(each for deal in deals for each in deal.transforms),
            tuple(zip(*(member.models for member in kept), strict=True)),
            blend.for_average(len(train)),
            tuple(member.name for member in fitted),
            losses,
        )
        if len(deals[0].folds) > 1:
            offer_held_out(model, partial(_held_out, fitted, deals[0].folds, shares))
        return model

    def _deal(self, train: Sample, plan: Plan, seed: int) -> "_Deal":
        deal = _Deal([], [], seed)
        for fold in folds_of(train, plan.n_folds, seed):
            rows, transforms, _ = prepare_steps(self.steps, fold.train, seed)
            deal.folds.append(replace(fold, train=rows, test=transformed(fold.test, transforms)))
            deal.transforms.append(transforms)
        return deal


@dataclass(frozen=True, eq=False)
class AutoModel(Model):
    transforms: tuple[tuple[Transform, ...], ...]  # for each fold: its steps,
    models: tuple[tuple[Model, ...], ...]  # and its model of each member that has a weight
    blend: Blend
    names: tuple[str, ...]  # of all the members that were tried
    losses: Floats

    def predict(self, rows: Rows) -> Prediction:
        mixture = np.zeros((len(self.blend.shares), len(rows)))
        for transforms, models in zip(self.transforms, self.models, strict=True):
            own = transformed(rows.unlabelled(np.arange(len(rows))), transforms)
            mixture += self.blend.mix(
                evidence_of(m.predict(own), self.blend.shares) for m in models
            )
        return self.blend.finish(mixture / len(self.models))

    @property
    def weights(self) -> dict[str, float]:
        weights = np.bincount(self.blend.chosen, self.blend.weights, len(self.names))
        return dict(zip(self.names, weights.tolist(), strict=True))

    def describe(self, schema: Schema) -> str:
        rows = sorted(zip(self.weights.items(), self.losses, strict=True), key=_heaviest_first)
        width = max(map(len, ("Member", *self.names)))
        return "\n".join(
            [
                f"A weighted average of {counted(len(self.blend.chosen), 'member')}, each fitted "
                f"on {counted(len(self.models), 'inner fold')}",
                "",
                f"{'Member':<{width}}  Weight  Log loss by itself (lower is better)",
                *(f"{name:<{width}}  {weight:6.0%}  {loss:8.3f}" for (name, weight), loss in rows),
                *self._selections(),
            ]
        )

    def _selections(self) -> list[str]:
        """Each fold's steps choose their own columns."""
        kept = Counter(
            name for each in self.transforms for name in details_of(each).get("selected", ())
        )
        names = [f"{name} ({count})" for name, count in kept.most_common()]
        return ["", f"Columns selected, and in how many folds: {listing(names, 50)}"] * bool(names)


def _heaviest_first(row: tuple[tuple[str, float], float]) -> tuple[float, float]:
    return -row[0][1], row[1]


@dataclass(frozen=True)
class _Deal:
    """One division of the rows into folds, each as its steps leave it."""

    folds: list[Fold]
    transforms: list[tuple[Transform, ...]]
    seed: int


@dataclass(frozen=True)
class _Fitted:
    name: str
    models: list[Model]  # for each fold
    evidence: list[Floats]  # on its held-out rows
    is_probability: bool


def _fit_all(members: Sequence[Member], deals: Sequence[_Deal], shares: Floats) -> list[_Fitted]:
    fitted: list[_Fitted] = []
    failure: BaseException | None = None
    for member in members:
        name = member.name
        while any(name == other.name for other in fitted):
            name += "'"
        try:
            fitted.append(_fit(member, name, deals, shares))
        except (Exception, SystemExit) as error:
            failure = failure or error
            notify(f"auto left out {name}, which failed. {printable(described(error))}")
    if failure and not fitted:
        raise failure
    return fitted


def _fit(member: Member, name: str, deals: Sequence[_Deal], shares: Floats) -> _Fitted:
    fits = [member.cross_fit(deal.folds, deal.seed) for deal in deals]
    predictions = [prediction for fit in fits for prediction in fit.predictions]
    with np.errstate(invalid="ignore"):
        evidence = [evidence_of(prediction, shares) for prediction in predictions]
    if not all(np.isfinite(each).all() for each in evidence):
        raise InputError("Some of its scores are not numbers.")
    models = [model for fit in fits for model in fit.models]
    return _Fitted(name, models, evidence, predictions[0].is_probability)


def _blend_on(
    fitted: Sequence[_Fitted],
    folds: Sequence[Fold],
    used: Sequence[int],
    shares: Floats,
    repeats: int = 1,
) -> tuple[Blend, Floats]:
    return fit_blend(
        [np.hstack([member.evidence[at] for at in used]) for member in fitted],
        np.array([member.is_probability for member in fitted]),
        np.concatenate([folds[at].held_out.labels for at in used]),
        np.concatenate([folds[at].held_out.weights for at in used]) / repeats,
        shares,
    )


def _held_out(fitted: Sequence[_Fitted], folds: Sequence[Fold], shares: Floats) -> HeldOut:
    """Predict each fold by a blend of the others, so that no choice has seen its labels."""
    predictions = []
    for at in range(len(folds)):
        others = [other for other in range(len(folds)) if other != at]
        blend, _ = _blend_on(fitted, folds, others, shares)
        predictions.append(blend.finish(blend.mix(fitted[m].evidence[at] for m in blend.chosen)))
    return HeldOut([fold.held_out for fold in folds], predictions)
