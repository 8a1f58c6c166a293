"""A comparison as one table, for a paper or for a program."""

from typing import Any

from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.records import Entry
from clfzoo.registry import MeasureSpec
from clfzoo.report import conclusions, screening, tables, wording
from clfzoo.report.baseline import baseline_sheet, baseline_tests
from clfzoo.report.details import per_class
from clfzoo.report.formats import Sheet
from clfzoo.report.text import DASH, score, with_interval

_TIE = "†"
_EFFECTS = {1: " (+)", 0: "", -1: " (-)"}


def comparison_sheet(comparison: Comparison, *, for_a_paper: bool) -> Sheet:
    """The one table that a format other than the terminal's prints."""
    if comparison.experiment.baseline:
        return baseline_sheet(comparison) if for_a_paper else Sheet.of(baseline_tests(comparison))
    if comparison.experiment.details:
        return Sheet.of(per_class(comparison, with_confusion=True))
    return paper_sheet(comparison) if for_a_paper else Sheet.of(tables.summary(comparison))


def paper_sheet(comparison: Comparison) -> Sheet:
    """Scores with intervals: a column for each measure, or for each of several datasets."""
    return _by_measure(comparison) if len(comparison.datasets) == 1 else _by_dataset(comparison)


def _by_measure(comparison: Comparison) -> Sheet:
    (record,), measures = comparison.datasets, comparison.shown_measures
    rows = [
        [*_names(comparison, *entry.key[1:]), *(_cell(comparison, entry, m) for m in measures)]
        for entry in comparison.ranked(record)
    ]
    notes = [
        f"{record.name}: {wording.data_line(record)}.",
        f"{wording.protocol_line(record, comparison.experiment)}.",
        f"In brackets: 95% intervals ({conclusions.name_of_test(comparison, record)}).",
        _on_samples(comparison),
        *conclusions.answer_on(comparison, record, _TIE),
        *(
            conclusions.variant_line(comparison, record, variant, "+-")
            for variant in comparison.variants
        ),
    ]
    columns = [*_names(comparison, "Variant", "Classifier"), *map(wording.title_of, measures)]
    return Sheet(columns, rows, " ".join(filter(None, notes)))


def _by_dataset(comparison: Comparison) -> Sheet:
    ranking, entries = comparison.ranking, {entry.key: entry for entry in comparison.entries}
    ranks: dict[tuple[str, str], Any] = {}
    if ranking:
        n_marked = conclusions.n_marked_across(comparison)
        for place, (name, rank) in enumerate(zip(ranking.names, ranking.mean_ranks, strict=True)):
            ranks[name] = score(rank, 2) + _TIE * (place < n_marked)
    rows = []
    for name in dict.fromkeys([*ranks, *(key[1:] for key in entries)]):
        found = (entries.get((record.name, *name)) for record in comparison.datasets)
        cells = [
            _cell(comparison, e, comparison.measure_of(e.dataset)) if e else DASH for e in found
        ]
        rows.append([*_names(comparison, *name), *cells, ranks.get(name, DASH)])
    notes = [
        f"{conclusions.ranking_titles(comparison)}, with its 95% interval.",
        f"{_TIE} marks a dataset's best, if it beats chance, and those that could be the best"
        " (95% model confidence set).",
        _on_samples(comparison),
        "(+) and (-): measurably better and worse than plain." if comparison.variants else "",
        *(conclusions.answer_across(comparison, ranking, _TIE) if ranking else ()),
    ]
    names = [record.name for record in comparison.datasets]
    columns = [*_names(comparison, "Variant", "Classifier"), *names, "Mean rank"]
    return Sheet(columns, rows, " ".join(filter(None, notes)))


def _on_samples(comparison: Comparison) -> str:
    if not screening.has_samples(comparison):
        return ""
    return (
        f"{screening.ON_A_SAMPLE.strip()}: trained and tested only on a sample, and so not"
        " comparable with the finalists, which ran on all rows."
    )


def _names(comparison: Comparison, variant: str, classifier: str) -> list[str]:
    return [classifier, variant] if comparison.variants else [classifier]


def _cell(comparison: Comparison, entry: Entry, measure: MeasureSpec) -> str:
    if entry.status == "screened":
        return score(comparison.card(entry).mean(measure)) + screening.ON_A_SAMPLE
    if entry.status != "ok":
        return entry.status
    text = with_interval(comparison.card(entry).mean(measure), *comparison.interval(entry, measure))
    if measure is not comparison.measure_of(entry.dataset):
        return text
    is_tied = entry in conclusions.marked(comparison, entry.dataset)
    return text + _TIE * is_tied + _EFFECTS[comparison.effects.get(entry, 0)]


def table_one_sheet(table: Any, format: str) -> Sheet:
    """A reader sees each column's name once. A program gets it in every row."""
    names = table.iloc[:, 0]
    if format not in ("csv", "json"):
        names = names.mask(names == names.shift(), "")
    return Sheet.of(table.assign(**{names.name: names}))._replace(note=table.attrs["note"])
