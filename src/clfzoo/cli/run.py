from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import clfzoo
from clfzoo.cli.options import Format, NoReport, Out, takes
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.evaluation.options import RunOptions
from clfzoo.options import options_of
from clfzoo.report.ownership import check_page

if TYPE_CHECKING:
    from clfzoo.results import Results

ALL_FAILED = 1
INTERRUPTED = 130


@takes(*options_of(RunOptions))
def run(
    file: Annotated[Path, typer.Argument(metavar="EXPERIMENT.toml", help="`compare`'s options.")],
    *,
    out: Out = None,
    no_report: NoReport = False,
    format: Format = "table",
    **options: Any,
) -> int:
    """Run the comparison that a file describes."""
    from clfzoo.evaluation.experiment import Experiment

    overrides = {name: value for name, value in options.items() if value is not None}
    return run_and_show(out, no_report, format, **Experiment.read(file).as_data() | overrides)


def run_and_show(out: Path | None, no_report: bool, format: str, **experiment: Any) -> int:
    if format != "table" and experiment.get("details") and experiment.get("baseline"):
        raise clfzoo.InputError(f"--format {format} is one table. Choose --details or --baseline.")
    if out and not no_report:
        check_page(out.expanduser())
    try:
        results = clfzoo.run(experiment, out=out, report=False)
    except KeyboardInterrupt as interrupted:
        if isinstance(interrupted, clfzoo.Interrupted):  # else it came before the first fold
            show_results(interrupted.results, format)
        notify(["Interrupted." + (" The same command resumes the run." if out else "")])
        return INTERRUPTED
    show_results(results, format)
    if out and not no_report:  # after the table, which should not wait for it
        notify([f"Report: {clfzoo.load(out).write_report(out)}"])
    return 0 if any(entry.has_scores for entry in results.entries) else ALL_FAILED


def show_results(results: "Results", format: str) -> None:
    from clfzoo.report import screening
    from clfzoo.report.paper import comparison_sheet
    from clfzoo.report.terminal import comparison_view

    if format == "table":
        show(comparison_view(results.comparison))
    else:
        for_a_paper = format in ("markdown", "latex")
        show_sheet(comparison_sheet(results.comparison, for_a_paper=for_a_paper), format)
        notify(f"{row.dataset}: {row.message}" for row in results.findings.itertuples())
        notify(screening.notices(results.comparison))
