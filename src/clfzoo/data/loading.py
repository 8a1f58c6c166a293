"""From a file, a DataFrame or an array to a Dataset."""

from pathlib import Path

import numpy as np
import pandas as pd

from clfzoo.data.arff import read_arff
from clfzoo.data.dataset import Dataset, Schema, Target
from clfzoo.data.frames import columns_of, encode
from clfzoo.data.options import DataOptions


def load_dataset(
    source: str | Path | pd.DataFrame | np.ndarray,
    options: DataOptions = DataOptions(),  # noqa: B008
    *,
    name: str | None = None,
) -> Dataset:
    if isinstance(source, str | Path):
        name = name or Path(source).stem
        is_arff = Path(source).suffix == ".arff"
        frame = read_arff(Path(source).read_text()).frame if is_arff else pd.read_csv(source)
    else:
        frame = pd.DataFrame(source)
    target = options.target or frame.columns[-1]
    labels = frame[target].astype("category")
    rows = np.flatnonzero(labels.notna())
    features = frame.drop(columns=target).iloc[rows]
    columns = columns_of(features)
    classes = tuple(labels.cat.categories)
    schema = Schema(columns, Target(str(target), classes, 1 if len(classes) == 2 else None))
    codes = labels.cat.codes.to_numpy(np.int64)[rows]
    values = encode(features, columns)
    return Dataset(name or "data", schema, values, codes, np.ones(len(rows)), None, rows)
