"""A candidate is a list of steps and a classifier, as recipes that travel to the workers."""

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from typing import Any

from clfzoo.classifiers.meta.threshold import AIMS, can_aim_at
from clfzoo.core.learner import Learner
from clfzoo.core.step import Step
from clfzoo.data.dataset import Target
from clfzoo.errors import InputError
from clfzoo.evaluation.experiment import PLAIN, Experiment
from clfzoo.registry import (
    ClassifierRecipe,
    ClassifierSpec,
    MeasureSpec,
    Recipe,
    StepSpec,
    find,
    is_group,
    resolve_classifiers,
    resolve_step,
    split_list,
)
from clfzoo.steps.building import build_step


@dataclass(frozen=True)
class Tuning:
    trials: int
    search: str
    measure: MeasureSpec


@dataclass(frozen=True, eq=False)
class Candidate:
    variant: str
    recipe: ClassifierRecipe
    steps: tuple[Recipe[Any], ...] = ()
    tuning: Tuning | None = None
    is_named: bool = True  # by itself, and not only through a group

    def build(self, step_of: Callable[[Recipe[Any]], Step] = build_step) -> Learner:
        steps = tuple(map(step_of, self.steps))
        if self.tuning is None:
            return self.recipe.build(steps)
        from clfzoo.evaluation.tuning import Tuned  # Optuna is slow to import

        return Tuned(
            self.recipe, steps, self.tuning.trials, self.tuning.search, self.tuning.measure
        )

    @property
    def is_built_in(self) -> bool:
        """Whether it runs no code but that of clfzoo and its libraries."""
        recipes: list[Recipe[Any]] = [*self.steps, self.recipe]
        for recipe in recipes:
            recipes += recipe.parts()
        specs = [each.spec for each in recipes] + ([self.tuning.measure] if self.tuning else [])
        return all(str(spec.factory).startswith(("clfzoo.", "sklearn.")) for spec in specs)

    @property
    def definition(self) -> str:
        """What decides the predictions, so that a run folder can tell whether it has them."""
        parts = [_definition(recipe) for recipe in (*self.steps, self.recipe)]
        return " > ".join(parts) + (
            f", tuned for {self.tuning.measure.name}" if self.tuning else ""
        )


def candidates_of(experiment: Experiment, target: Target | None = None) -> list[Candidate]:
    """Every classifier, plain and in each variant. A wrong name or parameter raises InputError.

    The target decides the default measure that tuning and thresholds aim at.
    """
    measure = find("measures", experiment.ranking_measure(target)).for_ranking()
    tuning = Tuning(experiment.tune, experiment.search, measure) if experiment.tune else None
    recipes = [_aimed(recipe, measure) for recipe in classifier_recipes(experiment.classifiers)]
    common = step_recipes(experiment.steps)
    variants = {PLAIN: common}
    for given in experiment.with_:
        if not (added := step_recipes(given)):
            raise InputError("--with needs at least one step.")
        name = given if isinstance(given, str) else ",".join(step.label for step in added)
        variants[name] = common + added
    only_grouped = _only_grouped([each for each in experiment.classifiers if isinstance(each, str)])
    return [
        Candidate(variant, recipe, steps, tuning, recipe.label not in only_grouped)
        for variant, steps in variants.items()
        for recipe in recipes
    ]


def with_baseline(experiment: Experiment) -> Experiment:
    """Spell the baseline as its row is labelled, and add it to the classifiers if need be."""
    if experiment.baseline is None:
        return experiment
    labels = [recipe.label for recipe in classifier_recipes(experiment.classifiers)]
    if experiment.baseline in labels:
        return experiment
    baseline, *others = classifier_recipes([experiment.baseline])
    if others:
        raise InputError(f"--baseline takes one classifier, and {experiment.baseline} is a group.")
    added = () if baseline.label in labels else (experiment.baseline,)
    return replace(experiment, baseline=baseline.label, classifiers=added + experiment.classifiers)


def classifier_recipes(classifiers: Sequence[Any]) -> list[ClassifierRecipe]:
    recipes: dict[str, ClassifierRecipe] = {}
    for given in classifiers:
        if isinstance(given, str):
            for recipe in resolve_classifiers([given]):
                recipes.setdefault(recipe.label, recipe)
                # Building imports the classifier, so only where it can be wrong.
                if ":" in given or " " in given:
                    recipe.build()
        else:
            spec = given if isinstance(given, ClassifierSpec) else _spec_of(given, ClassifierSpec)
            label = _unused(spec.name, recipes)
            recipes[label] = ClassifierRecipe(label, spec)
    return list(recipes.values())


def step_recipes(steps: Any) -> tuple[Recipe[Any], ...]:
    recipes = []
    for given in split_list(steps):
        if isinstance(given, str):
            recipes.append(resolve_step(given))
            if recipes[-1].params:
                build_step(recipes[-1])
        else:
            spec = _spec_of(given, StepSpec)
            recipes.append(Recipe(spec.name, spec))
    return tuple(recipes)


def _only_grouped(names: list[str]) -> set[str]:
    """The labels of the classifiers that come from a group, and are not also named."""
    grouped = resolve_classifiers(filter(is_group, names))
    named = resolve_classifiers(filterfalse(is_group, names)) if grouped else []
    return {recipe.label for recipe in grouped} - {recipe.label for recipe in named}


def _spec_of(given: Any, kind: type[Any]) -> Any:
    """A spec for an object, or a class, that was given in place of a name."""
    made = given() if isinstance(given, type) else given
    if not isinstance(made, Learner | Step) and not hasattr(made, "fit"):
        raise InputError(f"{given!r} is neither a name nor an estimator with a `fit` method.")
    settings = made.get_params() if hasattr(made, "get_params") else vars(made)
    summary = re.sub(r" at 0x\w+", "", repr(sorted(settings.items())))
    return kind(type(made).__name__, partial(copy.deepcopy, made), summary)


def _unused(name: str, taken: dict[str, Any]) -> str:
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 2))
    return next(label for label in (name, *numbered) if label not in taken)


def _aimed(recipe: ClassifierRecipe, measure: MeasureSpec) -> ClassifierRecipe:
    """Give the ranking measure to a wrapper that searches for a threshold, if it can use it."""
    if recipe.base:
        recipe = replace(recipe, base=_aimed(recipe.base, measure))
    wants_one = recipe.spec.wraps_steps and not {"measure", *AIMS} & recipe.params.keys()
    if wants_one and can_aim_at(measure) and recipe.takes("measure"):
        return recipe.with_params({"measure": measure})
    return recipe


def _value_text(value: Any) -> str:
    if type(value) is tuple and any(isinstance(each, Recipe) for each in value):
        return f"[{', '.join(map(_value_text, value))}]"
    return _definition(value) if isinstance(value, Recipe) else str(getattr(value, "name", value))


def _definition(recipe: Recipe[Any]) -> str:
    params = [f"{key}={_value_text(value)}" for key, value in sorted(recipe.params.items())]
    if recipe.seed is not None:
        params.append(f"seed {recipe.seed}")
    if isinstance(recipe, ClassifierRecipe) and recipe.base:
        params.append(_definition(recipe.base))
    if recipe.spec.revision:
        params.append(f"revision {recipe.spec.revision}")
    if isinstance(recipe.spec.factory, partial):
        params.append(recipe.spec.summary)
    return f"{recipe.spec.name}({', '.join(params)})"
