"""The options of a comparison, in the groups that commands take. This imports nothing slow."""

from dataclasses import dataclass
from typing import Any, Literal

from clfzoo.data.options import DataOptions
from clfzoo.options import option, options_of

LARGE_ROWS = 10_000  # a table with more is screened, and its cross-validation is not repeated
USUAL_REPEATS = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class CandidateOptions:
    """Which classifiers run."""

    classifiers: tuple[Any, ...] = option(
        ("@default",),
        "LIST",
        "Names and groups, or one scheme of Weka's. Repeatable.",
        short="-c",
        changes="candidates",
    )
    with_: tuple[Any, ...] = option(
        (), "LIST", "Add a variant with these steps. Repeatable.", split=False, changes="candidates"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class FitOptions:
    """How each classifier is fitted."""

    steps: tuple[Any, ...] = option(
        (), "LIST", "Steps to fit first, on training rows only.", changes="predictions"
    )
    tune: int = option(
        0, "TRIALS", "Tune on inner folds of the training rows.", at_least=0, changes="predictions"
    )
    search: Literal["tpe", "random", "grid"] = option(
        "tpe", "NAME", "How to tune: tpe, random or grid.", changes="predictions"
    )
    # Where it changes predictions, a candidate's definition holds it.
    rank_by: str | None = option(
        None,
        "MEASURE",
        "The measure that ranks and tunes.",
        shown="roc_auc for two classes, else f_measure",
        changes="nothing",
    )
    seed: int = option(
        1, "N", "Seeds the folds and the classifiers.", at_least=0, changes="predictions"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class ResamplingOptions:
    """Which rows are tested."""

    test: Any = option(None, "FILE", "Train on all the data, and test on this table.")
    site: Any = option(None, "COLUMN", "Leave out one site at a time.", changes="predictions")
    time: Any = option(
        None, "COLUMN", "Train on the past, and test on what follows.", changes="predictions"
    )
    holdout: float | None = option(
        None,
        "SHARE",
        "Test once, on this share of the rows, as in 0.2.",
        above=0,
        below=1,
        changes="predictions",
    )
    folds: int = option(
        10, "N", "The folds of cross-validation.", at_least=2, changes="predictions"
    )
    # A run folder checks it against the splits that it holds.
    repeats: int | None = option(
        None,
        "N",
        "How often to cross-validate, with the rows dealt anew.",
        shown=f"{USUAL_REPEATS}, or 1 on a large table",
        at_least=1,
        at_most=1000,
        changes="nothing",
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class RunOptions:
    """Where the work runs, and for how long."""

    jobs: int | None = option(
        None, "N", "The cores to use.", shown="all", at_least=1, changes="nothing"
    )
    time_limit: float = option(
        300.0,
        "SECONDS",
        "The limit for one classifier on one fold; 0 is none.",
        at_least=0,
        changes="nothing",
    )
    cluster: str | None = option(
        None, "ADDRESS", "Run on this Dask scheduler's workers.", changes="nothing"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Options(RunOptions, ResamplingOptions, FitOptions, CandidateOptions, DataOptions):
    """All the options of `clfzoo compare`."""

    full: bool = option(
        False,
        "",
        f"Run every classifier on every row, even of a table of over {LARGE_ROWS:,} rows.",
        changes="nothing",
    )
    measures: tuple[str, ...] = option((), "LIST", "The measures to show.", changes="nothing")
    details: bool = option(
        False, "", "Give each classifier's confusion matrix and per-class table.", changes="nothing"
    )
    baseline: str | None = option(
        None, "NAME", "Test each classifier against this one.", changes="nothing"
    )


FOR_TRAIN = [*options_of(DataOptions), *options_of(FitOptions)]
FOR_SELECT = [
    *options_of(DataOptions),
    *options_of(Options, "holdout", "folds", "repeats", "seed", "jobs"),
]
FOR_REPRODUCE = [*options_of(Options, "seed"), *options_of(RunOptions)]
