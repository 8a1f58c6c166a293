"""JRip's rule counts and REPTree's sizes beside Weka's, as means over 10 folds x 3.

python -m benchmarks.sizes    (after benchmarks.parity, which installs Weka)
"""

import re
import subprocess

import numpy as np
import pandas as pd

from benchmarks.reference import CACHE, PARITY_FILES, WEKA, default_folds, example
from clfzoo.core.sample import Sample
from clfzoo.data.loading import load_dataset
from clfzoo.data.options import DataOptions
from clfzoo.registry import resolve_classifier


def our_sizes(path):
    whole = Sample.of(load_dataset(path, DataOptions(as_is=True)))
    jrip, reptree = (resolve_classifier(name).build() for name in ("jrip", "reptree"))
    folds = default_folds(whole.labels, 3)
    parts = [whole.take(np.flatnonzero(repeat != fold)) for repeat in folds for fold in range(10)]
    rules = [jrip.learn(part, seed).n_rules for seed, part in enumerate(parts)]
    trees = [reptree.learn(part, seed) for seed, part in enumerate(parts)]
    return np.mean(rules), np.mean(
        [int(re.search(r"Nodes: (\d+)", tree.describe(whole.schema))[1]) for tree in trees]
    )


def weka_sizes(path):
    java = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
    jars = ":".join(map(str, (CACHE / "weka" / "weka" / "lib").glob("*.jar")))
    done = subprocess.run(
        [*java, "-cp", jars, WEKA / "Sizes.java", path], capture_output=True, check=True
    )
    return map(float, done.stdout.split())


if __name__ == "__main__":
    sizes = {name: [*our_sizes(example(name)), *weka_sizes(example(name))] for name in PARITY_FILES}
    table = pd.DataFrame(sizes, ["jrip", "reptree", "weka_jrip", "weka_reptree"]).T
    table.loc["mean"] = table.mean()
    print(table.round(1).to_string())
