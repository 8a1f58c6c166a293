"""The page of commands, from what `--help` prints."""

import re
from collections.abc import Iterator
from typing import Any

import typer

from clfzoo.cli import app
from docs.reference_pages.markdown import joined, table

INTRODUCTION = """\
# Commands

`clfzoo COMMAND --help` prints the same options. Most are also keywords in [Python](api.md), with
`_` for `-`.

- `DATA` is a file or a [dataset's name](datasets.md). If both exist, the file wins.
- A `COLUMN` is a name or a position: `1` is the first and `-1` the last. A name wins over a
  position, and case matters only where it tells two columns apart.
- A `LIST` has commas between its items, or the option is repeated. Quote an item that holds a comma
  as in CSV: `--drop '"weight, kg",age'`.
- Results go to standard output, and progress and notices to standard error.

| Exit status | Meaning |
|---|---|
| 0 | There is a result |
| 1 | Every classifier failed, or `plugin check` found a broken rule |
| 2 | Bad input or usage, a full disk, or no memory. One line gives the cause |
| 130 | Ctrl-C. The table so far is printed |
"""

_TYPE = re.compile(r" <(str|path|list\[str\])>")  # of an argument, whose name says more
_BRACES = re.compile(r"\{|\}(\.\.\.)?")


def page() -> str:
    return joined(INTRODUCTION, *_sections(typer.main.get_command(app), "clfzoo"))


def _sections(group: Any, prefix: str) -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _sections(command, f"{prefix} {name}")
        else:
            yield _section(command, f"{prefix} {name}")


def _section(command: Any, name: str) -> str:
    context = typer.Context(command)
    records = [parameter.get_help_record(context) for parameter in command.params]
    rows = [(f"`{_TYPE.sub('', flags)}`", text) for flags, text in records]
    usage = " ".join([name, *command.collect_usage_pieces(context)])
    return joined(
        f"## {name}",
        command.help,
        f"```text\n{_BRACES.sub('', usage)}\n```",
        table(["Argument or option", "Meaning"], rows),
    )
