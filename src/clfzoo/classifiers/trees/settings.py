"""Growth settings: all that tells one tree learner's growth from another's."""

from typing import NamedTuple

# The criteria. Each has a module of its name.
INFORMATION_GAIN = 0
GAIN_RATIO = 1

# Where C4.5 puts a cut: on the largest training value up to the midpoint, give or take rounding,
# on the largest that is strictly within it as computed, or on the midpoint itself.
NEAR_VALUE, LOWER_VALUE, MIDPOINT = range(3)

NO_LIMIT = 2**31


class GrowthSettings(NamedTuple):
    """How a tree grows. Give each field its exact type, or the grower is compiled again."""

    criterion: int
    min_leaf: float
    max_depth: int = NO_LIMIT
    binary: bool = False  # test one nominal value against the rest
    empty_leaves: bool = True  # give every nominal value a child, for pruning to fill
    share_places: int = 0  # the binary places kept of a missing row's share; 0 keeps all

    # For the gain ratio alone.
    mdl: bool = False  # charge a numeric test for the choice of its cut
    cut_at: int = NEAR_VALUE

    # For the information gain alone.
    n_draws: int = NO_LIMIT  # columns tried at a node, or more until one gains
    random_ties: bool = False  # otherwise the earlier column wins
    random_cuts: bool = False  # a numeric column offers one cut, drawn between its extremes
    check_leaves: bool = False  # stop where the best test has no two branches of `min_leaf`
    missing_branch: bool = False  # with `binary`: missing values get a third branch, not a share
    cuts_go_up: bool = False  # a value that equals a cut takes the second branch


def depth_limit(max_depth: int | None) -> int:
    """Turn a learner's parameter, where None sets no limit, into `GrowthSettings.max_depth`."""
    return int(min(max_depth or NO_LIMIT, NO_LIMIT))
