"""SHAP values, and the tables and figures that are made from them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clfzoo.arrays import Floats, Ints
from clfzoo.data.dataset import Schema
from clfzoo.files import checked_destination, checked_folder, write_file
from clfzoo.report.ownership import is_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_SHOWN, _MAX_CLASSES_SHOWN = 50, 3


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """For each row and class, `base` plus the columns' values is the model's output.

    Attributes
    ----------
    values : ndarray of shape (rows, columns, classes)
        The SHAP values.
    cells : ndarray of shape (rows, columns)
        The rows that were explained.
    rows : ndarray of int
        Their positions in the data. The single-row plot shows the first.
    base : ndarray of shape (classes,)
        The background rows' mean output.
    unit : str
        What the output is: "probability", "score" or "vote".
    notes : tuple of str
        What was sampled, or cut short.
    """

    schema: Schema
    rows: Ints
    cells: Floats
    values: Floats
    base: Floats
    unit: str
    label: int | None  # the class in question: the one asked for, or the positive one
    predicted: int  # the first row's class
    notes: tuple[str, ...]

    @property
    def importance(self) -> pd.DataFrame:
        """Each column's mean absolute SHAP value, largest first, and its share of their sum.

        With no class in question, that is the mean over the classes, which each get a column too.
        """
        importance = self.sizes(self.label)
        table = {
            "column": [column.name for column in self.schema.columns],
            "importance": importance,
            "share": importance / (importance.sum() or np.nan),
        }
        if self.label is None:
            classes = enumerate(self.schema.target.classes)
            table |= {f"importance_{name}": self.sizes(label) for label, name in classes}
        ranked = pd.DataFrame(table).sort_values("importance", ascending=False, kind="stable")
        return ranked.reset_index(drop=True)

    @property
    def brief_importance(self) -> pd.DataFrame:
        """As much of `importance` as a terminal has room for."""
        fits = len(self.schema.target.classes) <= _MAX_CLASSES_SHOWN
        return self.importance.iloc[:_MAX_SHOWN, : None if fits else 3]

    def sizes(self, label: int | None) -> Floats:
        """Each column's mean absolute value for a class, or over all of them."""
        chosen = self.values if label is None else self.values[:, :, [label]]
        return np.abs(chosen).mean(axis=(0, 2))

    def quantity(self, label: int | None) -> str:
        """What the values are changes of, in words."""
        target = self.schema.target
        if label is None:
            return f"the {self.unit} of each class of {target.name}"
        return f"the {self.unit} of {target.name} = {target.classes[label]}"

    def figures(self) -> "dict[str, Figure]":
        """The bar, beeswarm and single-row plots, by the names of their files."""
        from clfzoo.report.figures import canvas, shap  # Matplotlib is slow to import

        label = self.predicted if self.label is None else self.label
        values = shap.ShapValues(
            self.schema.columns,
            self.cells,
            self.values[:, :, label],
            self.base[label],
            self.quantity(label),
            self.rows[0],
        )
        with canvas.styled():
            return {
                "shap-bar": shap.bar(values, self.sizes(self.label), self.quantity(self.label)),
                "shap-beeswarm": shap.beeswarm(values),
                f"shap-row-{self.rows[0]}": shap.waterfall(values),
            }

    def save_figures(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write each figure as PNG and SVG, and return the paths."""
        from clfzoo.report.figures import canvas

        place = checked_folder(folder)
        with canvas.styled():
            files = {
                place / f"{name}.{suffix}": content
                for name, figure in self.figures().items()
                for suffix, content in canvas.files_of(figure).items()
            }
        targets = [checked_destination(path, "a figure of clfzoo's", is_figure) for path in files]
        for target, content in zip(targets, files.values(), strict=True):
            write_file(target, content)
        return list(files)

    def __repr__(self) -> str:
        return "\n".join([self.importance.to_string(index=False), *self.notes])
