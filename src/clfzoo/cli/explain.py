from pathlib import Path
from typing import Annotated

import clfzoo
from clfzoo.cli import options
from clfzoo.cli.options import option
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.cli.predict import ModelFile, Trust
from clfzoo.report.text import harmless

# A terminal has room for this many columns' importance, and for this many classes' own.
MAX_SHOWN, MAX_CLASSES_SHOWN = 50, 3


Out = Annotated[Path | None, option("FOLDER", "Write the plots there.", "-o", "--out")]
Row = Annotated[int | None, option("N", "The row to plot on its own, from 0. [default: 0]")]
Label = Annotated[str | None, option("LABEL", "The class to explain.", "--class")]
Rows = Annotated[int | None, option("N", "Rows to explain. [default: up to 200]")]
Background = Annotated[int | None, option("N", "Rows to compare with. [default: up to 50]")]
Seed = Annotated[int | None, option("N", "Seeds the sampling. [default: 1]")]
TimeLimit = Annotated[float | None, option("SECONDS", "Stop there; 0 is never. [default: 60]")]


def explain(
    model: ModelFile,
    data: options.Data,
    out: Out = None,
    row: Row = None,
    label: Label = None,
    rows: Rows = None,
    background: Background = None,
    seed: Seed = None,
    time_limit: TimeLimit = None,
    trust: Trust = None,
    format: options.Format = "table",
) -> None:
    """Show which columns drive a model's predictions, by their SHAP values."""
    from clfzoo.models.destinations import checked_folder
    from clfzoo.report.formats import Sheet

    trained = clfzoo.load_model(model, trust=trust)
    if out is not None:
        checked_folder(out)
    explanation = trained.explain(
        data,
        row=row,
        label=label,
        rows=rows,
        background=background,
        seed=seed,
        time_limit=time_limit,
    )
    table, notes = explanation.importance, list(explanation.notes)
    if format == "table":
        quantity = explanation.quantity(explanation.label)
        show(harmless(f"{trained.classifier}: mean absolute SHAP value, for {quantity}"), "")
        fits = len(trained.schema.target.classes) <= MAX_CLASSES_SHOWN
        shown = table.iloc[:MAX_SHOWN, : None if fits else 3]
        if shown.shape != table.shape:
            notes.append("--format csv has every column and class.")
        table = shown
    show_sheet(Sheet.of(table), format)
    if out is None:
        notes.append("For the bar, beeswarm and single-row plots, add --out FOLDER.")
    else:
        names = dict.fromkeys(path.stem for path in explanation.save_figures(out))
        notes.append(f"Wrote {', '.join(names)} to {out}, as PNG and SVG.")
    notify(notes)
