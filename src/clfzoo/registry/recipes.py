"""A resolved name with its parameters: all that a worker needs to build the thing."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from clfzoo.errors import InputError, nearest
from clfzoo.registry.importing import described, is_classifier, load_factory, printing_to_stderr
from clfzoo.registry.specs import ClassifierSpec, Spec

if TYPE_CHECKING:
    from clfzoo.core.learner import Learner
    from clfzoo.core.step import Step

SpecType = TypeVar("SpecType", bound=Spec)

_FEWEST_COLUMNS = 8  # below this, the work for each row outweighs that for each cell
_PREDICTING = 0.02  # a row's share of what it costs to fit, unless it is compared with every other


class Shape(NamedTuple):
    """What the time of a fit depends on."""

    n_trained: int
    n_tested: int
    n_columns: int
    n_inputs: int  # the columns, with one for each value of a nominal column
    n_classes: int


@dataclass(frozen=True, eq=False)
class Recipe(Generic[SpecType]):
    label: str  # what tables call it
    spec: SpecType
    params: Mapping[str, Any] = field(default_factory=dict)  # may hold recipes, as a vote does
    seed: int | None = field(default=None, kw_only=True)  # a scheme's, unless it is Weka's usual

    def parts(self) -> "list[Recipe[Any]]":
        """The recipes directly inside it."""
        values = {**self.spec.params, **self.params}.values()
        flat = [each for value in values for each in (value if type(value) is tuple else [value])]
        return [each for each in flat if isinstance(each, Recipe)]

    def create(self, **extra: Any) -> Any:
        """Call the factory. A wrong parameter raises InputError."""
        from clfzoo.core.parameters import as_declared  # `list` builds nothing

        params = {**self.spec.params, **self.params}
        params = {name: _built(value) for name, value in params.items()} | extra
        with printing_to_stderr():
            factory = load_factory(self.spec.factory)
            if params:
                self._check_names(factory, params)
            try:
                made = factory(**as_declared(factory, params))
                if hasattr(made, "check_parameters"):
                    made.check_parameters()
            except (Exception, SystemExit) as error:
                raise InputError(f"{self.label}: {described(error)}") from error
        return made if isinstance(self, ClassifierRecipe) else self._seeded(made)

    def takes(self, name: str) -> bool:
        """Whether the factory names this parameter."""
        return name in inspect.signature(load_factory(self.spec.factory)).parameters

    def _seeded(self, made: Any) -> Any:
        if self.seed is None:
            return made
        from clfzoo.core.seeding import reseeded

        return reseeded(made, self.seed)

    def _check_names(self, factory: Any, params: Mapping[str, Any]) -> None:
        known = inspect.signature(factory).parameters
        if any(parameter.kind is parameter.VAR_KEYWORD for parameter in known.values()):
            return
        for name in params.keys() - known.keys():
            raise InputError(
                f"{self.spec.name} has no parameter {name!r}.{nearest(name, known)}"
                f" It takes: {', '.join(known) or 'none'}."
            )


@dataclass(frozen=True, eq=False)
class ClassifierRecipe(Recipe[ClassifierSpec]):
    base: "ClassifierRecipe | None" = None

    def parts(self) -> list[Recipe[Any]]:
        return super().parts() + ([self.base] if self.base else [])

    def with_params(self, params: Mapping[str, Any]) -> Self:
        """Add parameters. Those that start with `base.` go to a wrapper's learner."""
        own = {name: value for name, value in params.items() if not name.startswith("base.")}
        inner = {name.removeprefix("base."): params[name] for name in params if name not in own}
        if (inner and self.base is None) or ("base" in own and self.base is not None):
            raise InputError(
                f"{self.label}: 'base.NAME=VALUE' sets a parameter of a wrapper's learner,"
                " as in bagging-j48:base.confidence=0.1."
            )
        base = self.base and self.base.with_params(inner)
        return replace(self, params={**self.params, **own}, base=base)

    def build(self, steps: "tuple[Step, ...]" = ()) -> "Learner":
        """Make the learner, with the steps before it."""
        from clfzoo.core.adapting import Capabilities, as_learner
        from clfzoo.core.step import Pipeline

        spec = self.spec
        inside, outside = (steps, ()) if spec.wraps_steps else ((), steps)
        made = self.create(base=self.base.build(inside)) if self.base else self.create()
        if not is_classifier(made):
            raise InputError(
                f"{self.label}: its factory must return a classifier with `fit` and `predict`,"
                f" not a {type(made).__name__}."
            )
        learner = as_learner(
            made, Capabilities(spec.nominal, spec.missing, spec.weights, spec.multiclass)
        )
        learner = self._seeded(learner)
        return Pipeline(outside, learner) if outside else learner

    def estimated_seconds(self, shape: Shape) -> float:
        """To fit and predict, from what the specs declare. It is often out by a factor of three."""
        trained, tested, growth = shape.n_trained / 1000, shape.n_tested / 1000, self.spec.growth
        own = (
            self.spec.cost
            * (
                trained * (trained + tested)
                if self.spec.quadratic
                else trained + _PREDICTING * tested
            )
            * (max(shape.n_columns, _FEWEST_COLUMNS) / 20) ** growth.columns
            * max(shape.n_inputs / max(shape.n_columns, 1), 1) ** growth.categories
            * max(shape.n_classes - 1, 1) ** growth.classes
        )
        if n_scores := self.spec.stacks * shape.n_classes:
            shape = shape._replace(n_columns=n_scores, n_inputs=n_scores)
        inside = [each for each in self.parts() if isinstance(each, ClassifierRecipe)]
        return own + self.spec.fits * sum(each.estimated_seconds(shape) for each in inside)


def _built(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_built, value))
    if isinstance(value, ClassifierRecipe):
        return value.build()
    return value.create() if isinstance(value, Recipe) else value
