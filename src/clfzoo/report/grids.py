"""The tables of the HTML page, whose cells carry the numbers that they sort by."""

import math
from typing import Any, NamedTuple

from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.registry import find
from clfzoo.report import conclusions, screening, wording
from clfzoo.report.baseline import baseline_sheet
from clfzoo.report.details import TITLES, class_scores
from clfzoo.report.sites import site_sheet
from clfzoo.report.text import DASH, duration, p_value, score

TIE = "●"
_MAX_CALIBRATED = 10
_EFFECTS = {1: "▲ better", 0: "", -1: "▼ worse"}


class Cell(NamedTuple):
    text: str
    value: float | None = None  # None for words; NaN sorts last
    aside: str = ""


class Row(NamedTuple):
    cells: list[Cell]
    is_tied: bool = False


class Grid(NamedTuple):
    columns: list[str]
    rows: list[Row]
    main: int | None = None  # the column that ranks


def scores(comparison: Comparison, record: DatasetRecord) -> Grid:
    shown, verdict = comparison.shown_measures, comparison.verdict(record)
    measures = comparison.usual_measures
    tied, p_values = conclusions.marked(comparison, record), verdict.p_values if verdict else {}
    rows = []
    ranked = [entry for entry in comparison.ranked(record) if entry.status != "screened"]
    for place, entry in enumerate(ranked, start=1):
        name = Cell(wording.label_of(entry), aside="" if entry.status == "ok" else entry.status)
        if entry.status != "ok":
            rows.append(Row([Cell("", math.nan), name, *[_number(math.nan)] * (len(measures) + 2)]))
            continue
        card, seconds = comparison.card(entry), entry.fit_seconds + entry.predict_seconds
        unranked = math.isnan(card.mean(comparison.measure_of(record)))
        cells = [Cell("", math.nan) if unranked else Cell(str(place), place), name]
        cells += [_number(card.mean(m), card.sd(m) if m in shown else math.nan) for m in measures]
        cells += [_p(p_values.get(entry, math.nan)), Cell(duration(seconds), seconds)]
        rows.append(Row(cells, entry in tied))
    columns = ["#", "Classifier", *map(wording.title_of, measures), "p", "Time"]
    return Grid(columns, rows, 2 + measures.index(comparison.measure_of(record)))


def screened(comparison: Comparison, record: DatasetRecord) -> Grid:
    """Apart from the finalists, so that no sorting puts a sample's score above theirs."""
    measures, rows = comparison.usual_measures, []
    for entry in comparison.screened(record):
        card = comparison.card(entry)
        sizes = [Cell(f"{size:,}", size) for size in (screening.trained_on(entry), card.n_rows)]
        means = [_number(card.mean(measure)) for measure in measures]
        rows.append(Row([Cell(wording.label_of(entry)), *sizes, *means]))
    columns = ["Classifier", "Rows trained on", "Rows tested", *map(wording.title_of, measures)]
    return Grid(columns, rows, 3 + measures.index(comparison.measure_of(record)))


def changes(comparison: Comparison, record: DatasetRecord, variant: str) -> Grid:
    rows, price = [], [find("measures", name) for name in ("brier", "observed_expected")]
    for change in comparison.changes(record, variant):
        before, after = (comparison.score(entry) for entry in change[:2])
        gain = after - before
        cells = [Cell(change.plain.classifier), _number(before), _number(after)]
        cells.append(Cell(DASH if math.isnan(gain) else f"{gain:+z.3f}", gain))
        cells += [_p(change.p_value), _p(change.p_holm), Cell(_EFFECTS[change.effect])]
        cards = [comparison.card(entry) for entry in change[:2]]
        cells += [_number(card.mean(measure)) for measure in price for card in cards]
        rows.append(Row(cells))
    columns = ["Classifier", "Plain", "With", "Change", "p", "p, corrected", "Effect"]
    columns += [f"{wording.title_of(each)}, {form}" for each in price for form in ("plain", "with")]
    return Grid(columns, rows, 3)


def classes(comparison: Comparison, entry: Entry) -> Grid:
    rows = [
        Row([Cell(str(label)), Cell(f"{n_rows:,}", n_rows), *map(_number, values)])
        for label, n_rows, *values in class_scores(comparison.card(entry)).itertuples(index=False)
    ]
    return Grid(["Class", "Rows", *TITLES.values()], rows)


def confusions(comparison: Comparison, record: DatasetRecord) -> Grid | None:
    """Every classifier's matrix as a row, where there are two classes."""
    if (positive := record.target.positive) is None:
        return None
    rows, negative = [], 1 - positive
    places = [(positive, positive), (positive, negative), (negative, positive), (negative,) * 2]
    for entry in (entry for entry in comparison.ranked(record) if entry.status == "ok"):
        counts = comparison.card(entry).confusion
        cells = [Cell(f"{counts[place]:,.0f}", counts[place]) for place in places]
        rows.append(Row([Cell(wording.label_of(entry)), *cells]))
    columns = ["True positives", "False negatives", "False positives", "True negatives"]
    return Grid(["Classifier", *columns], rows)


def calibration(comparison: Comparison, record: DatasetRecord) -> Grid | None:
    """The best of those that give probabilities."""
    names = ("calibration_slope", "calibration_intercept", "observed_expected", "brier")
    measures = [find("measures", name) for name in names]
    rows = [
        Row(
            [
                Cell(wording.label_of(entry)),
                *map(_number, map(comparison.card(entry).mean, measures)),
            ]
        )
        for entry in comparison.with_probabilities(record)[:_MAX_CALIBRATED]
    ]
    return Grid(["Classifier", *map(wording.title_of, measures)], rows) if rows else None


def sites(comparison: Comparison, record: DatasetRecord) -> Grid | None:
    def cell(value: Any) -> Cell:
        if isinstance(value, str):
            return Cell(value)
        return (
            Cell(f"{value:,}", value)
            if isinstance(value, int)
            else _number(math.nan if value is None else value)
        )

    sheet = site_sheet(comparison, record)
    return sheet and Grid(list(sheet.columns), [Row([*map(cell, row)]) for row in sheet.rows])


def baseline(comparison: Comparison) -> tuple[Grid, str]:
    """The table, and its note."""
    sheet = baseline_sheet(comparison)
    return Grid(list(sheet.columns), [Row([*map(Cell, row)]) for row in sheet.rows]), sheet.note


def ranks(comparison: Comparison) -> Grid | None:
    if (ranking := comparison.ranking) is None:
        return None
    n_marked, entries = (
        conclusions.n_marked_across(comparison),
        {e.key: e for e in comparison.entries},
    )
    rows = []
    for place, (name, rank) in enumerate(zip(ranking.names, ranking.mean_ranks, strict=True)):
        own = [entries[record.name, *name] for record in comparison.datasets]
        cells = [Cell(str(place + 1), place), Cell(wording.name_of(*name))]
        cells += [
            Cell(score(rank, 2), rank),
            *(_ranking_score(comparison, entry) for entry in own),
        ]
        rows.append(Row(cells, place < n_marked))
    return Grid(["#", "Classifier", "Mean rank", *(d.name for d in comparison.datasets)], rows, 2)


def _ranking_score(comparison: Comparison, entry: Entry) -> Cell:
    cell = _number(comparison.card(entry).mean(comparison.measure_of(entry.dataset)))
    if entry.status == "screened":  # it sorts below the finalists
        return cell._replace(value=math.nan, aside=screening.ON_A_SAMPLE.strip())
    return cell


def _number(value: float, sd: float = math.nan) -> Cell:
    return Cell(score(value), value, "" if math.isnan(value + sd) else f"± {score(sd, 2)}")


def _p(value: float) -> Cell:
    return Cell(p_value(value), value)
