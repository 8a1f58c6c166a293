"""Growing samples of a table's training and test rows.

A sample only leaves rows out of the table's own splits. So whatever those keep apart stays apart:
subjects, sites, and the past from the future.
"""

import hashlib
from dataclasses import replace
from functools import cached_property

import numpy as np

from clfzoo.arrays import Flags, Ints
from clfzoo.core.learner import Prediction
from clfzoo.core.splits import UNTESTED, Splits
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

    The folds are merged into two, so a sample costs two fits. With one split it costs one.
    """

    def __init__(self, record: DatasetRecord, seed: int) -> None:
        self._record, self._seed = record, seed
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
        """At most half of many test rows, so that the others have no part in the choice."""
        available = len(self._record.tested_rows)
        wanted = max(2 * size, _TESTED_ROWS, _TESTED_CASES / self._case_share)
        return min(wanted / available, max(0.5, _TESTED_ROWS / 2 / available), 1)

    @cached_property
    def _queues(self) -> list[tuple[Ints, Ints]]:
        """For each merged fold, its training and its test rows, in the order of their taking."""
        record = self._record
        turns = np.random.default_rng([self._seed, STEP, 0]).permutation(len(record.labels))
        halves = np.array_split(np.arange(record.splits.n_folds), min(record.splits.n_folds, 2))
        queues = []
        for folds in halves:
            trained, tested = _merged(record.splits, folds)
            if len(np.unique(record.labels[trained])) < 2:  # as when each site has one class
                trained, tested = _merged(record.splits, folds[:1])
            queues.append(
                (
                    _stratified(trained, record.labels, turns),
                    _stratified(tested, record.labels, turns),
                )
            )
        return queues


def on_test_rows_of(sample: DatasetRecord, entry: Entry) -> Entry:
    """An entry of a larger sample, or of the whole table, with only its answers on these rows."""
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


def _merged(splits: Splits, folds: Ints) -> tuple[Flags, Flags]:
    """The rows that all these folds train on, and those that any of them tests."""
    tested = np.isin(splits.fold_of_row[0], folds)
    trained = ~tested if splits.trained is None else splits.trained[folds].all(axis=0)
    return np.asarray(trained), tested


def _stratified(is_member: Flags, labels: Ints, turns: Ints) -> Ints:
    """These rows, in an order whose every beginning has the classes in proportion."""
    rows = np.flatnonzero(is_member)
    rows = rows[np.argsort(labels[rows] * len(turns) + turns[rows])]
    sizes = np.bincount(labels[rows])
    rank = np.arange(len(rows)) - (sizes.cumsum() - sizes)[labels[rows]]
    place = np.where(rank < _ASSURED, rank - _ASSURED, (rank + 0.5) / sizes[labels[rows]])
    return rows[np.argsort(place, kind="stable")]


def _rounded(size: float) -> int:
    """To two digits, since people will read it."""
    return max(int(float(f"{size:.2g}")), 1)
