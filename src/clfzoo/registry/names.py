"""From what the user typed to recipes: lists, groups, aliases, wrappers and parameters."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

from clfzoo.errors import InputError, nearest
from clfzoo.registry import schemes
from clfzoo.registry.importing import imported_spec, local_file, registered_only
from clfzoo.registry.lists import split_nested, split_outside_brackets
from clfzoo.registry.plugins import registry
from clfzoo.registry.recipes import ClassifierRecipe, Recipe
from clfzoo.registry.specs import ClassifierSpec
from clfzoo.weka.syntax import MAX_DEPTH, excerpt, is_scheme, short_name

_CONSTANTS = {"true": True, "false": False, "none": None}


def find(kind: str, name: str) -> Any:
    """Return the spec of that name, or raise InputError with the nearest names."""
    if (spec := registry().names[kind].get(name.casefold())) is None:
        raise _unknown(kind, name, [spec.name for spec in registry().specs(kind)])
    return spec


def resolve_step(text: str) -> Recipe[Any]:
    """Resolve `name:parameter=value`, for a step or a selector, or a scheme of Weka's."""
    text = _unbracketed(text)
    if is_scheme(text) or text.startswith("weka."):
        return schemes.resolve_scheme("steps", text, _in_scheme)
    name, params = _parse(text)
    known = registry().names["selectors"] | registry().names["steps"]
    if (spec := known.get(name.casefold())) is None:
        raise _unknown("steps", name, [spec.name for spec in known.values()])
    return Recipe(spec.name + text[len(name) :], spec, params)


def resolve_classifier(text: str) -> ClassifierRecipe:
    """Resolve one name with its parameters, such as `bagging-j48:rounds=50`, or a scheme."""
    text = _unbracketed(text)
    if is_scheme(text):
        return cast(ClassifierRecipe, schemes.resolve_scheme("classifiers", text, _in_scheme))
    name, params = _parse(text)
    if (recipe := _named(name)) is None:
        if name.endswith(".py"):
            raise InputError(f"Name a class in that file, as in {name}:MyClassifier.")
        if name.startswith("weka."):
            raise schemes.unknown_class("classifiers", name)
        known = [spec.name for spec in _classifiers()]
        prefixes = [spec.name for spec in registry().specs("classifiers") if is_prefix(spec)]
        prefixes = [prefix for prefix in prefixes if prefix[:3] == name[:3].casefold()]
        composed = [
            f"{prefix}-{base}" for prefix in prefixes for base in known if prefix not in base
        ]
        raise _unknown("classifiers", name, known + composed)
    return replace(recipe.with_params(params), label=recipe.label + text[len(name) :])


def resolve_classifiers(texts: Iterable[str]) -> list[ClassifierRecipe]:
    """Resolve names and `@groups`, in order, each classifier once."""
    recipes = [
        recipe
        for text in texts
        for recipe in (_members(text) if is_group(text) else [resolve_classifier(text)])
    ]
    return list({recipe.label: recipe for recipe in recipes}.values())


def groups_of(spec: ClassifierSpec) -> list[str]:
    return [group.casefold() for group in (spec.family, *spec.groups, "all") if group]


def _classifiers() -> list[ClassifierSpec]:
    return [spec for spec in registry().specs("classifiers") if not is_prefix(spec)]


def is_prefix(spec: ClassifierSpec) -> bool:
    return spec.wrapper and not spec.base


def _groups() -> set[str]:
    return {group for spec in _classifiers() for group in groups_of(spec)}


def is_group(text: str) -> bool:
    """PowerShell swallows the `@`, so a group needs none unless a classifier has its name."""
    name = text.casefold()
    return name[:1] == "@" or (name in _groups() and name not in registry().names["classifiers"])


def _members(text: str) -> list[ClassifierRecipe]:
    if (group := text.removeprefix("@").casefold()) not in _groups():
        known = sorted(f"@{name}" for name in _groups())
        raise InputError(f"Unknown group {text!r}. The groups are {', '.join(known)}.")
    if group == "explorer":
        members = [spec for spec in registry().specs("classifiers") if group in groups_of(spec)]
        return [_named(short_name(spec.weka[0])) or _own(spec) for spec in members if spec.weka]
    return [_own(spec) for spec in _classifiers() if group in groups_of(spec)]


def _own(spec: ClassifierSpec) -> ClassifierRecipe:
    base = resolve_classifier(spec.base) if spec.base else None
    return ClassifierRecipe(spec.name, spec, base=base)


def _as_in_weka(weka_class: str, typed: str) -> ClassifierRecipe:
    """With Weka's defaults. A short name takes ours as its label, if that has the same defaults."""
    recipe = cast(ClassifierRecipe, schemes.resolve_scheme("classifiers", weka_class, _in_scheme))
    if "." in typed:
        return replace(recipe, label=typed)
    ours = registry().names["classifiers"][recipe.spec.name.casefold()]
    is_alike = recipe.spec == ours and not ours.wrapper
    return _own(ours) if is_alike else replace(recipe, label=short_name(weka_class))


def _named(name: str, depth: int = 0) -> ClassifierRecipe | None:
    if depth > MAX_DEPTH:
        raise InputError(f"Classifiers may be nested {MAX_DEPTH} deep, and these go deeper.")
    if name[:1] == "[" and name[-1] == "]":  # as in bagging-[j48:confidence=0.1]
        recipe = resolve_classifier(name)
        return replace(recipe, label=f"[{recipe.label}]")
    spec = registry().names["classifiers"].get(name.casefold())
    if spec and not is_prefix(spec):
        return _own(spec)
    weka_class = schemes.class_named("classifiers", name)
    if spec and not (weka_class and name == short_name(weka_class)):
        raise InputError(f"{name!r} wraps another classifier: write, say, {spec.name}-j48.")
    if weka_class:
        return _as_in_weka(weka_class, name)
    if ":" in name and local_file(name.rpartition(":")[0]):  # even if it starts like a wrapper
        return _imported(name)
    for prefix, spec in _prefixes().items():
        wraps = name.casefold().startswith(f"{prefix}-")
        if wraps and (base := _named(name[len(prefix) + 1 :], depth + 1)):
            label = f"{spec.name}-{base.label}"
            # A registered name wins, also when it is reached through an alias.
            registered = label.casefold() in registry().names["classifiers"]
            return _named(label) if registered else ClassifierRecipe(label, spec, base=base)
    return _imported(name) if ":" in name else None


def _prefixes() -> dict[str, ClassifierSpec]:
    """Each wrapper by its names, which include Weka's, as in `AdaBoostM1-j48`."""
    named = registry().names["classifiers"].items()
    ours = {name: s for name, s in named if is_prefix(s) or (s.wrapper and s.weka)}  # as is `lwl`
    classes = {each: spec for spec in ours.values() for each in spec.weka}
    short = {short_name(each): spec for each, spec in classes.items()}
    return ours | {
        n.casefold(): s for n, s in (classes | short).items() if n.casefold() not in ours
    }


def _in_scheme(kind: str, text: str) -> Recipe[Any]:
    """Resolve a name of ours that a scheme holds. It can reach only what is registered."""
    with registered_only():
        recipe = resolve_step(text) if kind == "steps" else resolve_classifier(text)
        _refuse_imports(text)
    return recipe


def _refuse_imports(value: Any) -> None:
    """Look through parameters for `module:Class`, which a wrapper would import later."""
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            _refuse_imports(each)
    elif isinstance(value, str) and ":" in value:
        for item in split_nested(value):
            name, params = _parse(_unbracketed(item))
            if "[" in name:
                _refuse_imports(name[name.index("[") :])
            elif ":" in name:
                resolve_classifier(name)
            _refuse_imports(params)


def name_and_parameters(text: str) -> tuple[str, dict[str, Any]]:
    """Read a nested name that is not in the registry, as in `[m5p:min_split=8]`."""
    return _parse(_unbracketed(text))


def _unbracketed(text: str) -> str:
    """One nested name may stand in brackets, as in `wrapper:classifier=[j48:confidence=0.1]`."""
    if text[:1] != "[" or text[-1] != "]":
        return text
    if len(items := split_nested(text)) != 1:
        raise InputError(f"{excerpt(text)} must hold one name, not {len(items)}.")
    return _unbracketed(items[0])


def _imported(text: str) -> ClassifierRecipe:
    try:
        return ClassifierRecipe(text, imported_spec(text))
    except InputError as error:
        name, _, rest = text.partition(":")
        # `xgboost:XGBClassifier` is a class, but `xgboost:max_depth` is a parameter's name alone.
        if name.casefold() in registry().names["classifiers"] and not local_file(name):
            raise InputError(f"In {text!r}, write {rest!r} as NAME=VALUE.") from error
        raise


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    """Split off the parameters. The parts before the first with an `=` are the name."""
    parts = split_outside_brackets(text, ":")
    first = next((i for i, part in enumerate(parts) if i and "=" in part), len(parts))
    params = {}
    for part in parts[first:]:
        name, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"In {text!r}, write {part!r} as NAME=VALUE.")
        params[name.strip().replace("-", "_")] = _value(value.strip())
    return ":".join(parts[:first]), params


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return _CONSTANTS.get(text.casefold(), text)


def _unknown(kind: str, name: str, known: list[str]) -> InputError:
    return InputError(
        f"Unknown {kind[:-1]} {excerpt(name)}.{nearest(name[:100], known)}"
        f" `clfzoo list {kind}` shows them all."
    )
