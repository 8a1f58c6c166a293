"""The sentences about a comparison that every rendering of it shares."""

import re
from itertools import chain
from typing import Any

import numpy as np

from clfzoo.core import measures
from clfzoo.data.notes import counted
from clfzoo.evaluation.experiment import PLAIN, Experiment
from clfzoo.evaluation.records import DatasetRecord, Entry
from clfzoo.evaluation.scoring import constant_answer
from clfzoo.registry import MeasureSpec, registry, split_list
from clfzoo.report.text import score
from clfzoo.weka.shortening import without_packages
from clfzoo.weka.syntax import names_class


def title_of(measure: MeasureSpec) -> str:
    return measure.title or measure.name


def name_of(variant: str, classifier: str) -> str:
    classifier = without_packages(classifier)
    return classifier if variant == PLAIN else f"{classifier} with {variant}"


def label_of(entry: Entry) -> str:
    return name_of(entry.variant, entry.classifier)


def spec_named(label: str, *kinds: str, exact: bool = False) -> Any:
    """The spec behind a row's or a step's label or, unless `exact`, behind its outer wrapper.

    Names are only looked up, never resolved: that could import what a run folder names.
    """
    typed = re.split(r"[\s:\]]", label.removeprefix("["), maxsplit=1)[0]
    name = typed.casefold()
    tried = [name] if exact else [name, name.partition("-")[0]]
    found = (registry().names[kind].get(each) for each in tried for kind in kinds)
    in_weka = (
        spec
        for kind in kinds
        for spec in registry().specs(kind)
        if any(names_class(typed, each) for each in spec.weka)
    )
    return next(filter(None, chain(found, in_weka)), None)


def steps_of(experiment: Experiment, entry: Entry) -> list[str]:
    added = [] if entry.variant == PLAIN else split_list(entry.variant)
    return [*split_list(experiment.as_data()["steps"]), *added]


def failure_lines(entries: list[Entry]) -> list[str]:
    names: dict[str, list[str]] = {}
    for entry in entries:
        if not entry.has_scores:
            names.setdefault(entry.reason, []).append(label_of(entry))
    return [f"{', '.join(alike)}: {reason}" for reason, alike in names.items()]


def n_classes(record: DatasetRecord) -> int:
    """A file may declare a class that has no rows."""
    return len(np.unique(record.labels))


def data_line(record: DatasetRecord) -> str:
    target, labels = record.target, record.own_labels
    size = f"{counted(len(labels), 'row')}, {counted(record.n_columns, 'column')}"
    if target.positive is None:
        return f"{size}; target {target.name}, {n_classes(record)} classes (macro averages)"
    share = np.mean(labels == target.positive)
    positive = target.classes[target.positive]
    return f"{size}; target {target.name}, positive class {positive} ({share:.0%})"


def protocol_line(record: DatasetRecord, experiment: Experiment) -> str:
    parts = [record.resampling.summary(record.splits, record.groups is not None)]
    parts.append(f"seed {experiment.seed}")
    if steps := experiment.as_data()["steps"]:
        parts.append(f"steps {', '.join(steps)}")
    if experiment.tune:
        parts.append(f"tuned in {counted(experiment.tune, 'trial')}")
    return "; ".join(parts)


def baseline_line(record: DatasetRecord) -> str:
    classes, positive = record.target.classes, record.target.positive
    commonest = int(np.bincount(record.own_labels).argmax())
    zeror = constant_answer(record, commonest)
    line = f"ZeroR (always {classes[commonest]}) has accuracy {score(measures.accuracy(zeror))}"
    if positive is None:
        return f"{line} and F-measure {score(measures.f_measure(zeror))}."
    always = score(measures.f_measure(constant_answer(record, positive)))
    return f"{line}; always {classes[positive]} has F-measure {always}."
