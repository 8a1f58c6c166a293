"""AutoGluon's answers and CPU times. It gets an environment of its own, and its results a cache."""

import json
import os
import subprocess
import venv
from pathlib import Path

from benchmarks.autogluon.splits import split
from benchmarks.reference import CACHE

VERSION = "1.6.3"
HOME = CACHE / f"autogluon-{VERSION}"
_INSTALLS = (
    ["torch==2.13.0"],
    [f"autogluon.tabular[lightgbm,catboost,xgboost]=={VERSION}"],
    # fastai's own requirements would bring spaCy and another torch, which its tables do not use.
    ["--no-deps", "fastai<2.8.8", "fastdownload<0.0.8", "fasttransform<0.0.3"],
    ["fastcore<2", "fastprogress<1.1", "plum-dispatch<2.10"],
)


def results(setting, cases):
    """The result for each (table, seed), under the setting `default` or `bagged`."""
    folders = [HOME / setting / f"{table.replace('/', '-')}-{seed}" for table, seed in cases]
    waiting = []
    for folder, case in zip(folders, cases, strict=True):
        if not (folder / "result.json").exists():
            folder.mkdir(parents=True, exist_ok=True)
            for part, frame in split(*case)._asdict().items():
                frame.to_parquet(folder / f"{part}.parquet", index=False)
            waiting.append(folder)
    if waiting:
        threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
        command = [_python(), "-I", Path(__file__).with_name("fitting.py"), *waiting]
        subprocess.run(command, env=os.environ | threads, check=True)
    return [json.loads((folder / "result.json").read_text()) for folder in folders]


def _python():
    environment = HOME / "environment"
    python, stamp = environment / "bin" / "python", environment / "installed"
    if not stamp.exists():
        venv.create(environment, with_pip=True, symlinks=True)
        for packages in _INSTALLS:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        stamp.touch()
    return python
