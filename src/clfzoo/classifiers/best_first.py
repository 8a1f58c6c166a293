"""Best-first search for a subset of columns (Kohavi and John, 1997), over any merit function."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import numpy as np

from clfzoo.arrays import Floats

Subset = tuple[int, ...]  # ascending column positions
Direction = Literal["forward", "backward", "both"]

# A larger subset must beat the best one by this much.
MIN_IMPROVEMENT = 1e-5


class Found(NamedTuple):
    subset: Subset
    merit: float
    evaluations: int


def best_first(
    n_columns: int,
    merit: Callable[[Subset], float],
    *,
    direction: Direction = "forward",
    patience: int = 5,
    merits_with: Callable[[Subset, list[int]], Iterable[float]] | None = None,
) -> Found:
    """Expand the most promising open subset, until `patience` expansions in a row bring nothing.

    A higher merit is better, and no subset is evaluated twice. "backward" starts from all columns
    and the other directions from none. At most `patience` subsets stay open, as in Weka.

    `merits_with(subset, columns)` is a short cut: the merits of the subset with each of those
    columns added to it.
    """
    best = frozenset(range(n_columns) if direction == "backward" else ())
    best_merit = float(merit(tuple(sorted(best))))
    start, evaluations, stale = (best, best_merit), 1, 0
    open_subsets = [start]
    expanded: dict[frozenset[int], Floats] = {}
    while open_subsets and stale < patience:
        parent, _ = open_subsets.pop(0)
        subset = tuple(sorted(parent))
        # Each child differs from the parent in one column, which stands for it from here on.
        is_member = np.zeros(n_columns, dtype=np.bool_)
        is_member[list(subset)] = True
        additions = np.flatnonzero(~is_member & (direction != "backward"))
        children = np.append(additions, np.flatnonzero(is_member & (direction != "forward")))
        merits = expanded[parent] = _known_merits(parent, expanded, *start, n_columns)
        evaluations += int(np.isnan(merits[children]).sum())
        if merits_with and (new := additions[np.isnan(merits[additions])].tolist()):
            merits[new] = list(merits_with(subset, new))
        for column in children[np.isnan(merits[children])].tolist():
            merits[column] = merit(tuple(sorted(parent ^ {column})))

        stale += 1
        hopeful = (merits > best_merit) | (is_member & (merits == best_merit))
        for column in children[hopeful[children]].tolist():
            gain = float(merits[column]) - best_merit
            if column in parent:
                better = gain > 0 or (gain == 0 and len(parent) - 1 < len(best))
            else:
                better = gain > MIN_IMPROVEMENT
            if better:
                best, best_merit, stale = parent ^ {column}, float(merits[column]), 0
        leading = children[np.argsort(-merits[children], kind="stable")[:patience]].tolist()
        open_subsets += [(parent ^ {column}, merits[column]) for column in leading]
        open_subsets = sorted(open_subsets, key=lambda pair: -pair[1])[:patience]
    return Found(tuple(sorted(best)), best_merit, evaluations)


def _known_merits(
    parent: frozenset[int],
    expanded: dict[frozenset[int], Floats],
    start: frozenset[int],
    start_merit: float,
    n_columns: int,
) -> Floats:
    """For each column, the merit of the child that differs in it, or NaN if that is yet unknown."""
    if parent in expanded:
        return expanded[parent]
    merits = np.full(n_columns, np.nan)
    if len(apart := parent ^ start) == 1:
        merits[list(apart)] = start_merit
    for other, theirs in expanded.items():
        if len(apart := parent ^ other) == 2:  # they share two neighbours
            columns = list(apart)
            merits[columns] = np.fmax(merits[columns], theirs[columns[::-1]])
    return merits
