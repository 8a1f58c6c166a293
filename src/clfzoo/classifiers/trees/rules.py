"""All that tells one tree learner's growth from another's."""

from typing import NamedTuple

# How a test is scored, chiefly in what it does with rows that miss the value.
SPREAD_GAPS = 0  # information gain, once they are shared among the branches
GAIN_RATIO = 1  # C4.5: they gain nothing, and count as a branch in the ratio
GAP_BRANCH = 2  # information gain, with a branch of their own

NO_LIMIT = 2**31


class Rules(NamedTuple):
    """Give each field its exact type, or the grower is compiled again."""

    criterion: int
    min_leaf: float
    max_depth: int = NO_LIMIT
    n_draws: int = NO_LIMIT  # columns tried at a node, or more until one gains
    random_ties: bool = False  # otherwise the earlier column wins
    binary: bool = False  # test one nominal value against the rest
    mdl: bool = False  # charge a numeric test for the choice of its cut
    check_leaves: bool = False  # stop where the best test has no two branches of `min_leaf`
    empty_leaves: bool = True  # give every nominal value a child, for pruning to fill
    gap_places: int = 0  # the binary places that a gap's share of its weight keeps; 0 keeps all


def depth_limit(max_depth: int | None) -> int:
    return int(min(max_depth or NO_LIMIT, NO_LIMIT))
