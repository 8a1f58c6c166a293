"""A task is one candidate on one split of one dataset. This is the code that carries it out."""

import pickle
import traceback
import uuid
import warnings
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from clfzoo.core.learner import Learner
from clfzoo.core.sample import Rows, Sample
from clfzoo.core.splits import Splits, split_seed
from clfzoo.core.step import Step
from clfzoo.core.timing import timed
from clfzoo.data.dataset import Dataset
from clfzoo.errors import InputError, Notice
from clfzoo.evaluation.records import Failure, FoldResult
from clfzoo.registry import Recipe, Shape
from clfzoo.steps.building import build_step

# A worker keeps each fold's shared work while the folds' rows fit in this many bytes,
_KEPT_BYTES = 250e6
# and also their copies and encodings while they fit in this many.
_ALL_KEPT_BYTES = 20e6
# Above this size of table, those do not outlast a task, even if the next has the same fold.
_LARGE_BYTES = 50e6


@dataclass(frozen=True, eq=False)
class Workload:
    dataset: Dataset
    splits: Splits
    seed: int
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    @cached_property
    def shape(self) -> Shape:
        """That of the split with the most training rows, and of a mean test set."""
        splits, schema = self.splits, self.dataset.schema
        n_tested = np.count_nonzero(splits.fold_of_row[0] >= 0) // splits.n_folds
        n_trained = self.dataset.n_rows - n_tested
        if splits.trained is not None:
            n_trained = splits.trained.sum(axis=1).max()
        n_inputs = sum(max(len(column.values or ()) - 1, 1) for column in schema.columns)
        n_classes = len(np.unique(self.dataset.labels))
        return Shape(int(n_trained), int(n_tested), len(schema.columns), n_inputs, n_classes)


class Batch(NamedTuple):
    """Tasks of one candidate, which travel together."""

    workload_key: str
    candidate: bytes  # pickled apart, so that one which cannot be unpickled fails alone
    splits: tuple[int, ...]
    time_limit: float


class Workbench:
    """A worker's state for one workload: its arrays, learners and the work that tasks share."""

    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self._whole = Sample.of(workload.dataset)
        self._learners: dict[bytes, Learner] = {}
        self._steps: dict[tuple[str, str], Step] = {}
        self._folds: OrderedDict[int, tuple[Sample, Rows]] = OrderedDict()

    def learner(self, candidate: bytes) -> Learner:
        if candidate not in self._learners:
            self._learners[candidate] = pickle.loads(candidate).build(self._step)
        return self._learners[candidate]

    def run(self, learner: Learner, split: int) -> FoldResult:
        train, test = self._fold(split)
        seed = split_seed(self.workload.seed, split)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", Notice)
            with timed() as fitting:
                model = learner.learn_for(train, seed, test)
            with timed() as predicting:
                prediction = model.predict(test)
        if prediction.scores is not None and np.isnan(prediction.scores).any():
            raise ValueError("Some of its class scores are NaN.")
        notices = tuple(dict.fromkeys(_first_line(warning.message) for warning in caught))
        return FoldResult(prediction, fitting.seconds, predicting.seconds, model.details(), notices)

    def _step(self, recipe: Recipe[Any]) -> Step:
        """Candidates share a fold's fitted steps by holding the same Step objects."""
        key = recipe.label, recipe.spec.summary
        if key not in self._steps:
            self._steps[key] = build_step(recipe)
        return self._steps[key]

    def _fold(self, split: int) -> tuple[Sample, Rows]:
        splits, size = self.workload.splits, self.workload.dataset.values.nbytes
        if self._folds and size * len(splits) > _ALL_KEPT_BYTES:
            latest = next(reversed(self._folds))
            for rows in self._folds[latest] if latest != split or size > _LARGE_BYTES else ():
                rows.release()
        if split not in self._folds:
            # Folds come round in turn, so dropping the newest spares the most.
            if self._folds and size * len(self._folds) > _KEPT_BYTES:
                self._folds.popitem()
            train = self._whole.take(splits.train(split))
            self._folds[split] = train, self._whole.unlabelled(splits.test(split))
        self._folds.move_to_end(split)
        return self._folds[split]


def failure_of(error: BaseException) -> Failure:
    if isinstance(error, InputError):
        return Failure("failed", str(error))
    described = traceback.format_exception_only(error)[0] if str(error) else type(error).__name__
    return Failure("failed", " ".join(described.split())[:500])


def _first_line(message: object) -> str:
    return next(iter(str(message).strip().splitlines()), "").rstrip(":")
