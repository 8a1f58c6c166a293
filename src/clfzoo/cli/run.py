from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import clfzoo
from clfzoo.cli import options
from clfzoo.cli.output import notify, show, show_sheet

if TYPE_CHECKING:
    from clfzoo.evaluation.results import Results

ALL_FAILED = 1
INTERRUPTED = 130


def run(
    file: Annotated[Path, typer.Argument(metavar="EXPERIMENT.toml", help="`compare`'s options.")],
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
    format: options.Format = "table",
) -> int:
    """Run the comparison that a file describes."""
    from clfzoo.evaluation.experiment import Experiment

    given = {"jobs": jobs, "time_limit": time_limit, "cluster": cluster}
    overrides = {name: value for name, value in given.items() if value is not None}
    return run_and_show(Experiment.read(file).as_data() | overrides, out, format)


def run_and_show(experiment: dict[str, Any], out: Path | None, format: str) -> int:
    try:
        results = clfzoo.run(experiment, out=out)
    except clfzoo.Interrupted as interrupted:
        show_results(interrupted.results, format)
        notify(["Interrupted." + (" The same command resumes the run." if out else "")])
        return INTERRUPTED
    show_results(results, format)
    return 0 if any(entry.status == "ok" for entry in results.entries) else ALL_FAILED


def show_results(results: "Results", format: str) -> None:
    from clfzoo.report.formats import Sheet
    from clfzoo.report.terminal import comparison_view

    if format == "table":
        show(comparison_view(results))
    else:
        show_sheet(Sheet.of(results.summary), format)
        notify(f"{row.dataset}: {row.message}" for row in results.findings.itertuples())
