from typing import Annotated, Any

import typer

import clfzoo
from clfzoo.cli import options
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.report.text import harmless

Voters = Annotated[
    list[str] | None,
    typer.Option(metavar="LIST", help="Selectors. [default: the nine]", show_default=False),
]


def select(
    data: options.Data,
    target: options.Target = None,
    positive: options.Positive = None,
    voters: Voters = None,
    folds: options.Folds = None,
    repeats: options.Repeats = None,
    seed: options.Seed = None,
    group: options.Group = None,
    drop: options.Drop = None,
    keep: options.Keep = None,
    nominal: options.Nominal = None,
    as_is: options.AsIs = False,
    format: options.Format = "table",
) -> None:
    """Show which selectors choose each feature, and how often it wins their vote."""
    given = {name: value for name, value in locals().items() if name != "format"}
    from clfzoo.report.formats import Sheet
    from clfzoo.report.terminal import bullets

    table = clfzoo.select(**given)
    if format == "table":
        show(*map(harmless, table.attrs["heading"]), "", *_compact(table))
        show(*bullets("Findings", table.attrs["findings"]))
    else:
        show_sheet(Sheet.of(table), format)
        notify(table.attrs["findings"])


def _compact(table: Any) -> list[Any]:
    """The table with marks and short headings, so that it fits 80 columns, and its legend."""
    from clfzoo.report.formats import Sheet, to_table

    voters = list(table.columns[1 : table.columns.get_loc("votes")])
    headings = ["feature", *(voter[:3] for voter in voters), "votes", "kept", "wins"]
    rows = [
        [feature, *("x" if mark else "." for mark in marks), votes, "yes" if kept else "no", wins]
        for feature, *marks, votes, kept, wins, _ in table.itertuples(index=False)
    ]
    return [
        to_table(Sheet(headings, rows)),
        "",
        harmless(f"Voters, on all the rows: {', '.join(voters)}."),
        f"Wins: how many of the {table['folds'].iloc[0]} training folds kept the feature.",
        "To score the vote, use `clfzoo compare --with vote`, which repeats it in each fold.",
    ]
