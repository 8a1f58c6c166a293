"""What each block of test rows adds to a measure that uses scores, as pseudo-values.

To first order, the measure on a resample is the mean of its blocks' pseudo-values. So thousands of
resamples cost one product of matrices. Each function yields entries x blocks, up to a constant for
each entry.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clfzoo.arrays import Flags, Floats, Ints
from clfzoo.core.measures import Outcomes
from clfzoo.evaluation.scoring import Part, Scorecard, function_of
from clfzoo.evaluation.statistics.blocks import MAX_BLOCKS, blocks_of, n_informative
from clfzoo.evaluation.statistics.significance import moments
from clfzoo.registry import MeasureSpec

JACKKNIFE_BLOCKS = 60
MAX_REPEATS = 10
# The AUC's spread is measured on a sample of about this many rows, if it holds enough rare cases.
_ENOUGH_ROWS, _ENOUGH_CASES = 40_000, 2_000


def of_auc(
    cards: Sequence[Scorecard], measure: MeasureSpec, rng: np.random.Generator
) -> Iterator[Floats]:
    """From DeLong's placement values: the share of the other class that each row outranks."""
    record, tested = cards[0].record, cards[0].record.tested_rows
    blocks = np.zeros(len(record.labels), dtype=np.int64)
    blocks[tested] = blocks_of(record, tested, MAX_BLOCKS, rng)
    n_blocks = int(blocks.max()) + 1
    share = max(_ENOUGH_ROWS / len(tested), _ENOUGH_CASES / max(n_informative(record, tested), 1))
    # Few blocks are large groups, and each is needed.
    n_sampled = int(np.ceil(n_blocks * min(share, 1))) if n_blocks == MAX_BLOCKS else n_blocks
    n_repeats = min(record.splits.n_repeats, MAX_REPEATS, 1 + _ENOUGH_ROWS // len(tested))
    means = np.array([[card.mean(measure)] for card in cards])

    totals, n_parts = np.zeros((len(cards), n_sampled)), 0
    for repeat in range(n_repeats):
        for parts in zip(*(card.parts(repeat, measure) for card in cards), strict=True):
            sampled = np.flatnonzero(blocks[parts[0].rows] < n_sampled)
            if (influence := _auc_influence(parts, sampled, means)) is not None:
                own, n_parts = blocks[parts[0].rows[sampled]], n_parts + 1
                totals += [np.bincount(own, each, n_sampled) for each in influence]
    # A sample's estimate varies more than that of all the rows, by a known factor.
    scale = n_sampled * np.sqrt(n_sampled / n_blocks) / max(n_parts, 1)
    yield totals * scale


def _auc_influence(parts: Sequence[Part], sampled: Ints, means: Floats) -> Floats | None:
    """Entries x rows. It counts from the mean over all folds, since a fold may hold one case."""
    actual, positive = parts[0].outcomes.actual[sampled], parts[0].outcomes.positive
    if len(present := np.unique(actual)) < 2:
        return None
    labels, influence = present if positive is None else [positive], 0
    for label in labels:
        member = actual == label
        columns = [
            np.full(len(sampled), np.nan) if each.scores is None else each.scores[sampled, label]
            for _, each in parts
        ]
        sizes = np.where(member, member.sum(), (~member).sum())
        influence += (_placements(np.array(columns), member) - means) / sizes
    return np.asarray(influence) / len(labels)


def _placements(scores: Floats, member: Flags) -> Floats:
    placements = np.empty(scores.shape)
    for own, row in zip(placements, scores, strict=True):
        _, level = np.unique(row, return_inverse=True)
        inside = np.bincount(level, member)
        outside = np.bincount(level) - inside
        below = (outside.cumsum() - outside / 2) / outside.sum()
        above = 1 - (inside.cumsum() - inside / 2) / inside.sum()
        own[:] = np.where(member, below[level], above[level])
    return placements


def by_jackknife(
    cards: Sequence[Scorecard], measure: MeasureSpec, rng: np.random.Generator
) -> Iterator[Floats]:
    """For any measure. Blocks lie within folds, so each repeat has its own."""
    record, function = cards[0].record, function_of(measure)
    for repeat in range(min(record.splits.n_repeats, MAX_REPEATS)):
        rows = [part.rows for part in cards[0].parts(repeat, measure)]
        # A block without the rarer class would repeat its fold's score, and pass for more evidence.
        scarcest = min(n_informative(record, each) for each in rows)
        per_part = max(1, min(scarcest, -(-JACKKNIFE_BLOCKS // len(rows))))
        blocks = [blocks_of(record, each, per_part, rng) for each in rows]
        values = [
            np.concatenate(
                [*map(partial(_jackknife, function), card.parts(repeat, measure), blocks)]
            )
            for card in cards
        ]
        yield np.array(values)


def _jackknife(function: Callable[[Outcomes], float], part: Part, blocks: Ints) -> Floats:
    n_blocks, whole = int(blocks.max()) + 1, function(part.outcomes)
    if n_blocks == 1:
        return np.array([whole])
    without = np.array([function(_only(part.outcomes, blocks != b)) for b in range(n_blocks)])
    return whole + (n_blocks - 1) * np.nan_to_num(moments(without)[0] - without)


def _only(fold: Outcomes, kept: Any) -> Outcomes:
    scores = None if fold.scores is None else fold.scores.compress(kept, axis=0)
    return replace(fold, actual=fold.actual[kept], predicted=fold.predicted[kept], scores=scores)
