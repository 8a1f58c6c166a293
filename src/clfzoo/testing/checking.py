"""From a name to the rules that apply, and their results."""

from collections.abc import Iterator
from typing import Any

from clfzoo.errors import InputError
from clfzoo.evaluation.candidates import classifier_recipes
from clfzoo.registry import ClassifierRecipe, ClassifierSpec, registry, resolve_classifier
from clfzoo.registry.names import is_prefix
from clfzoo.registry.plugins import SWITCHED_OFF, PluginState
from clfzoo.testing.classifier_rules import RULES
from clfzoo.testing.other_rules import RULES_OF
from clfzoo.testing.rules import Rule, RuleResult
from clfzoo.testing.subject import Subject


def check(what: Any) -> list[RuleResult]:
    """Try every rule on all that a plugin offers, or on a classifier.

    Parameters
    ----------
    what : str, ClassifierSpec or estimator
        A plugin's name, or a classifier or `@group` as for `--classifiers`.

    Returns
    -------
    list of RuleResult
        Each has `name`, `rule`, `result` ("passed", "failed" or "skipped"), `reason` and `fix`.
    """
    return [outcome for subject in _subjects(what) for outcome in _judged(*subject)]


def assert_conforms(what: Any) -> None:
    """Raise AssertionError with each rule that `check` finds broken, and how to fix it."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    if failures := [outcome for outcome in check(what) if outcome.result == "failed"]:
        raise AssertionError("\n".join(map(failure_text, failures)))


def failure_text(outcome: RuleResult) -> str:
    return f"{outcome.name} breaks the rule {outcome.rule}: {outcome.reason}\n  Fix: {outcome.fix}"


def _subjects(what: Any) -> Iterator[tuple[str, object, list[Rule]]]:
    if (plugin := _plugin_named(what)) is None:
        yield from map(_classifier, classifier_recipes([what]))
        return
    for spec in plugin.provides:
        if isinstance(spec, ClassifierSpec):
            yield _classifier(resolve_classifier(spec.name + "-j48" * is_prefix(spec)))
        else:
            rules = next(rules for kind, rules in RULES_OF.items() if isinstance(spec, kind))
            yield spec.name, spec, rules


def _classifier(recipe: ClassifierRecipe) -> tuple[str, object, list[Rule]]:
    return recipe.label, Subject(recipe), RULES


def _plugin_named(what: Any) -> PluginState | None:
    if not isinstance(what, str):
        return None
    names = (what.casefold(), what.casefold().removeprefix("clfzoo-"))
    plugin = next((each for each in registry().plugins if each.name.casefold() in names), None)
    if plugin and plugin.state == "disabled":
        raise InputError(
            f"The plugin {plugin.name!r} is switched off. Take it out of {SWITCHED_OFF}."
        )
    if plugin and plugin.state == "broken":
        raise InputError(f"The plugin {plugin.name!r} does not load. {plugin.reason}")
    if plugin and not plugin.provides:
        raise InputError(f"The plugin {plugin.name!r} offers nothing. Return specs from its hooks.")
    return plugin


def _judged(name: str, subject: object, rules: list[Rule]) -> Iterator[RuleResult]:
    """The first rule is that it works at all. If not, the others would only say so again."""
    first, *others = rules
    yield (outcome := first.judge(name, subject))
    for rule in others:
        if outcome.result == "failed":
            yield RuleResult(name, rule.name, "skipped", f"It must pass {first.name} first.")
        else:
            yield rule.judge(name, subject)
