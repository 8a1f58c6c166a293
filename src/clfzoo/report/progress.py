"""What stderr shows while a comparison runs."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bar
from rich.table import Column

from clfzoo.data.notes import counted
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.registry import find
from clfzoo.report.text import duration, harmless, score
from clfzoo.runner.runner import Progress, Watcher
from clfzoo.weka.shortening import without_packages

# A run that ends sooner than this goes straight to its table.
_QUIET_SECONDS, _QUIET_SECONDS_WITH_BAR = 5.0, 30.0


@contextmanager
def progress_display(experiment: Experiment, *, enabled: bool) -> Iterator[Watcher]:
    if not enabled:
        yield Watcher()
        return
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, force_jupyter=False)
    bar = Bar(
        BarColumn(20),
        TaskProgressColumn(),
        TextColumn("{task.fields[left]}", style="dim"),
        TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1)),
        console=console,
        transient=True,
        expand=True,
        refresh_per_second=5,
        redirect_stdout=False,
        disable=not console.file.isatty(),
    )
    with nullcontext() if bar.disable else bar:  # in Rich 13, even a disabled bar ends a line
        yield _Display(experiment, bar)


class _Display(Watcher):
    """A bar on a terminal, and in a long run a line for each classifier as it finishes."""

    def __init__(self, experiment: Experiment, bar: Bar) -> None:
        self._experiment, self._bar = experiment, bar
        self._task = bar.add_task("reading the data", total=None, left="")
        self._start, self._left, self._said_compiling = monotonic(), "", False
        self._unannounced: list[Entry] = []
        self._in_sample = False

    def progressed(self, progress: Progress) -> None:
        doing = f"compiling {progress.compiling[0]}" if progress.compiling else ""
        self._left = f"{duration(max(progress.seconds_left, 1))} left"
        self._left += " in this round" * self._in_sample
        self._bar.update(
            self._task,
            description=harmless(
                without_packages(doing or ", ".join(dict.fromkeys(progress.running)))
            ),
            completed=progress.done,
            total=progress.total,
            left=self._left,
        )
        if progress.compiling and not self._said_compiling:
            self._said_compiling = True
            self._bar.console.print("Compiling. Later runs start from the compiled code.")
        quiet = _QUIET_SECONDS if self._bar.disable else _QUIET_SECONDS_WITH_BAR
        while self._unannounced and monotonic() - self._start > quiet:
            self._bar.console.print(
                self._line(self._unannounced.pop(0)), style="dim", soft_wrap=True
            )

    def began(self, entries: list[Entry]) -> None:
        record, count = entries[0].dataset, len({e.classifier for e in entries if not e.failure})
        line = f"Running {counted(count, 'classifier')} on all rows."
        if record.sample_size:
            line = f"Trying {counted(count, 'classifier')} on {record.sample_size:,} training rows."
        if record.sample_size or self._in_sample:
            self._bar.console.print(
                harmless(self._where(record) * bool(record.sample_size) + line), style="dim"
            )
        self._in_sample = bool(record.sample_size)

    def finished(self, entry: Entry) -> None:
        if not entry.dataset.sample_size:
            self._unannounced.append(entry)

    def _where(self, record: DatasetRecord) -> str:
        return f"{record.name}: " if len(self._experiment.data) > 1 else ""

    def _line(self, entry: Entry) -> str:
        name = (
            self._where(entry.dataset)
            + without_packages(entry.classifier)
            + (f" ({entry.variant})" if self._experiment.with_ else "")
        )
        outcome = str(entry.status)
        if entry.status == "ok":
            measure = find("measures", self._experiment.ranking_measure(entry.dataset.target))
            outcome = f"{measure.title or measure.name} {score(Scorecard(entry).mean(measure))}"
        return harmless(
            f"{name:<24} {outcome}" + (f"  ({self._left})" if self._bar.disable else "")
        )
