"""The study files. Listing them imports nothing heavy."""

import tomllib
from pathlib import Path
from typing import Any

from clfzoo.errors import InputError, nearest

FOLDER = Path(__file__).parent / "papers"


def study_summaries() -> list[tuple[str, str]]:
    return [(name, study_keys(name)["summary"]) for name in _names()]


def study_keys(name: str) -> dict[str, Any]:
    if name.casefold() not in (known := _names()):
        raise InputError(
            f"Unknown study {name!r}.{nearest(name, known)} The studies are {', '.join(known)}."
        )
    return tomllib.loads((FOLDER / f"{name.casefold()}.toml").read_text("utf-8"))


def _names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))
