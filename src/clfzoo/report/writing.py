"""Write the report and its figures into a folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from clfzoo.core.calibration import risks_of
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import PLAIN
from clfzoo.evaluation.records import DatasetRecord
from clfzoo.files import checked_folder, write_file
from clfzoo.report.figures import clinical, distributions, features, predictions, scores, sites
from clfzoo.report.figures.canvas import Chart, files_of, styled, svg_of
from clfzoo.report.ownership import FIGURES, PAGE, check_page, write_figures
from clfzoo.report.page import Image, Picture, report_page
from clfzoo.report.wording import label_of

_CLINICAL_CURVES = 4


def write_report(comparison: Comparison, folder: Path) -> Path:
    check_page(checked_folder(folder))
    files: dict[str, bytes] = {}

    def drawn(chart: Chart, prefix: str) -> Picture:
        picture, own_files = rendered(chart, prefix)
        files.update(own_files)
        return picture

    with styled():
        pictures = {
            record: [
                drawn(c, _prefix(comparison, record)) for c in _charts(comparison, record) if c
            ]
            for record in (None, *comparison.datasets)
        }
    write_figures(folder, files)
    write_file((folder / PAGE).resolve(), report_page(comparison, pictures).encode())
    return folder / PAGE


def rendered(chart: Chart, prefix: str = "") -> tuple[Picture, dict[str, bytes]]:
    """What a page shows of a chart, and its files by their paths from the page."""
    files = files_of(chart.figure)
    narrow = Image.of(svg_of(chart.narrow)) if chart.narrow else None
    picture = Picture(chart.name, chart.title, chart.caption, Image.of(files["svg"]), narrow)
    return picture, {f"{FIGURES}/{prefix}{chart.name}.{kind}": files[kind] for kind in files}


def _charts(comparison: Comparison, record: DatasetRecord | None) -> Iterator[Chart | None]:
    if record is None:
        yield scores.critical_difference(comparison)
        return
    if verdict := comparison.verdict(record):
        yield scores.intervals(comparison, verdict)
        yield scores.against_time(comparison, verdict)
        yield sites.forest_plot(comparison, record)
        yield from _clinical_charts(comparison, record)
        yield predictions.curves(comparison, verdict)
        yield predictions.confusions(comparison, verdict)
    for variant in comparison.variants:
        yield scores.changes(comparison, record, variant)
    for variant in (PLAIN, *comparison.variants):
        yield features.selections(comparison, record, variant)
    yield distributions.distributions(record)
    yield features.correlations(record)
    yield features.missing(record)


def _clinical_charts(comparison: Comparison, record: DatasetRecord) -> Iterator[Chart]:
    """Of the best few that give probabilities, on the first repeat."""
    entries, target = comparison.with_probabilities(record)[:_CLINICAL_CURVES], record.target
    found = {label_of(each): risks_of(comparison.card(each).pooled(0).outcomes) for each in entries}
    if not (risks := {name: pair for name, pair in found.items() if pair}):
        return
    if target.positive is None:
        yield clinical.calibration_chart(risks, "For the predicted class.")
        return
    subject = f"For the class {target.classes[target.positive]}."
    yield clinical.calibration_chart(risks, subject)
    yield clinical.decision_chart(risks, subject)


def _prefix(comparison: Comparison, record: DatasetRecord | None) -> str:
    """With several datasets: a number, which no two share, and what is safe of the name."""
    if record is None or len(comparison.datasets) == 1:
        return ""
    words = re.findall("[a-z0-9]+", record.name.lower()[:30])
    return "-".join([str(comparison.datasets.index(record) + 1), *words, ""])
