"""A verdict on each of a paper's claims, from the leak-free folds."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.evaluation.statistics import ALPHA, corrected_t_test, holm
from clfzoo.evaluation.statistics.scores import fold_scores
from clfzoo.registry import find
from clfzoo.studies.study import Claim, Key

SUPPORTED, CONTRADICTED, NOT_SHOWN = "supported", "contradicted", "not shown"
CONSISTENT, NO_VERDICT = "consistent", "no verdict"

Runs = Mapping[str, Mapping[str, Scorecard]]  # by variant, then by classifier


class Judgement(NamedTuple):
    verdict: str
    evidence: str


class Side(NamedTuple):
    label: str
    cards: list[Scorecard]  # their scores are averaged, fold by fold


def judge(claim: Claim, dataset: str, cards: Mapping[Key, Scorecard]) -> Judgement:
    runs: dict[str, dict[str, Scorecard]] = {
        name: {} for name in (claim.variant, *claim.rival_variants)
    }
    unfinished = set()
    for key, card in cards.items():
        if key.dataset == dataset and key.variant in runs:
            if card.entry.status == "ok":
                runs[key.variant][key.classifier] = card
            else:
                unfinished.add(key.classifier)
    if not (matches := _matches(claim, runs)):
        return Judgement(NO_VERDICT, "What it compares did not run, or did not finish.")
    record = matches[0][0].cards[0].entry.dataset
    if (n_rows := len(record.labels)) < claim.min_rows:
        return Judgement(NO_VERDICT, f"{n_rows} rows only test the code.")
    verdict, evidence = _tested(claim, matches, 1 / (record.splits.n_folds - 1))
    named = {*claim.classifiers, *claim.rivals}
    if absent := sorted(unfinished | (named - runs[claim.variant].keys())):
        evidence += f" Without {', '.join(absent)}."
    return Judgement(verdict, evidence)


def _matches(claim: Claim, runs: Runs) -> list[tuple[Side, Side]]:
    own = runs[claim.variant]
    subjects = [name for name in claim.classifiers or own if name in own]
    if claim.kind == "reaches":
        return [(Side(name, [own[name]]), Side("the claim", [])) for name in subjects]

    def sides(variant: str, names: list[str]) -> list[Side]:
        if claim.take == "best" and names:
            names = [_best(claim, runs[variant], names)]
        groups = [names] if claim.take == "mean" and names else [[name] for name in names]
        suffix = f" ({variant})" if claim.rival_variants else ""
        return [Side(_label(group) + suffix, [runs[variant][n] for n in group]) for group in groups]

    if claim.rival_variants:
        shared = [name for name in subjects if all(name in run for run in runs.values())]
        return [
            match
            for rival in claim.rival_variants
            for match in zip(sides(claim.variant, shared), sides(rival, shared), strict=True)
        ]
    rivals = [name for name in claim.rivals or own if name in own and name not in subjects]
    return [(a, b) for a in sides(claim.variant, subjects) for b in sides(claim.variant, rivals)]


def _label(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"the mean of {len(names)} classifiers"


def _best(claim: Claim, run: Mapping[str, Scorecard], names: list[str]) -> str:
    scores = fold_scores([run[name] for name in names], find("measures", claim.measure))
    return names[np.nanmean(scores, axis=1).argmax()]


def _tested(claim: Claim, matches: list[tuple[Side, Side]], test_to_train: float) -> Judgement:
    scores = np.array([_fold_scores(claim, *match) for match in matches])
    test = corrected_t_test(scores[:, 0] - scores[:, 1], test_to_train)
    p_values = holm(test.p_value)
    ahead, significant = test.difference > 0, p_values < ALPHA
    wins, losses = (ahead & significant).sum(), (~ahead & significant).sum()
    if losses:
        verdict = CONTRADICTED
    elif wins == len(matches):
        verdict = SUPPORTED
    else:
        verdict = NOT_SHOWN if claim.kind == "beats" else CONSISTENT

    worst = int(np.lexsort((test.difference, ahead | ~significant))[0])
    (first, second), means = matches[worst], np.nanmean(scores[worst], axis=1)
    low, high = (end[worst] for end in test.interval())
    evidence = (
        f"{first.label} {means[0]:.3f} against {second.label} {means[1]:.3f}"
        f" (difference {low:+z.3f} to {high:+z.3f}, p = {p_values[worst]:.2g})."
    )
    if len(matches) == 1:
        return Judgement(verdict, f"Scores: {evidence}")
    return Judgement(
        verdict,
        f"Ahead in {ahead.sum()} of {len(matches)} comparisons; significantly ahead in {wins}"
        f" and behind in {losses}. Least favourable: {evidence}",
    )


def _fold_scores(claim: Claim, first: Side, second: Side) -> Floats:
    """Sides x folds. A side without cards stands for the claimed level."""
    scores = fold_scores([*first.cards, *second.cards], find("measures", claim.measure))
    own, others = np.split(scores, [len(first.cards)])
    level = np.full(scores.shape[1], claim.level)
    return np.array([own.mean(axis=0), others.mean(axis=0) if second.cards else level])
