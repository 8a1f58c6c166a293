"""Entries' scores on the same resamples of their out-of-fold predictions. Nothing is refitted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from clfzoo.arrays import Floats, Ints
from clfzoo.core import measures
from clfzoo.core.measures import Outcomes, Tallies
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.evaluation.statistics.blocks import blocks_of, n_informative, times_drawn
from clfzoo.evaluation.statistics.scores import (
    filled,
    function_of,
    is_loss,
    reads_only_counts,
    within_range,
)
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
    rows = record.tested_rows
    blocks = blocks_of(record, rows, MAX_BLOCKS, rng)
    n_blocks, n_classes = int(blocks.max()) + 1, len(record.target.classes)
    times = times_drawn(DRAWS, n_blocks, rng)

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

    chosen = _best(drawn, measure, rng)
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
    # A block without the rarer class would repeat its fold's score, and pass for more evidence.
    scarcest = min(n_informative(record, rows) for rows in record.test_rows)
    per_fold = max(1, min(scarcest, -(-JACKKNIFE_BLOCKS // n_folds)))
    drawn, left_out = [], []
    for repeat in range(n_repeats):
        splits = range(repeat * n_folds, (repeat + 1) * n_folds)
        blocks = {
            split: blocks_of(record, record.test_rows[split], per_fold, rng) for split in splits
        }
        values = np.array(
            [
                np.concatenate([_pseudo_values(function, card.folds[s], blocks[s]) for s in splits])
                for card in cards
            ]
        )
        values += (_means(cards, measure) - moments(values)[0])[:, np.newaxis]
        known, values = ~np.isnan(values), np.nan_to_num(values)
        times = times_drawn(DRAWS // n_repeats, values.shape[1], rng).T.astype(np.float64)
        unseen = (times == 0).astype(np.float64)
        drawn.append(values @ times / (known @ times))
        outside = values @ unseen / (known @ unseen)
        left_out.append(outside[_best(drawn[-1], measure, rng), np.arange(outside.shape[1])])
    scores = within_range(np.concatenate(left_out), measure)
    best = cards[_best(_means(cards, measure)[:, np.newaxis], measure, rng)[0]]
    chance = np.full(len(scores), _chance(best, measure, rng))
    return Resamples(np.hstack(drawn), scores, chance, values.shape[1])


def _pseudo_values(function: Callable[[Outcomes], float], fold: Outcomes, blocks: Ints) -> Floats:
    n_blocks, whole = int(blocks.max()) + 1, function(fold)
    if n_blocks == 1:
        return np.array([whole])
    without = np.array([function(_part(fold, blocks != block)) for block in range(n_blocks)])
    return whole + (n_blocks - 1) * np.nan_to_num(moments(without)[0] - without)


def _chance(card: Scorecard, measure: MeasureSpec, rng: np.random.Generator) -> float:
    """A loss is set against the classes' shares, since overconfidence shuffled is easy to beat."""
    if load_factory(measure.factory) is measures.roc_auc:
        return 0.5
    if is_loss(measure):
        record = card.entry.dataset
        shares = np.bincount(record.labels, minlength=len(record.target.classes)) / len(
            record.labels
        )
        blind = (replace(f, scores=np.tile(shares, (len(f.actual), 1))) for f in card.folds)
    else:
        blind = (replace(f, actual=rng.permutation(f.actual)) for f in card.folds * _SHUFFLES)
    return float(moments(np.array([*map(function_of(measure), blind)]))[0])


def _part(fold: Outcomes, kept: Any) -> Outcomes:
    scores = None if fold.scores is None else fold.scores.compress(kept, axis=0)
    return replace(fold, actual=fold.actual[kept], predicted=fold.predicted[kept], scores=scores)


def _means(cards: Sequence[Scorecard], measure: MeasureSpec) -> Floats:
    return np.array([card.mean(measure) for card in cards])


def _best(scores: Floats, measure: MeasureSpec, rng: np.random.Generator) -> Ints:
    """Of entries x draws. Ties fall at random: the entries' order knows the rows left out."""
    merit = np.where(np.isnan(scores), -np.inf, scores if measure.higher_is_better else -scores)
    return np.where(merit == merit.max(axis=0), rng.random(merit.shape), -1).argmax(axis=0)
