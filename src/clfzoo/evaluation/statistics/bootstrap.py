"""Entries' scores on the same resamples of their out-of-fold predictions. Nothing is refitted.

What is drawn is a block: a row, or a group where there are groups, or a random set of them in a
tall table. Blocks are as independent as their rows, and their number bounds time and memory.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core import measures
from clfzoo.core.measures import Outcomes, Tallies
from clfzoo.evaluation.records import DatasetRecord
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.evaluation.statistics.scores import filled, function_of, reads_only_counts, within_range
from clfzoo.evaluation.statistics.significance import moments
from clfzoo.registry import MeasureSpec, load_factory

DRAWS = 1000
MAX_BLOCKS = 1000
JACKKNIFE_BLOCKS = 60
_SHUFFLES = 20


class Resamples(NamedTuple):
    drawn: Floats  # entries x draws: the scores on the blocks that were drawn
    left_out: Floats  # for each draw: the score of its best entry on the other blocks
    by_chance: Floats  # and what those predictions would score against shuffled labels
    n_blocks: int


def resample(cards: Sequence[Scorecard], measure: MeasureSpec, seed: int) -> Resamples:
    rng = np.random.default_rng([seed, DRAWS])
    method = _from_counts if reads_only_counts(measure) else _from_pseudo_values
    with np.errstate(all="ignore"):
        return method(cards, measure, rng)


def _from_counts(
    cards: Sequence[Scorecard], measure: MeasureSpec, rng: np.random.Generator
) -> Resamples:
    """Exact: a resample's counts are its blocks' counts, times how often each was drawn."""
    record, function = cards[0].entry.dataset, function_of(measure)
    rows = np.flatnonzero(record.splits.fold_of_row[0] >= 0)
    blocks = _blocks(record, rows, MAX_BLOCKS, rng)
    n_blocks, n_classes = int(blocks.max()) + 1, len(record.target.classes)
    times = _times_drawn(DRAWS, n_blocks, rng)

    def per_block(labels: Ints, weights: Any = None) -> Any:
        counts = np.bincount(labels * n_blocks + blocks, weights, n_classes * n_blocks)
        return counts.reshape(n_classes, n_blocks).astype(times.dtype)

    def summed(counts: Any, weights: Any) -> Floats:
        """... x draws x classes, with the draws adjacent in memory, as classes are few."""
        sums = counts.reshape(-1, n_blocks) @ weights.T
        return sums.astype(np.float64).reshape(*counts.shape[:-1], -1).swapaxes(-1, -2)

    def counts_of(card: Scorecard) -> Any:
        right = [per_block(each.actual, each.actual == each.predicted) for each in card.repeats]
        return np.array([right, [per_block(each.predicted) for each in card.repeats]])

    def scored(right: Floats, actual: Floats, predicted: Floats) -> Floats:
        """The mean over the repeats, in which an undefined score is 0 unless all are."""
        scores = function(Tallies((right, actual, predicted), record.target.positive))
        return filled(np.broadcast_to(scores, right.shape[:-1])).mean(axis=0)

    in_blocks = per_block(record.labels[rows])
    actual, scores = summed(in_blocks, times), []
    for card in cards:
        right, predicted = summed(counts_of(card), times)
        scores.append(scored(right, actual, predicted))
    drawn = filled(np.array(scores))

    chosen = _best(drawn, measure)
    left_out, by_chance = np.empty(DRAWS), np.empty(DRAWS)
    for position in np.unique(chosen):
        draws = chosen == position
        unseen = (times[draws] == 0).astype(times.dtype)
        actual = summed(in_blocks, unseen)
        right, predicted = summed(counts_of(cards[position]), unseen)
        lucky = actual * predicted / actual.sum(-1, keepdims=True)
        # Undefined for want of a class's rows is no evidence; for want of predictions, it is 0.
        usable = ~np.isnan(scored(*[actual[np.newaxis]] * 3))
        for into, hits in ((left_out, right), (by_chance, lucky)):
            into[draws] = np.where(usable, np.nan_to_num(scored(hits, actual, predicted)), np.nan)
    return Resamples(drawn, left_out, by_chance, n_blocks)


def _from_pseudo_values(
    cards: Sequence[Scorecard], measure: MeasureSpec, rng: np.random.Generator
) -> Resamples:
    """For any other measure, to first order: a resample's score is the mean of its blocks'
    jackknife pseudo-values. Blocks lie within folds, so each draw is from one repeat."""
    record, function = cards[0].entry.dataset, function_of(measure)
    n_folds, n_repeats = record.splits.n_folds, min(record.splits.n_repeats, 10)
    per_fold = -(-JACKKNIFE_BLOCKS // n_folds)
    drawn, left_out = [], []
    for repeat in range(n_repeats):
        splits = range(repeat * n_folds, (repeat + 1) * n_folds)
        blocks = {
            split: _blocks(record, record.test_rows[split], per_fold, rng) for split in splits
        }
        values = np.array(
            [
                np.concatenate([_pseudo_values(function, card.folds[s], blocks[s]) for s in splits])
                for card in cards
            ]
        )
        values += (_means(cards, measure) - moments(values)[0])[:, np.newaxis]
        known, values = ~np.isnan(values), np.nan_to_num(values)
        times = _times_drawn(DRAWS // n_repeats, values.shape[1], rng).T.astype(np.float64)
        unseen = (times == 0).astype(np.float64)
        drawn.append(values @ times / (known @ times))
        outside = values @ unseen / (known @ unseen)
        left_out.append(outside[_best(drawn[-1], measure), np.arange(outside.shape[1])])
    scores = within_range(np.concatenate(left_out), measure)
    best = cards[int(_best(_means(cards, measure), measure))]
    chance = np.full(len(scores), _shuffled_score(best, measure, rng))
    return Resamples(np.hstack(drawn), scores, chance, values.shape[1])


def _pseudo_values(function: Callable[[Outcomes], float], fold: Outcomes, blocks: Ints) -> Floats:
    n_blocks, whole = int(blocks.max()) + 1, function(fold)
    if n_blocks == 1:
        return np.array([whole])
    without = np.array([function(_part(fold, blocks != block)) for block in range(n_blocks)])
    return whole + (n_blocks - 1) * np.nan_to_num(moments(without)[0] - without)


def _shuffled_score(card: Scorecard, measure: MeasureSpec, rng: np.random.Generator) -> float:
    if load_factory(measure.factory) is measures.roc_auc:
        return 0.5
    function = function_of(measure)
    shuffled = (
        replace(fold, actual=rng.permutation(fold.actual)) for fold in card.folds * _SHUFFLES
    )
    return float(moments(np.array([function(fold) for fold in shuffled]))[0])


def _part(fold: Outcomes, kept: Any) -> Outcomes:
    scores = None if fold.scores is None else fold.scores.compress(kept, axis=0)
    return replace(fold, actual=fold.actual[kept], predicted=fold.predicted[kept], scores=scores)


def _means(cards: Sequence[Scorecard], measure: MeasureSpec) -> Floats:
    return np.array([card.mean(measure) for card in cards])


def _best(scores: Floats, measure: MeasureSpec) -> Ints:
    merit = scores if measure.higher_is_better else -scores
    return np.where(np.isnan(merit), -np.inf, merit).argmax(axis=0)


def _blocks(record: DatasetRecord, rows: Ints, most: int, rng: np.random.Generator) -> Ints:
    """Each row's block, counting from 0."""
    units = rows if record.groups is None else record.groups[rows]
    distinct, unit_of_row = np.unique(units, return_inverse=True)
    return rng.permutation(len(distinct))[unit_of_row] % most


def _times_drawn(n_draws: int, n_blocks: int, rng: np.random.Generator) -> Any:
    """Draws x blocks, in single precision, which is exact for counts up to 16 million."""
    cells = rng.integers(n_blocks, size=(n_draws, n_blocks))
    cells += n_blocks * np.arange(n_draws)[:, np.newaxis]
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape).astype(np.float32)
