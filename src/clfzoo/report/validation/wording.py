"""A validation in sentences."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from clfzoo.core.calibration import LEAST_PROBABILITY, risks_of
from clfzoo.data.notes import counted
from clfzoo.evaluation.intervals import DRAWS, Estimate
from clfzoo.evaluation.validation import (
    FEWEST_OF_A_CLASS,
    FEWEST_ROWS,
    FEWEST_SUBJECTS,
    Validation,
)
from clfzoo.report.references import DELONG, RUBIN, VAN_CALSTER, VICKERS, WILSON
from clfzoo.report.text import listed, score

# The usual least number of events, and of non-events, for a validation.
_ENOUGH_OF_A_CLASS = 100
_FEW_SUBJECTS = 30
_ABSURD_RATIO = 1000  # of observed to expected, as when a column is in another unit

REFERENCES = [DELONG, WILSON, RUBIN, VAN_CALSTER, VICKERS]


def title(validation: Validation) -> str:
    return f"{validation.classifier} on {validation.data_name}"


def data_line(validation: Validation) -> str:
    rows, target, subjects = validation.overall.class_rows, validation.target, validation.subjects
    size = counted(int(rows.sum()), "row")
    if subjects.numbers is not None and not subjects.has_copies:
        size += f" of {counted(int(subjects.numbers.max()) + 1, 'subject')}"
    if target.positive is None:
        return f"{size}, in {np.count_nonzero(rows)} classes of {target.name}"
    events = rows[target.positive]
    return f"{size}; {events:,} ({events / rows.sum():.1%}) have {positive_class(validation)}"


def positive_class(validation: Validation) -> str:
    target = validation.target
    assert target.positive is not None
    return f"{target.name} = {target.classes[target.positive]}"


def number(value: float, digits: int = 3) -> str:
    """A ratio to almost nothing can have fifty digits."""
    return f"{value:.1e}" if abs(value) >= 1e5 else score(value, digits)


def interval(estimate: Estimate, digits: int = 3) -> str:
    if math.isnan(estimate.low + estimate.high):
        return ""
    return f"{number(estimate.low, digits)} to {number(estimate.high, digits)}"


def with_interval(estimate: Estimate, digits: int = 2) -> str:
    ends = interval(estimate, digits)
    return number(estimate.value, digits) + (f" ({ends})" if ends else "")


def headline(validation: Validation) -> str:
    estimates = validation.overall.estimates
    name, main = "AUC", estimates["roc_auc"]
    if math.isnan(main.value):
        name, main = "Accuracy", estimates["accuracy"]
    ends = f" (95% interval {interval(main)})" if interval(main) else ""
    return f"{name} {score(main.value)}{ends}."


def conclusions(validation: Validation) -> Iterator[str]:
    """What the intervals show about discrimination and calibration, and no more than that."""
    estimates, is_binary = validation.overall.estimates, validation.target.positive is not None
    if estimates["roc_auc"].high < 0.5:
        yield "It ranks these rows worse than chance. Check how the classes are coded."
    elif estimates["roc_auc"].low <= 0.5:
        yield "These rows do not show that it ranks better than chance."
    if (risks := risks_of(validation.outcomes)) is None:
        return
    ratio, slope = estimates["observed_expected"], estimates["calibration_slope"]
    counts = counted(int(risks[1].sum()), "positive" if is_binary else "right prediction")
    expected = risks[0].sum()
    counts += f" against {expected:,.{0 if expected > 20 else 1}f} expected"
    counts += f", a ratio of {with_interval(ratio)}" * (ratio.value < _ABSURD_RATIO)
    is_too_low = ratio.low > 1 or not ratio.value < _ABSURD_RATIO
    level = "too low" if is_too_low else "too high" if ratio.high < 1 else ""
    what = "risks" if is_binary else "probabilities for the predicted class"
    yield f"Its {what} are {level} on average: {counts}." if level else f"The data has {counts}."
    if slope.high < 1 or slope.low > 1:
        spread = "too extreme" if slope.high < 1 else "too close together"
        yield f"The {what} are {spread}: the calibration slope is {with_interval(slope)}."
    elif not math.isnan(slope.value):
        yield f"The calibration slope is {with_interval(slope)}, where 1 is ideal."


def warnings(validation: Validation) -> Iterator[str]:
    """Whether the model has seen these rows."""
    for use, share in validation.seen.items():
        scores = "every score" if use == "trained" else "its calibration"
        if share > 0.999:
            yield (
                f"The model was {use} on these rows, so {scores} here is optimistic. "
                "Validate it on other rows."
            )
        elif share:
            yield (
                f"The model was {use} on about {min(share, 0.99):.0%} of these rows, or on copies "
                f"of them, so {scores} here is optimistic. Validate it on other rows."
            )


def notes(validation: Validation) -> Iterator[str]:
    yield from (finding.message for finding in validation.findings)
    if "trained" not in validation.seen:
        yield "This model's file is too old to tell whether it has seen some of these rows."
    yield from _about_subjects(validation)
    yield from _about_scores(validation)
    rows, target = validation.overall.class_rows, validation.target
    if target.positive is not None and rows.min() < _ENOUGH_OF_A_CLASS:
        yield (
            f"The data has only {counted(int(rows.min()), 'row')} with "
            f"{target.name} = {target.classes[rows.argmin()]}. A validation usually needs "
            f"{_ENOUGH_OF_A_CLASS} of each class for its intervals to be narrow enough."
        )
    if absent := [str(label) for label, n in zip(target.classes, rows, strict=True) if not n]:
        yield f"No row here is of the class {listed(absent)}."


def small_subgroups(validation: Validation) -> str:
    subjects = "" if validation.subjects.numbers is None else f" or {FEWEST_SUBJECTS} subjects"
    return (
        f"A dash is a measure that is undefined, or a subgroup with under {FEWEST_ROWS} rows"
        f"{subjects}, or under {FEWEST_OF_A_CLASS} of a class that the measure needs."
    )


def decision_rule(validation: Validation) -> str:
    if validation.own_threshold is not None:
        return f"the model's threshold of {validation.own_threshold:.3g}"
    outcomes = validation.outcomes
    if outcomes.positive is not None and (risks := risks_of(outcomes)) is not None:
        is_flagged = outcomes.predicted == outcomes.positive
        if (np.where(is_flagged, risks[0] >= 0.5, risks[0] <= 0.5)).all():
            return "a threshold of 0.5"
    return "the model's own decisions"


def methods(validation: Validation, versions: Mapping[str, str]) -> Iterator[str]:
    """The citations count REFERENCES from 1."""
    outcomes, is_binary = validation.outcomes, validation.target.positive is not None
    yield (
        f"The model ({validation.definition.replace('()', '')}) was developed on "
        f"{counted(validation.n_trained, 'row')}"
        f"{' and later recalibrated' * ('recalibrated' in validation.seen)}. We applied it, "
        f"unchanged, to {validation.data_name}: {data_line(validation)}. Sensitivity, accuracy and "
        f"the like use {decision_rule(validation)}."
        + " With more than two classes, per-class measures are macro averages." * (not is_binary)
        + "".join(f" {warning.partition('. ')[0]}." for warning in warnings(validation))
    )
    yield (
        "Intervals are 95%. Variances come from each row's influence on a measure, which for the "
        "AUC is DeLong's method [1]. Proportions, areas and the Brier score have Wilson-type "
        "intervals [2], and other measures of counts have percentile intervals from "
        f"{DRAWS:,} Bayesian bootstrap draws [3]."
        + " All of them treat the subject, not the row, as the independent unit."
        * (validation.subjects.numbers is not None)
    )
    if outcomes.is_probability and outcomes.scores is not None:
        yield (
            "The calibration slope is that of a logistic regression of the outcome on the "
            "predicted log-odds, and the intercept is fitted with the slope held at 1 [4]. The "
            "calibration curve is a logistic regression on a restricted cubic spline of them."
            + (
                " Net benefit is compared with treating all and treating none [5]."
                if is_binary
                else " Calibration is of the probability of the predicted class."
            )
        )
    software = [f"{name} {version}" for name, version in versions.items()]
    yield f"The software was {listed(software, len(software))}."


def references(validation: Validation) -> list[str]:
    has_risks = risks_of(validation.outcomes) is not None
    return REFERENCES[: 3 + has_risks + (has_risks and validation.target.positive is not None)]


def _about_subjects(validation: Validation) -> Iterator[str]:
    numbers, columns, has_copies = validation.subjects
    if numbers is None:
        return
    kinds = [f"rows with the same {listed(columns)}"] * bool(columns) + ["copied rows"] * has_copies
    n_subjects = int(numbers.max()) + 1
    yield (
        f"The intervals allow for {' and for '.join(kinds)}, so the {len(numbers):,} rows count "
        f"as {n_subjects:,} {'independent groups' if has_copies else 'subjects'}."
        + " With so few, the intervals are rough."
        * (n_subjects < _FEW_SUBJECTS)
    )


def _about_scores(validation: Validation) -> Iterator[str]:
    outcomes = validation.outcomes
    if outcomes.scores is None:
        yield "The model gives only classes, so it has no AUC, calibration or thresholds."
    elif (risks := risks_of(outcomes)) is None:
        yield (
            "The model gives scores, not probabilities, so it has no calibration or net benefit. "
            "--recalibrate saves a copy that gives probabilities."
        )
    elif n_certain := np.count_nonzero(np.abs(risks[0] - 0.5) > 0.5 - LEAST_PROBABILITY):
        yield (
            f"The model is certain of {counted(int(n_certain), 'row')}. The calibration slope and "
            f"intercept take such a probability as {LEAST_PROBABILITY:f} from 0 or 1, and depend "
            "on that choice."
        )
