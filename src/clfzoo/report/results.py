"""Results that can judge and show themselves."""

import io
import os
from functools import cached_property
from pathlib import Path

import pandas as pd
from rich.console import Console

from clfzoo.evaluation import results
from clfzoo.evaluation.candidates import PLAIN
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.statistics import (
    Change,
    Ranking,
    Verdict,
    changes_of,
    rank_across,
    verdict_of,
)
from clfzoo.report import tables
from clfzoo.report.terminal import comparison_view


class Results(results.Results):
    """A comparison, as DataFrames.

    What happened: `summary`, `folds`, `predictions`, `splits`, `findings`, `per_class` and
    `selections`. What it shows: `winners`, `variant_tests` and `mean_ranks`.
    """

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each dataset, variant and classifier, best first, tested against the best."""
        return super().summary.merge(tables.tests_against_best(self), "left", results.KEY)

    @cached_property
    def winners(self) -> pd.DataFrame:
        """Each dataset's best: its bias-corrected score, and whether that beats chance."""
        return tables.winners(self)

    @cached_property
    def variant_tests(self) -> pd.DataFrame:
        """Each classifier's variant against its plain form, in the measure that ranks."""
        return tables.variant_tests(self)

    @cached_property
    def mean_ranks(self) -> pd.DataFrame:
        """Over several datasets, best first. `ranking` holds the Friedman test."""
        return tables.mean_ranks(self)

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """Each class against the rest."""
        return tables.per_class(self)

    @cached_property
    def selections(self) -> pd.DataFrame:
        """In how many training folds the selectors, or their vote, kept each feature."""
        return tables.selections(self)

    @cached_property
    def ranking(self) -> Ranking | None:
        return rank_across(self)

    @cached_property
    def variants(self) -> list[str]:
        """Those besides the plain one."""
        return list(dict.fromkeys(e.variant for e in self.entries if e.variant != PLAIN))

    @cached_property
    def effects(self) -> dict[Entry, int]:
        """Whether each variant is measurably better than its plain form (1), or worse (-1)."""
        return {c.varied: c.effect for changes in self._changes.values() for c in changes}

    def verdict(self, record: DatasetRecord) -> Verdict | None:
        return self._verdicts[record]

    def changes(self, record: DatasetRecord, variant: str) -> list[Change]:
        return self._changes[record, variant]

    def write_report(self, folder: str | os.PathLike[str]) -> Path:
        """Write report.html, whose path is returned, and its figures as SVG and PNG."""
        from clfzoo.report.writing import write_report  # Matplotlib is slow to import

        return write_report(self, Path(folder).expanduser())

    def __repr__(self) -> str:
        console = Console(file=io.StringIO(), record=True, width=100, force_jupyter=False)
        console.print(comparison_view(self))
        return console.export_text().rstrip()

    def _repr_html_(self) -> str:
        from clfzoo.report.page import notebook_view

        return notebook_view(self)

    @cached_property
    def _verdicts(self) -> dict[DatasetRecord, Verdict | None]:
        return {record: verdict_of(self, record) for record in self.datasets}

    @cached_property
    def _changes(self) -> dict[tuple[DatasetRecord, str], list[Change]]:
        return {(d, v): changes_of(self, d, v) for d in self.datasets for v in self.variants}
