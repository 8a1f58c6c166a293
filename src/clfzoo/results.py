"""The public face of a comparison."""

import io
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import Console

from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import Experiment
from clfzoo.evaluation.records import DatasetRecord, Entry, Run
from clfzoo.evaluation.statistics.ranks import Ranking
from clfzoo.registry import MeasureSpec
from clfzoo.report import tables
from clfzoo.report.baseline import baseline_tests
from clfzoo.report.conclusions import n_marked_across
from clfzoo.report.details import per_class
from clfzoo.report.sites import site_frame
from clfzoo.report.terminal import comparison_view

if TYPE_CHECKING:
    from clfzoo.models.trained import TrainedModel


class Results:
    """What `compare`, `run` and `load` return. `print` shows the table and the answer.

    Start with `summary`, `best` and `train`. Most tables name their rows by `dataset`, `variant`
    and `classifier`, where `variant` is "plain" or an item of `with_`. Repeats, folds and rows
    count from 0.
    """

    def __init__(self, run: Run) -> None:
        self.comparison = Comparison(run)

    @property
    def experiment(self) -> Experiment:
        """The data and the options."""
        return self.comparison.experiment

    @property
    def entries(self) -> list[Entry]:
        """One for each dataset, variant and classifier, in the order given, for `paired_test`."""
        return self.comparison.entries

    @property
    def versions(self) -> dict[str, str]:
        """Those of Python, the libraries and the plugins."""
        return self.comparison.versions

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each dataset, variant and classifier, best first.

        `status` says whether it finished, and `reason` why not. Each measure has its mean and its
        `_sd` over the folds. `tied_with_best` says that it could be the best, with `p_vs_best`.
        `rows` is how many rows were scored, and the times are `fit_seconds` and `predict_seconds`.
        On a large table, one that is `screened` has the scores and times of its last sample.
        """
        return tables.summary(self.comparison)

    @cached_property
    def folds(self) -> pd.DataFrame:
        """A row for each `repeat` and `fold` of each classifier that finished.

        It has the measures and the times, and any `selected` columns, tuned `parameters`,
        `threshold`, `site` or `period`. Parameters of `{}` mean that the defaults won.
        """
        return tables.folds(self.comparison)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row for each classifier and test row.

        The columns are `repeat`, `fold`, `row`, `actual`, `predicted`, and for each class
        `probability_LABEL`, or `score_LABEL` from a classifier that gives no probabilities.
        """
        return tables.predictions(self.comparison)

    @cached_property
    def splits(self) -> pd.DataFrame:
        """The test rows of each fold: `dataset`, `repeat`, `fold` and `row`."""
        return tables.splits(self.comparison)

    @cached_property
    def findings(self) -> pd.DataFrame:
        """What was noticed in the data or while fitting, and what was done about it.

        The columns are `dataset`, `kind`, `column` and `message`.
        """
        return tables.findings(self.comparison)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """Each `class` against the rest.

        It has `rows`, `precision`, `recall`, `specificity`, `f_measure`, `mcc`, `roc_auc` and
        `pr_auc`.
        """
        return per_class(self.comparison)

    @cached_property
    def selections(self) -> pd.DataFrame:
        """In how many of the training `folds` each `feature` was `selected`, and that `share`."""
        return tables.selections(self.comparison)

    @cached_property
    def winners(self) -> pd.DataFrame:
        """Each dataset's best classifier, with its `score` in the `measure` that ranks.

        `corrected` is the score to expect, from `low` to `high`. `chance` is the baseline, and
        `beats_chance` says whether the whole interval beats it. `n_tied` others could be the best.
        """
        return tables.winners(self.comparison)

    @cached_property
    def variant_tests(self) -> pd.DataFrame:
        """Each classifier's variant against its plain form, in the measure that ranks.

        The columns are `plain`, `score`, `change`, `p_value`, `p_holm` and `effect`: 1 for better,
        -1 for worse and 0 for undecided. `roc_auc`, `brier` and `observed_expected`, each also with
        `_plain`, show what else the variant changed.
        """
        return tables.variant_tests(self.comparison)

    @cached_property
    def baseline_tests(self) -> pd.DataFrame:
        """Under `baseline=`: each classifier against that one.

        The columns are `measure`, `score`, `difference`, `p_value`, `effect`, and the `wins`,
        `ties` and `losses` over the datasets.
        """
        return baseline_tests(self.comparison)

    @cached_property
    def mean_ranks(self) -> pd.DataFrame:
        """Over several datasets: each classifier's `mean_rank` and `tied_with_best`."""
        return tables.mean_ranks(self.comparison)

    @property
    def ranking(self) -> Ranking | None:
        """Friedman's `statistic`, its `p_value` and the `critical_difference`, over datasets."""
        return self.comparison.ranking

    @cached_property
    def sites(self) -> pd.DataFrame:
        """Under `site=` or `time=`: each classifier's scores at each `site` or period.

        It has `rows`, `positives`, and each shown measure with its 95% `_low` and `_high`.
        """
        return site_frame(self.comparison)

    @property
    def best(self) -> str | None:
        """The winner's name, or None if none beats chance. Over several datasets, by mean rank."""
        comparison = self.comparison
        if len(comparison.datasets) == 1:
            winner = comparison.winner_on(comparison.datasets[0])
            return winner.classifier if winner else None
        return self.ranking.names[0][1] if self.ranking and n_marked_across(comparison) else None

    def train(
        self,
        classifier: Any = None,
        *,
        variant: str | None = None,
        dataset: str | None = None,
        out: str | os.PathLike[str] | None = None,
    ) -> "TrainedModel":
        """Fit the winner to all the rows, with the comparison's data options, steps and tuning.

        The data is read again, and refused if it has changed. Rows of `test=` are not trained on.

        Parameters
        ----------
        classifier : str or estimator, optional
            Another classifier, in place of the winner.
        variant : str, optional
            "plain", or one of `with_`. By default, the one in which the classifier did best.
        dataset : str, optional
            Its name, if there are several.
        out : path, optional
            Save the model there.

        Returns
        -------
        TrainedModel
            Ready to predict new rows.
        """
        from clfzoo.models.training import train_from

        return train_from(self.comparison, classifier, variant, dataset, out)

    def measure_of(self, record: DatasetRecord) -> MeasureSpec:
        """Return the measure that ranks on an entry's `dataset`."""
        return self.comparison.measure_of(record)

    def write_report(self, folder: str | os.PathLike[str]) -> Path:
        """Write report.html, and its figures as SVG and PNG.

        Parameters
        ----------
        folder : path
            It is made if need be.

        Returns
        -------
        Path
            That of report.html.
        """
        from clfzoo.report.writing import write_report  # Matplotlib is slow to import

        return write_report(self.comparison, Path(folder).expanduser())

    def __repr__(self) -> str:
        console = Console(file=io.StringIO(), record=True, width=100, force_jupyter=False)
        console.print(comparison_view(self.comparison), crop=False)
        return console.export_text().rstrip()

    def _repr_html_(self) -> str:
        from clfzoo.report.page import notebook_view

        return notebook_view(self.comparison)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a comparison.

    Attributes
    ----------
    results : Results
        What had finished.
    """

    def __init__(self, results: Results) -> None:
        self.results = results
