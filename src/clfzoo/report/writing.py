"""Write the report and its figures into a folder."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from clfzoo.errors import InputError
from clfzoo.evaluation.candidates import PLAIN
from clfzoo.evaluation.records import DatasetRecord
from clfzoo.files import write_atomically
from clfzoo.report.figures import features, predictions, scores
from clfzoo.report.figures.canvas import Chart, styled
from clfzoo.report.page import Picture, report_page

if TYPE_CHECKING:
    from clfzoo.report.results import Results

PAGE = "report.html"
FIGURES = "figures"


def write_report(results: "Results", folder: Path) -> Path:
    def saved(chart: Chart, prefix: str) -> Picture:
        path, files = f"{FIGURES}/{prefix}{chart.name}", chart.files()
        for suffix, content in files.items():
            write_atomically(folder / f"{path}.{suffix}", content)
        return Picture(chart.name, chart.title, chart.caption, path, files["svg"])

    try:
        (folder / FIGURES).mkdir(parents=True, exist_ok=True)
        with styled():
            pictures = {
                record: [saved(c, _prefix(results, record)) for c in _charts(results, record) if c]
                for record in (None, *results.datasets)
            }
        write_atomically(folder / PAGE, report_page(results, pictures).encode())
    except OSError as error:
        raise InputError(
            f"Cannot write the report in {folder}: {error.strerror}."
            " Check the disk's free space and the folder's permissions."
        ) from error
    return folder / PAGE


def _charts(results: "Results", record: DatasetRecord | None) -> Iterator[Chart | None]:
    if record is None:
        yield scores.critical_difference(results)
        return
    if verdict := results.verdict(record):
        yield scores.intervals(results, verdict)
        yield scores.against_time(results, verdict)
        yield predictions.curves(results, verdict)
        yield predictions.confusions(results, verdict)
    for variant in results.variants:
        yield scores.changes(results, record, variant)
    for variant in (PLAIN, *results.variants):
        yield features.selections(results, record, variant)
    yield features.distributions(record)
    yield features.correlations(record)
    yield features.missing(record)


def _prefix(results: "Results", record: DatasetRecord | None) -> str:
    """With several datasets: a number, which no two share, and what is safe of the name."""
    if record is None or len(results.datasets) == 1:
        return ""
    words = re.findall("[a-z0-9]+", record.name.lower()[:30])
    return "-".join([str(results.datasets.index(record) + 1), *words, ""])
