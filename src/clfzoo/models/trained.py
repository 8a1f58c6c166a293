"""A model with the columns that it was trained on, which is all that new data needs."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from clfzoo.arrays import Floats
from clfzoo.core.learner import Prediction
from clfzoo.data.loading import NewRows, load_new_rows
from clfzoo.data.notes import counted
from clfzoo.data.options import DEFAULTS, FileOptions
from clfzoo.data.raw_table import distinct_names
from clfzoo.errors import InputError, Notice
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.sources import locate
from clfzoo.files import write_file
from clfzoo.models.doubts import are_empty, influence_of, row_notes
from clfzoo.models.explaining import explain
from clfzoo.models.explanation import Explanation
from clfzoo.models.options import EvaluateOptions, ExplainOptions, checked_options
from clfzoo.models.predictor import Predictor
from clfzoo.models.saving import graphviz_destination, read_model, save_model
from clfzoo.options import options_of, takes_options
from clfzoo.report.models import expectation_text, model_text
from clfzoo.report.text import harmless

if TYPE_CHECKING:
    from clfzoo.models.evaluating import Evaluation


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel(Predictor):
    """What `clfzoo.train` and `clfzoo.load_model` return. `print` shows its rules or tree."""

    id_columns: tuple[str, ...] = ()  # set aside in training, and copied to the predictions

    @takes_options(*options_of(FileOptions))
    def predict(self, data: Any, **options: Any) -> pd.DataFrame:
        """Predict each row. A row's answer depends on that row and the model alone.

        Parameters
        ----------
        data : path, str, array, or a pandas, Polars or Arrow table
            Its columns go by name, and are read as in training.
        {options}

        Returns
        -------
        DataFrame
            A row for each input row, with the input's index. Its columns are `row`, the ID columns,
            `predicted`, a `probability_LABEL` or `score_LABEL` for each class, and `note`. The note
            is empty unless the row is one to doubt. A row with nothing in it has no prediction.
        """
        batches, index = self._answers(data, options)
        table = pd.concat(batches, ignore_index=True)
        return table if index is None else table.set_axis(index)

    def predict_batches(self, data: Any, **options: Any) -> Iterator[pd.DataFrame]:
        """What `predict` returns, some thousands of rows at a time and without the index."""
        return self._answers(data, options)[0]

    @takes_options(*options_of(FileOptions))
    def predict_proba(self, data: Any, **options: Any) -> Floats:
        """Return each row's probability of each class.

        Parameters
        ----------
        data : path, str, array, or a pandas, Polars or Arrow table
            As for `predict`, which also says what there is to doubt about each row.
        {options}

        Returns
        -------
        ndarray of shape (rows, classes)
            The columns follow `classes`. A row with nothing in it has NaN.
        """
        table = pd.concat(self._answers(data, options)[0])
        scores = table.iloc[:, -1 - len(self.classes) : -1]
        if scores.columns.tolist() != [f"probability_{label}" for label in self.classes]:
            raise InputError(f"{self.classifier} gives no probabilities. Use predict.")
        return scores.to_numpy(np.float64, copy=True)

    @property
    def classes(self) -> tuple[Any, ...]:
        """The class labels, in the order of the columns of `predict_proba`."""
        return self.schema.target.classes

    @takes_options(*options_of(ExplainOptions))
    def explain(self, data: Any, *, label: Any = None, **options: Any) -> Explanation:
        """Estimate SHAP values for rows of the data.

        Parameters
        ----------
        data : path, str, array, or a pandas, Polars or Arrow table
            As for `predict`.
        {options}
        label : object, optional
            The class to explain. [default: the positive one]

        Returns
        -------
        Explanation
        """
        checked = checked_options(ExplainOptions, options)
        reading = {each.name: options.get(each.name) for each in options_of(FileOptions)}
        return explain(self, self.read(data, **reading), label, checked)

    @takes_options(*options_of(EvaluateOptions))
    def evaluate(
        self,
        data: Any,
        labels: Any = None,
        *,
        recalibrate: str | os.PathLike[str] | None = None,
        out: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> "Evaluation[Self]":
        """Score the model on labelled rows, with a 95% interval for every measure.

        Parameters
        ----------
        data : path, str, array, or a pandas, Polars or Arrow table
            As for `predict`, with the class column.
        labels : array, optional
            The classes, if the data lacks them.
        {options}
        recalibrate : path, optional
            Save there a copy of the model whose probabilities fit the data.
        out : path, optional
            Write the report in this folder.

        Returns
        -------
        Evaluation
        """
        from clfzoo.models.evaluating import evaluate

        if labels is not None:
            if options.get("target") is not None:
                raise InputError("Give the labels or the target column, not both.")
            options["target"] = labels
        return evaluate(self, data, checked_options(EvaluateOptions, options), out, recalibrate)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model, in place of an older model if there is one."""
        save_model(self, path)

    def save_graphviz(self, path: str | os.PathLike[str]) -> None:
        """Write a single tree in the DOT language, in place of an older drawing if there is one."""
        if (tree := self.to_graphviz()) is None:
            raise InputError(f"{self.classifier} is not a single tree. Leave out --graphviz.")
        write_file(graphviz_destination(path), f"{tree}\n".encode())

    def summary(self) -> str:
        """What `clfzoo train` prints: its size and choices, `describe`, and any expected scores."""
        details = self.model.details()
        parts = self.describe(), expectation_text(self.expected)
        description = "\n\n".join(filter(None, parts))
        return model_text(self.classifier, self.n_rows, self.schema, details, description)

    @property
    def expected_scores(self) -> pd.DataFrame | None:
        """What `auto` should score on new rows from the same source. None for another classifier.

        Its index is the `measure`. The columns are `value`, the 95% interval's `low` and `high`,
        and `by_chance`, the score of a model that ignores the columns.
        """
        return pd.DataFrame(self.expected).set_index("measure") if self.expected else None

    def describe(self) -> str | None:
        """The rules, the tree or the weights, where a person could read them."""
        return self.model.describe(self.schema)

    @property
    def coefficients(self) -> pd.DataFrame | None:
        """A logistic model's odds ratios for the positive class, or None for another model.

        The columns are `term`, `coefficient`, `odds_ratio`, and the 95% interval's `low` and
        `high`. Nominal terms add `reference`, and more than two classes add `class`. Each reason
        why an interval is missing or not valid is a Notice, and is kept in `attrs["notes"]`.
        """
        if (table := self.model.odds_ratios(self.schema)) is None:
            return None
        for note in table.notes:
            warnings.warn(note, Notice, stacklevel=2)
        return table.frame()

    def to_graphviz(self) -> str | None:
        """The model in the DOT language, if it is a single tree."""
        return self.model.graphviz(self.schema)

    def read(self, data: Any, **options: Any) -> Floats:
        """Return the model's columns x the data's rows. What was noticed becomes a Notice."""
        return self._new_rows(data, options).values

    def score_names(self, prediction: Prediction) -> list[str]:
        kind = "probability" if prediction.is_probability else "score"
        classes = () if prediction.scores is None else self.schema.target.classes
        return [f"{kind}_{label}" for label in classes]

    def _new_rows(self, data: Any, options: dict[str, Any]) -> NewRows:
        given = Experiment.of({"data": [data], **options}).data_options
        new = load_new_rows(locate(data, DEFAULTS).table, self.schema.columns, given)
        for finding in new.findings:
            warnings.warn(finding.message, Notice, stacklevel=5)
        return new

    def _answers(self, data: Any, options: dict[str, Any]) -> tuple[Iterator[pd.DataFrame], Any]:
        """Return the predictions in batches, and the input's index."""
        new = self._new_rows(data, options)
        columns = self.schema.columns
        influence = partial(influence_of, self.outputs, self.reference, self.n_rows)
        notes = row_notes(columns, new.values, new.unread, self.n_rows, influence)
        if len(doubted := np.flatnonzero(notes != "")):
            first = f"{new.table.locate(int(doubted[0]))}: {notes[doubted[0]]}"
            rows = f"{len(doubted):,} of {counted(len(notes), 'row')}"
            warnings.warn(f"There is a note on {rows}, first on {first}.", Notice, stacklevel=4)
        return self._batches(new, notes), new.table.index

    def _batches(self, new: NewRows, notes: np.ndarray) -> Iterator[pd.DataFrame]:
        is_empty, ids = are_empty(new.values), new.identifiers(self.id_columns)
        classes = pd.Series(self.classes)
        if is_empty.any() and classes.dtype.kind in "biu":
            classes = classes.convert_dtypes()  # or one blank would turn every 1 into 1.0
        start = 0
        for part in self.predictions(new.values):
            rows = np.arange(start, start := start + len(part.labels))
            labels = np.where(is_empty[rows], -1, part.labels)
            answers = {"predicted": classes.array.take(labels, allow_fill=True)}
            if part.scores is not None:
                scores = np.where(is_empty[rows], np.nan, part.scores.T)
                answers |= zip(self.score_names(part), scores, strict=True)
            answers["note"] = pd.array(notes[rows], dtype="str")
            names = distinct_names(["row", *answers, *ids])[1 + len(answers) :]
            own = {n: cells.array.take(rows) for n, cells in zip(names, ids.values(), strict=True)}
            yield pd.DataFrame({"row": rows, **own, **answers})

    def __repr__(self) -> str:
        return f"<TrainedModel: {self.classifier} for {self.schema.target.name!r}>"

    def __str__(self) -> str:
        return self.describe() or repr(self)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """A notebook shows all that `clfzoo train` does, so that no finding goes unseen."""
        findings = [f"• {harmless(finding.message)}" for finding in self.findings]
        printer.text("\n".join([self.summary(), *["\nFindings"] * bool(findings), *findings]))


def load_model(path: str | os.PathLike[str], *, trust: Any = ()) -> TrainedModel:
    """Read a file that `train` wrote.

    Parameters
    ----------
    path : path
        The model file. Load only one from a source that you trust.
    trust : list or str, optional
        More types to allow, or their full names. Loading them may run any code.

    Returns
    -------
    TrainedModel
    """
    return read_model(path, trust)
