"""What clfzoo raises and warns with."""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_OPENMP = {
    "libomp": "libomp, which this Mac lacks. Install it with `brew install libomp`.",
    "libgomp": "libgomp, which this system lacks. Install the package libgomp1, or libgomp.",
    "vcomp": "a library that did not load. Install Microsoft's Visual C++ Redistributable.",
}


class InputError(ValueError):
    """Bad input or usage. The message is one line that names the cause and the remedy."""


class Notice(UserWarning):
    """Something that a step or classifier did differently. A comparison lists it as a finding."""


def notify(text: str) -> None:
    """Raise a Notice as a warning."""
    warnings.warn(text, Notice, stacklevel=3)


@contextmanager
def needing_openmp(library: str) -> Iterator[None]:
    """Import in here a library whose wheel counts on the system to have OpenMP."""
    try:
        yield
    except (OSError, ValueError) as error:  # XGBoost's is a ValueError
        # Windows does not say which library it lacks.
        if sys.platform == "win32":
            lacking = "vcomp"
        elif found := re.search("libomp|libgomp", str(error)):
            lacking = found[0]
        else:
            raise
        raise InputError(f"{library} needs {_OPENMP[lacking]}") from error


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the known names most like `name`, or nothing."""
    spelled = {candidate.casefold(): candidate for candidate in known}
    with_word = [each for each in spelled if name.casefold() in re.split(r"[\W_]+", each)]
    matches = with_word[:3] or get_close_matches(name.casefold(), spelled, n=3, cutoff=0.5)
    return f" Did you mean {' or '.join(repr(spelled[m]) for m in matches)}?" if matches else ""
