"""Record Weka's predictions for tests/parity, which then needs no Java.

python -m benchmarks.record
"""

from pathlib import Path

import pandas as pd

from benchmarks.parity import WITHOUT_CHANCE
from benchmarks.reference import default_folds, weka_run, write_arff
from tests.samples import mixed_frame

RECORDED = Path(__file__).parents[1] / "tests" / "parity"
SCHEMES = sorted(WITHOUT_CHANCE | {"decision-table"})


def tables():
    """Each is stored with its predictions, so the tests depend on no random number generator."""
    frame, labels = mixed_frame(200, n_classes=3, missing=0.12, seed=7)
    frame["dose"] = (frame["dose"] - labels).round(1)  # so that the classes overlap
    yield "mixed", frame.assign(label=labels)
    banded = frame[["dose", "visits", "noise"]].apply(pd.cut, bins=4, labels=[*"abcd"])
    yield "nominal", banded.join(frame[["colour", "smoker"]]).assign(label=labels)
    yield "pima", pd.read_csv(Path(__file__).parents[1] / "datasets" / "pima.csv").head(250)


if __name__ == "__main__":
    for name, table in tables():
        path = write_arff(table, RECORDED / f"{name}.arff")
        folds = default_folds(table.iloc[:, -1].to_numpy(), 1)
        predicted = {scheme: weka_run(path, folds, scheme)[0][0] for scheme in SCHEMES}
        pd.DataFrame({"fold": folds[0], **predicted}).to_csv(path.with_suffix(".csv"), index=False)
