"""From a comparison to a model, with the comparison's data options and steps."""

from dataclasses import replace

from clfzoo.data.dataset import Dataset
from clfzoo.errors import InputError, nearest
from clfzoo.evaluation.candidates import Candidate, candidates_of
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import PLAIN, Experiment, is_placeholder
from clfzoo.evaluation.records import DatasetRecord, digest_of
from clfzoo.evaluation.sources import open_for


def chosen_from(
    comparison: Comparison,
    classifier: object = None,
    variant: str | None = None,
    dataset: str | None = None,
) -> tuple[Candidate, Dataset]:
    """The winner, or the classifier that is named, and the rows to train it on."""
    record = _record(comparison, dataset)
    data = _read_again(comparison, record)
    if classifier is None:
        if (winner := comparison.winner_on(record)) is None:
            raise InputError(
                "The run has no winner, as none beats chance. To train one anyway, name it."
            )
        classifier, variant = winner.classifier, variant or winner.variant
    forms = [
        e.variant for e in comparison.ranked(record) if e.classifier == classifier and e.has_scores
    ]
    variant = variant or next(iter(forms), PLAIN)
    if variant not in (known := [PLAIN, *comparison.variants]):
        raise InputError(f"The run has no variant {variant!r}.{nearest(variant, known)}")
    return _candidate(comparison.experiment, record, classifier, variant), data


def _record(comparison: Comparison, name: str | None) -> DatasetRecord:
    records = {record.name: record for record in comparison.datasets}
    if name is None and len(records) == 1:
        return comparison.datasets[0]
    if name not in records:
        raise InputError(f"Choose one of the run's datasets with --dataset: {', '.join(records)}.")
    return records[name]


def _read_again(comparison: Comparison, record: DatasetRecord) -> Dataset:
    """A run keeps no features, so its source must still hold what it did."""
    experiment = comparison.experiment
    source = experiment.data[comparison.datasets.index(record)]
    if any(map(is_placeholder, (source, experiment.target, experiment.test))):
        raise InputError(
            "The run was given a table in Python, and its folder holds no features. Train from the"
            " results in that program, or on the table itself."
        )
    dataset = open_for(experiment, source)
    if digest_of(dataset) != record.digest:
        raise InputError(
            f"The data in {record.name} has changed since the run, so its scores no longer hold."
            " Compare again, or train on the file itself."
        )
    rows = record.resampling.own_rows(record.splits)
    return dataset if len(rows) == dataset.n_rows else replace(dataset.take(rows), origin=None)


def _candidate(
    experiment: Experiment, record: DatasetRecord, classifier: object, variant: str
) -> Candidate:
    """An estimator that the run was given has only its label. Any name can be resolved again."""
    objects = tuple(each for each in experiment.classifiers if not isinstance(each, str))

    def among(classifiers: tuple[object, ...]) -> list[Candidate]:
        found = candidates_of(replace(experiment, classifiers=classifiers), record.target)
        return [each for each in found if each.variant == variant]

    given = [each for each in among(objects) if each.recipe.label == classifier]
    candidate, *others = given or among((classifier,))
    if others:
        raise InputError(f"A model holds one classifier, and {classifier!r} names several.")
    return candidate
