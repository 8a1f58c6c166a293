"""Any classifier as a Learner. Only a foreign one makes this import scikit-learn."""

from typing import Any, NamedTuple

from clfzoo.core.learner import Learner


class Capabilities(NamedTuple):
    nominal: bool = False
    missing: bool = False
    weights: bool | None = None
    multiclass: bool = True


def as_learner(classifier: Any, capabilities: Capabilities | None = None) -> Learner:
    if isinstance(classifier, Learner):
        return classifier
    from clfzoo.core.foreign import ForeignLearner

    return ForeignLearner(classifier, *(capabilities or Capabilities()))
