"""Write small model files, with their predictions, that between them hold every stored class.

Run it once for each new format, as `python tests/models/write_models.py tests/models/format-N`,
and never again for that format. Release 0.1.0 wrote format-2.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import clfzoo
from clfzoo.classifiers import Adapted

ON_CATEGORIES = make_pipeline(OneHotEncoder(handle_unknown="ignore"), BernoulliNB())
CASES = {
    "j48": ("j48", {}),
    "j48-tuned": ("j48", {"tune": 2}),
    "reptree": ("reptree", {}),
    "random-forest": ("random-forest:trees=3", {}),
    "naive-bayes": ("naive-bayes", {}),
    "naive-bayes-kernel": ("naive-bayes:numeric=kernel", {}),
    "naive-bayes-discretize": ("naive-bayes:numeric=discretize", {}),
    "bayes-net": ("bayes-net:max_parents=3", {}),
    "kstar": ("kstar", {}),
    "knn": ("knn:k=3", {}),
    "zeror": ("zeror", {}),
    "oner": ("oner", {}),
    "decision-table": ("decision-table", {}),
    "jrip": ("jrip", {}),
    "logistic": ("logistic", {}),
    "mlp": ("mlp:epochs=20", {}),
    "svm": ("calibrated-svm-poly", {}),
    "xgboost": ("xgboost:n_estimators=2", {}),
    "lightgbm": ("lightgbm:n_estimators=2:min_child_samples=5", {}),
    "cart": ("cart:max_depth=3", {}),
    "categories": (Adapted(classifier=ON_CATEGORIES, nominal=True), {}),
    "absent-class": ("bagging-cart:rounds=4:bag_share=0.07", {}),
    "bagging": ("bagging-j48:rounds=2", {}),
    "boosting": ("boosting-oner:rounds=2", {}),
    "threshold": ("threshold-logistic", {}),
    "kmeans": ("kmeans-logistic", {}),
    "cleaning": (
        "logistic",
        {"steps": "zeros-missing:columns=visits,outliers-iqr,impute-median,standardize"},
    ),
    "features": ("naive-bayes", {"steps": "correlation-features,smote,cfs"}),
    "auto": ("auto:effort=0.5:members=[rotation-forest:rounds=1]", {"steps": "cfs"}),
    "transformer": ("logistic", {"steps": [PCA(2)]}),
}
OF_TWO_CLASSES = ("logistic", "threshold", "svm", "lightgbm", "auto")


def table(n_rows, seed):
    """Numbers, dates and nominal values, with missing cells and three classes."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(n_rows) % 3)
    smoker = rng.integers(2, size=n_rows)
    frame = pd.DataFrame(
        {
            "dose": (2 * labels + rng.normal(size=n_rows)).round(1),
            "visits": rng.poisson(2 + labels % 2),
            "weight": rng.normal(70 - 5 * labels, 8).round(),
            "noise": rng.normal(size=n_rows).round(2),
            "seen": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(rng.integers(30, size=n_rows), "D"),
            "colour": np.array(["red", "green", "blue"])[(labels + smoker) % 3],
            "smoker": np.array(["no", "yes"])[smoker],
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.08)
    return frame.assign(kind=np.array(["low", "middle", "high"])[labels])


def write(folder):
    data, expected = table(60, 0), {}
    table(12, 1).to_csv(folder / "rows.csv", index=False)
    for name, (classifier, options) in CASES.items():
        rows = data.replace({"middle": "low"}) if name in OF_TWO_CLASSES else data
        model = clfzoo.train(rows, classifier, out=folder / f"{name}.model", **options)
        expected[name] = model.predict(folder / "rows.csv").round(9).to_dict("list")
    if hasattr(model, "evaluate"):  # since format 3
        chosen = clfzoo.train(data, "logistic", group="seen", drop="smoker")
        model = chosen.evaluate(table(60, 2)).recalibrated
        model.save(folder / "recalibrated.model")
        expected["recalibrated"] = model.predict(folder / "rows.csv").round(9).to_dict("list")
    lines = (f"{json.dumps(name)}: {json.dumps(columns)}" for name, columns in expected.items())
    (folder / "predictions.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
