"""Steps, which prepare the training rows, and the learner that puts them before a classifier."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.core.learner import Learner, Model, Prediction, WrappingModel
from clfzoo.core.parameters import Configurable
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.timing import timed
from clfzoo.data.dataset import Schema


class Transform(ABC):
    """What a step learned, for new rows. Subclasses are dataclasses with `eq=False`."""

    @abstractmethod
    def apply(self, rows: Rows) -> Rows:
        """Return as many rows, in the same order."""

    def details(self) -> dict[str, Any]:
        """Choices that a comparison records for each fold, such as kept columns, as JSON data."""
        return {}


class Prepared(NamedTuple):
    train: Sample
    transform: Transform | None  # None where new rows pass unchanged, as with a sampler


class Step(Configurable, ABC):
    """Cleans, samples, derives or selects. It sees training rows only."""

    @abstractmethod
    def prepare(self, train: Sample, seed: int) -> Prepared:
        """Return the prepared training rows, and the transform for new rows, if they need one."""


class RefitsSteps(Learner, ABC):
    """A learner whose inner folds must not hold out rows that a step has seen or made.

    A Pipeline hands it the steps, to fit in each of those folds.
    """

    @property
    def steps(self) -> tuple[Step, ...]:
        return vars(self).get("_steps", ())

    def after(self, steps: tuple[Step, ...]) -> Self:
        twin = copy(self)
        vars(twin)["_steps"] = steps + self.steps
        return twin


class Pipeline(Learner):
    """Steps in order, then a learner. Pipelines with the same Step objects share their work."""

    steps: tuple[Step, ...]
    base: Learner

    def learn(self, train: Sample, seed: int) -> Model:
        if isinstance(self.base, RefitsSteps):
            return self.base.after(self.steps).learn(train, seed)
        train, transforms, resampled = prepare_steps(self.steps, train, seed)
        return PipelineModel(transforms, train.schema, self.base.learn(train, seed), resampled)

    def learn_for(self, train: Sample, seed: int, test: Rows) -> Model:
        if isinstance(self.base, RefitsSteps):
            return self.learn(train, seed)
        train, transforms, resampled = prepare_steps(self.steps, train, seed)
        with timed():  # charged when the model predicts
            test = transformed(test, transforms)
        model = self.base.learn_for(train, seed, test)
        return PipelineModel(transforms, train.schema, model, resampled)

    @property
    def gives_probabilities(self) -> bool:
        return self.base.gives_probabilities


@dataclass(frozen=True, eq=False)
class PipelineModel(WrappingModel):
    transforms: tuple[Transform, ...]
    schema: Schema  # of what the steps hand to the model
    model: Model
    resampled: bool = False  # whether training rows were added, dropped or reweighted

    def predict(self, rows: Rows) -> Prediction:
        return self.model.predict(transformed(rows, self.transforms))

    def inner_schema(self, schema: Schema) -> Schema:
        return self.schema

    def odds_ratio_notes(self) -> tuple[str, ...]:
        choices = [transform.details() for transform in self.transforms]
        notes = {
            "The training rows were resampled, so the intervals are not valid, and neither the "
            "intercept nor the probabilities fit the classes' real shares.": self.resampled,
            "The columns went through selection on these same rows, so the intervals are not "
            "valid: they are too narrow, and the odds ratios tend to be too far from 1.": any(
                "selected" in choice or "derived_from" in choice for choice in choices
            ),
            "Each term is its column as the steps leave it. If one scales the column, a unit is "
            "a scaled unit. If one fills in cells, the intervals treat those as measured.": any(
                "selected" not in choice for choice in choices
            ),
        }
        return tuple(note for note, applies in notes.items() if applies)

    def feature_importances(self, n_columns: int) -> Floats | None:
        # A transform does not say which input column each of its own comes from.
        return None if self.transforms else self.model.feature_importances(n_columns)

    def details(self) -> dict[str, Any]:
        return details_of(self.transforms) | self.model.details()


def prepare_steps(
    steps: tuple[Step, ...], train: Sample, seed: int
) -> tuple[Sample, tuple[Transform, ...], bool]:
    """Return the prepared rows, the transforms, and whether a step changed which rows count."""
    transforms, resampled = [], False
    for step in steps:
        before, prepare = train, partial(step.prepare, train, seed)
        train, transform = train.shared((step, seed), prepare, keep=True)
        resampled |= not np.array_equal(before.labels, train.labels)
        resampled |= not np.array_equal(before.weights, train.weights)
        if transform is not None:
            transforms.append(transform)
    return train, tuple(transforms), resampled


def details_of(transforms: tuple[Transform, ...]) -> dict[str, Any]:
    return {key: value for each in transforms for key, value in each.details().items()}


def transformed(rows: Rows, transforms: tuple[Transform, ...]) -> Rows:
    for transform in transforms:
        rows = rows.shared(transform, partial(transform.apply, rows))
    return rows
