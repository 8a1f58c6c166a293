"""What to do with the winner, in a few sentences that a clinician can act on."""

import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import Field, replace
from typing import Any

import numpy as np

from clfzoo.core.calibration import risks_of
from clfzoo.core.measures import recall, specificity
from clfzoo.data.notes import counted
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import PLAIN, is_placeholder
from clfzoo.evaluation.options import FOR_TRAIN
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.scoring import Scorecard
from clfzoo.evaluation.statistics.blocks import n_informative
from clfzoo.options import flag_of, key_of
from clfzoo.registry import find, list_item
from clfzoo.report.text import score
from clfzoo.report.wording import label_of, spec_named, steps_of, title_of

# Probabilities are believable within these factors of the ideal slope and of the ideal mean.
_SLOPE_TOLERANCE, _MEAN_TOLERANCE = 1.3, 1.15
_CASES_TO_CHECK = 25
_EVENTS_A_COLUMN = 10


def advice_on(comparison: Comparison, record: DatasetRecord) -> list[str]:
    """Nothing, unless there is a winner."""
    if (winner := comparison.winner_on(record)) is None:
        return []
    card = comparison.card(winner)
    sentences = [_at_a_threshold(card), _on_probabilities(comparison, card)]
    return [each for each in (*sentences, _simplest(comparison, record)) if each]


def training_command(comparison: Comparison, record: DatasetRecord, *, with_path: bool) -> str:
    """What trains the winner, or nothing without one. A report that is sent on holds no path."""
    winner, experiment = comparison.winner_on(record), comparison.experiment
    if winner is None:
        return ""
    options = experiment.as_data()
    if is_placeholder(list(options.values())):  # an object has no name in a shell
        return "results.train()"
    options["steps"] = [*map(list_item, steps_of(experiment, winner))]
    options["drop"] += [list_item(options[name]) for name in ("site", "time") if name in options]
    data = options["data"][comparison.datasets.index(record)]
    is_shown = with_path or spec_named(data, "datasets", exact=True)
    words = ["clfzoo", "train", data if is_shown else "DATA", "-c", winner.classifier]
    for declared in FOR_TRAIN:
        if (value := options.get(key_of(declared))) not in (None, [], declared.default):
            words += [flag_of(declared)] if declared.type is bool else _typed(declared, value)
    return " ".join(map(_quoted, [*words, "-o", "best.model"]))


def _quoted(word: str) -> str:
    """Windows' Command Prompt knows only double quotes, so use those where they are safe."""
    quoted = shlex.quote(word)
    is_inert = not re.search(r'["$`!%\u201c-\u201e]|\\(\\|\n|$)', word)
    return f'"{word}"' if quoted != word and is_inert else quoted


def _typed(declared: Field[Any], value: Any) -> list[str]:
    flag, text = flag_of(declared), ",".join(value) if isinstance(value, list) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def prevalence_of(record: DatasetRecord) -> float:
    """The positive share of rows that are trained on, so that no test label picks the threshold."""
    untested = record.labels[record.splits.fold_of_row[0] < 0]
    labels = untested if len(untested) > len(record.labels) / 10 else record.labels
    return float(f"{np.mean(labels == record.target.positive):.2g}")


def on_sample_size(record: DatasetRecord) -> str:
    """A warning if the rarest class has under ten training rows for each column, or nothing."""
    sizes = np.bincount(record.own_labels, minlength=len(record.target.classes))
    rarest = int(np.where(sizes > 0, sizes, np.inf).argmin())
    if sizes[rarest] >= _EVENTS_A_COLUMN * record.n_columns:
        return ""
    return (
        f"There are too few events for the {counted(record.n_columns, 'column')}: class"
        f" {record.target.classes[rarest]} has {counted(sizes[rarest], 'row')}, under the usual"
        f" {_EVENTS_A_COLUMN} for each. A model may change much with new rows, so prefer fewer"
        " columns, or lasso."
    )


def _at_a_threshold(card: Scorecard) -> str:
    record, name = card.record, card.entry.classifier
    if (positive := record.target.positive) is None:
        return ""
    label, threshold = record.target.classes[positive], prevalence_of(record)
    repeats = [card.pooled(repeat).outcomes for repeat in range(len(card.repeats))]
    has_own = name.startswith("threshold-")
    if has_own or not repeats[0].is_probability or not 0 < threshold < 1:
        opening = "At the threshold that it set in training" if has_own else "At its own cut-off"
        keep = ""
    else:
        for position, each in enumerate(repeats):
            is_positive = each.scores[:, positive] >= threshold  # type: ignore[index]
            repeats[position] = replace(
                each, predicted=np.where(is_positive, positive, 1 - positive)
            )
        opening = f"At a threshold of {threshold:g}, the prevalence in training"
        keep = f" {_wrapped('threshold', name)}:threshold={threshold:g} predicts that way."
    found, cleared = (np.mean([*map(measure, repeats)]) for measure in (recall, specificity))
    return (
        f"{opening}, it finds {found:.0%} of the rows of class {label} (sensitivity) and clears"
        f" {cleared:.0%} of the others (specificity).{keep}"
    )


def _on_probabilities(comparison: Comparison, card: Scorecard) -> str:
    record, calibrated = card.record, _wrapped("calibrated", card.entry.classifier)
    if (risks := risks_of(card.pooled(0).outcomes)) is None:
        return f"It gives no probabilities. For a risk for each row, use {calibrated}."
    if (n_cases := n_informative(record, record.tested_rows)) < _CASES_TO_CHECK:
        return f"With only {counted(n_cases, 'case')}, its probabilities cannot be checked."
    slope, ratio = (
        card.mean(find("measures", n)) for n in ("calibration_slope", "observed_expected")
    )
    observed = float(risks[1].mean())
    what = "were right" if record.target.positive is None else "came true"
    expected = observed / ratio if ratio else float(risks[0].mean())
    level = f"they average {expected:.2f}, and {observed:.2f} {what}"
    facts = level if math.isnan(slope) else f"{level}; calibration slope {slope:.2f}, ideally 1"
    if not (faults := list(_faults(slope, ratio))):
        return f"Its probabilities can be believed: {facts}."
    kinds = (
        getattr(spec_named(s, "steps"), "kind", "")
        for s in steps_of(comparison.experiment, card.entry)
    )
    if "sampling" in kinds:
        remedy = "A sampler shifts them, so for risks, leave it out and set a threshold."
    elif record.resampling.is_external or card.entry.classifier.startswith("calibrated-"):
        remedy = "To fit them to new rows, use clfzoo evaluate --recalibrate."
    else:
        remedy = f"For risks, use {calibrated}."
    return f"Its probabilities are {' and '.join(faults)}: {facts}. {remedy}"


def _faults(slope: float, observed_expected: float) -> Iterator[str]:
    if not 1 / _MEAN_TOLERANCE <= observed_expected <= _MEAN_TOLERANCE:
        yield "too low" if observed_expected > 1 else "too high"
    if slope < 1 / _SLOPE_TOLERANCE or slope > _SLOPE_TOLERANCE:
        yield "too cautious" if slope > 1 else "too extreme"


def _simplest(comparison: Comparison, record: DatasetRecord) -> str:
    def complexity(entry: Entry) -> int:
        spec = spec_named(entry.classifier.removeprefix("threshold-"), "classifiers", exact=True)
        return getattr(spec, "readable", 0)

    verdict = comparison.verdict(record)
    if not verdict or not (readable := [*filter(complexity, verdict.contest.entries)]):
        return ""
    tied = [entry for entry in readable if entry in verdict.tied]
    choice = min(tied, key=lambda e: (complexity(e), e.variant != PLAIN)) if tied else readable[0]
    if choice is verdict.best:
        return "It is a model that a person can read, and training prints it."
    measure = title_of(verdict.contest.measure)
    named = f"{label_of(choice)} ({measure} {score(comparison.score(choice))})"
    if tied:
        return f"The simplest readable model that could be the best is {named}."
    every = "Every readable finalist" if comparison.screened(record) else "Every readable model"
    return f"{every} is measurably worse. The best of them is {named}."


def _wrapped(wrapper: str, classifier: str) -> str:
    """Inside a wrapper, a classifier's parameters start with `base.`."""
    if " " in classifier or "[" in classifier:
        return f"{wrapper}-[{classifier}]"
    parts = [f"base.{part}" if "=" in part else part for part in classifier.split(":")]
    return f"{wrapper}-{':'.join(parts)}"
