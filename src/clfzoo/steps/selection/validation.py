"""The inner folds on which selectors try out classifiers."""

from typing import NamedTuple

from clfzoo.arrays import Ints
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Sample
from clfzoo.steps.selection.base import Selector

FOLDS_DOC = "The number of inner folds. Groups of rows stay whole in them."


class AccuracySelector(Selector):
    """A selector that goes by accuracy on inner folds."""

    folds: int = parameter(default=5, doc=FOLDS_DOC, weka="-F", at_least=2)
    balanced: bool = parameter(
        default=False,
        doc="Weigh the classes equally. With a rare class, few columns raise plain accuracy.",
    )

    def weighted(self, train: Sample) -> Sample:
        return train.shared("balanced", lambda: _balanced(train)) if self.balanced else train


class InnerFold(NamedTuple):
    train: Sample
    test: Sample
    held_out: Ints  # the test rows' positions


def inner_folds(train: Sample, n_folds: int, seed: int) -> list[InnerFold]:
    """The same for every selector. There are none if the rows are all of one group."""

    def deal() -> list[InnerFold]:
        folds = train.inner_folds(n_folds, seed)
        return [InnerFold(part, train.take(held_out), held_out) for part, held_out in folds]

    return train.shared(("inner folds", n_folds, seed), deal)


def _balanced(train: Sample) -> Sample:
    totals = train.class_weights
    return train.reweighted(train.weights * totals[totals > 0].mean() / totals[train.labels])
