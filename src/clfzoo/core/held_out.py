"""How a learner that cross-validates itself lets `train` say what score to expect.

The predictions stay out of the model, so no file holds them. They cost nothing unless asked for.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple
from weakref import WeakKeyDictionary

from clfzoo.core.learner import Model, Prediction
from clfzoo.core.sample import Sample


class HeldOut(NamedTuple):
    """For each fold: its rows, and their prediction by choices that were made without them."""

    rows: list[Sample]
    predictions: list[Prediction]


class Expected(NamedTuple):
    """A measure on new rows, with its 95% interval, and its value for a model that ignores them."""

    measure: str
    value: float
    low: float
    high: float
    by_chance: float


Offers = WeakKeyDictionary[Model, Callable[[], HeldOut]]
_offers: ContextVar[Offers | None] = ContextVar("offers", default=None)


@contextmanager
def collecting_held_out() -> Iterator[Offers]:
    """Gather the held-out predictions of the models that are learned in the block."""
    offers: Offers = WeakKeyDictionary()
    token = _offers.set(offers)
    try:
        yield offers
    finally:
        _offers.reset(token)


def offer_held_out(model: Model, compute: Callable[[], HeldOut]) -> None:
    if (offers := _offers.get()) is not None:
        offers[model] = compute
