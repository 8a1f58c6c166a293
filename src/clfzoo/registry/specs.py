"""What a plugin returns from its hooks. Specs are plain data, so listing them imports nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from clfzoo.errors import InputError

# "module:attribute", which is imported on first use, or the callable itself.
Factory = str | Callable[..., Any]


@dataclass(frozen=True)
class Range:
    """The values that tuning may try.

    Parameters
    ----------
    low, high : int or float
        The ends. Two integers give whole numbers.
    log : bool
        Search on a log scale.
    """

    low: float
    high: float
    log: bool = False

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)


@dataclass(frozen=True)
class Growth:
    """How a classifier's time grows with a table, as powers: 0 is not at all, and 1 in proportion.

    Parameters
    ----------
    columns : float, default=1
        The power of the number of columns.
    categories : float, default=0
        That of the mean number of values of a column, where a numeric one counts as 1.
    classes : float, default=0.35
        That of the number of classes, less one.
    """

    columns: float = 1.0
    categories: float = 0.0
    classes: float = 0.35


@dataclass(frozen=True)
class Spec:
    """The fields that every kind of spec has.

    Parameters
    ----------
    name : str
        What users type.
    factory : callable or str
        What makes it. Text, as in "module:attribute", is imported on first use.
    summary : str
        One line, for `clfzoo list`.
    citation : str, optional
        Its source, for the report's methods text.
    aliases : tuple of str, optional
        Other names for it.
    weka : tuple of str, optional
        The full names of the Weka classes that it stands for. The factory declares their options.
    params : mapping, optional
        Keywords for the factory.
    revision : str, optional
        Change it when the predictions change, and run folders will not resume the old ones.
    """

    name: str
    factory: Factory
    summary: str
    citation: str = field(default="", kw_only=True)
    aliases: tuple[str, ...] = field(default=(), kw_only=True)
    weka: tuple[str, ...] = field(default=(), kw_only=True)
    params: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    revision: str = field(default="", kw_only=True)


@dataclass(frozen=True, kw_only=True)
class ClassifierSpec(Spec):
    """A classifier. The factory returns a scikit-learn classifier, or a `clfzoo.Learner`.

    Parameters
    ----------
    family : str, optional
        `@family` names it, with the others of that family. Every classifier is also in `@all`.
    groups : tuple of str, optional
        More such names.
    space : mapping, optional
        What `--tune` searches: a `Range` or a list for each parameter.
    nominal : bool, default=False
        If true, `X` is a DataFrame with fixed categories. If not, it is an array in which a nominal
        column is one-hot, for its 100 commonest values at most.
    missing : bool, default=False
        If true, missing cells are NaN. If not, they hold the training rows' mean or mode.
    weights : bool, optional
        If true, it gets the rows' weights. If not, weighted rows are resampled. By default, it is
        true if `fit` takes `sample_weight`.
    multiclass : bool, default=True
        If false, one model is fitted for each class, against the rest.
    baseline : bool, default=False
        It ignores the columns, as ZeroR does. `plugin check` tests that, in place of its accuracy.
    readable : int, default=0
        Above 0, a person can read its model. The advice suggests the lowest that could be the best.
    wrapper : bool, default=False
        NAME-X wraps any classifier X, which the factory gets as `base`, a `clfzoo.Learner`.
    base : str, optional
        The one classifier that a wrapper wraps, in place of any X.
    wraps_steps : bool, default=False
        Whether the steps go inside a wrapper, to be refitted in its inner folds.
    cost : float, default=0.1
        Rough seconds for a fold of 1,000 rows, 20 numeric columns and two classes. The cheapest run
        first, and on a large table a costly one needs a better prospect to run on all rows.
    quadratic : bool, default=False
        Whether that grows with the square of the rows.
    growth : Growth, optional
        How it grows with the columns, their categories and the classes.
    fits : int, default=1
        How often a wrapper fits its learner, on top of its own cost.
    stacks : int, default=0
        Above 0, that learner sees the class scores of this many classifiers, and not the columns.
    """

    family: str = ""
    groups: tuple[str, ...] = ()
    space: Mapping[str, Range | Sequence[Any]] = field(default_factory=dict)
    nominal: bool = False
    missing: bool = False
    weights: bool | None = None
    multiclass: bool = True
    baseline: bool = False
    readable: int = 0
    wrapper: bool = False
    base: str = ""
    wraps_steps: bool = False
    cost: float = 0.1
    quadratic: bool = False
    growth: Growth = Growth()
    fits: int = 1
    stacks: int = 0


@dataclass(frozen=True)
class StepSpec(Spec):
    """A step. The factory returns a `clfzoo.Step`, a scikit-learn transformer or a sampler.

    Parameters
    ----------
    kind : str, optional
        The built-in ones are "cleaning", "features", "sampling" and "selection".
    """

    kind: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class SelectorSpec(Spec):
    """A step that can vote. The factory returns a `clfzoo.Selector`, or scikit-learn's."""


@dataclass(frozen=True)
class MeasureSpec(Spec):
    """A measure. The factory takes `clfzoo.Outcomes` and returns a number, or NaN if undefined.

    Parameters
    ----------
    title : str, optional
        A short column heading.
    uses_scores : bool, default=False
        If true, it is averaged over the folds. If not, each repeat's predictions are pooled.
    higher_is_better : bool, default=True
        False for a loss.
    ideal : float, optional
        The best value, if that is neither the highest nor the lowest. Such a measure cannot rank.
    """

    title: str = field(default="", kw_only=True)
    uses_scores: bool = field(default=False, kw_only=True)
    higher_is_better: bool = field(default=True, kw_only=True)
    ideal: float | None = field(default=None, kw_only=True)

    def for_ranking(self) -> "MeasureSpec":
        """Return this measure, or raise InputError if it cannot choose among classifiers."""
        if self.ideal is not None:
            raise InputError(
                f"{self.name} cannot rank or tune: its best value is {self.ideal:g}, not the "
                "highest or the lowest. brier and log_loss also reward calibration."
            )
        return self


@dataclass(frozen=True)
class DatasetSpec(Spec):
    """A named dataset. The factory returns a path or a DataFrame.

    Parameters
    ----------
    target, positive, group : str, optional
        The defaults for those options of `compare`.
    drop, nominal : tuple of str, optional
        The same.
    tags : mapping, optional
        From a column to its category, which `select` shows.
    """

    target: str | None = field(default=None, kw_only=True)
    positive: str | None = field(default=None, kw_only=True)
    group: str | None = field(default=None, kw_only=True)
    drop: tuple[str, ...] = field(default=(), kw_only=True)
    nominal: tuple[str, ...] = field(default=(), kw_only=True)
    tags: Mapping[str, str] = field(default_factory=dict, kw_only=True)
