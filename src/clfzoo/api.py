"""What `import clfzoo` offers. The command line is a thin skin over these functions."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import joblib

from clfzoo.data.options import DataOptions
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.options import FOR_SELECT, Options
from clfzoo.evaluation.records import DatasetRecord, Run
from clfzoo.evaluation.sources import categories_of, locate, open_dataset
from clfzoo.options import options_of, takes_options
from clfzoo.registry import resolve_classifier, split_list
from clfzoo.report.ownership import check_page
from clfzoo.report.progress import progress_display
from clfzoo.runner.experiments import RunInterrupted, run_experiment

if TYPE_CHECKING:
    import pandas as pd

    from clfzoo.results import Results

PathLike = str | os.PathLike[str]


@takes_options(*options_of(Options))
def compare(
    *data: Any,
    out: PathLike | None = None,
    report: bool = True,
    progress: bool = True,
    **options: Any,
) -> "Results":
    """Cross-validate classifiers on the same folds, and return their predictions and scores.

    Parameters
    ----------
    *data : path, str, DataFrame or array
        Files, datasets' names or tables. One table may be followed by its labels.
    {options}
    out : path, optional
        Keep the run in this folder. The same call resumes it.
    report : bool
        With `out`, also write the HTML report.
    progress : bool
        Show progress on stderr.

    Returns
    -------
    Results
        The scores, the predictions, and which classifiers could be the best.

    Raises
    ------
    InputError
        If the data or an option cannot be used.
    Interrupted
        On Ctrl-C. It holds what had finished.

    Examples
    --------
    `classifiers` and `steps` take scikit-learn's estimators as well as names.

    >>> results = clfzoo.compare("pima", classifiers=["@trees", ExtraTreesClassifier()])
    >>> results = clfzoo.compare(X, y, with_="vote")
    """
    if len(data) == 2 and options.get("target") is None and _are_labels(data[-1]):
        data, options["target"] = data[:1], data[-1]
    given = {name: value for name, value in options.items() if _is_given(value)}
    experiment = Experiment.of({"data": data[0] if len(data) == 1 else data, **given})
    return run(experiment, out=out, report=report, progress=progress)


def run(
    experiment: Experiment | Mapping[str, Any] | PathLike,
    *,
    out: PathLike | None = None,
    report: bool = True,
    progress: bool = True,
) -> "Results":
    """Carry out a comparison that a file describes.

    Parameters
    ----------
    experiment : path or mapping
        A TOML file, or a mapping with the same keys: `data` and the options of `compare`.
    out, report, progress
        As for `compare`.

    Returns
    -------
    Results
        As from `compare`.
    """
    if isinstance(experiment, Mapping):
        experiment = Experiment.of(experiment)
    elif not isinstance(experiment, Experiment):
        experiment = Experiment.read(Path(experiment))
    folder = None if out is None else Path(out).expanduser()
    if folder is not None and report:
        check_page(folder)
    try:
        with progress_display(experiment, enabled=progress) as watcher:
            finished = run_experiment(experiment, folder, watcher)
    except RunInterrupted as interrupted:
        from clfzoo.results import Interrupted

        raise Interrupted(_results(interrupted.run)) from None
    if folder is not None and report:
        load(folder).write_report(folder)  # of all that the folder holds, from earlier runs too
    return _results(finished)


def load(folder: PathLike) -> "Results":
    """Read all that a run folder holds, even during the run. No code in it is run.

    Parameters
    ----------
    folder : path
        What `compare` was given as `out`.

    Returns
    -------
    Results
        Every classifier that was run with that folder.
    """
    from clfzoo.runner.run_folder import load_run

    return _results(load_run(Path(folder).expanduser()))


def make(name: str, **params: Any) -> Any:
    """Return any classifier as a scikit-learn estimator.

    Parameters
    ----------
    name : str
        As for `compare`, such as "bagging-j48:rounds=50" or "weka.classifiers.trees.J48 -C 0.1".
    **params
        More parameters. Those that start with `base__` go to a wrapper's classifier.

    Returns
    -------
    estimator
        Not yet fitted.

    Examples
    --------
    >>> model = clfzoo.make("bagging-j48", rounds=50, base__confidence=0.1).fit(X, y)
    """
    from clfzoo.classifiers.estimators import as_estimator

    nested = {key.replace("base__", "base."): value for key, value in params.items()}
    own = {key: nested.pop(key) for key in ("random_state", "class_weight") if key in nested}
    return as_estimator(resolve_classifier(name).with_params(nested).build()).set_params(**own)


@takes_options(*options_of(DataOptions))
def describe(data: Any, *, table_one: bool = False, **options: Any) -> Any:
    """Say how each column is read, and what the audit finds.

    Parameters
    ----------
    data : path, str, DataFrame or array
        A file, a dataset's name or a table.
    {options}
    table_one : bool
        Return only the description's `table_one`: the features by class, as a paper's Table 1.

    Returns
    -------
    Description or DataFrame
        A DataFrame with `table_one=True`.
    """
    from clfzoo.data import describing

    source = locate(data, Experiment.of({"data": [data], **options}).data_options)
    description = describing.describe(source.table, source.options, name=source.name)
    return description.table_one if table_one else description


@takes_options(*FOR_SELECT)
def select(data: Any, *, voters: Any = None, **options: Any) -> "pd.DataFrame":
    """Say which selectors choose each feature, and in how many training folds it wins their vote.

    Parameters
    ----------
    data : path, str, DataFrame or array
        A file, a dataset's name or a table.
    {options}
    voters : list or str, optional
        Names and selectors, in place of the nine.

    Returns
    -------
    DataFrame
        A row for each feature. A column for each voter, `votes` and `kept` give the vote on all the
        rows. `wins` is how many of the training `folds` kept the feature. A named dataset may add
        its `category`.
    """
    from clfzoo.core.sample import Sample
    from clfzoo.report.wording import data_line, protocol_line
    from clfzoo.steps.tally import tally
    from clfzoo.steps.vote import Vote

    experiment = Experiment.of({"data": [data], **options, "full": True})
    vote = Vote(voters=None if voters is None else split_list(voters))
    vote.check_parameters()
    dataset = open_dataset(data, experiment.data_options)
    record = DatasetRecord.of(dataset, experiment)
    # The nine voters' kernels run side by side. Anyone else's code may not be safe in threads.
    n_threads = (experiment.jobs or joblib.cpu_count()) if voters is None else 1
    table = tally(vote, Sample.of(dataset), record.splits, experiment.seed, n_threads)
    if categories := categories_of(data):
        table["category"] = [categories.get(feature, "untagged") for feature in table["feature"]]
    table.attrs = {
        "heading": [f"{dataset.name}: {data_line(record)}", protocol_line(record, experiment)],
        "findings": [finding.message for finding in record.findings],
    }
    return table


def _are_labels(given: Any) -> bool:
    """A list, or an array or a Series of any library, and so no second table."""
    return isinstance(given, list | tuple) or len(getattr(given, "shape", ())) == 1


def _is_given(value: Any) -> bool:
    return value is not None and not (isinstance(value, tuple) and not value)


def _results(run: Run) -> "Results":
    from clfzoo.results import Results  # pandas, which can load while the workers start

    return Results(run)
