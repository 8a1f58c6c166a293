"""Fitting one classifier, with its steps, to all the rows."""

import os
from pathlib import Path
from typing import Any

from clfzoo.core.held_out import collecting_held_out
from clfzoo.core.learner import child_seeds
from clfzoo.core.odds_ratios import with_intervals
from clfzoo.core.sample import Sample
from clfzoo.data.audit.identifiers import named_like_id
from clfzoo.data.dataset import Dataset
from clfzoo.errors import InputError
from clfzoo.evaluation.candidates import Candidate, candidates_of
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.options import FOR_TRAIN
from clfzoo.evaluation.sources import open_dataset
from clfzoo.models.expectation import expected_scores
from clfzoo.models.from_run import chosen_from
from clfzoo.models.predictor import reference_rows
from clfzoo.models.row_sketch import RowSketch
from clfzoo.models.saving import model_destination
from clfzoo.models.trained import TrainedModel
from clfzoo.options import takes_options
from clfzoo.runner.run_folder import is_run_folder, load_run
from clfzoo.runner.tasks import failure_of

DEFAULT_CLASSIFIER = "auto"
Out = str | os.PathLike[str] | None


class TrainingError(RuntimeError):
    """The classifier, or one of its steps, failed."""


@takes_options(*FOR_TRAIN)
def train(
    data: Any,
    *given: Any,
    classifier: Any = None,
    dataset: str | None = None,
    out: Out = None,
    **options: Any,
) -> TrainedModel:
    """Audit the data as `compare` does, and fit a classifier to all of it.

    Parameters
    ----------
    data : path, str, DataFrame or array
        A file, a dataset's name or a table. Given a run folder, it trains that run's winner, with
        its data options and steps.
    *given
        The table's labels, the classifier, or both: `train(X, y, "j48")`, `train(frame, "j48")`.
    classifier : str or estimator
        Named as for `compare`, or a scikit-learn estimator. [default: auto]
    {options}
    dataset : str, optional
        Which of a run folder's datasets, if it has several.
    out : path, optional
        Save the model there.

    Returns
    -------
    TrainedModel
    """
    if given and (len(given) + (classifier is not None) > 1 or _are_labels(given[0])):
        if options.get("target") is not None:
            raise InputError("Give the labels or the target column, not both.")
        options["target"], given = given[0], given[1:]
    classifier, *spare = [*given, classifier] if classifier is not None or not given else given
    if spare:
        raise InputError("train takes the data, its labels and one classifier. Name the rest.")
    if isinstance(data, str | os.PathLike) and is_run_folder(folder := Path(data).expanduser()):
        if given_options := [name for name, value in options.items() if value is not None]:
            raise InputError(
                f"A run folder brings its own options, so leave out {given_options[0]}."
            )
        return train_from(Comparison(load_run(folder)), classifier, None, dataset, out)
    if dataset is not None:
        raise InputError("--dataset chooses among those of a run folder.")
    classifier = DEFAULT_CLASSIFIER if classifier is None else classifier
    experiment = Experiment.of(options | {"data": [data], "classifiers": [classifier]})
    try:
        _, *others = candidates_of(experiment)
    except InputError:
        if isinstance(classifier, str) and classifier in getattr(data, "columns", ()):
            raise InputError(f"To predict the column, write target={classifier!r}.") from None
        raise
    if others:
        raise InputError(
            f"A model holds one classifier, and {classifier!r} names {len(others) + 1}. "
            "Choose one with `clfzoo compare`."
        )
    if out is not None:
        model_destination(out)
    rows = open_dataset(data, experiment.data_options)
    (candidate,) = candidates_of(experiment, rows.schema.target)
    return _fitted(candidate, rows, experiment, out)


def train_from(
    comparison: Comparison, classifier: Any, variant: str | None, dataset: str | None, out: Out
) -> TrainedModel:
    """See `Results.train`."""
    if out is not None:
        model_destination(out)
    candidate, rows = chosen_from(comparison, classifier, variant, dataset)
    return _fitted(candidate, rows, comparison.experiment, out)


def _fitted(
    candidate: Candidate, dataset: Dataset, experiment: Experiment, out: Out
) -> TrainedModel:
    label = candidate.recipe.label
    try:
        with with_intervals(), collecting_held_out() as offers:
            model = candidate.build().learn(Sample.of(dataset), *child_seeds(experiment.seed, 1))
    except InputError:
        raise
    except Exception as error:
        raise TrainingError(f"{label} failed. {failure_of(error).reason}") from error
    reference = reference_rows(dataset.values)
    trained = TrainedModel(
        model,
        dataset.schema,
        label,
        candidate.definition,
        dataset.n_rows,
        reference,
        dataset.findings,
        (*dataset.id_columns, *filter(named_like_id, map(str, experiment.drop))),
        subjects=dataset.subjects,
        seen=(RowSketch.of(dataset, "trained"),),
        expected=expected_scores(model, offers) if offers else (),
    )
    if out is not None:
        trained.save(out)
    return trained


def _are_labels(given: Any) -> bool:
    """An array, a Series or a list. A list of one is a classifier's name."""
    return hasattr(given, "__array__") or (isinstance(given, list | tuple) and len(given) > 1)
