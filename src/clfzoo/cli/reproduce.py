from typing import Annotated

import typer

import clfzoo
from clfzoo.cli import options
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.cli.run import ALL_FAILED, INTERRUPTED

Study = Annotated[str, typer.Argument(metavar="STUDY", help="One of `clfzoo list studies`.")]
Quick = Annotated[bool, typer.Option("--quick", help="Fewer repeats, trials, rows and networks.")]
Verdicts = Annotated[
    bool, typer.Option("--verdicts", help="Print the verdicts as the table, and not the scores.")
]


def reproduce(
    study: Study,
    quick: Quick = False,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
    verdicts: Verdicts = False,
    format: options.Format = "table",
) -> int:
    """Rerun a paper: its figures, its protocol, and the same without leaks."""
    given = {name: value for name, value in locals().items() if name not in ("verdicts", "format")}
    from clfzoo.report.formats import Sheet
    from clfzoo.studies.view import study_view, verdict_lines

    try:
        found = clfzoo.reproduce(**given)
    except KeyboardInterrupt:
        notify(["Interrupted." + (" The same command resumes the study." if out else "")])
        return INTERRUPTED
    if format == "table" and not verdicts:
        show(*study_view(found))
    else:
        show_sheet(Sheet.of(found.verdicts if verdicts else found.table), format)
        notify(f"{name}, {line}" for name, lines in found.protocols.items() for line in lines)
        notify([*([] if verdicts else verdict_lines(found)), *found.notes])
    return 0 if found.table["leak_free"].notna().any() else ALL_FAILED
