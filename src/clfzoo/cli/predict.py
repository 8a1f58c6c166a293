import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import clfzoo
from clfzoo.cli.options import Data, Format, option, takes
from clfzoo.cli.output import notify, show_sheet
from clfzoo.data.options import FileOptions
from clfzoo.errors import InputError
from clfzoo.options import options_of
from clfzoo.report.text import harmless

MAX_TABLE_ROWS = 1000  # more would scroll out of a terminal

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A file that `train` wrote.")]
Trust = Annotated[
    list[str] | None,
    typer.Option(metavar="TYPES", help="Also load these types, which may run any code."),
]
Out = Annotated[Path | None, option("FILE", "Write them there, as CSV for Excel.", "-o", "--out")]


@takes(*options_of(FileOptions))
def predict(
    model: ModelFile,
    data: Data,
    *,
    out: Out = None,
    trust: Trust = None,
    format: Format = "csv",
    **options: Any,
) -> None:
    """Predict new rows with a saved model.

    Each row gets its class, the probability of each class, and a note if it is one to doubt.
    """
    from clfzoo.models.streaming import csv_chunks, json_chunks, save_csv
    from clfzoo.report.formats import Sheet, to_csv

    if out and format != "csv":
        raise InputError(f"--out writes CSV. Leave out either it or --format {format}.")
    trained = clfzoo.load_model(model, trust=trust)
    if format == "json":
        sys.stdout.writelines(json_chunks(trained.predict_batches(data, **options)))
    elif format == "csv":
        on_screen = not out and sys.stdout.isatty()

        def cell(value: object) -> str:
            shown = harmless(value) if on_screen and isinstance(value, str) else value
            return to_csv(Sheet([shown], [])).removesuffix("\n")  # type: ignore[list-item]

        chunks = csv_chunks(trained.predict_batches(data, **options), cell)
        if out:
            save_csv(chunks, out)
            notify([f"Saved the predictions as {out}."])
        else:
            sys.stdout.writelines(chunks)
    else:
        table = trained.predict(data, **options)
        shown = table.head(MAX_TABLE_ROWS) if format == "table" else table
        show_sheet(Sheet.of(shown), format)
        if len(shown) < len(table):
            notify([f"These are the first {len(shown):,} of {len(table):,} rows. CSV has all."])
