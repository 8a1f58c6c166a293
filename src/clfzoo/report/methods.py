"""A methods section, with its references. It says what ran, and nothing else."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clfzoo.data.notes import counted
from clfzoo.evaluation.comparison import Comparison
from clfzoo.evaluation.experiment import PLAIN, Experiment
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.scoring import is_loss
from clfzoo.evaluation.statistics.pairs import fold_ratio
from clfzoo.registry import split_list
from clfzoo.registry.equivalents import scheme_of
from clfzoo.report import references as cited
from clfzoo.report import screening
from clfzoo.report.conclusions import ranking_titles
from clfzoo.report.references import References
from clfzoo.report.text import all_of, listed
from clfzoo.report.wording import label_of, n_classes

_SEARCHES = {"tpe": "a tree-structured Parzen estimator", "random": "random search"}
_ENDINGS = {"failed": "failed", "timed-out": "ran past the time limit", "skipped": "did not finish"}
# Findings that changed no cell, row or column, or only how the file was parsed.
_ONLY_ADVICE = {
    *("date", "encoding", "no-header", "sheet", "short-rows", "skipped-lines"),
    *("few-rows", "imbalance", "informative-missing", "near-target", "rare-class", "zeros"),
    *("repeats", "sufficient-columns"),
}


class Methods(NamedTuple):
    paragraphs: list[str]
    references: list[str]  # [1] is the first


def methods_of(comparison: Comparison) -> Methods:
    references = References()
    sections = [
        *(_data(record, comparison.experiment) for record in comparison.datasets),
        _classifiers(comparison, references),
        [screening.method(comparison, record) for record in comparison.datasets],
        _statistics(comparison, references),
        _software(comparison),
    ]
    return Methods(
        list(filter(None, (" ".join(filter(None, each)) for each in sections))), references
    )


def _data(record: DatasetRecord, experiment: Experiment) -> Iterator[str]:
    target, labels = record.target, record.own_labels
    classes = f"{n_classes(record)} classes"
    if target.positive is not None:
        n_positive = np.count_nonzero(labels == target.positive)
        classes = (
            f"positive class {target.classes[target.positive]}, in {counted(n_positive, 'row')}"
        )
    yield (
        f"We predicted {target.name} ({classes}) in {record.name}"
        f" ({counted(len(labels), 'row')}, {counted(record.n_columns, 'feature')})."
    )
    for names, done in (
        (experiment.drop, "left out {}"),
        (experiment.keep, "kept {} among the features, whatever the checks for leaks found"),
        (experiment.nominal, "read {} as nominal"),
    ):
        if names:
            yield f"We {done.format(all_of(names))}."
    if experiment.as_is:
        yield "The checks for leaks were not acted on: no column, row or cell was changed by them."
    for finding in (each.without_cells for each in record.findings):
        if finding.kind not in _ONLY_ADVICE and (done := _what_was_done(finding.message)):
            yield done
    yield _missing_cells(record)
    yield f"We evaluated by {record.resampling.method(record.splits)}."
    if record.groups is not None:
        n_groups = counted(len(np.unique(record.groups)), "group")
        yield f"The rows formed {n_groups}, and none was on both sides of a split."


def _what_was_done(message: str) -> str:
    """A finding without its advice on options, and without the cost of the leak."""
    sentences = re.split(r"(?<=\.) (?=[A-Z0-9]|--)", message)
    return " ".join(s for s in sentences if not re.search(r"(^| )--[a-z]|^Without th", s))


def _missing_cells(record: DatasetRecord) -> str:
    shares = dict(zip(record.profile["columns"], record.profile["missing"], strict=True))
    if not (names := sorted(filter(shares.get, shares), key=lambda name: -shares[name])):
        return "No cell was missing."
    most = listed([f"{name} ({_percent(shares[name])})" for name in names], 8)
    return (
        f"Cells were missing in {most}. Their rows were kept: a classifier that cannot take"
        " missing values was given the mean or mode of its training rows."
    )


def _classifiers(comparison: Comparison, references: References) -> Iterator[str]:
    experiment = comparison.experiment
    finished = [entry for entry in comparison.entries if entry.has_scores]
    if names := _names(finished):
        named = references.named(names, "classifiers")
        yield f"We ran {counted(len(names), 'classifier')}: {named}."
        if len(finished) > 1 and not screening.has_samples(comparison):
            yield f"All had the same splits, and the seed was {experiment.seed}."
        else:
            yield f"The seed was {experiment.seed}."
        yield _in_weka(names)
        yield from _steps(comparison, finished, references)
        yield _tuning(comparison)
    for status, ending in _ENDINGS.items():
        if ended := [entry for entry in comparison.entries if entry.status == status]:
            where = len(comparison.datasets) > 1
            labels = [label_of(e) + f" on {e.dataset.name}" * where for e in ended]
            yield f"Left out of the results, because it {ending}: {all_of(labels)}."


def _in_weka(names: list[str]) -> str:
    """A name that is a scheme already has been given whole."""
    schemes = {name: scheme_of(name) for name in names if not name.startswith("weka.")}
    pairs = [f"{name} corresponds to {scheme}" for name, scheme in schemes.items() if scheme]
    return f"In Weka's notation, {'; '.join(pairs)}." if pairs else ""


def _steps(comparison: Comparison, finished: list[Entry], references: References) -> Iterator[str]:
    common, everyone = split_list(comparison.experiment.as_data()["steps"]), _names(finished)
    if common:
        yield f"Each came after {references.named(common, 'selectors', 'steps')}."
    variants = [v for v in comparison.variants if any(e.variant == v for e in finished)]
    has_plain = _names([e for e in finished if e.variant == PLAIN]) == everyone
    for variant in variants:
        names = _names([entry for entry in finished if entry.variant == variant])
        who = "Each" if set(names) == set(everyone) else f"Of these, {all_of(names)}"
        added = references.named(split_list(variant), "selectors", "steps")
        yield f"{who} {'also ' * has_plain}ran with {added}."
    if common or variants:
        yield "Every step was fitted on the training rows alone."


def _tuning(comparison: Comparison) -> str:
    experiment = comparison.experiment
    if not experiment.tune:
        return "No search tuned the parameters, which had their defaults unless named."
    return (
        f"Where a classifier has parameters to tune, they were chosen for"
        f" {ranking_titles(comparison)} on inner folds of each training set, by"
        f" {_SEARCHES.get(experiment.search, 'grid search')} in up to"
        f" {counted(experiment.tune, 'trial')}."
    )


def _statistics(comparison: Comparison, references: References) -> Iterator[str]:
    if not (verdicts := list(filter(None, map(comparison.verdict, comparison.datasets)))):
        return
    records = [verdict.best.dataset for verdict in verdicts]
    yield from dict.fromkeys(filter(None, map(_averaging, records)))
    if any(record.target.positive is None for record in records):
        yield "With more than two classes, measures were macro-averaged."
    each = "Each finalist" if screening.has_samples(comparison) else "Each classifier"
    drawn = "groups of test rows" if any(r.groups is not None for r in records) else "test rows"
    if has_rivals := any(verdict.p_values for verdict in verdicts):
        yield (
            f"We ranked by {ranking_titles(comparison)}. Those that could be the best are the 95%"
            f" model confidence set{references.cite(cited.HANSEN)}, from a bootstrap of the"
            f" {drawn}{references.cite(cited.EFRON)}."
        )
    if any(not math.isnan(verdict.winner.corrected) for verdict in verdicts):
        corrected = (
            "The best score was corrected for its selection, and" if has_rivals else "The score was"
        )
        yield (
            f"{corrected} given a 95% interval, by bootstrapping the {drawn} and scoring those left"
            f" out{references.cite(cited.TSAMARDINOS)}."
        )
        yield from dict.fromkeys(_baseline(comparison, record) for record in records)
    tests = all_of(list(dict.fromkeys(_pair_test(comparison, r, references) for r in records)))
    yield f"{each}'s own 95% interval is from {tests}."
    if comparison.effects:
        yield (
            "That also tested each variant against its plain form, two-sided at the 5% level, with"
            f" Holm's correction{references.cite(cited.HOLM)} over the classifiers."
        )
    if comparison.against_baseline:
        yield (
            f"{each} was tested against {comparison.experiment.baseline} by {tests},"
            " two-sided at the 5% level, with no correction for the number of tests."
        )
    if any(map(comparison.with_probabilities, records)):
        yield "Calibration is given as its slope, its intercept and the observed-to-expected ratio."
    if any(
        comparison.with_probabilities(record) and record.target.positive is not None
        for record in records
    ):
        yield f"Decision curves show the net benefit{references.cite(cited.VICKERS)}."
    if comparison.ranking:
        yield (
            "Over the datasets, mean ranks were compared by Friedman's test, with its p-value from"
            f" permutations, and by Nemenyi's critical difference{references.cite(cited.DEMSAR)}."
        )
        yield screening.ACROSS_DATASETS * screening.has_samples(comparison)


def _averaging(record: DatasetRecord) -> str:
    if len(record.splits) == 1:
        return ""
    folds = f"{record.resampling.fold_noun}s"
    repeats = " within each repeat, and averaged over the repeats" * (record.splits.n_repeats > 1)
    pooled = f"were computed on the pooled predictions of the {folds}{repeats}"
    if record.has_one_class_folds:
        return (
            f"Since {folds} held a single class, AUC and the measures that count labels {pooled}."
        )
    return f"Measures that count labels {pooled}; AUC was averaged over the {folds}."


def _baseline(comparison: Comparison, record: DatasetRecord) -> str:
    measure = comparison.measure_of(record)
    opening = "A winner was named only if that whole interval was better than"
    if is_loss(measure):
        return f"{opening} always predicting the classes' shares."
    if measure.uses_scores:
        return f"{opening} chance."
    return f"{opening} chance, and than any constant answer with a score below 1."


def _pair_test(comparison: Comparison, record: DatasetRecord, references: References) -> str:
    if fold_ratio(record, comparison.measure_of(record)) is None:
        return f"the bootstrap{references.cite(cited.EFRON)}"
    return f"the corrected resampled t-test{references.cite(cited.NADEAU)}"


def _software(comparison: Comparison) -> Iterator[str]:
    """Libraries that only some classifiers and steps use are named only if those ran."""
    ran = " ".join(entry.definition for entry in comparison.entries if entry.has_scores)
    is_used = {
        "lightgbm": "lightgbm" in ran,
        "xgboost": "xgboost" in ran,
        "optuna": bool(comparison.experiment.tune),
        "imbalanced-learn": " > " in ran,
    }
    versions = [
        f"{name} {version}"
        for name, version in comparison.versions.items()
        if is_used.get(name.removesuffix("-cpu"), True)
    ]
    yield f"The installed software was {all_of(versions)}."


def _names(entries: Sequence[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.classifier for entry in entries))


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"
