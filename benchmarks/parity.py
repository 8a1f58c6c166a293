"""Compare clfzoo's predictions and CPU time with Weka's, on the same folds (10 x 3).

python -m benchmarks.parity -c j48,jrip [--files glass,vote,my.arff] [--by-file]
"""

import argparse
import time

import numpy as np
import pandas as pd

from benchmarks.reference import PARITY_FILES, SCHEMES, default_folds, example, weka_run
from clfzoo.core.learner import child_seeds
from clfzoo.core.sample import Sample
from clfzoo.data.loading import load_dataset
from clfzoo.data.options import DataOptions
from clfzoo.registry import resolve_classifier

# Weka agrees with itself on these when the rows are shuffled.
WITHOUT_CHANCE = {
    *("zeror", "oner", "decision-stump", "j48", "naive-bayes", "bayes-net", "knn", "kstar"),
    *("logistic", "svm-poly", "svm-rbf"),
    *("boosting-j48", "boosting-naive-bayes", "boosting-logistic"),
}


def our_run(dataset, folds, name):
    """Return our predicted labels (repeats x rows) and CPU seconds, without compilation."""
    learner = resolve_classifier(name).build()
    whole = Sample.of(dataset)
    learner.learn(whole.take(np.flatnonzero(folds[0])), 0).predict(whole.unlabelled(np.arange(1)))
    predicted = np.empty(folds.shape, dtype=np.int64)
    start = time.process_time()
    for repeat, fold_of_row in enumerate(folds):
        for fold, seed in enumerate(child_seeds(repeat, folds.max() + 1)):
            test = np.flatnonzero(fold_of_row == fold)
            model = learner.learn(whole.take(np.flatnonzero(fold_of_row != fold)), seed)
            predicted[repeat, test] = model.predict(whole.unlabelled(test)).labels
    return class_names(dataset)[predicted], time.process_time() - start


def class_names(dataset):
    return np.array([str(label) for label in dataset.schema.target.classes], dtype=object)


def compare_file(file, names, cached_only):
    path = example(file)
    dataset = load_dataset(path, DataOptions(as_is=True))
    folds = default_folds(dataset.labels, 3)
    actual = class_names(dataset)[dataset.labels]
    for name in names:
        if (run := weka_run(path, folds, name, cached_only=cached_only)) is None:
            continue
        theirs, their_seconds = run
        ours, our_seconds = our_run(dataset, folds, name)
        again = name not in WITHOUT_CHANCE and weka_run(
            path, folds[:1], name, shuffled=True, cached_only=cached_only
        )
        yield {
            "classifier": name,
            "file": path.stem,
            "rows": dataset.n_rows,
            "agreement": 100 * (ours == theirs).mean(),
            "weka_with_itself": 100 * (again[0] == theirs[:1]).mean() if again else np.nan,
            "accuracy": 100 * (ours == actual).mean(),
            "weka_accuracy": 100 * (theirs == actual).mean(),
            "seconds": our_seconds,
            "weka_seconds": their_seconds,
        }


def summarise(files):
    """Agreement is over all rows; accuracy is the mean over the files."""
    return pd.Series(
        {
            "files": len(files),
            "agreement": np.average(files["agreement"], weights=files["rows"]),
            "worst_file": files["agreement"].min(),
            "weka_with_itself": np.average(files["weka_with_itself"], weights=files["rows"]),
            "accuracy": files["accuracy"].mean(),
            "weka_accuracy": files["weka_accuracy"].mean(),
            "speed_up": files["weka_seconds"].sum() / files["seconds"].sum(),
            "least_speed_up": (files["weka_seconds"] / files["seconds"]).min(),
        }
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-c", "--classifiers", default=",".join(SCHEMES))
    parser.add_argument("--files", default=",".join(PARITY_FILES), help="example names or paths")
    parser.add_argument("--by-file", action="store_true", help="also print each file's figures")
    parser.add_argument("--cached-only", action="store_true", help="skip what Weka has yet to run")
    args = parser.parse_args()
    names = args.classifiers.split(",")
    table = pd.DataFrame(
        row for file in args.files.split(",") for row in compare_file(file, names, args.cached_only)
    )
    if table.empty:
        parser.error("Weka has yet to run any of these.")
    if args.by_file:
        print(table.sort_values("classifier", kind="stable").round(2).to_string(index=False))
    print(table.groupby("classifier", sort=False).apply(summarise).round(2).to_string())


if __name__ == "__main__":
    main()
