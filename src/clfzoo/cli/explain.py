from pathlib import Path
from typing import Annotated, Any

import clfzoo
from clfzoo.cli.options import Data, Format, option, takes
from clfzoo.cli.output import notify, show, show_sheet
from clfzoo.cli.predict import ModelFile, Trust
from clfzoo.models.options import ExplainOptions
from clfzoo.options import options_of
from clfzoo.report.text import harmless

Out = Annotated[Path | None, option("FOLDER", "Write the plots there.", "-o", "--out")]
Label = Annotated[str | None, option("LABEL", "The class to explain.", "--class")]


@takes(*options_of(ExplainOptions))
def explain(
    model: ModelFile,
    data: Data,
    *,
    label: Label = None,
    out: Out = None,
    trust: Trust = None,
    format: Format = "table",
    **options: Any,
) -> None:
    """Show which columns drive a model, by their SHAP values."""
    from clfzoo.files import checked_folder
    from clfzoo.report.formats import Sheet

    trained = clfzoo.load_model(model, trust=trust)
    if out is not None:
        checked_folder(out)
    explanation = trained.explain(data, label=label, **options)
    table = explanation.brief_importance if format == "table" else explanation.importance
    if format == "table":
        quantity = explanation.quantity(explanation.label)
        show(harmless(f"{trained.classifier}: mean absolute SHAP value, for {quantity}"), "")
    show_sheet(Sheet.of(table), format)
    notify(explanation.notes)
    if table.shape != explanation.importance.shape:
        notify(["--format csv has every column and class."])
    if out is None:
        notify(["For the bar, beeswarm and single-row plots, add --out FOLDER."])
    else:
        names = dict.fromkeys(path.stem for path in explanation.save_figures(out))
        notify([f"Wrote {', '.join(names)} to {out}, as PNG and SVG."])
