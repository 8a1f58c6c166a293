"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


Data = Annotated[str, typer.Argument(metavar="DATA", help="A file, or a dataset's name.")]
Target = Annotated[
    str | None, option("COLUMN", "The class column: its name or position.", "-t", "--target")
]
Positive = Annotated[str | None, option("LABEL", "The class that F-measure is about.")]
Group = Annotated[str | None, option("COLUMN", "Keep rows that share its value in one fold.")]
Drop = Annotated[list[str] | None, option("COLUMNS", "Leave these out.")]
Keep = Annotated[list[str] | None, option("COLUMNS", "Use these, whatever the audit finds.")]
Nominal = Annotated[list[str] | None, option("COLUMNS", "Read these as categories.")]
AsIs = Annotated[bool, typer.Option("--as-is", help="Set no column aside and group no rows.")]
Classifiers = Annotated[
    list[str] | None,
    option("LIST", "Names and groups. [default: @default]", "-c", "--classifiers"),
]
Steps = Annotated[list[str] | None, option("LIST", "Steps to fit first, on training rows only.")]
With = Annotated[
    list[str] | None, option("LIST", "Add a variant with these steps. Repeatable.", "--with")
]
Folds = Annotated[int | None, option("N", "Folds. [default: 10]")]
Repeats = Annotated[int | None, option("N", "Repeats. [default: 3]")]
Holdout = Annotated[float | None, option("SHARE", "Test on this share of the rows instead.")]
Seed = Annotated[int | None, option("N", "Seeds the folds and the classifiers. [default: 1]")]
Tune = Annotated[int | None, option("TRIALS", "Tune each classifier inside each training fold.")]
Search = Annotated[str | None, option("NAME", "How to tune: tpe, random or grid. [default: tpe]")]
Measures = Annotated[list[str] | None, option("LIST", "The measures to show.")]
RankBy = Annotated[str | None, option("MEASURE", "Ranks and tunes. [default: f_measure]")]
Jobs = Annotated[int | None, option("N", "The cores to use. [default: all cores]")]
TimeLimit = Annotated[float | None, option("SECONDS", "For one fold; 0 is none. [default: 300]")]
Cluster = Annotated[str | None, option("ADDRESS", "Run on this Dask scheduler's workers.")]
Out = Annotated[Path | None, option("FOLDER", "Keep the run there. The same command resumes it.")]
NoReport = Annotated[bool, typer.Option("--no-report", help="With --out, write no HTML report.")]
Format = Annotated[
    Literal["table", "csv", "json", "markdown", "latex"],
    typer.Option("--format", case_sensitive=False, help="How to print the table."),
]
