"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def _option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


Data = Annotated[str, typer.Argument(metavar="DATA", help="A file, or a dataset's name.")]
Target = Annotated[
    str | None, _option("COLUMN", "The class column: its name or position.", "-t", "--target")
]
Positive = Annotated[str | None, _option("LABEL", "The class that F-measure is about.")]
Group = Annotated[str | None, _option("COLUMN", "Keep rows that share its value in one fold.")]
Drop = Annotated[list[str] | None, _option("COLUMNS", "Leave these out.")]
Keep = Annotated[list[str] | None, _option("COLUMNS", "Use these, whatever the audit finds.")]
Nominal = Annotated[list[str] | None, _option("COLUMNS", "Read these as categories.")]
AsIs = Annotated[bool, typer.Option("--as-is", help="Set no column aside and group no rows.")]
Classifiers = Annotated[
    list[str] | None,
    _option("LIST", "Names and groups. [default: @default]", "-c", "--classifiers"),
]
Steps = Annotated[list[str] | None, _option("LIST", "Steps to fit first, on training rows only.")]
With = Annotated[
    list[str] | None, _option("LIST", "Add a variant with these steps. Repeatable.", "--with")
]
Folds = Annotated[int | None, _option("N", "Folds. [default: 10]")]
Repeats = Annotated[int | None, _option("N", "Repeats. [default: 3]")]
Holdout = Annotated[float | None, _option("SHARE", "Test on this share of the rows instead.")]
Seed = Annotated[int | None, _option("N", "Seeds the folds and the classifiers. [default: 1]")]
Tune = Annotated[int | None, _option("TRIALS", "Tune each classifier inside each training fold.")]
Search = Annotated[str | None, _option("NAME", "How to tune: tpe, random or grid. [default: tpe]")]
Measures = Annotated[list[str] | None, _option("LIST", "The measures to show.")]
RankBy = Annotated[str | None, _option("MEASURE", "Ranks and tunes. [default: f_measure]")]
Jobs = Annotated[int | None, _option("N", "The cores to use. [default: all cores]")]
TimeLimit = Annotated[float | None, _option("SECONDS", "For one fold; 0 is none. [default: 300]")]
Cluster = Annotated[str | None, _option("ADDRESS", "Run on this Dask scheduler's workers.")]
Out = Annotated[Path | None, _option("FOLDER", "Keep the run there. The same command resumes it.")]
NoReport = Annotated[bool, typer.Option("--no-report", help="With --out, write no HTML report.")]
Format = Annotated[
    Literal["table", "csv", "json", "markdown", "latex"],
    typer.Option("--format", case_sensitive=False, help="How to print the table."),
]
