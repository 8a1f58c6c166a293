"""Each classifier against a baseline, on each dataset, as Weka's Experimenter gives it."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd
from rich.console import RenderableType
from rich.text import Text

from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import PLAIN
from clfzoo.evaluation.records import Entry
from clfzoo.evaluation.statistics import ALPHA
from clfzoo.report import screening
from clfzoo.report.conclusions import name_of_test, ranking_titles
from clfzoo.report.formats import Sheet, to_table
from clfzoo.report.text import DASH, harmless, score
from clfzoo.report.wording import name_of

_MARKS = {1: " (+)", 0: "", -1: " (-)"}
_SIDE_BY_SIDE = 4  # classifiers that fit beside the baseline on a terminal


def baseline_tests(comparison: Comparison) -> pd.DataFrame:
    """`effect` is 1 for a win and -1 for a loss. The last three count over the datasets."""
    rows, tests, tallies = [], comparison.against_baseline, _tallies(comparison)
    for entry in comparison.entries if comparison.experiment.baseline else ():
        change, tally = tests.get(entry), tallies[entry.key[1:]]
        value, measure = comparison.score(entry), comparison.measure_of(entry.dataset).name
        found: list[Any] = [math.nan, math.nan, pd.NA]
        if change:
            found = [value - comparison.score(change.plain), change.p_value, change.effect]
        rows.append([*entry.key, measure, value, *found, tally[1], tally[0], tally[-1]])
    columns = ["dataset", "variant", "classifier", "measure", "score", "difference", "p_value"]
    frame = pd.DataFrame(rows, columns=[*columns, "effect", "wins", "ties", "losses"])
    return frame.astype({"effect": "Int64"})


def baseline_sheet(comparison: Comparison) -> Sheet:
    """Datasets x classifiers, with the baseline first."""
    baseline, entries = (
        (PLAIN, str(comparison.experiment.baseline)),
        {e.key: e for e in comparison.entries},
    )
    names = list(dict.fromkeys([baseline, *(key[1:] for key in entries)]))

    def cell(key: tuple[str, str, str]) -> str:
        if (entry := entries.get(key)) is None or not entry.has_scores:
            return entry.status if entry else DASH
        if entry.status == "screened":
            value = comparison.card(entry).mean(comparison.measure_of(entry.dataset))
            return score(value) + screening.ON_A_SAMPLE
        return score(comparison.score(entry)) + _MARKS[_effect(comparison, entry)]

    rows = [[each.name, *(cell((each.name, *n)) for n in names)] for each in comparison.datasets]
    tallies = _tallies(comparison)
    counts = ("/".join(str(tallies[name][effect]) for effect in (1, 0, -1)) for name in names[1:])
    tests = " or ".join(dict.fromkeys(name_of_test(comparison, d) for d in comparison.datasets))
    note = (
        f"{ranking_titles(comparison)}. (+) is better than {baseline[1]} and (-) is worse, by the"
        f" {tests} at {ALPHA:.0%}, with no correction for the number of tests."
    )
    if screening.has_samples(comparison):
        note += " A score from a sample is not tested. --full tests them all."
    columns = ["Dataset", *(name_of(*name) for name in names)]
    return Sheet(columns, [*rows, ["Wins/ties/losses", "", *counts]], note)


def baseline_view(comparison: Comparison) -> Iterator[RenderableType]:
    """With numbers for names, a few classifiers at a time, and then their key."""
    if not comparison.experiment.baseline:
        return
    sheet = baseline_sheet(comparison)
    numbers = [f"({number})" for number in range(len(sheet.columns))]
    yield from (Text(), Text(harmless(f"Against {comparison.experiment.baseline}"), "bold"))
    for start in range(2, max(len(numbers), 3), _SIDE_BY_SIDE):
        shown = [0, 1, *range(start, min(start + _SIDE_BY_SIDE, len(numbers)))]
        rows = [[row[at] for at in shown] for row in sheet.rows]
        yield from (to_table(Sheet(["Dataset", *(numbers[at] for at in shown[1:])], rows)), Text())
    for number, name in zip(numbers[1:], sheet.columns[1:], strict=True):
        yield Text(harmless(f"{number} {name}"))
    yield Text(harmless(sheet.note), "dim")


def _effect(comparison: Comparison, entry: Entry) -> int:
    change = comparison.against_baseline.get(entry)
    return change.effect if change else 0


def _tallies(comparison: Comparison) -> dict[tuple[str, str], Counter[int]]:
    tallies: dict[tuple[str, str], Counter[int]] = {
        e.key[1:]: Counter() for e in comparison.entries
    }
    for entry, change in comparison.against_baseline.items():
        tallies[entry.key[1:]][change.effect] += 1
    return tallies
