"""A comparison's tables, as DataFrames."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.evaluation.statistics.verdict import Winner
from clfzoo.registry import find

KEY = ["dataset", "variant", "classifier"]
_PRICE = ("roc_auc", "brier", "observed_expected")


def summary(comparison: Comparison) -> pd.DataFrame:
    measures = comparison.all_measures
    scores = [measure.name + suffix for measure in measures for suffix in ("", "_sd")]
    numbers = [*scores, "fit_seconds", "predict_seconds"]
    rows = []
    for record in comparison.datasets:
        verdict = comparison.verdict(record)
        for entry in comparison.ranked(record):
            card, values = comparison.card(entry), [np.nan] * len(numbers)
            test: tuple[Any, float] = (pd.NA, np.nan)
            if entry.status == "ok":
                values = [value for m in measures for value in (card.mean(m), card.sd(m))]
            elif entry.status == "screened":  # two folds give no spread worth the name
                values = [value for m in measures for value in (card.mean(m), np.nan)]
            if entry.has_scores:
                values += [entry.scored.fit_seconds, entry.scored.predict_seconds]
            if verdict and entry in verdict.contest.entries:
                test = (entry in verdict.tied, verdict.p_values.get(entry, np.nan))
            n_rows = card.n_rows if entry.has_scores else pd.NA
            rows.append([*entry.key, entry.status, entry.reason, *values, *test, n_rows])
    types = {"tied_with_best": "boolean", "p_vs_best": "float64", "rows": "Int64"}
    return pd.DataFrame(rows, columns=[*KEY, "status", "reason", *numbers, *types]).astype(types)


def folds(comparison: Comparison) -> pd.DataFrame:
    measures = comparison.all_measures
    scored = [measure.name for measure in measures]
    columns = [*KEY, "repeat", "fold", *scored, "fit_seconds", "predict_seconds"]
    rows: list[dict[str, Any]] = []
    for entry in (entry for entry in comparison.entries if entry.status == "ok"):
        scores = np.transpose([comparison.card(entry).by_fold(measure) for measure in measures])
        for split, fold in sorted(entry.folds.items()):
            where = divmod(split, entry.dataset.splits.n_folds)
            cells = [*entry.key, *where, *scores[split], fold.fit_seconds, fold.predict_seconds]
            row = dict(zip(columns, cells, strict=True))
            if len(names := entry.dataset.splits.names) > 1:
                row[entry.dataset.resampling.fold_noun] = names[split]
            rows.append(row | {key: value for key, value in fold.details.items() if key not in row})
    return pd.DataFrame(rows, columns=None if rows else columns)


def predictions(comparison: Comparison) -> pd.DataFrame:
    places = {record: _test_places(record) for record in comparison.datasets}
    cards = (comparison.card(entry) for entry in comparison.entries if entry.status == "ok")
    frames = [_predictions(card, places[card.record]) for card in cards]
    columns = [*KEY, "repeat", "fold", "row", "actual", "predicted"]
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=columns)


def splits(comparison: Comparison) -> pd.DataFrame:
    frames = [pd.DataFrame({"dataset": d.name, **_test_places(d)}) for d in comparison.datasets]
    return pd.concat(frames, ignore_index=True)


def findings(comparison: Comparison) -> pd.DataFrame:
    rows = [
        (record.name, finding.kind, finding.column, finding.message)
        for record in comparison.datasets
        for finding in comparison.findings_of(record)
    ]
    return pd.DataFrame(rows, columns=["dataset", "kind", "column", "message"])


def winners(comparison: Comparison) -> pd.DataFrame:
    rows = [
        (*verdict.best.key, verdict.contest.measure.name, *verdict.winner, len(verdict.tied) - 1)
        for verdict in filter(None, map(comparison.verdict, comparison.datasets))
    ]
    return pd.DataFrame(rows, columns=[*KEY, "measure", *Winner._fields, "n_tied"])


def variant_tests(comparison: Comparison) -> pd.DataFrame:
    rows = []
    for record in comparison.datasets:
        for variant in comparison.variants:
            for plain, varied, *test in comparison.changes(record, variant):
                before, after = comparison.score(plain), comparison.score(varied)
                cards = [comparison.card(entry) for entry in (plain, varied)]
                price = [card.mean(find("measures", name)) for name in _PRICE for card in cards]
                rows.append((*varied.key, before, after, after - before, *test, *price))
    columns = [*KEY, "plain", "score", "change", "p_value", "p_holm", "effect"]
    columns += [name + suffix for name in _PRICE for suffix in ("_plain", "")]
    return pd.DataFrame(rows, columns=columns)


def mean_ranks(comparison: Comparison) -> pd.DataFrame:
    rows, ranking = [], comparison.ranking
    if ranking:
        places = enumerate(zip(ranking.names, ranking.mean_ranks, strict=True))
        rows = [(*name, rank, place < ranking.n_tied) for place, (name, rank) in places]
    return pd.DataFrame(rows, columns=[*KEY[1:], "mean_rank", "tied_with_best"])


def selections(comparison: Comparison) -> pd.DataFrame:
    rows = []
    for record in comparison.datasets:
        by_variant: dict[str, list[Entry]] = {}
        for entry in comparison.entries:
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


def _predictions(card: Scorecard, places: dict[str, Any]) -> pd.DataFrame:
    classes = pd.Index(card.record.target.classes)
    columns = dict(zip(KEY, card.entry.key, strict=True)) | places
    columns["actual"] = classes[np.concatenate([fold.actual for fold in card.folds])]
    columns["predicted"] = classes[np.concatenate([fold.predicted for fold in card.folds])]
    scores = [fold.scores for fold in card.folds if fold.scores is not None]
    if len(scores) == len(card.folds):
        kind = "probability" if all(fold.is_probability for fold in card.folds) else "score"
        columns |= zip([f"{kind}_{c}" for c in classes], np.concatenate(scores).T, strict=True)
    return pd.DataFrame(columns)


def _test_places(record: DatasetRecord) -> dict[str, Any]:
    sizes = [len(rows) for rows in record.test_rows]
    repeat, fold = np.divmod(np.repeat(np.arange(len(sizes)), sizes), record.splits.n_folds)
    return {
        "repeat": repeat,
        "fold": fold,
        "row": record.source_rows[np.concatenate(record.test_rows)],
    }
