"""What a comparison keeps: a record of each dataset, and an entry for each candidate on it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from clfzoo.arrays import Ints
from clfzoo.core.learner import Prediction
from clfzoo.core.splits import Splits
from clfzoo.data.dataset import Dataset, Finding, Target
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.resampling import Resampling

Status = Literal["ok", "screened", "failed", "timed-out", "skipped"]


class FoldResult(NamedTuple):
    prediction: Prediction  # for the split's test rows, in order
    fit_seconds: float
    predict_seconds: float
    details: dict[str, Any]
    notices: tuple[str, ...]


class Failure(NamedTuple):
    status: Status
    reason: str


class Stop(NamedTuple):
    """Where screening left a classifier."""

    sample: str  # the digest of its last sample
    could_win: bool  # it had a fair chance on all rows, but cost too much for it


@dataclass(frozen=True, eq=False)
class DatasetRecord:
    """A dataset without its feature values, which a run folder never holds."""

    name: str
    digest: str
    n_columns: int
    target: Target
    labels: Ints
    groups: Ints | None
    source_rows: Ints  # positions among the input's rows or, for a sample, in the whole record
    resampling: Resampling
    splits: Splits
    findings: tuple[Finding, ...]
    profile: dict[str, Any]
    sample_size: int = 0  # for a sample that screens: the rows that a fold trains on

    @classmethod
    def of(cls, dataset: Dataset, experiment: Experiment) -> "DatasetRecord":
        """Split a dataset as the experiment says."""
        from clfzoo.evaluation.profile import profile_of  # pandas, which workers do without

        splits, findings = experiment.resampling.split(dataset, experiment.seed)
        own = experiment.resampling.own_rows(splits)
        return cls(
            dataset.name,
            digest_of(dataset),
            len(dataset.schema.columns),
            dataset.schema.target,
            dataset.labels,
            dataset.groups,
            dataset.source_rows,
            experiment.resampling,
            splits,
            (*dataset.findings, *findings),
            profile_of(dataset if len(own) == dataset.n_rows else dataset.take(own)),
        )

    @cached_property
    def own_labels(self) -> Ints:
        """Without those of a supplied table of test rows."""
        return self.labels[self.resampling.own_rows(self.splits)]

    @cached_property
    def test_rows(self) -> list[Ints]:
        """For each split, the positions of its test rows."""
        return [self.splits.test(split) for split in range(len(self.splits))]

    @cached_property
    def test_labels(self) -> list[Ints]:
        return [self.labels[rows] for rows in self.test_rows]

    @cached_property
    def tested_rows(self) -> Ints:
        """The positions of all the rows that a repeat tests."""
        return np.flatnonzero(self.splits.fold_of_row[0] >= 0)

    @cached_property
    def tested_labels(self) -> Ints:
        return self.labels[self.tested_rows]

    @cached_property
    def has_one_class_folds(self) -> bool:
        """Whether every class has rows in a fold of that class alone, which gives no AUC."""
        alone = {int(labels[0]) for labels in self.test_labels if labels.min() == labels.max()}
        return len(alone) == np.count_nonzero(np.bincount(self.tested_labels))


def digest_of(dataset: Dataset) -> str:
    """A hash of all that decides the predictions. Run folders hold it, so it must not change."""
    columns = [(column.name, column.values) for column in dataset.schema.columns]
    target = dataset.schema.target
    digest = hashlib.sha256(ascii((columns, target.classes, target.positive)).encode())
    arrays = (dataset.values, dataset.labels, dataset.weights, dataset.groups, dataset.source_rows)
    for array in (*arrays, dataset.origin and dataset.origin.keys):
        digest.update(b"" if array is None else np.ascontiguousarray(array).data)
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Entry:
    """One candidate on one dataset, with the folds that it has finished."""

    dataset: DatasetRecord
    variant: str
    classifier: str
    definition: str
    folds: Mapping[int, FoldResult] = field(default_factory=dict)  # by split
    failure: Failure | None = None
    time_limit: float = 0.0  # in force when it failed
    samples: Mapping[str, "Entry"] = field(default_factory=dict)  # by the digest of each sample
    stop: Stop | None = None

    @property
    def key(self) -> tuple[str, str, str]:
        return self.dataset.name, self.variant, self.classifier

    @property
    def status(self) -> Status:
        if self.failure:
            return self.failure.status
        if len(self.folds) == len(self.dataset.splits):
            return "ok"
        return "screened" if self.stop else "skipped"

    @property
    def has_scores(self) -> bool:
        return self.status in ("ok", "screened")

    @property
    def scored(self) -> "Entry":
        """What its scores come from: itself or, if it is screened, its entry on its last sample."""
        return self.samples[self.stop.sample] if self.stop and self.status == "screened" else self

    @property
    def reason(self) -> str:
        if self.stop and self.status == "screened":
            trained = f"Trained on a sample of {self.scored.dataset.sample_size:,} rows"
            if self.stop.could_win:
                return f"{trained}. It might have won on all rows, but that would take too long."
            return f"{trained}. It was not on course to be the best."
        if self.status == "skipped":
            return f"Stopped after {len(self.folds)} of {len(self.dataset.splits)} folds."
        return self.failure.reason if self.failure else ""

    @property
    def fit_seconds(self) -> float:
        return sum(fold.fit_seconds for fold in self.folds.values())

    @property
    def predict_seconds(self) -> float:
        return sum(fold.predict_seconds for fold in self.folds.values())


class Run(NamedTuple):
    """All that a comparison keeps, and a run folder holds."""

    experiment: Experiment
    datasets: list[DatasetRecord]
    entries: list[Entry]
    versions: dict[str, str]
