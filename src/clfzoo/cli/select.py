from pathlib import Path
from typing import Annotated, Any

import typer

import clfzoo
from clfzoo.cli import options
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.report.text import harmless

UNTAGGED = "untagged"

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
    jobs: options.Jobs = None,
    format: options.Format = "table",
) -> None:
    """Show which selectors choose each feature, and how often it wins their vote."""
    given = {name: value for name, value in locals().items() if name != "format"}
    from clfzoo.report.formats import Sheet
    from clfzoo.report.terminal import bullets

    table = clfzoo.select(**given)
    if tags := _tags_of(data):
        table["category"] = [tags.get(feature, UNTAGGED) for feature in table["feature"]]
    if format == "table":
        show(*map(harmless, table.attrs["heading"]), "", *_compact(table))
        if tags:
            show("", _by_category(table))
        show(*bullets("Findings", table.attrs["findings"]))
    else:
        show_sheet(Sheet.of(table), format)
        notify(table.attrs["findings"])


def _compact(table: Any) -> list[Any]:
    """The table with marks and short headings, so that it fits 80 columns, and its legend."""
    from clfzoo.report.formats import Sheet, to_table

    voters = _voters_of(table)
    headings = ["feature", *(voter[:3] for voter in voters), "votes", "kept", "wins"]
    rows = [
        [feature, *("x" if mark else "." for mark in marks), votes, "yes" if kept else "no", wins]
        for feature, *marks, votes, kept, wins in table.loc[:, :"wins"].itertuples(index=False)
    ]
    return [
        to_table(Sheet(headings, rows)),
        "",
        harmless(f"Voters, on all the rows: {', '.join(voters)}."),
        f"Wins: how many of the {table['folds'].iloc[0]} training folds kept the feature.",
        "To score the vote, use `clfzoo compare --with vote`, which repeats it in each fold.",
    ]


def _by_category(table: Any) -> Any:
    """The vote summed over each category's features, with the largest share of the votes first."""
    from clfzoo.report.formats import Sheet, to_table

    n_voters = len(_voters_of(table))
    groups = sorted(table.groupby("category"), key=lambda group: -group[1]["votes"].mean())
    rows = [
        [
            category,
            f"{features['votes'].sum()} of {n_voters * len(features)}",
            f"{features['kept'].sum()} of {len(features)}",
            ", ".join(features["feature"]),
        ]
        for category, features in groups
    ]
    return to_table(Sheet(["category", "votes", "kept", "features"], rows))


def _voters_of(table: Any) -> list[str]:
    return list(table.columns[1 : table.columns.get_loc("votes")])


def _tags_of(data: str) -> Any:
    """A file has none, even one that is named like a dataset."""
    from clfzoo.registry import registry

    spec = registry().names["datasets"].get(data.partition(":")[0].casefold())
    return spec.tags if spec and not Path(data).is_file() else {}
