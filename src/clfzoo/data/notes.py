"""Wording findings, so that one remark about many columns is printed once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import SupportsFloat

from clfzoo.data.dataset import Finding

_MAX_APART = 2  # up to this many columns each get a finding of their own
_MAX_LISTED = 12
_MAX_QUOTED = 40


@dataclass(frozen=True)
class Note:
    """A remark about one column. It prints as `remark: column (detail). remedy`."""

    kind: str
    column: str
    remark: str
    detail: str = ""
    remedy: str = ""
    quote: str = ""  # the part of the detail, or all of it, that quotes cells of the data


def merged(notes: Iterable[Note]) -> list[Finding]:
    alike = defaultdict(list)
    for note in notes:
        alike[note.kind, note.remark, note.remedy].append(note)
    findings = []
    for (kind, remark, remedy), group in alike.items():
        for batch in [group] if len(group) > _MAX_APART else [[note] for note in group]:
            columns = [f"{n.column} ({n.detail})" if n.detail else n.column for n in batch]
            message = f"{remark}: {listing(columns)}. {remedy}".rstrip()
            quotes = [f" ({n.quote})" if n.quote == n.detail else n.quote for n in batch if n.quote]
            column = batch[0].column if len(batch) == 1 else None
            findings.append(Finding(kind, column, message, tuple(quotes)))
    return findings


def listing(items: Sequence[str], limit: int = _MAX_LISTED) -> str:
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def counted(count: SupportsFloat, noun: str, plural: str = "") -> str:
    return f"{float(count):,.0f} {noun if count == 1 else plural or noun + 's'}"


def quoted(value: object) -> str:
    """Show a user's value on one short line."""
    text = str(value)
    return repr(text if len(text) <= _MAX_QUOTED else shortened(text, _MAX_QUOTED))


def shortened(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 3]}..."


def printable(text: str) -> str:
    """Spell out line breaks and terminal controls, so that a name cannot pass for another line."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
