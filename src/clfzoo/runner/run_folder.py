"""The folder that `--out` names: who may write to it, and whether a run may resume in it."""

import os
import sqlite3
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock, Timeout

from clfzoo.errors import InputError, Notice, notify
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.records import DatasetRecord, Entry, Run
from clfzoo.files import is_replaceable, write_atomically
from clfzoo.options import Effect, flag_of, key_of, options_of
from clfzoo.runner.store import Store, is_store

DATABASE = "results.sqlite"
EXPERIMENT = "experiment.toml"
LOCK = ".clfzoo.lock"
_THEN = " then "


class RunFolder:
    def __init__(self, path: Path, store: Store) -> None:
        self.path, self._store, self._stored = path, store, store.read()

    @classmethod
    @contextmanager
    def held(cls, path: Path) -> Iterator["RunFolder"]:
        """Keep other runs out of the folder."""
        with _explained(path, "write to"):
            _check_no_files_of_others(path)
            with _locked(path), closing(Store(path / DATABASE)) as store:
                yield cls(path, store)

    def with_stored_choices(self, experiment: Experiment) -> Experiment:
        """A run goes on in full if it began so and, unless another is asked for, by its measure."""
        if self._stored is None:
            return experiment
        stored = self._stored.experiment
        rank_by, full = experiment.rank_by or stored.rank_by, experiment.full or stored.full
        return replace(experiment, rank_by=rank_by, full=full)

    def with_stored_names(self, records: list[DatasetRecord]) -> list[DatasetRecord]:
        """The same tables keep the names that they were stored under."""
        stored = self._stored.datasets if self._stored else []
        if [each.digest for each in stored] != [each.digest for each in records]:
            return records
        return [replace(new, name=old.name) for new, old in zip(records, stored, strict=True)]

    def resume(self, run: Run) -> Run:
        """Begin or continue the run. Return it with the folds and versions that the folder has."""
        experiment, entries = _seen_from(self.path, run.experiment), run.entries
        versions, file = run.versions, self.path / EXPERIMENT
        if self._stored:
            _check_same_run(self.path, self._stored, run)
            entries = list(_with_finished_folds(self._stored, run))
            experiment = _merged(self._stored.experiment, experiment)
            if not self._stored.experiment.full and not _covers(run, self._stored):
                experiment = replace(experiment, full=False)  # the others stay screened
            versions = _both(self._stored.versions, versions)
        self._store.begin(run._replace(experiment=experiment, entries=entries, versions=versions))
        if is_replaceable(file, self._is_as_written):
            write_atomically(file, experiment.to_toml().encode())
        else:
            notify(f"{file} was edited, so it is left as it is. It may not describe this run.")
        return run._replace(entries=entries, versions=versions)

    def save(self, entry: Entry, splits: list[int]) -> None:
        with _explained(self.path, "write to"):
            self._store.save(entry, splits)

    def save_findings(self, records: list[DatasetRecord]) -> None:
        with _explained(self.path, "write to"):
            self._store.add_findings(records)

    def _is_as_written(self, file: Path) -> bool:
        """Whether the experiment file says what the store does, with no comment added."""
        try:
            data = tomllib.loads(text := file.read_text("utf-8"))
            said = Experiment.of({"full": True, **data}).as_data()  # 0.1.0 had no such key
        except ValueError:
            return False
        stored = self._stored and self._stored.experiment.as_data()
        return said == stored and tomli_w.dumps(data) == text


def is_run_folder(path: Path) -> bool:
    return (path / DATABASE).is_file()


def load_run(path: Path) -> Run:
    with _explained(path, "read"):
        if is_run_folder(path):
            if not is_replaceable(path / DATABASE, is_store):
                raise sqlite3.DatabaseError(f"its {DATABASE} is damaged, or is not clfzoo's")
            with closing(Store(path / DATABASE)) as store:
                if run := store.read():
                    return run._replace(experiment=run.experiment.counted_from(path))
    raise InputError(f"{path} holds no run. `clfzoo compare DATA --out {path}` makes one.")


@contextmanager
def _explained(path: Path, action: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        damaged = getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB")
        remedy = (
            f"Restore {DATABASE} from a copy, or choose another folder."
            if damaged or action == "read"
            else "Check the disk's free space and the folder's permissions, then run the same"
            " command: it keeps the folds that were saved."
        )
        raise InputError(f"Cannot {action} the run folder {path}: {cause}. {remedy}") from error


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The system drops the lock when the process ends, however it ends."""
    path.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is using {path}. Wait, or choose another --out.") from None
    try:
        yield
    finally:
        lock.release()


def _check_no_files_of_others(path: Path) -> None:
    database = path / DATABASE
    if not is_replaceable(database, is_store):
        raise InputError(
            f"{path} holds a {DATABASE} that is damaged or is not clfzoo's, so it is left as it is."
            " Choose another --out."
        )
    if (path / EXPERIMENT).exists() and not (database.exists() and database.stat().st_size):
        raise InputError(
            f"{path} holds an {EXPERIMENT} that is no run's, and a run would write over it."
            " Choose another --out."
        )


def _check_same_run(path: Path, stored: Run, asked: Run) -> None:
    if difference := next(_differences(stored, asked), None):
        raise InputError(f"{path} holds another run: {difference}. Choose another --out.")
    changed = [
        f"{name} {version} (now {asked.versions[name]})"
        for name, version in stored.versions.items()
        if name in asked.versions and asked.versions[name] not in version.split(_THEN)
    ]
    if changed:
        warnings.warn(f"The run in {path} began with {', '.join(changed)}.", Notice, stacklevel=2)


def _both(stored: dict[str, str], now: dict[str, str]) -> dict[str, str]:
    """Each version that the run has gone on under, as in `2.1.3 then 2.4.6`."""
    return stored | {
        name: _THEN.join(dict.fromkeys([*stored.get(name, version).split(_THEN), version]))
        for name, version in now.items()
    }


def _differences(stored: Run, asked: Run) -> Iterator[str]:
    was, now = stored.experiment.as_data(), asked.experiment.as_data()

    def changed(effect: Effect) -> Iterator[str]:
        for each in options_of(Experiment):
            old, new = was.get(key_of(each)), now.get(key_of(each))
            if each.metadata["changes"] == effect and old != new:
                yield f"its {flag_of(each)} is {_shown(old)}, not {_shown(new)}"

    yield from changed("predictions")
    names = [sorted(record.name for record in run.datasets) for run in (stored, asked)]
    if names[0] != names[1]:
        yield f"its data is {_shown(names[0])}, not {_shown(names[1])}"
    records = {record.name: record for record in stored.datasets}
    # Repeats that a large table dropped can be made up, if every stored classifier is to run them.
    may_grow = stored.experiment.repeats is None and _covers(asked, stored)
    for record in asked.datasets:
        if records[record.name].digest != record.digest:
            yield from changed("data")
            yield f"the data in {record.name} has changed"
        had, wanted = records[record.name].splits.n_repeats, record.splits.n_repeats
        if wanted < had or (wanted > had and not may_grow):
            yield f"its --repeats is {had}, not {wanted}"
    definitions = {e.key: e.definition for e in stored.entries if e.folds or e.samples}
    for entry in asked.entries:
        if (definition := definitions.get(entry.key, entry.definition)) != entry.definition:
            yield f"its {entry.classifier} is {definition}, not {entry.definition}"


def _covers(asked: Run, stored: Run) -> bool:
    return {entry.key for entry in asked.entries} >= {entry.key for entry in stored.entries}


def _shown(value: Any) -> str:
    if value is None or value == []:
        return "unset"
    return ", ".join(value) if isinstance(value, list) else str(value)


def _with_finished_folds(stored: Run, asked: Run) -> Iterator[Entry]:
    """A failure is tried again, and a time-out only under a higher limit."""
    limit = asked.experiment.time_limit
    known = {entry.key: entry for entry in stored.entries}

    def resumed(entry: Entry, before: Entry) -> Entry:
        if before.status == "timed-out" and 0 < limit <= before.time_limit:
            entry = replace(entry, failure=before.failure, time_limit=before.time_limit)
        samples = {
            digest: resumed(replace(each, failure=None), each)
            for digest, each in before.samples.items()
        }
        return replace(entry, folds=before.folds, samples=samples)

    return (resumed(entry, known.get(entry.key, entry)) for entry in asked.entries)


def _seen_from(folder: Path, experiment: Experiment) -> Experiment:
    """Paths in an experiment file count from its folder, so that the two can move together."""

    def moved(source: Any) -> Any:
        if not isinstance(source, str | os.PathLike) or not Path(source).is_file():
            return source
        file, base = Path(source).resolve(), folder.resolve()
        return Path(os.path.relpath(file, base) if file.anchor == base.anchor else file).as_posix()

    return experiment.with_sources(moved)


def _merged(stored: Experiment, asked: Experiment) -> Experiment:
    """The folder's experiment covers every classifier and variant that it holds."""
    was, now = stored.as_data(), asked.as_data()
    for each in options_of(Experiment):
        if each.metadata["changes"] == "candidates":
            key = key_of(each)
            now[key] = was[key] + [item for item in now[key] if item not in was[key]]
    return Experiment.of(now)
