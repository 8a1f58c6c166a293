"""The Selector, which built-in and plugin feature selectors subclass."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.classifiers.best_first import Subset
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample, Table
from clfzoo.core.step import Prepared, Step, Transform
from clfzoo.data.dataset import Column

MAX_ROWS_DOC = (
    "Of more training rows than this, it looks at a random sample of about this size. None is no "
    "limit."
)


class Choice(NamedTuple):
    """A selector's verdict on each column.

    Attributes
    ----------
    chosen : ndarray of bool
        Whether to keep each column.
    scores : ndarray of float
        The higher, the better.
    """

    chosen: Flags
    scores: Floats

    @property
    def kept(self) -> Ints:
        """The chosen columns or, if there are none, the one with the best score."""
        best = np.array([self.scores.argmax()])
        return np.flatnonzero(self.chosen) if self.chosen.any() else best


class SubsetMerit(NamedTuple):
    """How a selector judges sets of columns, for a search. The higher, the better."""

    columns: Ints  # those worth searching. A subset holds positions among these
    of: Callable[[Subset], float]
    with_each: Callable[[Subset, list[int]], Iterable[float]]  # with each of those added
    completed: Callable[[Subset], Iterable[int]] = tuple  # what the search's result becomes


class Selector(Step):
    """A step that keeps some of the columns, and never none. It can vote, too."""

    judges_subsets: ClassVar[bool] = False  # if so, it has `subset_merit`
    weka_defaults: ClassVar = {"max_rows": None}

    max_rows: int | None = parameter(default=20_000, doc=MAX_ROWS_DOC, at_least=10)

    @abstractmethod
    def choose(self, train: Sample, seed: int) -> Choice:
        """Judge the columns as they are, with nominal and missing values. It may choose none."""

    def merits(self, train: Sample, seed: int) -> Floats:
        """Each column's score for a ranking, on the scale that Weka's thresholds are in."""
        return self.choose(train, seed).scores

    def subset_merit(self, train: Sample, seed: int) -> SubsetMerit:
        raise NotImplementedError

    def select(self, train: Sample, seed: int) -> Choice:
        return self.choose(self.subsample(train, seed), seed)

    def subsample(self, train: Sample, seed: int) -> Sample:
        """All the rows or, if there are too many, a sample of them."""
        if (limit := self.max_rows) is None or len(train) <= limit:
            return train
        return train.shared(("subset", limit, seed), lambda: _stratified_draw(train, limit, seed))

    def prepare(self, train: Sample, seed: int) -> Prepared:
        return keeping(train, self.select(train, seed).kept)


def keeping(train: Sample, kept: Ints) -> Prepared:
    selection = Selection(kept, tuple(train.columns[column].name for column in kept))
    return Prepared(train.with_table(selection.apply(train).table), selection)


@dataclass(frozen=True, eq=False)
class Selection(Transform):
    kept: Ints
    names: tuple[str, ...]

    def apply(self, rows: Rows) -> Rows:
        if len(self.kept):
            return rows.with_columns(self.kept)
        # A classifier needs a column. From a constant one it learns only the classes' shares.
        return Table((Column("(no column)"),), np.zeros((1, len(rows)))).rows()

    def details(self) -> dict[str, Any]:
        return {"selected": list(self.names)}


def _stratified_draw(train: Sample, n_rows: int, seed: int) -> Sample:
    """Draw each class in proportion, but a rare one at no less than a tenth of an even share."""
    rng = np.random.default_rng(seed)
    present, sizes = np.unique(train.labels, return_counts=True)
    shares = np.maximum(sizes / len(train), 0.1 / len(present))
    quotas = np.maximum(n_rows * shares / shares.sum(), 1).astype(np.int64)
    drawn = [
        rng.permutation(np.flatnonzero(train.labels == label))[:quota]
        for label, quota in zip(present, quotas, strict=True)
    ]
    subset = train.take(np.sort(np.concatenate(drawn)))
    return subset.with_table(Table(train.columns, subset.values))  # with fewer levels to walk
