import glob
import sys
from typing import Annotated, Any

import typer

from clfzoo.cli.options import Format, NoReport, Out, takes
from clfzoo.cli.run import run_and_show
from clfzoo.evaluation.options import Options
from clfzoo.options import options_of

Data = Annotated[list[str], typer.Argument(metavar="DATA...", help="Files, or datasets' names.")]


@takes(*options_of(Options))
def compare(
    data: Data,
    *,
    out: Out = None,
    no_report: NoReport = False,
    format: Format = "table",
    **options: Any,
) -> int:
    """Cross-validate classifiers on the same folds, and rank them."""
    if sys.platform == "win32":  # whose shells leave `*.csv` to the program
        data = [path for name in data for path in _matches(name) or [name]]
    return run_and_show(out, no_report, format, data=data, **options)


def _matches(name: str) -> list[str]:
    return sorted(glob.glob(name.replace("[", "[[]")))  # noqa: PTH207 - it may be a whole path
