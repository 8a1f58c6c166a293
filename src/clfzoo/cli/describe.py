from typing import Annotated, Any

import clfzoo
from clfzoo.cli.options import Data, Format, option, takes
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.data.options import DataOptions
from clfzoo.options import options_of
from clfzoo.report.text import harmless

TableOne = Annotated[
    bool, option("", "Show the features by class, as a paper's Table 1.", "--table-one")
]


@takes(*options_of(DataOptions))
def describe(
    data: Data, *, table_one: TableOne = False, format: Format = "table", **options: Any
) -> None:
    """Show how a table is read, and what the audit finds."""
    from clfzoo.report.formats import Sheet, to_table
    from clfzoo.report.paper import table_one_sheet
    from clfzoo.report.terminal import bullets

    description = clfzoo.describe(data, **options)
    if format == "table":
        show(harmless(description.heading), "")
    sheet = (
        table_one_sheet(description.table_one, format)
        if table_one
        else Sheet.of(description.columns)
    )
    show_sheet(sheet, format)
    if format == "table":
        show("", harmless(sheet.note) if table_one else to_table(Sheet.of(description.classes)))
        show(*map(harmless, description.about_classes), *bullets("Findings", description.remarks))
    else:
        notify([*description.about_classes, *description.remarks])
