"""A trained model, as `train` prints it."""

from collections.abc import Mapping, Sequence
from typing import Any

from clfzoo.core.held_out import Expected
from clfzoo.data.dataset import Schema
from clfzoo.data.notes import counted
from clfzoo.registry import find
from clfzoo.report.text import harmless


def model_text(
    classifier: str,
    n_rows: int,
    schema: Schema,
    details: Mapping[str, Any],
    description: str | None,
) -> str:
    """A model's size, what was chosen for it, and its rules or tree."""
    size = f"{counted(n_rows, 'row')}, {counted(len(schema.columns), 'column')}"
    lines = [f"{classifier}: {size}; target {schema.target.name}"]
    lines += [f"{key}: {_in_words(value)}" for key, value in details.items()]
    if description:
        lines += ["", *description.split("\n")]
    return "\n".join(map(harmless, lines))


def expectation_text(expected: Sequence[Expected]) -> str:
    """The scores to expect, and a warning where those are no better than chance."""
    if not expected:
        return ""
    lines = [f"{'On new rows':<11}  Expect  95% interval    By chance"]
    for name, value, low, high, by_chance in expected:
        interval = f"{low:.3f} to {high:.3f}" if low <= high else "too few rows"
        title = find("measures", name).title
        lines.append(f"{title:<11}  {value:6.3f}  {interval:<14}  {by_chance:9.3f}")
    if all(each.value == each.by_chance for each in expected):
        note = "Expect no better than chance: these rows do not show that the model beats guessing."
    else:
        note = (
            "These are for rows from the same source. Each inner fold was scored with weights and\n"
            "settings that were chosen without it, so choosing them does not flatter the scores."
        )
    return "\n".join([*lines, "", note])


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={_in_words(part)}" for key, part in value.items()) or "defaults"
    if isinstance(value, list | tuple):
        return ", ".join(map(_in_words, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)
