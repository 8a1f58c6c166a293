"""The named datasets, one for each card, registered through the same hook as any plugin's."""

import tomllib
from functools import partial
from pathlib import Path

from clfzoo.registry import DatasetSpec, hookimpl

# A wheel holds the cards inside the package; a checkout holds them at its root.
_PACKAGED = Path(__file__).parent / "cards"
CARDS = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "datasets"


@hookimpl
def clfzoo_datasets() -> list[DatasetSpec]:
    cards = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in CARDS.glob("*.toml")}
    return [
        DatasetSpec(
            name,
            partial(CARDS.joinpath, card["file"]),
            card["summary"],
            citation=card["credit"],
            target=card["target"],
            positive=card.get("positive"),
        )
        for name, card in sorted(cards.items())
    ]
