from pathlib import Path
from typing import Annotated

import typer

import clfzoo
from clfzoo.report.text import harmless


def report(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="What `compare --out` kept.")],
) -> None:
    """Write a run's report.html, and its figures as SVG and PNG."""
    print(harmless(clfzoo.load(folder).write_report(folder)))
