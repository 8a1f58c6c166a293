"""Best-first search for a subset of columns (Kohavi and John, 1997), over any merit function."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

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
    # A subset is held as the bits of an integer, which is quick to change and to hash.
    best = (1 << n_columns) - 1 if direction == "backward" else 0
    known = {best: merit(_members(best))}
    open_subsets = [best]
    stale = 0
    while open_subsets and stale < patience:
        parent = open_subsets.pop(0)
        subset = _members(parent)
        absent = [column for column in range(n_columns) if not parent >> column & 1]
        additions = [] if direction == "backward" else absent
        removals = [] if direction == "forward" else list(subset)
        if merits_with and (new := [c for c in additions if parent | 1 << c not in known]):
            known.update(zip((parent | 1 << c for c in new), merits_with(subset, new), strict=True))

        stale += 1
        for column in additions + removals:
            child = parent ^ 1 << column
            if child not in known:
                known[child] = merit(_members(child))
            open_subsets.append(child)
            gain = known[child] - known[best]
            if child > parent:
                better = gain > MIN_IMPROVEMENT
            else:
                better = gain > 0 or (gain == 0 and child.bit_count() < best.bit_count())
            if better:
                best, stale = child, 0
        open_subsets = sorted(open_subsets, key=known.__getitem__, reverse=True)[:patience]
    return Found(_members(best), float(known[best]), len(known))


def _members(bits: int) -> Subset:
    return tuple(column for column in range(bits.bit_length()) if bits >> column & 1)
