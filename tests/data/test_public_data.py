"""The audit on the papers' datasets and Weka's examples, where the right answers are known."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.reference import CACHE
from clfzoo.data.describing import describe
from clfzoo.data.loading import load_dataset
from clfzoo.data.options import DataOptions
from clfzoo.errors import InputError
from tests.data.tables import assert_grouped_as, cells, column, kinds, message, names

BRFSS = "diabetes_binary_health_indicators_BRFSS2015.csv.gz"


@pytest.mark.parametrize(
    ("file", "n_columns", "n_groups"),
    [("frankfurt.csv", 8, 744), ("diabetes_data_upload.csv", 16, 251)],
)
def test_copied_rows_are_grouped(file, n_columns, n_groups, public_data):
    dataset = load_dataset(public_data / file)
    assert (len(names(dataset)), len(set(dataset.groups))) == (n_columns, n_groups)
    assert f"{dataset.n_rows - n_groups:,} of" in message(dataset, "copies")
    assert load_dataset(public_data / file, DataOptions(as_is=True)).groups is None


def test_pima_has_only_its_zeros_to_report(public_data):
    dataset = load_dataset(public_data / "pima.csv")
    assert kinds(dataset) == {"zeros"} and dataset.groups is None
    assert (
        "missing: Glucose (5 rows), BloodPressure (35 rows), SkinThickness (227 rows), "
        "Insulin (374 rows), BMI (11 rows)."
    ) in message(dataset, "zeros")


@pytest.mark.parametrize(
    ("file", "target", "n_columns", "n_subjects"),
    [("mice.csv", "class", 77, 72), ("parkinsons.data", "status", 22, 32)],
)
def test_recordings_are_grouped_by_subject(file, target, n_columns, n_subjects, public_data):
    dataset = load_dataset(public_data / file, DataOptions(target=target))
    assert len(names(dataset)) == n_columns and len(set(dataset.groups)) == n_subjects
    assert_grouped_as(
        dataset, pd.read_csv(public_data / file).iloc[:, 0].str.rsplit("_", n=1).str[0]
    )


def test_frankfurt_with_random_dates_is_still_copies(public_data):
    frame = pd.read_csv(public_data / "frankfurt.csv")
    days = np.random.default_rng(0).integers(15_000, 19_000, len(frame))
    dataset = load_dataset(frame.assign(seen=pd.to_datetime(days, unit="D")))
    assert len(names(dataset)) == 9 and 730 <= len(set(dataset.groups)) <= 744


def test_pima_filled_by_class_has_its_missing_cells_again(public_data):
    frame = pd.read_csv(public_data / "pima.csv")
    known = frame.iloc[:, 1:6].replace(0, np.nan)
    frame[known.columns] = known.fillna(known.groupby(frame["Outcome"]).transform("median"))
    dataset = load_dataset(frame)
    for name in ("Insulin", "SkinThickness"):
        assert np.isnan(cells(dataset, name))[known[name].isna()].all()
    assert not np.isnan(cells(dataset, "Age")).any()


def test_rtml_loses_only_its_row_number(public_data):
    dataset = load_dataset(public_data / "rtml_with_insulin.csv")
    assert dataset.schema.target.name == "Outcome"
    assert len(names(dataset)) == 7 and "(index)" in message(dataset, "id")


def test_brfss_is_grouped_only_once_it_is_oversampled(public_data):
    frame = pd.read_csv(public_data / BRFSS)
    with pytest.raises(InputError, match=r"--target: 'Diabetes_binary'.*'Income'"):
        load_dataset(frame)
    options = DataOptions(target=1)
    dataset = load_dataset(public_data / BRFSS, options)
    assert dataset.groups is None and dataset.schema.target.classes == (0, 1)
    np.testing.assert_array_equal(dataset.values.T, frame.iloc[:, 1:])
    extra = frame[frame["Diabetes_binary"] == 1].sample(183_000, replace=True, random_state=0)
    assert "copies" in kinds(load_dataset(pd.concat([frame, extra]), options))


def test_the_hospital_data_loads_as_it_comes(public_data):
    path = public_data / "diabetic_data.csv.gz"
    dataset = load_dataset(path, DataOptions(target="readmitted"))
    frame = pd.read_csv(path, keep_default_na=False, dtype=str)
    aside = {"encounter_id", "patient_nbr", "examide", "citoglipton", "readmitted"}
    assert set(frame) - set(names(dataset)) == aside
    assert all(column(dataset, f"diag_{i}").is_nominal for i in (1, 2, 3))
    np.testing.assert_array_equal(dataset.groups, pd.factorize(frame["patient_nbr"])[0])
    np.testing.assert_array_equal(np.isnan(cells(dataset, "race")), frame["race"] == "?")
    assert "None" in column(dataset, "A1Cresult").values
    assert not np.isnan(cells(dataset, "A1Cresult")).any()


def test_wekas_examples_load_and_keep_every_informative_column():
    paths = sorted(CACHE.glob("debian/**/examples/*.arff"))
    if not paths:
        pytest.skip("the parity benchmark has not fetched Weka's examples")
    descriptions = {path.stem: describe(path) for path in paths}
    for name, description in descriptions.items():
        aside = description.columns.query("role not in ('feature', 'target', 'free-text')")
        assert (aside["distinct"] <= 1).all(), name
        assert (description.dataset is None) == name.startswith(("cpu", "Reuters")), name
    for name in ("vote", "soybean", "breast-cancer"):
        assert descriptions[name].dataset.groups is None
