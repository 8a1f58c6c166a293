"""A card says where a named dataset comes from, and how to read it."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

# A wheel holds the cards inside the package; a checkout holds them at its root.
_PACKAGED = Path(__file__).parent / "cards"
FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "datasets"

_SHARED = ("source", "licence", "credit", "checked", "caveats", "files", "tags")


class File(NamedTuple):
    name: str  # its path within CLFZOO_DATA or the cache
    sha256: str | None = None  # of the table itself, since publishers repack their archives
    url: str | None = None  # None where the source needs a login
    member: str | None = None  # its name in the zip archive at `url`
    bundled: bool = False


class Card(NamedTuple):
    name: str
    summary: str
    source: str
    licence: str
    credit: str
    checked: str  # how far the address and the checksum have been confirmed
    caveats: list[str]
    files: tuple[File, ...]
    tags: Mapping[str, list[str]]  # the columns of each category of risk factor
    target: str
    positive: str | None = None
    group: str | None = None
    nominal: tuple[str, ...] = ()
    builder: str | None = None  # makes the table from the paths of `files`, or from `argument`
    argument: str | None = None  # what follows the colon in the name, such as ID
    stand_in: str | None = None  # a dataset to use, with a notice, if only its files are at hand


@cache
def cards() -> dict[str, Card]:
    """By name. A card that is `like` another shares its source, files and tags by default."""
    texts = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in FOLDER.glob("*.toml")}
    return {name: _card(name, texts) for name in sorted(texts)}


def _card(name: str, texts: dict[str, dict[str, Any]]) -> Card:
    keys = dict(texts[name])
    if like := keys.pop("like", None):
        keys = {key: texts[like][key] for key in _SHARED if key in texts[like]} | keys
    parts = [texts[part] for part in keys.pop("made_from", ())] or [keys]
    files = tuple(File(**file) for part in parts for file in part.get("files", ()))
    keys |= {
        "files": files,
        "nominal": tuple(keys.get("nominal", ())),
        "tags": keys.get("tags", {}),
    }
    return Card(name, **keys)
