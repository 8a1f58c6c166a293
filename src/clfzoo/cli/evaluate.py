import sys
from pathlib import Path
from typing import Annotated, Any

import clfzoo
from clfzoo.cli.options import Data, Format, option, takes
from clfzoo.cli.output import notify, show
from clfzoo.cli.predict import ModelFile, Trust
from clfzoo.errors import InputError
from clfzoo.models.options import EvaluateOptions
from clfzoo.options import options_of

Out = Annotated[Path | None, option("FOLDER", "Write the report there.", "-o", "--out")]
Recalibrate = Annotated[
    Path | None, option("NEW_MODEL", "Save a copy whose probabilities fit DATA.")
]


@takes(*options_of(EvaluateOptions))
def evaluate(
    model: ModelFile,
    data: Data,
    *,
    recalibrate: Recalibrate = None,
    out: Out = None,
    trust: Trust = None,
    format: Format = "table",
    **options: Any,
) -> None:
    """Score a saved model on labelled rows.

    It gives each measure with its interval, the calibration, and a table of thresholds.
    """
    from clfzoo.report.validation import views

    trained = clfzoo.load_model(model, trust=trust)
    if recalibrate and recalibrate.expanduser().resolve() == model.expanduser().resolve():
        raise InputError("--recalibrate saves a copy, so give it a name other than the model's.")
    evaluation = trained.evaluate(data, recalibrate=recalibrate, out=out, **options)
    if format == "table":
        show(views.terminal_view(evaluation.validation))
    else:
        sys.stdout.write(views.formatted(evaluation.validation, format))
        notify(evaluation.notes)
    if out is not None:
        notify([f"Wrote the report as {out / views.PAGE}."])
    if recalibrate is not None:
        notify([f"Saved a copy as {recalibrate}. The scores above are the original model's."])
