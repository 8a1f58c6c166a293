"""Runs in AutoGluon's own environment: fit each split that is waiting in the folders given."""

import json
import sys
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
import torch
from autogluon.tabular import TabularPredictor

SETTINGS = {
    "default": {},
    # In this process, so that its CPU time is counted.
    "bagged": {
        "num_bag_folds": 5,
        "ag_args_ensemble": {"fold_fitting_strategy": "sequential_local"},
    },
}


def fit(folder, setting):
    train, test = (pd.read_parquet(folder / f"{part}.parquet") for part in ("train", "test"))
    n_classes = train.label.nunique()
    with tempfile.TemporaryDirectory() as scratch:
        start = time.process_time()
        predictor = TabularPredictor(
            "label",
            problem_type="binary" if n_classes == 2 else "multiclass",
            eval_metric="roc_auc" if n_classes == 2 else "log_loss",
            path=Path(scratch) / "models",
            verbosity=0,
        ).fit(train, num_cpus=1, num_gpus=0, **SETTINGS[setting])
        probabilities = predictor.predict_proba(test.drop(columns="label"))
        return {
            "seconds": time.process_time() - start,
            "models": predictor.model_names(),
            "probabilities": probabilities[list(range(n_classes))].to_numpy().tolist(),
        }


if __name__ == "__main__":
    torch.set_num_threads(1)
    folders = [Path(name) for name in sys.argv[1:]]
    warnings.simplefilter("ignore")
    smallest = min(folders, key=lambda folder: (folder / "train.parquet").stat().st_size)
    fit(smallest, "default")  # its imports are not timed, nor are ours
    for folder in folders:
        (folder / "result.json").write_text(json.dumps(fit(folder, folder.parent.name)))
