from pathlib import Path
from typing import Annotated, Any

import typer

import clfzoo
from clfzoo.cli.options import option, takes
from clfzoo.cli.output import notify, show
from clfzoo.cli.run import ALL_FAILED
from clfzoo.evaluation.options import FOR_TRAIN

Data = Annotated[
    str, typer.Argument(metavar="DATA", help="A file, a dataset's name, or a run folder.")
]
Classifier = Annotated[
    str | None,
    option(
        "NAME",
        "Named as for `compare`. [default: a run's winner, or auto]",
        "-c",
        "--classifier",
    ),
]
Dataset = Annotated[str | None, option("NAME", "Which of a run's datasets, if it has several.")]
Out = Annotated[Path, typer.Option("-o", "--out", metavar="MODEL", help="The file to write.")]
Graphviz = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write the tree, in the DOT language.")
]


@takes(*FOR_TRAIN)
def train(
    data: Data,
    out: Out,
    classifier: Classifier = None,
    *,
    dataset: Dataset = None,
    graphviz: Graphviz = None,
    **options: Any,
) -> int:
    """Fit one classifier to all the rows, and save it."""
    from clfzoo.models.saving import graphviz_destination
    from clfzoo.models.training import TrainingError
    from clfzoo.report.terminal import bullets

    if graphviz:
        graphviz_destination(graphviz, out)
    try:
        model = clfzoo.train(data, classifier=classifier, dataset=dataset, out=out, **options)
    except TrainingError as error:
        notify([f"Error: {error}"])
        return ALL_FAILED
    print(model.summary())  # not through Rich, which would wrap a tree's lines
    show(*bullets("Findings", [finding.message for finding in model.findings]))
    notify([f"Saved the model as {out}."])
    if graphviz:
        model.save_graphviz(graphviz)
        notify([f"Saved the tree as {graphviz}."])
    return 0
