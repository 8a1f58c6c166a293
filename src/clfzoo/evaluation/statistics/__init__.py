"""Which differences are real. docs/methods.md explains each method."""

from clfzoo.evaluation.statistics.pairs import paired_test
from clfzoo.evaluation.statistics.significance import ALPHA, Difference, corrected_t_test, holm

__all__ = ["ALPHA", "Difference", "corrected_t_test", "holm", "paired_test"]
