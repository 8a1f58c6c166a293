"""Seeded tables of each shape, whose last column is the class."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

BRFSS = "diabetes_binary_health_indicators_BRFSS2015.csv.gz"
SHAPES = {"small": (800, 12), "tall": (100_000, 20), "wide": (200, 2000)}


def generated(shape, n_rows=768):
    n_columns = 60 if shape == "wide" else 10
    values, labels = make_classification(
        n_rows,
        n_columns,
        n_informative=6,
        n_classes=8 if shape == "many-classes" else 2,
        flip_y=0.15,
        random_state=0,
    )
    frame = pd.DataFrame(values.round(2)).add_prefix("x")
    if shape == "nominal":
        frame = frame.apply(pd.qcut, q=4, labels=[*"abcd"])
    if shape == "missing":
        frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.15)
    return frame.assign(label=labels)


def mixed(n_rows, n_columns):
    """Like a clinic's export: three decimals, every fourth column in words, and 2% gaps."""
    values, labels = make_classification(
        n_rows, n_columns, n_informative=6, weights=[0.8], flip_y=0.1, random_state=3
    )
    values[np.random.default_rng(3).random(values.shape) < 0.02] = np.nan
    grades = ["low", "fair", "mid", "good", "high"]
    columns = {
        f"x{at}": cells.round(3) if at % 4 else pd.qcut(cells, 5, labels=grades)
        for at, cells in enumerate(values.T)
    }
    return pd.DataFrame(columns | {"label": np.where(labels, "yes", "no")})


def genes(n_rows, n_columns):
    """Like gene expression: five hidden factors, and a class that shifts one column in 100."""
    rng = np.random.default_rng(0)
    labels = np.arange(n_rows) % 2
    values = rng.normal(size=(n_rows, n_columns))
    values += 0.5 * rng.normal(size=(n_rows, 5)) @ rng.normal(size=(5, n_columns))
    values[:, ::100] += 0.7 * labels[:, None] * rng.normal(size=len(values[0, ::100]))
    frame = pd.DataFrame(values.round(3)).add_prefix("g").assign(label=labels)
    return frame.sample(frac=1, random_state=0)


def brfss(folder, n_rows=None):
    frame = pd.read_csv(folder / BRFSS).astype(int)
    frame["label"] = frame.pop("Diabetes_binary")
    return frame.sample(n_rows, random_state=0) if n_rows else frame
