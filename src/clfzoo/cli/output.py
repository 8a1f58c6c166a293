"""Results go to stdout, and notices to stderr."""

import sys
from collections.abc import Iterable
from typing import Any

from clfzoo.report.text import harmless


def show(*parts: Any) -> None:
    """Print Rich renderables."""
    from rich.console import Console

    console = Console(markup=False, highlight=False, emoji=False)
    for part in parts:
        console.print(part, crop=False)


def show_sheet(sheet: Any, format: str) -> None:
    from clfzoo.report.formats import TEXT_FORMATS, to_table

    if format == "table":
        show(to_table(sheet))
    else:
        sys.stdout.write(TEXT_FORMATS[format](sheet))


def notify(lines: Iterable[str]) -> None:
    for line in lines:
        print(harmless(line), file=sys.stderr)
