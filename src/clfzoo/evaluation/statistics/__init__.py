"""Which differences are real. docs/statistics.md explains each method."""

from clfzoo.evaluation.statistics.pairs import paired_test
from clfzoo.evaluation.statistics.ranks import Ranking, rank_across
from clfzoo.evaluation.statistics.significance import ALPHA, Difference, corrected_t_test, holm
from clfzoo.evaluation.statistics.verdict import Change, Verdict, Winner, changes_of, verdict_of

__all__ = [
    "ALPHA",
    "Change",
    "Difference",
    "Ranking",
    "Verdict",
    "Winner",
    "changes_of",
    "corrected_t_test",
    "holm",
    "paired_test",
    "rank_across",
    "verdict_of",
]
