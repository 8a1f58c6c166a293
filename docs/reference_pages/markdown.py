"""The pieces of Markdown that the generated pages share."""

from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table without its empty columns, or nothing if it has no rows."""
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    lines = ["| " + " | ".join(map(_cell, row)) + " |" for row in zip(*columns, strict=True)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]]) if columns else ""


def joined(*blocks: str | None) -> str:
    return "\n\n".join(block.strip("\n") for block in blocks if block)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")
