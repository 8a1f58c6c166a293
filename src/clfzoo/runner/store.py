"""A run in one SQLite file, whose transactions make each write whole or absent.

Text is JSON and arrays are in NumPy's format, so reading runs no code. A sample that screens a
large table is stored as a dataset of its own, with its entries and folds.
"""

import io
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np

from clfzoo.core.learner import Prediction
from clfzoo.core.splits import Splits
from clfzoo.data.dataset import Finding, Target
from clfzoo.errors import InputError
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.profile import withhold_rare_values
from clfzoo.evaluation.records import DatasetRecord, Entry, Failure, FoldResult, Run, Stop
from clfzoo.evaluation.shelf import Shelf
from clfzoo.files import head_of

FORMAT_VERSION = 2  # format 1 has no need of the tables `training` and `stops`, or of folds' names

_TABLES = (
    "run (id PRIMARY KEY, experiment, versions)",
    "datasets (name PRIMARY KEY, digest, about, labels, groups, source_rows, fold_of_row)",
    "training (dataset PRIMARY KEY, packed_rows)",
    "entries (dataset, variant, classifier, definition, failure, time_limit,"
    " PRIMARY KEY (dataset, variant, classifier))",
    "folds (dataset, variant, classifier, split, predicted, scores, calibrated, fit_seconds,"
    " predict_seconds, details, notices, PRIMARY KEY (dataset, variant, classifier, split))",
    "stops (dataset, variant, classifier, sample, could_win,"
    " PRIMARY KEY (dataset, variant, classifier))",
)


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._samples: set[str] = set()  # those known to be stored

    def close(self) -> None:
        self._database.close()

    def begin(self, run: Run) -> None:
        """Write all but the folds. A run keeps the datasets that it began with."""
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            if database.execute("PRAGMA user_version").fetchone()[0] == 1:
                self._replace_profiles(run.datasets)
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            for table in _TABLES:
                database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            database.execute(
                "INSERT OR REPLACE INTO run VALUES (1, ?, ?)",
                (_json(run.experiment.as_data()), _json(run.versions)),
            )
            for record in run.datasets:
                self._write_dataset(record)
            for entry in run.entries:
                self._write_entry(entry)

    def add_findings(self, records: list[DatasetRecord]) -> None:
        """Add those of a kind that the stored datasets lack. Some come only from the scores."""
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            for record in records:
                with self._about(record) as about:
                    known = {kind for kind, *_ in about["findings"]}
                    about["findings"] += [row for row in _findings(record) if row[0] not in known]

    def save(self, entry: Entry, splits: list[int]) -> None:
        """Write an entry's state, and some of its folds."""
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            if entry.dataset.sample_size and (name := _name(entry.dataset)) not in self._samples:
                self._write_dataset(entry.dataset)
                self._samples.add(name)
            self._write_entry(entry)
            database.executemany(
                "INSERT OR REPLACE INTO folds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(*_key(entry), split, *_fold_row(entry.folds[split])) for split in splits],
            )

    def read(self) -> Run | None:
        """Return all that is stored, or None if no run has begun."""
        with self._database as database:
            database.execute("BEGIN")
            if not (version := database.execute("PRAGMA user_version").fetchone()[0]):
                return None
            if version > FORMAT_VERSION:
                raise InputError(
                    f"{self._path} has format {version}, and this clfzoo reads up to format"
                    f" {FORMAT_VERSION}. Upgrade clfzoo."
                )
            try:
                return self._run(version)
            except (ValueError, KeyError, TypeError, EOFError) as error:
                raise InputError(f"{self._path} is damaged: {error}") from error

    def _run(self, version: int) -> Run:
        tables = {name for (name,) in self._database.execute("SELECT name FROM sqlite_master")}

        def rows(table: str) -> Any:
            is_absent = table in ("training", "stops") and table not in tables
            return (
                () if is_absent else self._database.execute(f"SELECT * FROM {table} ORDER BY rowid")
            )

        _, experiment, versions = rows("run").fetchone()
        experiment = Experiment.of({"full": True, **json.loads(experiment)})  # as 0.1.0 always ran
        training, shelf = dict(rows("training")), Shelf()
        datasets = {
            row[0]: _dataset_of(experiment, training.get(row[0]), *row) for row in rows("datasets")
        }
        if version == 1:
            for record in datasets.values():
                withhold_rare_values(record.profile)
        folds: dict[tuple[str, ...], dict[int, FoldResult]] = defaultdict(dict)
        for dataset, variant, classifier, split, *fold in rows("folds"):
            folds[dataset, variant, classifier][split] = _fold_of(shelf, *fold)
        stops = {tuple(key): Stop(sample, bool(may)) for *key, sample, may in rows("stops")}
        samples: dict[tuple[str, ...], dict[str, Entry]] = defaultdict(dict)
        entries = []
        for dataset, variant, classifier, definition, failure, limit in rows("entries"):
            own, failure = folds[dataset, variant, classifier], failure and json.loads(failure)
            state = (own, failure and Failure(*failure), limit)
            entry = Entry(datasets[dataset], variant, classifier, definition, *state)
            if entry.dataset.sample_size:
                samples[entry.key][entry.dataset.digest] = entry
            else:
                entries.append(entry)
        entries = [replace(e, samples=samples[e.key], stop=stops.get(e.key)) for e in entries]
        records = [record for record in datasets.values() if not record.sample_size]
        return Run(experiment, records, entries, json.loads(versions))

    def _replace_profiles(self, records: list[DatasetRecord]) -> None:
        """Those of format 1 hold values that could identify someone."""
        self._database.execute("PRAGMA secure_delete = ON")
        for record in records:
            with self._about(record) as about:
                about["profile"] = record.profile

    @contextmanager
    def _about(self, record: DatasetRecord) -> Iterator[dict[str, Any]]:
        """What is stored about a dataset, to be changed."""
        query = "SELECT about FROM datasets WHERE name = ?"
        about = json.loads(self._database.execute(query, (record.name,)).fetchone()[0])
        yield about
        query = "UPDATE datasets SET about = ? WHERE name = ?"
        self._database.execute(query, (_json(about), record.name))

    def _write_dataset(self, record: DatasetRecord) -> None:
        """Only its folds may change, which they do by gaining repeats."""
        self._database.execute(
            "INSERT INTO datasets VALUES (?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (name) DO UPDATE SET fold_of_row = excluded.fold_of_row"
            " WHERE length(excluded.fold_of_row) > length(fold_of_row)",
            _dataset_row(record),
        )
        if record.splits.trained is not None:
            trained = _blob(np.packbits(record.splits.trained, axis=1))
            self._database.execute(
                "INSERT OR IGNORE INTO training VALUES (?, ?)", (_name(record), trained)
            )

    def _write_entry(self, entry: Entry) -> None:
        self._database.execute(
            "DELETE FROM stops WHERE (dataset, variant, classifier) = (?, ?, ?)", _key(entry)
        )
        if entry.stop:
            self._database.execute(
                "INSERT INTO stops VALUES (?, ?, ?, ?, ?)", (*_key(entry), *entry.stop)
            )
        self._database.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (dataset, variant, classifier) DO UPDATE SET"
            " definition = excluded.definition, failure = excluded.failure,"
            " time_limit = excluded.time_limit",
            (
                *_key(entry),
                entry.definition,
                entry.failure and _json(entry.failure),
                entry.time_limit,
            ),
        )


def is_store(path: Path) -> bool:
    """Judged without SQLite, which may write to a database just by opening it."""
    return f"CREATE TABLE {_TABLES[0]}".encode() in head_of(path)


def _name(record: DatasetRecord) -> str:
    return f"{record.name}, sample {record.digest}" if record.sample_size else record.name


def _key(entry: Entry) -> tuple[str, str, str]:
    return _name(entry.dataset), entry.variant, entry.classifier


def _findings(record: DatasetRecord) -> list[tuple[Any, ...]]:
    return [(each.kind, each.column, each.without_cells.message) for each in record.findings]


def _dataset_row(record: DatasetRecord) -> tuple[Any, ...]:
    about = {
        "n_columns": record.n_columns,
        "n_folds": record.splits.n_folds,
        "fold_names": record.splits.names,
        "target": astuple(record.target)[:3],
        "findings": _findings(record),
        "profile": record.profile,
    }
    if record.sample_size:
        about |= {"sample_of": record.name, "sample_size": record.sample_size}
    arrays = (record.labels, record.groups, record.source_rows, record.splits.fold_of_row)
    return _name(record), record.digest, _json(about), *map(_blob, arrays)


def _dataset_of(
    experiment: Experiment,
    training: bytes | None,
    name: str,
    digest: str,
    text: str,
    *blobs: bytes | None,
) -> DatasetRecord:
    about = json.loads(text)
    labels, groups, source_rows, fold_of_row = map(_array, blobs)
    target_name, classes, positive = about["target"]
    trained = None if training is None else np.unpackbits(_array(training), 1, len(labels)) > 0
    return DatasetRecord(
        about.get("sample_of", name),
        digest,
        about["n_columns"],
        Target(target_name, tuple(classes), positive),
        labels,
        groups,
        source_rows,
        experiment.resampling,
        Splits(fold_of_row, about["n_folds"], trained, tuple(about.get("fold_names", ()))),
        tuple(Finding(*finding) for finding in about["findings"]),
        about["profile"],
        about.get("sample_size", 0),
    )


def _fold_row(fold: FoldResult) -> tuple[Any, ...]:
    labels, scores, is_probability = fold.prediction
    seconds = (fold.fit_seconds, fold.predict_seconds)
    return (
        _blob(labels),
        _blob(scores),
        is_probability,
        *seconds,
        _json(fold.details),
        _json(fold.notices),
    )


def _fold_of(
    shelf: Shelf,
    labels: bytes,
    scores: bytes | None,
    is_probability: int,
    fit: float,
    predict: float,
    details: str,
    notices: str,
) -> FoldResult:
    prediction = shelf.keep(Prediction(_array(labels), _array(scores), bool(is_probability)))
    return FoldResult(prediction, fit, predict, json.loads(details), tuple(json.loads(notices)))


def _json(value: Any) -> str:
    return json.dumps(value, default=lambda other: getattr(other, "tolist", other.__str__)())


def _blob(array: np.ndarray | None) -> bytes | None:
    if array is None:
        return None
    if array.dtype.kind == "i":
        array = array.astype(np.min_scalar_type(-int(array.max(initial=0)) - 1))
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _array(blob: bytes | None) -> Any:
    if blob is None:
        return None
    array = np.load(io.BytesIO(blob), allow_pickle=False)
    return array.astype(np.int64) if array.dtype.kind == "i" else array
