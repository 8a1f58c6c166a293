"""A comparison as a table for a paper."""

import math
from typing import TYPE_CHECKING, Any

from clfzoo.evaluation.records import Entry
from clfzoo.registry import MeasureSpec
from clfzoo.report import conclusions, wording
from clfzoo.report.formats import Sheet
from clfzoo.report.text import DASH, score

if TYPE_CHECKING:
    from clfzoo.report.results import Results

_TIE = "†"
_EFFECTS = {1: " (+)", 0: "", -1: " (-)"}


def paper_sheet(results: "Results") -> Sheet:
    """Mean ± sd: a column for each measure or, with several datasets, for each dataset."""
    return _by_measure(results) if len(results.datasets) == 1 else _by_dataset(results)


def _by_measure(results: "Results") -> Sheet:
    (record,), measures = results.datasets, results.shown_measures
    rows = [
        [*_names(results, *entry.key[1:]), *(_cell(results, entry, m) for m in measures)]
        for entry in results.ranked(record)
    ]
    notes = [
        f"{record.name}: {wording.data_line(record)}.",
        f"{wording.protocol_line(record, results.experiment)}.",
        "" if record.splits.is_holdout else "Mean ± sd over the folds.",
        *conclusions.answer_on(results, record, _TIE),
        *(conclusions.variant_line(results, record, variant, "+-") for variant in results.variants),
    ]
    columns = [*_names(results, "Variant", "Classifier"), *map(wording.title_of, measures)]
    return Sheet(columns, rows, " ".join(filter(None, notes)))


def _by_dataset(results: "Results") -> Sheet:
    ranking, entries = results.ranking, {entry.key: entry for entry in results.entries}
    ranks: dict[tuple[str, str], Any] = {}
    if ranking:
        n_marked = conclusions.n_marked_across(results)
        for place, (name, rank) in enumerate(zip(ranking.names, ranking.mean_ranks, strict=True)):
            ranks[name] = score(rank, 2) + _TIE * (place < n_marked)
    rows = []
    for name in dict.fromkeys([*ranks, *(key[1:] for key in entries)]):
        found = (entries.get((record.name, *name)) for record in results.datasets)
        cells = [_cell(results, entry, results.rank_by) if entry else DASH for entry in found]
        rows.append([*_names(results, *name), *cells, ranks.get(name, DASH)])
    first = results.datasets[0]
    notes = [
        wording.title_of(results.rank_by)
        + ("." if first.splits.is_holdout else ": mean ± sd over the folds."),
        f"{_TIE} marks a dataset's best, if it beats chance, and those that cannot be told from it"
        f" ({conclusions.name_of_test(first)}, corrected over all pairs).",
        "(+) and (-): measurably better and worse than plain." if results.variants else "",
        *(conclusions.answer_across(results, ranking, _TIE) if ranking else ()),
    ]
    names = [record.name for record in results.datasets]
    columns = [*_names(results, "Variant", "Classifier"), *names, "Mean rank"]
    return Sheet(columns, rows, " ".join(filter(None, notes)))


def _names(results: "Results", variant: str, classifier: str) -> list[str]:
    return [classifier, variant] if results.variants else [classifier]


def _cell(results: "Results", entry: Entry, measure: MeasureSpec) -> str:
    if entry.status != "ok":
        return entry.status
    mean, sd = results.card(entry).mean(measure), results.card(entry).sd(measure)
    text = score(mean) + ("" if math.isnan(mean + sd) else f" ± {score(sd)}")
    if measure is not results.rank_by:
        return text
    is_tied = entry in conclusions.marked(results, entry.dataset)
    return text + _TIE * is_tied + _EFFECTS[results.effects.get(entry, 0)]
