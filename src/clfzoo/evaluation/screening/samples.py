"""Growing samples of a table's training and test rows.

A sample only leaves rows out of the table's own splits. So whatever those keep apart stays apart:
subjects, sites, and the past from the future.
"""

import hashlib
from dataclasses import replace
from functools import cached_property

import numpy as np

from clfzoo.arrays import Ints
from clfzoo.core.learner import Prediction
from clfzoo.core.sample import Sample
from clfzoo.core.splits import UNTESTED, Splits
from clfzoo.data.dataset import Dataset
from clfzoo.evaluation.records import DatasetRecord, Entry, FoldResult

STEP = 4  # each sample trains on this many times the rows of the last
_FEWEST_ROWS = 50
# Classifiers are first compared on training rows that number at least this many,
_FIRST_ROWS = 500
# and have this many outside the commonest class, and this many for each class.
_FIRST_CASES, _FIRST_ROWS_A_CLASS = 25, 10
# They are tested on at least this many rows, and cases, where the table has them to spare.
_TESTED_ROWS, _TESTED_CASES = 4_000, 400
_ASSURED = 2  # rows of each class that a sample takes before any other


class Sampler:
    """Draws stratified samples, each of which holds the smaller ones.

    The folds are merged into two, so a sample costs two fits at most.
    """

    def __init__(self, dataset: Dataset, record: DatasetRecord, seed: int) -> None:
        self._dataset, self._record, self._seed = dataset, record, seed
        self._case_share = max(1 - np.bincount(record.labels).max() / len(record.labels), 1e-9)

    def sizes(self, n_inputs: int) -> tuple[list[int], list[int]]:
        """Numbers of training rows, rising: for those who can afford no more, and for all others.

        A model with fewer rows than inputs says little about its future, and is slow to converge.
        """
        record = self._record
        n_trained = np.mean([len(record.splits.train(f)) for f in range(record.splits.n_folds)])
        sizes = [_rounded(n_trained / STEP**power) for power in range(12, 0, -1)]
        by_class = _FIRST_ROWS_A_CLASS * len(np.unique(record.labels))
        telling = max(_FIRST_ROWS, _FIRST_CASES / self._case_share, by_class, n_inputs)
        first = min(int(np.searchsorted(sizes, telling)), len(sizes) - 2)
        return [size for size in sizes[:first] if size >= _FEWEST_ROWS], sizes[first:]

    def sample(self, size: int) -> DatasetRecord:
        """Its `source_rows` are positions in the whole record."""
        record, share = self._record, self._share_tested(size)
        fold_of_row = np.full(len(record.labels), UNTESTED)
        trained = np.zeros((len(self._queues), len(record.labels)), dtype=bool)
        for fold, (training, testing) in enumerate(self._queues):
            trained[fold, training[:size]] = True
            fold_of_row[testing[: int(np.ceil(share * len(testing)))]] = fold
        rows = np.flatnonzero(trained.any(axis=0) | (fold_of_row != UNTESTED))
        splits = Splits(fold_of_row[np.newaxis, rows], len(trained), trained[:, rows])
        digest = hashlib.sha256(fold_of_row.tobytes() + trained.tobytes()).hexdigest()
        return replace(
            record,
            digest=digest,
            labels=record.labels[rows],
            groups=None if record.groups is None else record.groups[rows],
            source_rows=rows,
            splits=splits,
            findings=(),
            profile={},
            sample_size=int(trained.sum(axis=1).max()),
        )

    def _share_tested(self, size: int) -> float:
        """At most half, so that the other test rows have no part in the choice."""
        available = sum(len(testing) for _, testing in self._queues)
        wanted = max(2 * size, _TESTED_ROWS, _TESTED_CASES / self._case_share)
        return min(wanted / available, 0.5)

    @cached_property
    def _queues(self) -> list[tuple[Ints, Ints]]:
        """For each fold, its training and its test rows, in the order of their taking."""
        labels = self._record.labels
        turns = np.random.default_rng([self._seed, STEP, 0]).permutation(len(labels))
        folds = (spares_test_rows(self._record) and self._inner_folds()) or self._merged_folds()
        return [(_stratified(a, labels, turns), _stratified(b, labels, turns)) for a, b in folds]

    def _merged_folds(self) -> list[tuple[Ints, Ints]]:
        splits, folds = self._record.splits, []
        for half in np.array_split(np.arange(splits.n_folds), min(splits.n_folds, 2)):
            trained, tested = _merged(splits, half)
            if len(np.unique(self._record.labels[trained])) < 2:  # as when each site has one class
                trained, tested = _merged(splits, half[:1])
            folds.append((trained, tested))
        return folds

    def _inner_folds(self) -> list[tuple[Ints, Ints]]:
        training = Sample.of(self._dataset).take(self._record.splits.train(0))
        folds = training.inner_folds(2, self._seed)
        return [(part.index, training.index[held_out]) for part, held_out in folds]


def spares_test_rows(record: DatasetRecord) -> bool:
    """Whether samples come from the training rows alone.

    Finalists that were chosen on a small test set would owe much of their scores there to luck.
    """
    return len(record.splits) == 1 and len(record.tested_rows) < _TESTED_ROWS


def on_test_rows_of(sample: DatasetRecord, entry: Entry) -> Entry:
    """An entry that was tested on all of a sample's test rows, with only its answers on those."""
    record, folds = entry.dataset, range(entry.dataset.splits.n_folds)
    rows = np.concatenate([record.test_rows[fold] for fold in folds])
    rows = record.source_rows[rows] if record.sample_size else rows
    answers = [entry.folds[fold].prediction for fold in folds]
    labels = np.concatenate([each.labels for each in answers])
    parts = [scores for each in answers if (scores := each.scores) is not None]
    scores = np.concatenate(parts) if len(parts) == len(answers) else None
    is_probability, order = all(each.is_probability for each in answers), rows.argsort()

    def result(tested: Ints) -> FoldResult:
        at = order[rows.searchsorted(sample.source_rows[tested], sorter=order)]
        prediction = Prediction(labels[at], None if scores is None else scores[at], is_probability)
        return FoldResult(prediction, 0.0, 0.0, {}, ())

    return replace(entry, dataset=sample, folds=dict(enumerate(map(result, sample.test_rows))))


def _merged(splits: Splits, folds: Ints) -> tuple[Ints, Ints]:
    """The rows that all these folds train on, and those that any of them tests."""
    tested = np.isin(splits.fold_of_row[0], folds)
    trained = ~tested if splits.trained is None else splits.trained[folds].all(axis=0)
    return np.flatnonzero(trained), np.flatnonzero(tested)


def _stratified(rows: Ints, labels: Ints, turns: Ints) -> Ints:
    """These rows, in an order whose every beginning has the classes in proportion."""
    rows = rows[np.argsort(labels[rows] * len(turns) + turns[rows])]
    sizes = np.bincount(labels[rows])
    rank = np.arange(len(rows)) - (sizes.cumsum() - sizes)[labels[rows]]
    place = np.where(rank < _ASSURED, rank - _ASSURED, (rank + 0.5) / sizes[labels[rows]])
    return rows[np.argsort(place, kind="stable")]


def _rounded(size: float) -> int:
    """To two digits, since people will read it."""
    return max(int(float(f"{size:.2g}")), 1)
