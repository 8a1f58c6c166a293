"""What the statistics show, in the sentences that every rendering shares."""

import math
from typing import TYPE_CHECKING, NamedTuple

from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.scoring import constant_answer
from clfzoo.evaluation.statistics import ALPHA, Ranking, Verdict
from clfzoo.evaluation.statistics.scores import function_of
from clfzoo.report.text import counted, p_value, score
from clfzoo.report.wording import label_of, name_of, title_of

if TYPE_CHECKING:
    from clfzoo.report.results import Results


class Answer(NamedTuple):
    headline: str
    ties: str
    expectation: str = ""


def marked(results: "Results", record: DatasetRecord) -> list[Entry]:
    """Those that a table marks: the best and its ties, if the best beats chance and has rivals."""
    verdict = results.verdict(record)
    return verdict.tied if verdict and verdict.p_values and verdict.winner.beats_chance else []


def n_marked_across(results: "Results") -> int:
    """How many of the best mean ranks a table marks: none, without an overall winner."""
    ranking = results.ranking
    if ranking and ranking.p_value < ALPHA and results.winners["beats_chance"].any():
        return ranking.n_tied
    return 0


def name_of_test(record: DatasetRecord) -> str:
    return "paired bootstrap" if record.splits.is_holdout else "corrected resampled t-test"


def answer_on(results: "Results", record: DatasetRecord, mark: str) -> Answer:
    verdict, measure = results.verdict(record), title_of(results.rank_by)
    if verdict is None:
        return Answer("No winner.", f"No classifier finished with a defined {measure}.")
    expectation = _expectation(results, verdict)
    if not verdict.winner.beats_chance:
        return Answer("No winner.", f"The best {measure} cannot be told from chance.", expectation)
    name, n_others = label_of(verdict.best), len(verdict.tied) - 1
    if not verdict.p_values:
        return Answer(f"{name} beats chance.", "", expectation)
    test = f"({name_of_test(record)} at {ALPHA:.0%} over all pairs)"
    if n_others:
        ties = f"The {counted(n_others, 'other')} marked {mark} cannot be told from it {test}."
        return Answer(f"{name} has the best {measure}.", ties, expectation)
    ties = f"It alone is marked {mark}, as every other is measurably worse {test}."
    return Answer(f"{name} has the best {measure}.", ties, expectation)


def variant_line(results: "Results", record: DatasetRecord, variant: str, marks: str) -> str:
    """`marks` holds the sign for better and the sign for worse."""
    changes = [c for c in results.changes(record, variant) if not math.isnan(c.p_value)]
    if not changes:
        return f"No classifier could be tested both plain and with {variant}."
    better, worse = (sum(change.effect == effect for change in changes) for effect in (1, -1))
    among = counted(len(changes), "classifier")
    test = f"({name_of_test(record)} at {ALPHA:.0%} over them all)"
    measure = title_of(results.rank_by)
    if not better + worse:
        return f"With {variant}, {measure} changes measurably for none of {among} {test}."
    return (
        f"With {variant}, {measure} is measurably better ({marks[0]}) for {better} and worse"
        f" ({marks[1]}) for {worse} of {among} {test}."
    )


def answer_across(results: "Results", ranking: Ranking, mark: str) -> Answer:
    p = p_value(ranking.p_value)
    test = f"Friedman test, p {p.replace('<', '< ') if p.startswith('<') else f'= {p}'}"
    n_all = len({entry.key[1:] for entry in results.entries})
    missing = n_all - len(ranking.names)
    left_out = f" Left out: {missing} that did not finish on every dataset." if missing else ""
    if not ranking.p_value < ALPHA:
        ties = f"The mean ranks differ no more than by chance ({test}).{left_out}"
        return Answer("No overall winner.", ties)
    if not n_marked_across(results):
        return Answer("No overall winner.", f"On no dataset does the best beat chance.{left_out}")
    gap = f"the critical difference of {ranking.critical_difference:.2f}"
    ties = f"Every other is behind by more than {gap}"
    if ranking.n_tied > 1:
        others = counted(ranking.n_tied - 1, "other")
        ties = f"The {others} marked {mark} cannot be told from it, being within {gap}"
    headline = f"{name_of(*ranking.names[0])} has the best mean rank."
    return Answer(headline, f"{ties} ({test}).{left_out}")


def _expectation(results: "Results", verdict: Verdict) -> str:
    winner, n_entries = verdict.winner, len(verdict.contest.entries)
    if math.isnan(winner.corrected):
        return "Too few rows or groups outside the commonest class were tested to say more."
    opening = (
        f"Corrected for picking the best of {n_entries}, expect" if n_entries > 1 else "Expect"
    )
    line = (
        f"{opening} {title_of(results.rank_by)} {score(winner.corrected)} (95% interval"
        f" {score(winner.low)} to {score(winner.high)}); chance gives {score(winner.chance)}."
    )
    return line + (_against_constants(results, verdict) if winner.beats_chance else "")


def _against_constants(results: "Results", verdict: Verdict) -> str:
    """A classifier can know something, and still score no more than a constant answer."""
    record, measure = verdict.best.dataset, results.rank_by
    if measure.uses_scores or not measure.higher_is_better:
        return ""
    function, classes = function_of(measure), record.target.classes
    scores = [(function(constant_answer(record, c)), c) for c in range(len(classes))]
    if enough := [pair for pair in scores if pair[0] >= verdict.winner.low]:
        constant, label = max(enough)
        return f" Always answering {classes[label]} may do as well: it gives {score(constant)}."
    return ""
