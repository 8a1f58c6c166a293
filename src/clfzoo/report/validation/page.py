"""The files of a validation's report: one page that needs no other, its figures, and CSV."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from clfzoo.core.calibration import risks_of
from clfzoo.evaluation.validation import Validation
from clfzoo.report.figures import canvas, clinical
from clfzoo.report.figures.canvas import Chart
from clfzoo.report.formats import Sheet, to_csv
from clfzoo.report.page import whole_page
from clfzoo.report.validation import tables, views, wording
from clfzoo.report.validation.grids import all_tables, meanings
from clfzoo.report.writing import rendered


def report_files(validation: Validation, versions: Mapping[str, str]) -> dict[str, bytes]:
    """The content of each, by its path in the report's folder."""
    findings = tuple(finding.without_cells for finding in validation.findings)
    validation = replace(validation, findings=findings)
    files: dict[str, bytes] = {}
    pictures = {}
    with canvas.styled():
        for chart in _charts(validation):
            pictures[chart.name], drawn = rendered(chart)
            files |= drawn
    page = whole_page(
        "validation.html",
        validation=validation,
        versions=versions,
        words=wording,
        tables=all_tables(validation),
        meanings=meanings(validation),
        pictures=pictures,
    )
    texts = {
        views.SUMMARY: views.formatted(validation, "csv"),
        views.THRESHOLDS: to_csv(Sheet.of(tables.thresholds(validation))),
        views.PAGE: page,
    }
    return files | {name: text.encode() for name, text in texts.items()}


def _charts(validation: Validation) -> Iterator[Chart]:
    outcomes, is_binary = validation.outcomes, validation.target.positive is not None
    if outcomes.scores is None:
        return
    subject = f"For {wording.positive_class(validation)}." if is_binary else ""
    yield from clinical.discrimination_charts(
        outcomes, subject or "Each class against the rest, averaged."
    )
    if (risks := risks_of(outcomes)) is not None:
        named, subjects = {validation.classifier: risks}, validation.subjects.numbers
        yield clinical.calibration_chart(named, subject or "For the predicted class.", subjects)
        if is_binary:
            yield clinical.decision_chart(named, subject)
