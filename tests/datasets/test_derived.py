from urllib.error import URLError

import pandas as pd
import pytest
from sklearn.utils import Bunch

from clfzoo.data.options import DEFAULTS
from clfzoo.datasets import derived, openml
from clfzoo.datasets.finding import table_of
from clfzoo.errors import InputError
from clfzoo.evaluation.sources import open_dataset

STAYS = """patient_nbr,race,gender,age,diag_1,diag_2,diag_3,insulin,diabetesMed
1,?,Female,[0-10),250.83,?,?,No,No
1,Asian,Male,[50-60),278,401,V45,Up,Yes
2,Other,Unknown/Invalid,[60-70),E401,389,459.9,No,Yes
3,Other,Male,[60-70),405.9,460,279,No,No
4,Other,Male,[60-70),390,41,27,No,No
"""
MIMIC = {
    "PATIENTS": {
        "SUBJECT_ID": [1, 2, 3],
        "GENDER": ["F", "M", "F"],
        "DOB": ["2100-06-01", "1850-01-01", "2140-01-01"],
    },
    "ADMISSIONS": {
        "SUBJECT_ID": [1, 1, 2, 3],
        "ADMITTIME": ["2160-01-01", "2150-01-01", "2150-01-01", "2140-01-01"],
        "ETHNICITY": ["OTHER", "ASIAN", "WHITE", "WHITE"],
    },
    "DIAGNOSES_ICD": {"SUBJECT_ID": [1, 1, 2, 3], "ICD9_CODE": ["4019", "25000", "0250", None]},
}


@pytest.fixture
def mimic_folder(own_folder):
    (folder := own_folder / "mimic-iii").mkdir()
    for name, columns in MIMIC.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv.gz", index=False)
    return folder


def test_diagnoses_become_risk_factors(tmp_path):
    (path := tmp_path / "stays.csv").write_text(STAYS)
    table = derived.hospitals_diabetes(path)
    assert table["obesity"].tolist() == ["No", "Yes", "No", "No", "No"]
    assert table["hypertension"].tolist() == ["No", "Yes", "No", "Yes", "No"]
    assert table["cardiovascular"].tolist() == ["No", "No", "Yes", "No", "Yes"]
    assert table[["race", "gender"]].isna().sum().tolist() == [1, 1]
    assert "insulin" not in table  # it would give the label away


def test_mimic_has_a_row_for_each_patient(mimic_folder):
    assert table_of("mimic-iii").to_dict("list") == {
        "ethnicity": ["ASIAN", "WHITE", "WHITE"],
        "gender": ["F", "M", "F"],
        "age": [49, 90, 0],
        "diabetes": ["Yes", "No", "No"],
    }


def test_a_missing_mimic_table_is_named(mimic_folder):
    (mimic_folder / "ADMISSIONS.csv.gz").unlink()
    with pytest.raises(InputError, match=r"Fetch ADMISSIONS\.csv from"):
        table_of("mimic-iii")


def test_a_wrong_mimic_table_is_named(mimic_folder):
    (mimic_folder / "PATIENTS.csv").write_text("<html>Sign in</html>")
    with pytest.raises(InputError, match=r"PATIENTS\.csv is no MIMIC-III table"):
        table_of("mimic-iii")


def test_openmls_target_is_the_class_wherever_it_stands(monkeypatch, cache):
    frame = pd.DataFrame({"ill": [*"nyny"] * 5, "class": [*"aabc"] * 5, "x": [1.5, 2, 2, 7, 3] * 4})

    def fetch(data_id, as_frame, data_home):
        assert (data_id, data_home) == (37, cache)
        return Bunch(frame=frame, feature_names=["class", "x"], target_names=["ill"])

    monkeypatch.setattr(openml, "fetch_openml", fetch)
    dataset = open_dataset("openml:37", DEFAULTS)
    assert (dataset.name, dataset.schema.target.name) == ("openml:37", "ill")


@pytest.mark.parametrize(
    ("number", "message"),
    [("37", "no route.*ARFF"), ("iris", "a dataset's number"), ("0", "a dataset's number")],
)
def test_openml_failures_are_explained(monkeypatch, number, message):
    def fetch(**_):
        raise URLError("no route")

    monkeypatch.setattr(openml, "fetch_openml", fetch)
    with pytest.raises(InputError, match=message):
        table_of("openml", number)
