"""A reproduction in the terminal."""

from collections.abc import Iterator

import pandas as pd
from rich.console import RenderableType
from rich.text import Text

from clfzoo.report.formats import Sheet, to_table
from clfzoo.report.terminal import bullets
from clfzoo.studies.leaks import CAUSES
from clfzoo.studies.reproducing import SCORES, Reproduction

_HEADINGS = ["classifier", "variant", "published", "its protocol", "leak-free", "leaks"]


def study_view(found: Reproduction) -> Iterator[RenderableType]:
    """One measure, and any other that has a published figure."""
    table = found.table
    shown = table[(table["measure"] == found.measure) | table["published"].notna()]
    yield Text(found.title, "bold")
    for (dataset, measure), rows in shown.groupby(["dataset", "measure"], sort=False):
        yield from (Text(), Text(f"{dataset}: {measure}", "bold"))
        if measure == found.measure:
            yield from (Text(line, "dim") for line in found.protocols.get(str(dataset), ()))
        cells = Sheet.of(rows[["classifier", "variant", *SCORES, "leaks"]]).rows
        yield to_table(Sheet(_HEADINGS, cells))
    leaks = {leak for listed in table["leaks"] for leak in listed.split()}
    yield from bullets("Leaks", (f"{leak}: {CAUSES[leak]}" for leak in CAUSES if leak in leaks))
    yield from bullets("Gaps to the published figures", _published_gaps(shown))
    yield from bullets("Verdicts, without leaks", verdict_lines(found), "cyan")
    yield from bullets("Notes", found.notes)


def verdict_lines(found: Reproduction) -> list[str]:
    return [
        f"{claim} On {dataset}, by {measure}: {verdict.upper()}. {evidence}"
        for claim, dataset, measure, verdict, evidence in found.verdicts.to_numpy()
    ]


def _published_gaps(table: pd.DataFrame) -> Iterator[str]:
    for gap, rows in table[table["published_gap"] != ""].groupby("published_gap", sort=False):
        names = (rows["classifier"] + " on " + rows["dataset"]).unique()
        yield f"{', '.join(names)}: {gap}"
