"""Weka's classifiers in Python, compiled, with scores that are honest by default.

Each name is imported when first used, so that `import clfzoo` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clfzoo.api import compare as compare
    from clfzoo.api import describe as describe
    from clfzoo.api import load as load
    from clfzoo.api import make as make
    from clfzoo.api import run as run
    from clfzoo.api import select as select
    from clfzoo.core.activity import off_the_clock as off_the_clock
    from clfzoo.core.learner import Learner as Learner
    from clfzoo.core.learner import Model as Model
    from clfzoo.core.learner import Prediction as Prediction
    from clfzoo.core.measures import Outcomes as Outcomes
    from clfzoo.core.parameters import parameter as parameter
    from clfzoo.core.step import Step as Step
    from clfzoo.errors import InputError as InputError
    from clfzoo.errors import Notice as Notice
    from clfzoo.models.trained import TrainedModel as TrainedModel
    from clfzoo.models.trained import load_model as load_model
    from clfzoo.models.training import train as train
    from clfzoo.registry import ClassifierSpec as ClassifierSpec
    from clfzoo.registry import DatasetSpec as DatasetSpec
    from clfzoo.registry import Growth as Growth
    from clfzoo.registry import MeasureSpec as MeasureSpec
    from clfzoo.registry import Range as Range
    from clfzoo.registry import SelectorSpec as SelectorSpec
    from clfzoo.registry import StepSpec as StepSpec
    from clfzoo.registry import hookimpl as hookimpl
    from clfzoo.registry import register as register
    from clfzoo.results import Interrupted as Interrupted
    from clfzoo.results import Results as Results
    from clfzoo.steps.selection.base import Choice as Choice
    from clfzoo.steps.selection.base import Selector as Selector
    from clfzoo.steps.selection.ranking import Ranker as Ranker
    from clfzoo.studies.reproducing import reproduce as reproduce

_NAMES = {
    "api": "compare describe load make run select",
    "core.activity": "off_the_clock",
    "core.learner": "Learner Model Prediction",
    "core.measures": "Outcomes",
    "core.parameters": "parameter",
    "core.step": "Step",
    "errors": "InputError Notice",
    "registry": "hookimpl register",
    "registry.specs": "ClassifierSpec DatasetSpec Growth MeasureSpec Range SelectorSpec StepSpec",
    "results": "Interrupted Results",
    "models.training": "train",
    "models.trained": "TrainedModel load_model",
    "studies.reproducing": "reproduce",
    "steps.selection.base": "Choice Selector",
    "steps.selection.ranking": "Ranker",
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("clfzoo")
    if name == "classifiers":
        return import_module("clfzoo.classifiers")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'clfzoo' has no attribute {name!r}")
    return getattr(import_module(f"clfzoo.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*_MODULE_OF, "classifiers", "__version__"]
