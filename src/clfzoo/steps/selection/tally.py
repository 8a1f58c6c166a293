"""Who votes for which column, and how often each column is kept across folds."""

import numpy as np
import pandas as pd

from clfzoo.core.sample import Sample
from clfzoo.core.splits import Splits, split_seed
from clfzoo.steps.selection.vote import Vote, majority


def tally(vote: Vote, rows: Sample, splits: Splits, seed: int) -> pd.DataFrame:
    """Return a line for each feature, with the most often kept first.

    The voters' columns, `votes` and `kept` are the vote on all the rows. `wins` is how many of the
    `folds` kept the feature, each on its training rows, just as in a comparison with this seed.
    """
    ballots = vote.ballots(rows, seed)
    verdict = majority(list(ballots.values()))
    wins = np.zeros(len(rows.columns), dtype=np.int64)
    for split in range(len(splits)):
        wins[vote.select(rows.take(splits.train(split)), split_seed(seed, split)).kept] += 1
    table = pd.DataFrame(
        {
            "feature": [column.name for column in rows.columns],
            **{name: ballot.chosen for name, ballot in ballots.items()},
            "votes": np.sum([ballot.chosen for ballot in ballots.values()], axis=0),
            "kept": np.isin(np.arange(len(wins)), verdict.kept),
            "wins": wins,
            "folds": len(splits),
        }
    )
    return table.iloc[np.lexsort((-verdict.scores, -wins))].reset_index(drop=True)
