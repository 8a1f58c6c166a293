from typing import Annotated, Any

import clfzoo
from clfzoo.cli.options import Data, Format, option, takes
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.evaluation.options import FOR_SELECT

Voters = Annotated[list[str] | None, option("LIST", "Selectors. [default: the nine]")]


@takes(*FOR_SELECT)
def select(data: Data, *, voters: Voters = None, format: Format = "table", **options: Any) -> None:
    """Show which features the selectors vote for, and how often."""
    from clfzoo.report.formats import Sheet
    from clfzoo.report.votes import vote_view

    table = clfzoo.select(data, voters=voters, **options)
    if format == "table":
        show(*vote_view(table))
    else:
        show_sheet(Sheet.of(table), format)
        notify(table.attrs["findings"])
