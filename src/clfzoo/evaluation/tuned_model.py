"""A model with the parameters that tuning chose. Loading one needs no Optuna."""

from dataclasses import dataclass
from typing import Any

from clfzoo.core.learner import Model, Prediction
from clfzoo.core.sample import Rows
from clfzoo.data.dataset import Schema


@dataclass(frozen=True, eq=False)
class TunedModel(Model):
    model: Model
    chosen: dict[str, Any]  # empty where the defaults won

    def predict(self, rows: Rows) -> Prediction:
        return self.model.predict(rows)

    def describe(self, schema: Schema) -> str | None:
        return self.model.describe(schema)

    def graphviz(self, schema: Schema) -> str | None:
        return self.model.graphviz(schema)

    def details(self) -> dict[str, Any]:
        return self.model.details() | {"parameters": self.chosen}
