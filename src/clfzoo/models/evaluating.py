"""Scoring a trained model on labelled rows, and what `model.evaluate` returns."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from clfzoo.core.learner import Prediction
from clfzoo.core.measures import Outcomes
from clfzoo.data.dataset import Dataset, Finding
from clfzoo.data.loading import LabelledRows, load_labelled
from clfzoo.data.notes import counted, listing, quoted
from clfzoo.data.options import DEFAULTS
from clfzoo.errors import InputError, Notice
from clfzoo.evaluation.sources import locate
from clfzoo.evaluation.subgroups import subgroups_of
from clfzoo.evaluation.subjects import find_subjects
from clfzoo.evaluation.validation import Validation
from clfzoo.files import begins_like, checked_destination, checked_folder, write_file
from clfzoo.models.doubts import are_empty, influence_of, row_notes
from clfzoo.models.options import EvaluateOptions
from clfzoo.models.predictor import Predictor, reference_rows
from clfzoo.models.recalibration import RecalibratedModel, recalibrated
from clfzoo.models.row_sketch import RowSketch
from clfzoo.models.saving import model_destination, save_model
from clfzoo.report.ownership import check_figures_folder, write_figures
from clfzoo.report.validation import tables, views, wording
from clfzoo.runner.experiments import installed_versions

Trained = TypeVar("Trained", bound=Predictor)
PathLike = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Generic[Trained]):
    """A model's scores on labelled rows. `print` shows what `clfzoo evaluate` does.

    Attributes
    ----------
    summary : DataFrame
        `subgroup`, `measure`, `value`, the 95% interval's `low` and `high`, and `rows`.
    thresholds : DataFrame
        For two classes: what calling the rows at or above each threshold positive would give.
    per_class : DataFrame
        For more classes: each against the rest.
    confusion : DataFrame
        The rows of each actual class, by the predicted one.
    notes : list of str
        What a reader must know, such as that the model was trained on these rows.
    """

    validation: Validation
    model: Trained
    dataset: Dataset

    @cached_property
    def summary(self) -> pd.DataFrame:
        return tables.summary(self.validation)

    @cached_property
    def thresholds(self) -> pd.DataFrame:
        return tables.thresholds(self.validation)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        return tables.per_class(self.validation)

    @cached_property
    def confusion(self) -> pd.DataFrame:
        return tables.confusion(self.validation)

    @property
    def notes(self) -> list[str]:
        return [*wording.warnings(self.validation), *wording.notes(self.validation)]

    @cached_property
    def recalibrated(self) -> Trained:
        """A copy of the model, with its intercept and slope refitted to these rows."""
        old = self.model
        return replace(
            old,
            model=recalibrated(old.model, self.validation.outcomes, old.schema.target),
            classifier=old.classifier.removesuffix(" (recalibrated)") + " (recalibrated)",
            seen=(*old.seen, RowSketch.of(self.dataset, "recalibrated")),
            expected=(),
        )

    @property
    def recalibration_note(self) -> str:
        model = self.recalibrated.model
        assert isinstance(model, RecalibratedModel)
        return (
            f"{model.formula(self.model.schema.target)} The copy was fitted to these rows, so its "
            "scores on them are optimistic. Validate it on others."
        )

    def write_report(self, folder: PathLike) -> Path:
        """Write report.html, whose path is returned, its figures, and the tables as CSV."""
        from clfzoo.report.validation.page import report_files  # Matplotlib is slow to import

        place = _report_folder(folder)
        files = report_files(self.validation, installed_versions())
        write_figures(place, {name: files[name] for name in files if name not in views.OPENINGS})
        for name in views.OPENINGS:
            write_file((place / name).resolve(), files[name])
        return place / views.PAGE

    def __repr__(self) -> str:
        return views.plain_text(self.validation)


def evaluate(
    model: Trained, data: Any, options: EvaluateOptions, out: PathLike | None, copy: PathLike | None
) -> Evaluation[Trained]:
    """Score a model, write the report in `out`, and save a recalibrated `copy`."""
    if copy is not None:
        model_destination(copy)
    evaluation = _evaluation(model, data, options)
    if out is not None:
        _report_folder(out)
    if copy is not None:
        save_model(evaluation.recalibrated, copy)
        warnings.warn(evaluation.recalibration_note, Notice, stacklevel=4)
    if out is not None:
        evaluation.write_report(out)
    return evaluation


def _evaluation(model: Trained, data: Any, options: EvaluateOptions) -> Evaluation[Trained]:
    source = locate(data, DEFAULTS)
    rows = _predictable(
        load_labelled(source.table, model.schema, options, target=options.target, name=source.name)
    )
    group = source.options.group if options.group is None and not options.as_is else options.group
    subjects = find_subjects(rows, model.subjects, group, options.as_is)
    members = subgroups_of(rows, options.by)
    dataset, details = rows.dataset, model.model.details()
    outcomes = Outcomes.of(dataset.labels, _predicted(model, dataset), model.schema.target)
    validation = Validation(
        classifier=model.classifier,
        definition=model.definition,
        n_trained=model.n_rows,
        data_name=dataset.name,
        target=model.schema.target,
        outcomes=outcomes,
        subjects=subjects,
        members=members,
        thresholds=_thresholds(options.thresholds, outcomes),
        own_threshold=details.get("threshold", details.get("score_threshold")),
        seen=_shares_seen(model, dataset),
        findings=tuple(_findings(model, rows, subjects.numbers is None and not options.as_is)),
        seed=options.seed,
    )
    return Evaluation(validation, model, dataset)


def _findings(model: Predictor, rows: LabelledRows, found_no_subjects: bool) -> Iterator[Finding]:
    dataset = rows.dataset
    yield from dataset.findings
    influence = partial(influence_of, model.outputs, model.reference, model.n_rows)
    doubts = row_notes(model.schema.columns, dataset.values, (), model.n_rows, influence)
    if len(doubted := np.flatnonzero(doubts != "")):
        first = rows.table.locate(int(dataset.source_rows[doubted[0]]))
        quote = f": {doubts[doubted[0]]}"
        message = (
            f"The prediction is one to doubt for {counted(len(doubted), 'row')}, first on {first}"
            f"{quote}. clfzoo predict has a note on each."
        )
        yield Finding("doubt", None, message, (quote,))
    lacking = [quoted(key.column) for key in model.subjects if not rows.has(key.column)]
    if lacking and found_no_subjects:
        message = (
            f"The data lacks {listing(lacking)}, which named the subjects before, so each row "
            "counts as its own. If subjects repeat, name their column with --group."
        )
        yield Finding("no-subjects", None, message)
    if (dataset.weights != 1).any():
        yield Finding("weights", None, "The rows' weights are not used: each row counts once.")


def _predictable(rows: LabelledRows) -> LabelledRows:
    """Leave out the rows that `predict` gives no answer for."""
    dataset = rows.dataset
    if (kept := ~are_empty(dataset.values)).all():
        return rows
    if len(np.unique(dataset.labels[kept])) < 2:
        raise InputError("Fewer than two classes have rows with any value that the model can use.")
    first = rows.table.locate(int(dataset.source_rows[~kept][0]))
    message = f"Left out {counted((~kept).sum(), 'row')} with no value that the model can use"
    dataset = replace(
        dataset,
        values=dataset.values.compress(kept, axis=1),
        labels=dataset.labels[kept],
        weights=dataset.weights[kept],
        source_rows=dataset.source_rows[kept],
        findings=(*dataset.findings, Finding("empty-rows", None, f"{message}, first on {first}.")),
    )
    return replace(rows, dataset=dataset)


def _predicted(model: Predictor, dataset: Dataset) -> Prediction:
    parts = list(model.predictions(dataset.values))
    scores = [part.scores for part in parts if part.scores is not None]
    return Prediction(
        np.concatenate([part.labels for part in parts]),
        np.concatenate(scores, dtype=np.float64) if scores else None,
        parts[0].is_probability,
    )


def _thresholds(given: Sequence[Any], outcomes: Outcomes) -> list[float]:
    if given and (outcomes.scores is None or outcomes.positive is None):
        raise InputError("--thresholds needs two classes, and a model that gives scores.")
    values = pd.to_numeric(pd.Series(given, dtype=object), errors="coerce")
    low, high = (0, 1) if outcomes.is_probability else (-np.inf, np.inf)
    for text, value in zip(given, values, strict=True):
        if not low < value < high:
            kind = "probabilities between 0 and 1" if outcomes.is_probability else "numbers"
            raise InputError(f"--thresholds takes {kind}, as in 0.1,0.25, not {quoted(text)}.")
    return values.astype(float).tolist()


def _shares_seen(model: Predictor, dataset: Dataset) -> dict[str, float]:
    shares: dict[str, float] = {}
    for sketch in model.seen:
        shares[sketch.use] = max(shares.get(sketch.use, 0), sketch.share_seen(dataset))
    # A model of release 0.1.0 has no sketch, but its quantiles still give the whole table away.
    may_be_same = "trained" not in shares and dataset.n_rows == model.n_rows
    if may_be_same and np.array_equal(reference_rows(dataset.values), model.reference, True):
        shares["trained"] = 1.0
    return shares


def _report_folder(folder: PathLike) -> Path:
    check_figures_folder(place := checked_folder(folder))
    for name, opening in views.OPENINGS.items():
        checked_destination(place / name, "from `clfzoo evaluate`", begins_like(opening))
    return place
