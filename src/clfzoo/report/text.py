"""Numbers and users' words, as a person reads them."""

import math
import re
from collections.abc import Sequence

DASH = "–"

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def harmless(text: object) -> str:
    """Spell out the characters that would steer a terminal or break a line."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def score(value: float, digits: int = 3) -> str:
    return DASH if math.isnan(value) else f"{value:z.{digits}f}"


def with_interval(value: float, low: float, high: float) -> str:
    return score(value) + (
        "" if math.isnan(value + low + high) else f" ({score(low)} to {score(high)})"
    )


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else score(value)


def listed(names: Sequence[str], most: int = 6) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def all_of(names: Sequence[object]) -> str:
    return listed([*map(str, names)], len(names))


def duration(seconds: float) -> str:
    if seconds >= 600:
        return f"{seconds / 60:.0f} min"
    if seconds >= 0.9995:
        return f"{seconds:.{1 if seconds < 100 else 0}f} s"
    return f"{seconds * 1000:.0f} ms" if seconds >= 0.0005 else "<1 ms"
