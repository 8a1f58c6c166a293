"""The tables of the HTML page, whose cells carry the numbers that they sort by."""

import math
from typing import TYPE_CHECKING, NamedTuple

from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.report import conclusions, wording
from clfzoo.report.tables import class_scores, confusion_of
from clfzoo.report.text import DASH, duration, p_value, score

if TYPE_CHECKING:
    from clfzoo.report.results import Results

TIE = "●"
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


def scores(results: "Results", record: DatasetRecord) -> Grid:
    shown, verdict = results.shown_measures, results.verdict(record)
    measures = [*shown, *(measure for measure in results.measures if measure not in shown)]
    tied, p_values = conclusions.marked(results, record), verdict.p_values if verdict else {}
    rows = []
    for place, entry in enumerate(results.ranked(record), start=1):
        name = Cell(wording.label_of(entry), aside="" if entry.status == "ok" else entry.status)
        if entry.status != "ok":
            rows.append(Row([Cell("", math.nan), name, *[_number(math.nan)] * (len(measures) + 2)]))
            continue
        card, seconds = results.card(entry), entry.fit_seconds + entry.predict_seconds
        unranked = math.isnan(card.mean(results.rank_by))
        cells = [Cell("", math.nan) if unranked else Cell(str(place), place), name]
        cells += [_number(card.mean(m), card.sd(m) if m in shown else math.nan) for m in measures]
        cells += [_p(p_values.get(entry, math.nan)), Cell(duration(seconds), seconds)]
        rows.append(Row(cells, entry in tied))
    columns = ["#", "Classifier", *map(wording.title_of, measures), "p", "Time"]
    return Grid(columns, rows, 2 + measures.index(results.rank_by))


def changes(results: "Results", record: DatasetRecord, variant: str) -> Grid:
    rows = []
    for change in results.changes(record, variant):
        before, after = (results.card(entry).mean(results.rank_by) for entry in change[:2])
        gain = after - before
        cells = [Cell(change.plain.classifier), _number(before), _number(after)]
        cells.append(Cell(DASH if math.isnan(gain) else f"{gain:+z.3f}", gain))
        cells += [_p(change.p_value), _p(change.p_holm), Cell(_EFFECTS[change.effect])]
        rows.append(Row(cells))
    return Grid(["Classifier", "Plain", "With", "Change", "p", "p, corrected", "Effect"], rows, 3)


def classes(results: "Results", entry: Entry) -> Grid:
    rows = [
        Row([Cell(str(label)), Cell(f"{n_rows:,}", n_rows), *map(_number, values)])
        for label, n_rows, *values in class_scores(results, entry)
    ]
    return Grid(["Class", "Rows", "Precision", "Recall", "Specificity", "F-measure"], rows)


def confusions(results: "Results", record: DatasetRecord) -> Grid | None:
    """Every classifier's matrix as a row, where there are two classes."""
    if (positive := record.target.positive) is None:
        return None
    rows, negative = [], 1 - positive
    places = [(positive, positive), (positive, negative), (negative, positive), (negative,) * 2]
    for entry in (entry for entry in results.ranked(record) if entry.status == "ok"):
        counts = confusion_of(results, entry)
        cells = [Cell(f"{counts[place]:,.0f}", counts[place]) for place in places]
        rows.append(Row([Cell(wording.label_of(entry)), *cells]))
    columns = ["True positives", "False negatives", "False positives", "True negatives"]
    return Grid(["Classifier", *columns], rows)


def ranks(results: "Results") -> Grid | None:
    if (ranking := results.ranking) is None:
        return None
    n_marked, entries = conclusions.n_marked_across(results), {e.key: e for e in results.entries}
    rows = []
    for place, (name, rank) in enumerate(zip(ranking.names, ranking.mean_ranks, strict=True)):
        cards = [results.card(entries[record.name, *name]) for record in results.datasets]
        cells = [Cell(str(place + 1), place), Cell(wording.name_of(*name))]
        cells += [Cell(score(rank, 2), rank), *(_number(c.mean(results.rank_by)) for c in cards)]
        rows.append(Row(cells, place < n_marked))
    return Grid(["#", "Classifier", "Mean rank", *(d.name for d in results.datasets)], rows, 2)


def _number(value: float, sd: float = math.nan) -> Cell:
    return Cell(score(value), value, "" if math.isnan(value + sd) else f"± {score(sd, 2)}")


def _p(value: float) -> Cell:
    return Cell(p_value(value), value)
