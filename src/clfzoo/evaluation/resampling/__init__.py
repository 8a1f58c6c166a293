"""The ways to choose training and test rows."""

from clfzoo.evaluation.options import USUAL_REPEATS, Options
from clfzoo.evaluation.resampling.base import Resampling
from clfzoo.evaluation.resampling.natural_splits import (
    ForwardInTime,
    LatestRows,
    LeaveSiteOut,
    SuppliedTest,
)
from clfzoo.evaluation.resampling.random_splits import CrossValidation, Holdout

__all__ = ["CrossValidation", "Holdout", "Resampling", "resampling_of"]


def resampling_of(options: Options) -> Resampling:
    if options.test is not None:
        return SuppliedTest(options.test)
    if options.site is not None:
        return LeaveSiteOut(options.site)
    if options.time is not None and options.holdout:
        return LatestRows(options.time, options.holdout)
    if options.time is not None:
        return ForwardInTime(options.time, options.folds)
    if options.holdout:
        return Holdout(options.holdout)
    return CrossValidation(
        options.folds, options.repeats or (USUAL_REPEATS if options.full else None)
    )
