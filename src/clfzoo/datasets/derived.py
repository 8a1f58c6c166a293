"""Tables that the papers made from public files."""

from pathlib import Path

import numpy as np
import pandas as pd

from clfzoo.errors import InputError

# Ranges of three-digit ICD-9 categories, ends included.
RISK_FACTORS = {
    "obesity": [(278, 278)],
    "hypertension": [(401, 405)],
    "cardiovascular": [(390, 400), (406, 459)],
}
DIABETES = "250"
OLDEST = 90  # MIMIC-III hides any age over 89 by making it about 300


def rtml(path: Path) -> pd.DataFrame:
    """Leave out the row index, which nearly gives the class away, and put the class last."""
    table = pd.read_csv(path, index_col=0).reset_index(drop=True)
    return table[[*table.columns.drop("Outcome"), "Outcome"]]


def dht(pima: Path, frankfurt: Path, rtml_file: Path) -> pd.DataFrame:
    """Noman et al. (2025), section 3.1. RTML's rows lack the pedigree function."""
    return pd.concat(
        [pd.read_csv(pima), pd.read_csv(frankfurt), rtml(rtml_file)], ignore_index=True
    )


def hospitals_diabetes(path: Path) -> pd.DataFrame:
    """Ismail et al. (2021), section 4.3: a row for each stay."""
    kept, diagnoses = ["patient_nbr", "race", "gender", "age"], ["diag_1", "diag_2", "diag_3"]
    stays = pd.read_csv(
        path,
        usecols=[*kept, *diagnoses, "diabetesMed"],
        dtype=dict.fromkeys(diagnoses, str),
        na_values=["?", "Unknown/Invalid"],
    )
    # V and E codes are no diseases, and become NaN.
    categories = np.floor(stays[diagnoses].apply(pd.to_numeric, errors="coerce").to_numpy(float))
    table = stays[kept].copy()
    for name, ranges in RISK_FACTORS.items():
        within = [(low <= categories) & (categories <= high) for low, high in ranges]
        table[name] = np.where(np.any(within, axis=(0, 2)), "Yes", "No")
    return table.assign(diabetesMed=stays["diabetesMed"])


def mimic(patients_file: Path, admissions_file: Path, diagnoses_file: Path) -> pd.DataFrame:
    """Ismail et al. (2021), section 4.3: a row for each patient, as at their first admission."""
    patients = _mimic_table(patients_file, "gender", "dob")
    admissions = _mimic_table(admissions_file, "admittime", "ethnicity")
    diagnoses = _mimic_table(diagnoses_file, "icd9_code")
    first = admissions.sort_values("admittime", kind="stable").drop_duplicates("subject_id")
    people = patients.merge(first, on="subject_id")
    admitted, born = (pd.to_datetime(people[name]).dt.as_unit("s") for name in ("admittime", "dob"))
    days = (admitted - born).dt.days  # 300 years are too many nanoseconds
    diabetic = diagnoses["subject_id"][diagnoses["icd9_code"].str.startswith(DIABETES, na=False)]
    return people[["ethnicity", "gender"]].assign(
        age=(days // 365.25).clip(upper=OLDEST),
        diabetes=np.where(people["subject_id"].isin(diabetic), "Yes", "No"),
    )


def _mimic_table(path: Path, *columns: str) -> pd.DataFrame:
    """The full release names its columns in upper case, and the demo in lower."""
    wanted = ["subject_id", *columns]
    try:
        table = pd.read_csv(path, dtype=str, usecols=lambda name: name.lower() in wanted)
        return table.rename(columns=str.lower)[wanted]
    except (OSError, EOFError, ValueError, KeyError) as error:
        raise InputError(
            f"{path} is no MIMIC-III table with the columns {', '.join(wanted)}. Fetch it again."
        ) from error
