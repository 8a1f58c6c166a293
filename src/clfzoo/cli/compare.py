from typing import Annotated

import typer

from clfzoo.cli import options
from clfzoo.cli.run import run_and_show


def compare(
    data: Annotated[
        list[str], typer.Argument(metavar="DATA...", help="Files, or datasets' names.")
    ],
    target: options.Target = None,
    positive: options.Positive = None,
    classifiers: options.Classifiers = None,
    steps: options.Steps = None,
    with_: options.With = None,
    folds: options.Folds = None,
    repeats: options.Repeats = None,
    holdout: options.Holdout = None,
    seed: options.Seed = None,
    group: options.Group = None,
    drop: options.Drop = None,
    keep: options.Keep = None,
    nominal: options.Nominal = None,
    as_is: options.AsIs = False,
    tune: options.Tune = None,
    search: options.Search = None,
    measures: options.Measures = None,
    rank_by: options.RankBy = None,
    jobs: options.Jobs = None,
    time_limit: options.TimeLimit = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
    no_report: options.NoReport = False,
    format: options.Format = "table",
) -> int:
    """Cross-validate classifiers on the same folds, and rank them."""
    return run_and_show(**locals())
