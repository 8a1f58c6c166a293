from collections import Counter
from typing import Annotated, Any, Literal

import typer

from clfzoo.cli import options
from clfzoo.cli.output import show, show_sheet

Kind = Literal["classifiers", "steps", "selectors", "measures", "datasets", "studies", "plugins"]


def listing(
    kind: Annotated[Kind, typer.Argument(case_sensitive=False)] = "classifiers",
    format: options.Format = "table",
) -> None:
    """List the classifiers, steps, measures, datasets and more."""
    from clfzoo.registry import registry
    from clfzoo.registry.names import groups_of, is_prefix
    from clfzoo.report.formats import Sheet

    if kind == "plugins":
        rows = [(p.name, p.version, p.state, p.reason) for p in registry().plugins]
        show_sheet(Sheet(["name", "version", "state", "reason"], rows), format)
    elif kind == "studies":
        from clfzoo.studies.catalogue import study_summaries

        show_sheet(Sheet(["name", "summary"], study_summaries()), format)
    elif kind != "classifiers":
        specs = registry().specs(kind) + (registry().specs("selectors") if kind == "steps" else [])
        show_sheet(Sheet(["name", "summary"], [(s.name, s.summary) for s in specs]), format)
        if format == "table":
            _show_weka_names(specs)
    elif format != "table":
        specs = [spec for spec in registry().specs(kind) if not is_prefix(spec)]
        rows = [(s.name, s.family, " ".join(groups_of(s)), s.summary) for s in specs]
        show_sheet(Sheet(["name", "family", "groups", "summary"], rows), format)
    else:
        specs = registry().specs(kind)
        named = [(s.name + "-X" * is_prefix(s), s.family, s.summary) for s in specs]
        show_sheet(Sheet(["name", "family", "summary"], named), format)
        sizes = Counter(group for s in specs if not is_prefix(s) for group in groups_of(s))
        sizes["explorer"] = sum("explorer" in s.groups for s in specs)  # Weka's wrappers run too
        _show_weka_names(specs)
        show("", "Groups: " + ", ".join(f"@{name} ({size})" for name, size in sizes.most_common()))


def _show_weka_names(specs: list[Any]) -> None:
    names = dict.fromkeys(each.rpartition(".")[2] for spec in specs for each in spec.weka)
    if names:
        show("", f"Weka's names, for schemes: {', '.join(names)}")
