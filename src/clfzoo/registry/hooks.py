"""The hooks that a plugin may implement. Each returns a list of specs."""

from collections.abc import Sequence

import pluggy

from clfzoo.registry.specs import ClassifierSpec, DatasetSpec, MeasureSpec, SelectorSpec, StepSpec

hookspec = pluggy.HookspecMarker("clfzoo")
hookimpl = pluggy.HookimplMarker("clfzoo")


@hookspec
def clfzoo_classifiers() -> Sequence[ClassifierSpec]:
    """Classifiers, for `--classifiers`."""
    return []


@hookspec
def clfzoo_steps() -> Sequence[StepSpec]:
    """Steps, for `--steps` and `--with`."""
    return []


@hookspec
def clfzoo_selectors() -> Sequence[SelectorSpec]:
    """Feature selectors, which are steps too."""
    return []


@hookspec
def clfzoo_measures() -> Sequence[MeasureSpec]:
    """Measures, for `--measures` and `--rank-by`."""
    return []


@hookspec
def clfzoo_datasets() -> Sequence[DatasetSpec]:
    """Datasets that a name stands for."""
    return []
