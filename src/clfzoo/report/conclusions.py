"""What the statistics show, in the sentences that every rendering shares."""

import math
from typing import NamedTuple

import numpy as np

from clfzoo.data.notes import counted
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.statistics import ALPHA
from clfzoo.evaluation.statistics.pairs import fold_ratio
from clfzoo.evaluation.statistics.ranks import Ranking
from clfzoo.evaluation.statistics.verdict import MIN_EVIDENCE, Verdict
from clfzoo.registry import find
from clfzoo.report import screening
from clfzoo.report.text import p_value, score
from clfzoo.report.wording import label_of, name_of, title_of

_RISK_SHIFT = 0.1  # of the prevalence: enough to mislead a patient


class Answer(NamedTuple):
    headline: str
    ties: str
    expectation: str = ""


def marked(comparison: Comparison, record: DatasetRecord) -> list[Entry]:
    """Those that a table marks: the best and its ties, if the best beats chance and has rivals."""
    verdict = comparison.verdict(record)
    return verdict.tied if verdict and verdict.p_values and verdict.winner.beats_chance else []


def n_marked_across(comparison: Comparison) -> int:
    """How many of the best mean ranks a table marks: none, without an overall winner."""
    ranking = comparison.ranking
    if ranking and ranking.p_value < ALPHA and any(map(comparison.winner_on, comparison.datasets)):
        return ranking.n_tied
    return 0


def name_of_test(comparison: Comparison, record: DatasetRecord) -> str:
    """That of a pair of classifiers."""
    tests_folds = fold_ratio(record, comparison.measure_of(record)) is not None
    return "corrected resampled t-test" if tests_folds else "paired bootstrap"


def ranking_titles(comparison: Comparison) -> str:
    """The measure that ranks or, if the datasets differ in that, each of them."""
    titles = (title_of(comparison.measure_of(record)) for record in comparison.datasets)
    return " or ".join(dict.fromkeys(titles))


def answer_on(comparison: Comparison, record: DatasetRecord, mark: str) -> Answer:
    answer = _among_finished(comparison, record, mark)
    return answer._replace(ties=f"{answer.ties} {screening.doubt(comparison, record)}".strip())


def _among_finished(comparison: Comparison, record: DatasetRecord, mark: str) -> Answer:
    verdict, measure = comparison.verdict(record), title_of(comparison.measure_of(record))
    is_screened = bool(comparison.screened(record))
    if len(comparison.screened(record)) == len(comparison.ranked(record)):
        remedy = "To run one anyway, name it after -c, with --time-limit 0."
        return Answer(
            "No winner.", f"No classifier could be run on all rows in good time. {remedy}"
        )
    if verdict is None:
        return Answer("No winner.", f"No classifier finished with a defined {measure}.")
    if math.isnan(verdict.winner.corrected):
        units = "rows" if record.groups is None else "groups"
        few = f"Under {MIN_EVIDENCE} tested {units} lie outside the commonest class"
        return Answer("No winner.", f"{few}, which is too few to tell skill from luck.")
    expectation, baseline = _expectation(verdict, is_screened), _baseline(verdict)
    if not verdict.winner.beats_chance:
        doubt = f"The best {measure} may be no better than {baseline}."
        return Answer("No winner.", doubt, expectation)
    name, n_others = label_of(verdict.best), len(verdict.tied) - 1
    if not verdict.p_values:
        return Answer(f"{name} beats {baseline}.", "", expectation)
    method = f"({1 - ALPHA:.0%} model confidence set)"
    other = "other finalist" if is_screened else "other"
    ties = f"It alone is marked {mark}, as every {other} is measurably worse {method}."
    if n_others:
        ties = f"The {_others(n_others)} marked {mark} could also be the best {method}."
    return Answer(f"{name} has the best {measure}.", ties, expectation)


def variant_line(comparison: Comparison, record: DatasetRecord, variant: str, marks: str) -> str:
    """`marks` holds the sign for better and the sign for worse."""
    changes = [c for c in comparison.changes(record, variant) if not math.isnan(c.p_value)]
    if not changes:
        return f"No classifier could be tested both plain and with {variant}."
    better, worse = (sum(change.effect == effect for change in changes) for effect in (1, -1))
    among = counted(len(changes), "finalist" if comparison.screened(record) else "classifier")
    test = f"({name_of_test(comparison, record)} at {ALPHA:.0%} over them all)"
    measure = title_of(comparison.measure_of(record))
    price = variant_price(comparison, record, variant)
    if not better + worse:
        none = f"With {variant}, {measure} changes measurably for none of {among} {test}."
        return f"{none} {price}".strip()
    return (
        f"With {variant}, {measure} is measurably better ({marks[0]}) for {better} and worse"
        f" ({marks[1]}) for {worse} of {among} {test}. {price}"
    ).strip()


def variant_price(comparison: Comparison, record: DatasetRecord, variant: str) -> str:
    """What a variant does to the AUC and to calibration, which a shifted threshold hides."""
    pairs = [[*map(comparison.card, change[:2])] for change in comparison.changes(record, variant)]

    def medians(name: str) -> list[float]:
        measure = find("measures", name)
        scores = np.array([[card.mean(measure) for card in pair] for pair in pairs]).reshape(-1, 2)
        scores = scores[np.isfinite(scores).all(axis=1)]
        return np.median(scores, axis=0).tolist() if len(scores) else []

    parts = [
        f"{title} goes from {score(found[0])} to {score(found[1])}"
        for name, title in (("roc_auc", "AUC"), ("brier", "the Brier score (lower is better)"))
        if (found := medians(name))
    ]
    if record.target.positive is not None and min(
        ratios := medians("observed_expected"), default=0
    ):
        share = float(np.mean(record.tested_labels == record.target.positive))
        before, after = (share / ratio for ratio in ratios)
        moved = f"goes from {before:.2f} to {after:.2f}"
        parts.append(f"the mean predicted risk {moved}, where {share:.2f} is right")
        if abs(after - share) > abs(before - share) + _RISK_SHIFT * share:
            parts[-1] += ". To find more positives and keep the risks true, use threshold-X instead"
    opening = "For the median classifier, " if len(pairs) > 1 else "With it, "
    return f"{opening}{'; '.join(parts)}." if parts else ""


def answer_across(comparison: Comparison, ranking: Ranking, mark: str) -> Answer:
    p = p_value(ranking.p_value)
    test = f"Friedman test, p {p.replace('<', '< ') if p.startswith('<') else f'= {p}'}"
    n_all = len({entry.key[1:] for entry in comparison.entries})
    missing = n_all - len(ranking.names)
    left_out = f" Left out: {missing} that did not finish on every dataset." if missing else ""
    left_out += f" {screening.ACROSS_DATASETS}" * screening.has_samples(comparison)
    if not ranking.p_value < ALPHA:
        ties = f"The mean ranks differ no more than by chance ({test}).{left_out}"
        return Answer("No overall winner.", ties)
    if not n_marked_across(comparison):
        return Answer("No overall winner.", f"On no dataset does the best beat chance.{left_out}")
    gap = f"the critical difference of {ranking.critical_difference:.2f}"
    ties = f"Every other is behind by more than {gap}"
    if ranking.n_tied > 1:
        others = _others(ranking.n_tied - 1)
        ties = f"The {others} marked {mark} could also be the best, being within {gap}"
    headline = f"{name_of(*ranking.names[0])} has the best mean rank."
    return Answer(headline, f"{ties} ({test}).{left_out}")


def _expectation(verdict: Verdict, is_screened: bool) -> str:
    winner, constant, n_entries = verdict.winner, verdict.constant, len(verdict.contest.entries)
    among = f"the {n_entries} run on all rows" if is_screened else n_entries
    opening = f"Corrected for picking the best of {among}, expect" if n_entries > 1 else "Expect"
    line = (
        f"{opening} {title_of(verdict.contest.measure)} {score(winner.corrected)} (95% interval"
        f" {score(winner.low)} to {score(winner.high)}); {_baseline(verdict)} gives"
        f" {score(winner.chance)}."
    )
    if constant and (constant.score - winner.chance) * verdict.contest.sign > 1e-9:
        label = verdict.best.dataset.target.classes[constant.label]
        line += f" Always answering {label} does as well on this measure: {score(constant.score)}."
    return line


def _baseline(verdict: Verdict) -> str:
    if verdict.constant and verdict.constant.score == verdict.winner.chance:
        return f"always answering {verdict.best.dataset.target.classes[verdict.constant.label]}"
    return "chance"


def _others(count: int) -> str:
    return "other one" if count == 1 else counted(count, "other")
