"""Who votes for which column, and how often each column is kept across folds."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core.sample import Sample
from clfzoo.steps.selection.vote import Vote, majority


@dataclass(frozen=True, eq=False)
class Tally:
    features: tuple[str, ...]
    voters: tuple[str, ...]
    chosen: Flags  # features x voters, on all the rows
    kept: Flags  # by the vote on all the rows
    wins: Ints  # the number of folds whose vote kept each feature
    n_folds: int
    standing: Floats  # the votes on all the rows, plus a fraction that breaks ties


def tally(vote: Vote, rows: Sample, folds: Iterable[tuple[Ints, int]], seed: int) -> Tally:
    """Hold the vote on all the rows, and again for each fold's training positions and seed."""
    ballots = vote.ballots(rows, seed)
    verdict = majority(list(ballots.values()))
    positions = np.arange(len(rows.columns))
    kept_in_folds = [
        np.isin(positions, vote.select(rows.take(training), fold_seed).kept)
        for training, fold_seed in folds
    ]
    return Tally(
        features=tuple(column.name for column in rows.columns),
        voters=tuple(ballots),
        chosen=np.column_stack([ballot.chosen for ballot in ballots.values()]),
        kept=np.isin(positions, verdict.kept),
        wins=np.sum(kept_in_folds, axis=0),
        n_folds=len(kept_in_folds),
        standing=verdict.scores,
    )
