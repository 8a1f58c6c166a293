"""Tables that are derived from results, as DataFrames."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clfzoo.arrays import Floats
from clfzoo.core import measures
from clfzoo.evaluation.records import Entry
from clfzoo.evaluation.results import KEY
from clfzoo.evaluation.statistics import Winner
from clfzoo.evaluation.statistics.significance import moments

if TYPE_CHECKING:
    from clfzoo.report.results import Results

_PER_CLASS = (measures.precision, measures.recall, measures.specificity, measures.f_measure)


def tests_against_best(results: "Results") -> pd.DataFrame:
    rows = [
        (*entry.key, entry in verdict.tied, verdict.p_values.get(entry, np.nan))
        for verdict in filter(None, map(results.verdict, results.datasets))
        for entry in verdict.contest.entries
    ]
    frame = pd.DataFrame(rows, columns=[*KEY, "tied_with_best", "p_vs_best"])
    return frame.astype({"tied_with_best": "boolean", "p_vs_best": float})


def winners(results: "Results") -> pd.DataFrame:
    rows = [
        (*verdict.best.key, results.rank_by.name, *verdict.winner, len(verdict.tied) - 1)
        for verdict in filter(None, map(results.verdict, results.datasets))
    ]
    return pd.DataFrame(rows, columns=[*KEY, "measure", *Winner._fields, "n_tied"])


def variant_tests(results: "Results") -> pd.DataFrame:
    rows = []
    for record in results.datasets:
        for variant in results.variants:
            for plain, varied, *test in results.changes(record, variant):
                before, after = (results.card(e).mean(results.rank_by) for e in (plain, varied))
                rows.append((*varied.key, before, after, after - before, *test))
    columns = [*KEY, "plain", "score", "change", "p_value", "p_holm", "effect"]
    return pd.DataFrame(rows, columns=columns)


def mean_ranks(results: "Results") -> pd.DataFrame:
    rows, ranking = [], results.ranking
    if ranking:
        places = enumerate(zip(ranking.names, ranking.mean_ranks, strict=True))
        rows = [(*name, rank, place < ranking.n_tied) for place, (name, rank) in places]
    return pd.DataFrame(rows, columns=[*KEY[1:], "mean_rank", "tied_with_best"])


def per_class(results: "Results") -> pd.DataFrame:
    finished = [e for d in results.datasets for e in results.ranked(d) if e.status == "ok"]
    rows = [(*entry.key, *row) for entry in finished for row in class_scores(results, entry)]
    return pd.DataFrame(rows, columns=[*KEY, "class", "rows", *(m.__name__ for m in _PER_CLASS)])


def class_scores(results: "Results", entry: Entry) -> list[tuple[Any, ...]]:
    """Each class against the rest: its label, its rows, and its mean scores over the repeats."""
    counts = np.array([each.counts for each in results.card(entry).repeats], dtype=np.float64)
    right, actual, predicted = counts.swapaxes(0, 1)
    rows = []
    for position, label in enumerate(entry.dataset.target.classes):
        tallies = measures.Tallies((right, actual, predicted), position)
        means, _, _ = moments(np.array([measure(tallies) for measure in _PER_CLASS]))
        rows.append((label, int(actual[0, position]), *means.tolist()))
    return rows


def confusion_of(results: "Results", entry: Entry) -> Floats:
    """Actual x predicted, as the mean over the repeats."""
    return np.mean([each.confusion for each in results.card(entry).repeats], axis=0)


def selections(results: "Results") -> pd.DataFrame:
    rows = []
    for record in results.datasets:
        by_variant: dict[str, list[Entry]] = {}
        for entry in results.entries:
            if entry.dataset is record:
                by_variant.setdefault(entry.variant, []).append(entry)
        for variant, entries in by_variant.items():
            if chosen := _commonest_choices(entries):
                times = Counter(dict.fromkeys(record.profile["columns"], 0))
                times.update(name for names in chosen for name in names)
                rows += [(record.name, variant, f, n, len(chosen)) for f, n in times.most_common()]
    frame = pd.DataFrame(rows, columns=[*KEY[:2], "feature", "selected", "folds"])
    return frame.assign(share=frame["selected"] / frame["folds"])


def _commonest_choices(entries: list[Entry]) -> list[tuple[str, ...]]:
    """For each fold, what the selectors chose. A wrapper may refit them on rows of its own."""
    by_split: dict[int, Counter[tuple[str, ...]]] = {}
    for entry in entries:
        for split, fold in entry.folds.items():
            if "selected" in fold.details:
                by_split.setdefault(split, Counter())[tuple(fold.details["selected"])] += 1
    return [choices.most_common(1)[0][0] for choices in by_split.values()]
