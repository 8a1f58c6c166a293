from typing import Annotated, Any

import typer

import clfzoo
from clfzoo.cli.options import Format, Out, takes
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.cli.run import ALL_FAILED, INTERRUPTED
from clfzoo.evaluation.options import FOR_REPRODUCE

Study = Annotated[str, typer.Argument(metavar="STUDY", help="One of `clfzoo list studies`.")]
Quick = Annotated[bool, typer.Option("--quick", help="Fewer repeats, trials, rows and networks.")]
Verdicts = Annotated[
    bool, typer.Option("--verdicts", help="Print the verdicts as the table, and not the scores.")
]


@takes(*FOR_REPRODUCE)
def reproduce(
    study: Study,
    quick: Quick = False,
    *,
    out: Out = None,
    verdicts: Verdicts = False,
    format: Format = "table",
    **options: Any,
) -> int:
    """Rerun a paper, with and without its leaks."""
    from clfzoo.report.formats import Sheet
    from clfzoo.studies.view import study_view, verdict_lines

    try:
        found = clfzoo.reproduce(study, quick=quick, out=out, **options)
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
