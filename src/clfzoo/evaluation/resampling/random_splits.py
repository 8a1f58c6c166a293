"""Stratified random splits that keep groups whole: cross-validation, and a single holdout."""

from dataclasses import dataclass

import numpy as np

from clfzoo.core.folds import deal_folds
from clfzoo.core.splits import UNTESTED, Splits
from clfzoo.data.dataset import Dataset, Finding
from clfzoo.data.notes import counted
from clfzoo.errors import InputError
from clfzoo.evaluation.options import LARGE_ROWS, USUAL_REPEATS
from clfzoo.evaluation.resampling.base import Resampling, count_groups

_STEADY_CASES = 200


@dataclass(frozen=True)
class CrossValidation(Resampling):
    """A table that is too small for `folds` gets fewer. Without `repeats`, the table decides."""

    folds: int
    repeats: int | None

    def split(self, dataset: Dataset, seed: int) -> tuple[Splits, list[Finding]]:
        n_groups = count_groups(dataset)
        largest_class = int(np.bincount(dataset.labels).max())
        possible = max(2, min(self.folds, n_groups, largest_class))
        repeats = self.repeats or (USUAL_REPEATS if _gains_by_repeats(dataset) else 1)
        generators = (np.random.default_rng([seed, repeat]) for repeat in range(repeats))
        dealt = [deal_folds(dataset.labels, dataset.groups, possible, rng) for rng in generators]
        splits = Splits(np.array(dealt), possible)
        if possible == self.folds:
            return splits, []
        cause = (
            f"There are only {n_groups} groups of rows"
            if n_groups < largest_class
            else f"The largest class has only {largest_class} rows"
        )
        message = f"{cause}, so there are {possible} folds, not {self.folds}."
        return splits, [Finding("few-rows", None, message)]

    def summary(self, splits: Splits, is_grouped: bool) -> str:
        kind = _stratified(is_grouped)
        return f"{kind} {splits.n_folds}-fold cross-validation × {splits.n_repeats}"

    def method(self, splits: Splits) -> str:
        repeated = f", repeated {splits.n_repeats} times" if splits.n_repeats > 1 else ""
        return f"stratified {splits.n_folds}-fold cross-validation{repeated}"

    @property
    def max_splits(self) -> int:
        return self.folds * (self.repeats or USUAL_REPEATS)

    def test_to_train(self, splits: Splits) -> float:
        return 1 / (splits.n_folds - 1)


@dataclass(frozen=True)
class Holdout(Resampling):
    """One test set, of about this share of the rows."""

    holdout: float

    def split(self, dataset: Dataset, seed: int) -> tuple[Splits, list[Finding]]:
        count_groups(dataset)
        rng = np.random.default_rng([seed, 0])
        groups = np.arange(dataset.n_rows) if dataset.groups is None else dataset.groups
        _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        # A group counts with its rarest class, so that small classes reach both sides.
        class_size = np.bincount(dataset.labels)[dataset.labels]
        first_row = np.unique(dataset.labels, return_index=True)[1]
        first_row = first_row[np.unique(dataset.labels, return_inverse=True)[1]]
        stratum = np.full(len(sizes), np.iinfo(np.int64).max)
        np.minimum.at(stratum, groups, class_size * dataset.n_rows + first_row)
        order = rng.permutation(len(sizes))
        tested = np.zeros(len(sizes), dtype=bool)
        for members in (order[stratum[order] == value] for value in np.unique(stratum)):
            midpoints = np.cumsum(sizes[members]) - sizes[members] / 2
            count = np.searchsorted(midpoints, self.holdout * sizes[members].sum())
            tested[members[: min(max(count, 1), len(members) - 1)]] = True
        if not tested.any():
            raise InputError(
                f"{dataset.name} has too few rows or groups of each class for --holdout."
            )
        return Splits(np.where(tested[groups], 0, UNTESTED)[np.newaxis], 1), []

    def summary(self, splits: Splits, is_grouped: bool) -> str:
        return f"{_stratified(is_grouped)} holdout of {counted(len(splits.test(0)), 'row')}"

    def method(self, splits: Splits) -> str:
        return f"a stratified holdout of {counted(len(splits.test(0)), 'row')}"

    @property
    def max_splits(self) -> int:
        return 1


def _gains_by_repeats(dataset: Dataset) -> bool:
    """The folds' luck moves a score if few rows, or groups, lie outside the commonest class."""
    if dataset.n_rows <= LARGE_ROWS:
        return True
    cases = np.flatnonzero(dataset.labels != np.bincount(dataset.labels).argmax())
    return (
        len(cases if dataset.groups is None else np.unique(dataset.groups[cases])) < _STEADY_CASES
    )


def _stratified(is_grouped: bool) -> str:
    return "Stratified, grouped" if is_grouped else "Stratified"
