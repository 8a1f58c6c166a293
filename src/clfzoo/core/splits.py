"""A dataset's folds, fixed once and shared by every candidate."""

from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Ints
from clfzoo.core.folds import deal_folds
from clfzoo.data.dataset import Dataset, Finding
from clfzoo.errors import InputError

MIN_ROWS = 4
TRAINING_ONLY = -1


@dataclass(frozen=True, eq=False)
class Splits:
    """Split number `s` is fold `s % n_folds` of repeat `s // n_folds`."""

    fold_of_row: Ints  # repeats x rows; TRAINING_ONLY outside a holdout's test rows
    n_folds: int

    def __len__(self) -> int:
        return self.n_repeats * self.n_folds

    @property
    def n_repeats(self) -> int:
        return len(self.fold_of_row)

    @property
    def is_holdout(self) -> bool:
        return self.n_folds == 1

    def test(self, split: int) -> Ints:
        repeat, fold = divmod(split, self.n_folds)
        return np.flatnonzero(self.fold_of_row[repeat] == fold)

    def train(self, split: int) -> Ints:
        repeat, fold = divmod(split, self.n_folds)
        return np.flatnonzero(self.fold_of_row[repeat] != fold)


def cross_validation(
    dataset: Dataset, folds: int, repeats: int, seed: int
) -> tuple[Splits, list[Finding]]:
    """Stratified folds that keep groups whole. A table too small for `folds` gets fewer."""
    n_groups = _count_groups(dataset)
    largest_class = int(np.bincount(dataset.labels).max())
    possible = max(2, min(folds, n_groups, largest_class))
    generators = (np.random.default_rng([seed, repeat]) for repeat in range(repeats))
    dealt = np.array([deal_folds(dataset.labels, dataset.groups, possible, g) for g in generators])
    if possible == folds:
        return Splits(dealt, folds), []
    cause = (
        f"There are only {n_groups} groups of rows"
        if n_groups < largest_class
        else f"The largest class has only {largest_class} rows"
    )
    finding = Finding("few-rows", None, f"{cause}, so there are {possible} folds, not {folds}.")
    return Splits(dealt, possible), [finding]


def holdout(dataset: Dataset, share: float, seed: int) -> Splits:
    """One stratified test set of about `share` of the rows, with groups whole."""
    _count_groups(dataset)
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
        count = np.searchsorted(midpoints, share * sizes[members].sum())
        tested[members[: min(max(count, 1), len(members) - 1)]] = True
    if not tested.any():
        raise InputError(f"{dataset.name} has too few rows or groups of each class for --holdout.")
    return Splits(np.where(tested[groups], 0, TRAINING_ONLY)[np.newaxis], 1)


def split_seed(seed: int, split: int) -> int:
    """The seed of everything fitted on a split, whatever else runs and in whatever order."""
    return int(np.random.SeedSequence([seed, split]).generate_state(1)[0] >> 1)


def _count_groups(dataset: Dataset) -> int:
    if dataset.n_rows < MIN_ROWS:
        raise InputError(
            f"{dataset.name} has {dataset.n_rows} rows with a class; a comparison needs {MIN_ROWS}."
        )
    n_groups = dataset.n_rows if dataset.groups is None else len(np.unique(dataset.groups))
    if n_groups < 2:
        raise InputError(
            f"All rows of {dataset.name} form one group, so none can be held out."
            " Choose another --group, or use --as-is."
        )
    return n_groups
