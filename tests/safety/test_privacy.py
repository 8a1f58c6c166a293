"""A run folder and a report hold no value that could point to a person."""

import base64
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clfzoo

SECRETS = ("Kowalska", "kowalska", "Nakamura", "porphyria", "Okafor", "MRN77", "Müller", "104.75")


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    rng, n = np.random.default_rng(0), 240
    frame = pd.DataFrame(
        {
            "note": ["Müller"] + [""] * (n - 1),
            "visit": [f"MRN77{row // 3:02}_{row % 3}" for row in range(n)],
            "surname": rng.choice(["Kowalska", "kowalska", "Nakamura", "Lee", "Roy"], n),
            "diagnosis": ["porphyria"] * 2 + [*rng.choice(["asthma", "angina"], n - 2)],
            "age": [104.75, *rng.normal(60, 8, n - 1).round(2)],
            "dose": ["ask Okafor", *rng.normal(5, 1, n - 1).round(1)],
            "outcome": np.repeat(rng.choice(["ill", "well"], n // 3), 3),
        }
    )
    path = tmp_path_factory.mktemp("cohort") / "cohort.csv"
    frame.to_csv(path, index=False, encoding="cp1252")
    return path


def text_in(folder):
    """With the pictures that a page holds, and the text that JSON escapes."""
    raw = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    pictures = map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", raw))
    whole = re.sub(rb'<path d="[^"]*"|="[\d.]+"|\([-\d. ]+\)', b"", b"".join([raw, *pictures]))
    return whole.decode(errors="replace").replace("\\u00fc", "ü")


def test_a_run_folder_and_its_report_hold_no_names_and_no_rare_values(cohort, tmp_path):
    options = {"classifiers": "oner", "holdout": 0.3, "group": r"visit:(.*)_", "jobs": 1}
    results = clfzoo.compare(cohort, out=tmp_path / "run", report=False, **options)
    results.write_report(tmp_path / "run")
    kept, shown = text_in(tmp_path), " ".join(results.findings["message"])
    assert [secret for secret in SECRETS if secret in kept] == []
    assert "asthma" in kept and "might identify someone: surname" in kept
    assert "dose (on line 2)" in kept and "dose ('ask Okafor' on line 2)" in shown


def test_the_report_of_a_validation_quotes_no_cell(cohort, tmp_path):
    model = clfzoo.train(pd.read_csv(cohort, encoding="cp1252")[3:], classifier="naive-bayes")
    evaluation = model.evaluate(cohort, out=tmp_path)
    assert "porphyria" in " ".join(evaluation.notes)
    assert [secret for secret in SECRETS if secret in text_in(tmp_path)] == []


def test_the_rare_values_in_a_format_1_folder_are_not_drawn(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "evaluation/format-1", tmp_path / "run")
    histograms = clfzoo.load(folder).comparison.datasets[0].profile["histograms"]
    named = {each["column"]: each.get("values") for each in histograms}
    assert named["visits"] == [] and named["colour"] == ["red", "green", "blue"]
