"""Which tasks a free slot takes next."""

from dataclasses import dataclass, field

from clfzoo.evaluation.candidates import Candidate
from clfzoo.evaluation.records import Entry
from clfzoo.runner.tasks import Workload

_BATCH_SECONDS = 0.1


@dataclass(eq=False)
class Job:
    """The tasks of one candidate on one dataset."""

    entry: Entry
    candidate: Candidate
    workload: Workload
    waiting: list[int] = field(default_factory=list)
    running: int = 0
    task_seconds: float = 0.0  # a guess, until a task has finished

    def queue(self) -> None:
        splits = range(len(self.workload.splits))
        self.waiting = [split for split in splits if split not in self.entry.folds]
        self.update()

    def update(self) -> None:
        """Take account of the entry's new folds, or its failure."""
        entry, tuning = self.entry, self.candidate.tuning
        if entry.failure:
            self.waiting = []
        if entry.folds:
            self.task_seconds = (entry.fit_seconds + entry.predict_seconds) / len(entry.folds)
        else:
            fits = 1 + 2 * tuning.trials if tuning else 1
            self.task_seconds = fits * self.candidate.recipe.estimated_seconds(self.workload.shape)

    @property
    def on_trial(self) -> bool:
        """Its first task is running, and may be compiling what the others need, or hanging."""
        return self.running > 0 and not self.entry.folds

    def may_compile_with(self, other: "Job") -> bool:
        """Whether it is yet to be tried, and may need the kernels that the other is compiling."""
        ours, theirs = self.candidate.recipe, other.candidate.recipe
        is_akin = ours.base is not None or ours.spec.family == theirs.spec.family
        return is_akin and not self.entry.folds


def next_tasks(jobs: list[Job], slot: int, n_slots: int) -> tuple[Job, list[int]] | None:
    """Take tasks of the cheapest job.

    A slot keeps to its own splits while any wait, since its worker holds their shared work.
    """

    def own(job: Job) -> list[int]:
        return [split for split in job.waiting if split % n_slots == slot]

    def order(job: Job) -> tuple[bool, bool, float]:
        return job.on_trial, any(map(job.may_compile_with, on_trial)), job.task_seconds

    on_trial = [job for job in jobs if job.on_trial]
    waiting = sorted((job for job in jobs if job.waiting), key=order)
    if not waiting:
        return None
    job = next((job for job in waiting if not job.on_trial and own(job)), waiting[0])
    count = int(_BATCH_SECONDS / max(job.task_seconds, 1e-6)) if job.entry.folds else 1
    others = job.waiting[len(job.waiting) // 2 :][::-1]  # from the end that their slots reach last
    splits = (own(job) or others)[: max(count, 1)]
    job.waiting = [split for split in job.waiting if split not in splits]
    job.running += len(splits)
    return job, splits


def seconds_left(jobs: list[Job], n_slots: int, time_limit: float) -> float:
    def needs(job: Job) -> float:
        n_tasks = len(job.waiting) + job.running
        doomed = n_tasks and not job.entry.folds and 0 < time_limit < job.task_seconds
        return time_limit if doomed and not job.candidate.tuning else job.task_seconds * n_tasks

    return sum(map(needs, jobs)) / n_slots
