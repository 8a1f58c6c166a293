"""The decision table: Kohavi (1995), "The power of decision tables"."""

from dataclasses import dataclass

import numpy as np

from clfzoo.arrays import Floats
from clfzoo.classifiers.best_first import Direction, best_first
from clfzoo.classifiers.discretize import Discretizer, discretize
from clfzoo.classifiers.rules.cells import CellCounts
from clfzoo.classifiers.rules.layout import aligned, verdict
from clfzoo.classifiers.rules.leave_one_out import LeaveOneOut, Measure
from clfzoo.core.learner import Learner, Model, Prediction
from clfzoo.core.parameters import parameter
from clfzoo.core.sample import Rows, Sample
from clfzoo.data.dataset import Schema


@dataclass(frozen=True, eq=False)
class DecisionTableModel(Model):
    discretizer: Discretizer
    table: CellCounts
    class_weights: Floats
    measure: str
    merit: float

    def predict(self, rows: Rows) -> Prediction:
        counts = self.table.look_up(self.discretizer.codes(rows))
        counts[~counts.any(axis=1)] = self.class_weights
        labels = counts.argmax(axis=1)
        counts += 1
        return Prediction(labels, counts / counts.sum(axis=1, keepdims=True), True)

    def describe(self, schema: Schema) -> str:
        target, table = schema.target, self.table
        columns = [schema.columns[index] for index in table.columns]
        names = [
            (*self.discretizer.names(index, column), "missing")
            for index, column in zip(table.columns, columns, strict=True)
        ]
        lines = [[column.name for column in columns]]
        for cell, counts in zip(table.cells.T, table.counts, strict=True):
            values = [choices[code] for choices, code in zip(names, cell, strict=True)]
            lines.append([*values, f"=> {verdict(target, counts.argmax(), counts)}"])
        default = target.classes[self.class_weights.argmax()]
        score = f"{self.merit:.2f}%" if self.measure == "accuracy" else f"{-self.merit:.4f}"
        return (
            f"Decision table (leave-one-out {self.measure} {score})\n\n"
            f"{aligned(lines).lstrip()}\notherwise => {target.name} = {default}"
        )


class DecisionTableLearner(Learner):
    """Looks a row up in a table over a few columns, and answers its cell's commonest class.

    Best-first search finds the columns whose table does best when each training row is left out in
    turn. Numeric columns are cut into intervals first, and missing is a value like any other. A
    row that matches no cell gets the commonest class. It suits data where a few columns decide.

    Rows of one group are left out together, which Weka cannot do. Weka's k-fold evaluation (-X),
    its AUC measure and its nearest-neighbour fallback (-I) are not offered.
    """

    measure: Measure = parameter(
        default="accuracy", doc="What the search for columns optimises.", weka="-E"
    )
    direction: Direction = parameter(
        default="forward",
        doc="Whether the search adds columns to none, removes them from all, or adds and removes.",
        weka='-S "BestFirst -D"',
    )
    patience: int = parameter(
        default=5,
        doc="The search ends after this many steps in a row that find nothing better.",
        weka='-S "BestFirst -N"',
        at_least=1,
    )

    def learn(self, train: Sample, seed: int) -> DecisionTableModel:
        discretizer, codes = discretize(train, better_encoding=True)
        judge = LeaveOneOut(train, codes, discretizer.arity, self.measure)
        found = best_first(
            len(codes),
            judge.merit,
            direction=self.direction,
            patience=self.patience,
            merits_with=judge.merits_with,
        )
        columns = np.array(found.subset, dtype=np.int64)
        table = CellCounts.of(train, codes, discretizer.arity, columns)
        return DecisionTableModel(
            discretizer, table, train.class_weights, self.measure, found.merit
        )
