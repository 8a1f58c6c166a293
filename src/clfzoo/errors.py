"""What clfzoo raises and warns with."""

import re
import warnings
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or usage. The message is one line that names the cause and the remedy."""


class Notice(UserWarning):
    """Something that a step or classifier did differently. A comparison lists it as a finding."""


def notify(text: str) -> None:
    """Raise a Notice as a warning."""
    warnings.warn(text, Notice, stacklevel=3)


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the known names most like `name`, or nothing."""
    spelled = {candidate.casefold(): candidate for candidate in known}
    with_word = [each for each in spelled if name.casefold() in re.split(r"[\W_]+", each)]
    matches = with_word[:3] or get_close_matches(name.casefold(), spelled, n=3, cutoff=0.5)
    return f" Did you mean {' or '.join(repr(spelled[m]) for m in matches)}?" if matches else ""
