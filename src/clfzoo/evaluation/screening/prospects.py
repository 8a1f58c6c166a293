"""Where each classifier's score is heading, and so which are worth more rows."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.evaluation.records import Entry
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.evaluation.screening.samples import on_test_rows_of
from clfzoo.evaluation.statistics.bootstrap import resample
from clfzoo.registry import MeasureSpec

_FADING = 0.6  # each step up in rows is expected to gain this share of what the last one did
_DOUBT = 0.6  # the standard deviation of an expected rise, as a share of it
_SURPRISE = 0.003  # and of what no curve foretells, for each step that is left
_USUAL_GAIN = 0.03  # a step's gain for a slow starter, and the doubt where no gain is known yet
# A fast gain is mostly catching up: none is expected to pass the leaders by more than this.
_LEADERS, _OVERTAKING = 5, 0.02
# The chance of beating the leader that is worth a round's whole budget, and that is worth anything.
_CHANCE_FOR_ALL, _LEAST_CHANCE = 0.2, 0.005
_WORTH_ANY_COST = 0.002  # a lead in the ranking measure
_WORTH_A_MENTION = 0.2  # the chance of beating the winner


class Prospect(NamedTuple):
    """Scores are signed, so that higher is better."""

    score: float
    rise: float  # expected between this sample and all the rows
    doubt: float  # the standard deviation of that rise
    drawn: Floats  # its scores on bootstrap samples of the test rows, which all prospects share

    @property
    def cautious(self) -> float:
        return self.score + self.rise / 2

    def chance_against(self, leader: "Prospect") -> float:
        """It errs toward the challenger, whose whole rise counts, and only half of the leader's."""
        differences = self.drawn - leader.drawn
        differences = differences[np.isfinite(differences)]
        spread = math.hypot(differences.std() if len(differences) else 1, self.doubt, 1e-9)
        return NormalDist().cdf((self.score + self.rise - leader.cautious) / spread)


class Bid(NamedTuple):
    """What a classifier offers in its best variant, and what it asks."""

    prospect: Prospect | None  # None without a score
    seconds: float  # estimated, for the next round
    can_finish: bool  # whether it could run on all the rows
    is_assured: bool  # the user named it
    is_readable: bool


def prospects_of(
    curves: Sequence[tuple[Sequence[Entry], int]], measure: MeasureSpec, seed: int
) -> list[Prospect | None]:
    """Project each classifier's score to all the rows.

    Parameters
    ----------
    curves : list of (entries, steps)
        For each, its entries on growing samples, and the steps from the last to all the rows. All
        end on the same sample.
    measure : MeasureSpec
    seed : int
    """
    sign, cards = 1 if measure.higher_is_better else -1, [Scorecard(each[-1]) for each, _ in curves]
    scored = [c for c in cards if c.entry.status == "ok" and math.isfinite(c.mean(measure))]
    if not scored:
        return [None] * len(cards)
    drawn = dict(zip(scored, sign * resample(scored, measure, seed).drawn, strict=True))
    scores = {card: sign * card.mean(measure) for card in scored}
    steps = {card: n_steps for card, (_, n_steps) in zip(cards, curves, strict=True)}
    rises = {
        card: _rise([sign * gain for gain in _gains(entries[-3:], measure)], n_steps)
        for card, (entries, n_steps) in zip(cards, curves, strict=True)
        if card in scores
    }
    leaders = sorted(scored, key=scores.__getitem__, reverse=True)[:_LEADERS]
    pace = float(np.median([rises[card] or 0 for card in leaders]))
    ceiling = scores[leaders[0]] + pace + _OVERTAKING

    def prospect(card: Scorecard) -> Prospect:
        if (rise := rises[card]) is None:
            return Prospect(scores[card], 0.0, steps[card] * _USUAL_GAIN, drawn[card])
        rise = min(rise, ceiling - scores[card])
        doubt = math.hypot(_DOUBT * rise, _SURPRISE * steps[card])
        return Prospect(scores[card], rise, doubt, drawn[card])

    return [prospect(card) if card in scores else None for card in cards]


def could_win(prospect: Prospect | None, winner: Prospect | None) -> bool:
    return bool(prospect and winner and prospect.chance_against(winner) >= _WORTH_A_MENTION)


def chosen(bids: Mapping[str, Bid], budget: float, *, is_final: bool) -> list[str]:
    """Those that go on to the next round, for about `budget` seconds.

    The leader and the best readable one come first, and then those with most chance for their
    cost. One that is clearly ahead of all those goes on whatever it costs.
    """
    prospects = {name: bid.prospect for name, bid in bids.items() if bid.prospect}
    able = [name for name, bid in bids.items() if bid.can_finish or bid.is_assured]
    ranked = sorted(filter(prospects.get, able), key=lambda name: -prospects[name].cautious)
    leaders = sorted(ranked, key=lambda name: -prospects[name].score)[:1]
    shares = {name: max(bid.seconds / budget, 1e-9) for name, bid in bids.items()}
    chances = {
        name: prospect.chance_against(prospects[leaders[0]]) if leaders else 1
        for name, prospect in prospects.items()
    }
    hopeful = [n for n in chances if chances[n] >= max(_CHANCE_FOR_ALL * shares[n], _LEAST_CHANCE)]
    # More rows may give a score to one that has none, as when it finds its first positive.
    unscored = [name for name in bids if name not in prospects and not (is_final and ranked)]
    queue = [
        *leaders,
        *ranked[:1],
        *[name for name in ranked if bids[name].is_readable][:1],
        *sorted(hopeful, key=lambda name: shares[name] / chances[name]),
        *sorted(unscored, key=shares.__getitem__),
        *ranked[1:2],  # so that the winner has a rival
    ]
    taken, left = [name for name, bid in bids.items() if bid.is_assured], 1.0
    for name in queue:
        if name not in taken and shares[name] <= left and (name in able or not is_final):
            taken.append(name)
            left -= shares[name]
    rival = max((prospects[name].cautious for name in taken if name in ranked), default=-math.inf)
    return taken + [n for n in ranked[:1] if prospects[n].cautious > rival + _WORTH_ANY_COST]


def _gains(entries: Sequence[Entry], measure: MeasureSpec) -> list[float]:
    """From each sample to the next, on the smaller one's test rows, whose luck then cancels."""
    return [
        Scorecard(on_test_rows_of(before.dataset, after)).mean(measure)
        - Scorecard(before).mean(measure)
        if before.status == after.status == "ok"
        else math.nan
        for before, after in pairwise(entries)
    ]


def _rise(gains: list[float], steps: int) -> float | None:
    """None if there is no telling. One flat step may be chance, so the one before counts too."""
    if not steps:
        return 0.0
    if not gains or not math.isfinite(gain := gains[-1]):
        return None
    if len(gains) > 1 and math.isfinite(gains[-2]):
        gain = max(gain, (gain + min(_FADING * gains[-2], _USUAL_GAIN)) / 2)
    return max(gain, 0) * sum(_FADING**step for step in range(1, steps + 1))
