"""The named datasets, one for each card, registered through the same hook as any plugin's."""

from functools import partial
from typing import Any

from clfzoo.datasets.card import cards
from clfzoo.registry import DatasetSpec, hookimpl


@hookimpl
def clfzoo_datasets() -> list[DatasetSpec]:
    return [
        DatasetSpec(
            name,
            partial(_table_of, name),
            card.summary,
            citation=card.credit,
            target=card.target,
            positive=card.positive,
            group=card.group,
            nominal=card.nominal,
            tags={column: tag for tag, columns in card.tags.items() for column in columns},
        )
        for name, card in cards().items()
    ]


def _table_of(name: str, argument: str | None = None) -> Any:
    from clfzoo.datasets.finding import table_of  # every start imports this module

    return table_of(name, argument)
