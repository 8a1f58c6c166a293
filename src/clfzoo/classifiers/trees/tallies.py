"""A column's levels against the classes, for the rows at one node, without sorting.

Each row adds its weight to a histogram cell and sets its level's bit. Walking the bits then visits
the levels in order, in time that depends on the node's rows and not on the column's levels.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from clfzoo.arrays import Codes, Floats, Ints
from clfzoo.classifiers.trees.piles import Pile, Training
from clfzoo.core.jit import inlined

_ONE = np.uint64(1)
# Above this many levels, a second set of bits says which words of the first are in use.
_MANY_LEVELS = 1024


class Tally(NamedTuple):
    """Classes without rows at the node are left out, and the others numbered from 0 as slots."""

    slot_of_class: Codes
    slots: Codes  # of the node's rows
    totals: Ints  # by slot: the weight of the node's rows,
    gaps: Ints  # and of those without a value in the column
    below: Ints  # by slot, while cuts are tried: the weight below the cut,
    terms: Floats  # and x log x of that and of the rest
    held: Codes  # the levels that have rows, in order
    table: Ints  # held levels x slots, flat
    histogram: Ints  # all levels x slots, flat; this and the bits are zero between uses
    bits: NDArray[np.uint64]
    words: NDArray[np.uint64]

    @classmethod
    def empty(cls, data: Training, n_classes: int) -> "Tally":
        n_rows, n_codes = len(data.labels), int((data.starts[1:] - data.starts[:-1]).max()) + 1
        n_held = min(n_rows, n_codes) + 2
        return cls(
            slot_of_class=np.empty(n_classes, dtype=np.uint32),
            slots=np.empty(n_rows, dtype=np.uint32),
            totals=np.empty(n_classes, dtype=np.int64),
            gaps=np.empty(n_classes, dtype=np.int64),
            below=np.empty(n_classes, dtype=np.int64),
            terms=np.empty(n_classes),
            held=np.empty(n_held, dtype=np.uint32),
            table=np.empty(n_held * n_classes, dtype=np.int64),
            histogram=np.zeros(n_codes * n_classes, dtype=np.int64),
            bits=np.zeros(n_codes // 64 + 1, dtype=np.uint64),
            words=np.zeros(n_codes // 4096 + 1, dtype=np.uint64),
        )


@inlined
def assign_slots(tally: Tally, pile: Pile, labels: Codes, visit: np.record) -> int:
    """Turn `tally.totals` from classes to slots, give each row its slot, and count the slots."""
    n_slots = 0
    for label in range(len(tally.totals)):
        tally.slot_of_class[label] = n_slots
        tally.totals[n_slots] = tally.totals[label]
        n_slots += tally.totals[label] > 0
    start = np.uint64(visit.start)
    for at in range(start, np.uint64(visit.end)):
        tally.slots[at - start] = tally.slot_of_class[labels[pile.rows[at]]]
    return n_slots


@inlined
def tally_column(
    tally: Tally, pile: Pile, codes: Codes, visit: np.record, n_levels: int, n_slots: int
) -> tuple[int, int]:
    """Fill `held`, `table` and `gaps`. Return the number of held levels, and the gaps' weight."""
    histogram, held, width = tally.histogram, tally.held, np.uint64(n_slots)
    start, end = np.uint64(visit.start), np.uint64(visit.end)
    if n_levels <= (visit.end - visit.start) // 2 + 4:
        for at in range(start, end):
            histogram[codes[pile.rows[at]] * width + tally.slots[at - start]] += pile.weights[at]
        n_held = _list_filled_levels(tally, n_levels, width)
    else:
        for at in range(start, end):
            code = np.uint64(codes[pile.rows[at]])
            histogram[code * width + tally.slots[at - start]] += pile.weights[at]
            _set_bit(tally.bits, code)
            if n_levels > _MANY_LEVELS:
                _set_bit(tally.words, code >> np.uint64(6))
        n_held = _list_marked_levels(tally, n_levels)
    for place in range(np.uint64(n_held)):
        for slot in range(width):
            cell = held[place] * width + slot
            tally.table[place * width + slot], histogram[cell] = histogram[cell], 0
    gap_weight = 0
    for slot in range(width):
        cell = np.uint64(n_levels) * width + slot
        tally.gaps[slot], histogram[cell] = histogram[cell], 0
        gap_weight += tally.gaps[slot]
    return n_held, gap_weight


@inlined
def _list_filled_levels(tally: Tally, n_levels: int, width: np.uint64) -> int:
    n_held = 0
    for code in range(np.uint64(n_levels)):
        weight = 0
        for slot in range(width):
            weight |= tally.histogram[code * width + slot]
        tally.held[np.uint64(n_held)] = code
        n_held += weight != 0
    return n_held


@inlined
def _list_marked_levels(tally: Tally, n_levels: int) -> int:
    bits, words, n_held = tally.bits, tally.words, 0
    bits[n_levels >> 6] &= ~(_ONE << np.uint64(n_levels & 63))  # the code for missing
    if n_levels <= _MANY_LEVELS:
        for word in range((n_levels >> 6) + 1):
            words[0] |= np.uint64(bits[word] != 0) << np.uint64(word)
    for group in range((n_levels >> 12) + 1):
        in_use, words[group] = words[group], 0
        while in_use:
            word = np.uint64(64 * group + _lowest_bit(in_use))
            marks, bits[word] = bits[word], 0
            while marks:
                tally.held[np.uint64(n_held)] = 64 * np.int64(word) + _lowest_bit(marks)
                n_held += 1
                marks &= marks - _ONE
            in_use &= in_use - _ONE
    return n_held


@inlined
def _set_bit(bits: NDArray[np.uint64], position: np.uint64) -> None:
    bits[position >> np.uint64(6)] |= _ONE << (position & np.uint64(63))


def _lowest_bit(word: np.uint64) -> int:
    """The position of the lowest set bit, which in a kernel takes one instruction."""
    return (int(word) & -int(word)).bit_length() - 1


@intrinsic
def _count_trailing_zeros(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(word), emit


overload(_lowest_bit, strict=False)(lambda word: lambda word: _count_trailing_zeros(word))
