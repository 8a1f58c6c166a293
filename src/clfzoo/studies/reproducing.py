"""Rerun a paper: its figures, our run of its protocol, and the same without leaks."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from clfzoo.evaluation.options import FOR_REPRODUCE
from clfzoo.options import takes_options
from clfzoo.registry import find
from clfzoo.studies.catalogue import study_keys
from clfzoo.studies.claims import judge
from clfzoo.studies.leaks import CAUSES
from clfzoo.studies.running import Pair, Runner
from clfzoo.studies.study import Figure, Key, Study

SCORES = ["published", "paper_protocol", "leak_free"]
COLUMNS = [*Key._fields, "measure", *SCORES, "leaks", "cause", "published_gap"]
CLOSE = 0.02  # a published figure this near to our run of its protocol needs no explanation


@dataclass(frozen=True, eq=False)
class Reproduction:
    """What `reproduce` returns.

    Attributes
    ----------
    title : str
        The paper's.
    measure : str
        The one that the paper ranks by.
    table : DataFrame
        A row for each `dataset`, `variant`, `classifier` and `measure`, with the scores
        `published`, `paper_protocol` and `leak_free`. `leaks` and `cause` explain the gap between
        the last two, and `published_gap` one of over 0.02 between the first two.
    verdicts : DataFrame
        `claim`, `dataset`, `measure`, `verdict` and `evidence`.
    protocols : dict
        For each dataset, the rows, folds and trials that were used.
    notes : list of str
        What was cut or skipped.
    """

    title: str
    measure: str
    table: pd.DataFrame
    verdicts: pd.DataFrame
    protocols: dict[str, list[str]]
    notes: list[str]

    def __repr__(self) -> str:
        table = self.table.loc[:, :"leaks"].to_string(index=False, float_format="%.3f")
        verdicts = (f"{v.verdict}: {v.claim} ({v.dataset})" for v in self.verdicts.itertuples())
        return "\n".join([self.title, table, *verdicts, *self.notes])


@takes_options(*FOR_REPRODUCE)
def reproduce(
    study: str,
    *,
    quick: bool = False,
    out: str | os.PathLike[str] | None = None,
    progress: bool = True,
    **options: Any,
) -> Reproduction:
    """Rerun one of the papers, with and without its leaks.

    Parameters
    ----------
    study : str
        One that `clfzoo list studies` names.
    {options}
    quick : bool
        Cut the repeats, tuning trials, rows and the slowest classifiers.
    out : path, optional
        Keep the runs in this folder. The same call resumes them.
    progress : bool
        Show progress on stderr.

    Returns
    -------
    Reproduction
        A part whose dataset or plugin is missing is skipped, and `notes` gives the remedy.
    """
    plan = Study.of(study_keys(study), quick=quick, **options)
    runner = Runner(None if out is None else Path(out).expanduser(), progress)
    if plan.cuts:
        runner.notes.append(f"This is a quick run, which cuts: {', '.join(plan.cuts)}.")
    for number, part in enumerate(plan.parts, start=1):
        runner.run(number, part)
    honest = {key: pair.leak_free for key, pair in runner.pairs.items()}
    verdicts = [
        (claim.text, dataset, claim.measure, *judge(claim, dataset, honest))
        for claim in plan.claims
        for dataset in claim.data
    ]
    return Reproduction(
        plan.citation,
        plan.parts[0].experiment.ranking_measure(None),
        pd.DataFrame(_rows(plan, runner.pairs), columns=COLUMNS),
        pd.DataFrame(verdicts, columns=["claim", "dataset", "measure", "verdict", "evidence"]),
        dict(runner.protocols),
        list(dict.fromkeys([*runner.notes, *_failures(runner.pairs)])),
    )


def _rows(study: Study, pairs: dict[Key, Pair]) -> Iterator[list[Any]]:
    """A dataset's rows stay together. A published figure shows even if its part was skipped."""
    figures = {
        (Key(figure.data, variant, figure.classifier), figure.measure): figure
        for figure in study.published
        for variant in figure.variants
    }
    datasets = [name for part in study.parts for name in part.experiment.data]
    cells = [(key, measure) for key in pairs for measure in study.parts[0].experiment.measures]
    cells = list(dict.fromkeys([*cells, *figures]))
    for key, measure in sorted(cells, key=lambda cell: datasets.index(cell[0].dataset)):
        figure, pair = figures.get((key, measure)), pairs.get(key)
        published = figure.value if figure else math.nan
        if pair is None:
            yield [*key, measure, published, math.nan, math.nan, "", "Skipped.", ""]
            continue
        paper, leak_free = _scores(pair, measure)
        causes = [CAUSES[leak] for leak in pair.leaks] or ["We see no leak in the protocol."]
        cause, gap = _trouble(pair) or " ".join(causes), _published_gap(study, figure, paper)
        yield [*key, measure, published, paper, leak_free, " ".join(pair.leaks), cause, gap]


def _scores(pair: Pair, measure: str) -> tuple[float, float]:
    """The leaky score is withheld wherever there is no honest one to stand beside it."""
    paper, leak_free = (
        card.mean(find("measures", measure)) if card.entry.status == "ok" else math.nan
        for card in (pair.paper, pair.leak_free)
    )
    return math.nan if math.isnan(leak_free) else paper, leak_free


def _published_gap(study: Study, figure: Figure | None, paper: float) -> str:
    if figure is None or not abs(figure.value - paper) > CLOSE:
        return ""
    return figure.note or study.gap


def _trouble(pair: Pair) -> str:
    entries = (card.entry for card in (pair.leak_free, pair.paper))
    return next((f"{e.status}: {e.reason}" for e in entries if e.status != "ok"), "")


def _failures(pairs: dict[Key, Pair]) -> Iterator[str]:
    for key, pair in pairs.items():
        if trouble := _trouble(pair):
            yield f"{key.classifier} ({key.variant}) on {key.dataset} {trouble}"
