"""Steps within a step, and steps within a classifier."""

from abc import abstractmethod
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar

from clfzoo.classifiers.meta.wrapper import Wrapper, weighted_for
from clfzoo.core.learner import Learner, Model
from clfzoo.core.parameters import NoEffect, Seed, WekaOption, parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.step import Pipeline, Prepared, Step, Transform, details_of
from clfzoo.registry import split_nested
from clfzoo.steps.building import step_of
from clfzoo.steps.searching import SearchSettings, Select

_STEPS_DOC = "The steps, in order: one or a list, or their names as `a+b` or `[a,b]`."


def steps_of(given: Any) -> tuple[Step, ...]:
    """Take a step or several, and open any chain among them."""
    if isinstance(given, str):
        given = split_nested(given)
    found: list[Step] = []
    for step in map(step_of, given if isinstance(given, list | tuple) else [given]):
        found += steps_of(step.steps) if isinstance(step, Chain) else [step]
    return tuple(found)


class Chain(Step):
    """Several steps as one."""

    weka_options = (Seed("-S"), NoEffect("-D", bare=True))

    steps: Any = parameter(
        default=(), doc=_STEPS_DOC, weka=WekaOption("-F", nests="steps", repeats=True)
    )

    def check_parameters(self) -> None:
        for step in steps_of(self.steps):
            step.check_parameters()

    def prepare(self, train: Sample, seed: int) -> Prepared:
        train, transforms = replace(train), []  # a copy, since the sample may keep the result
        for step in steps_of(self.steps):
            train, transform = step.prepare(train, seed)
            transforms += [transform] if transform else []
        return Prepared(train, Chained(tuple(transforms)))


@dataclass(frozen=True, eq=False)
class Chained(Transform):
    transforms: tuple[Transform, ...]

    def apply(self, rows: Rows) -> Rows:
        for transform in self.transforms:
            rows = transform.apply(rows)
        return rows

    def details(self) -> dict[str, Any]:
        return details_of(self.transforms)


class _DrawnByWeight(Step):
    learner: Learner

    def prepare(self, train: Sample, seed: int) -> Prepared:
        return Prepared(replace(weighted_for(self.learner, train, seed)), None)


class StepsWrapper(Wrapper):
    """Runs steps of its own before its classifier."""

    default_base: ClassVar[str] = "j48"

    @abstractmethod
    def own_steps(self) -> tuple[Step, ...]: ...

    @property
    def gives_probabilities(self) -> bool:
        return self.learner.gives_probabilities

    def learn(self, train: Sample, seed: int) -> Model:
        return self._pipeline().learn(train, seed)

    def learn_for(self, train: Sample, seed: int, test: Rows) -> Model:
        return self._pipeline().learn_for(train, seed, test)

    def _pipeline(self) -> Pipeline:
        learner = self.learner
        last = () if learner.takes_weights else (_DrawnByWeight(learner),)
        return Pipeline(self.own_steps() + last, learner)


class FilteredLearner(StepsWrapper):
    """Prepares the rows by steps of its own, and then fits its classifier (by default J48).

    The steps learn from the training rows alone. It suits a comparison in which each classifier
    needs other steps; `--steps` gives them to all. Weka's column numbers count the file's columns,
    with the class and any that the audit set aside. For `fit(X, y)`, the class is the last.
    """

    weka_options = (NoEffect("-doNotCheckForModifiedClassAttribute", bare=True),)

    steps: Any = parameter(
        default="discretize",
        doc=_STEPS_DOC,
        weka=WekaOption(
            "-F", nests="steps", default="weka.filters.supervised.attribute.Discretize"
        ),
    )

    def check_parameters(self) -> None:
        super().check_parameters()
        Chain(self.steps).check_parameters()

    def own_steps(self) -> tuple[Step, ...]:
        return steps_of(self.steps)


class SelectedLearner(SearchSettings, StepsWrapper):
    """Selects columns or principal components, and then fits its classifier (by default J48).

    The columns are chosen from the training rows alone. It suits tables with many columns that
    tell little. If none is chosen, the classifier learns only the classes' shares. Columns with
    equal scores keep the file's order, which Weka's Ranker does not always do.
    """

    def own_steps(self) -> tuple[Step, ...]:
        return (Select(**{each.name: getattr(self, each.name) for each in fields(Select)}),)
