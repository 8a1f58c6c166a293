"""Any dataset of OpenML, by its number."""

from http.client import HTTPException

import pandas as pd
from sklearn.datasets import fetch_openml

from clfzoo.datasets.finding import cache_folder
from clfzoo.errors import InputError


def openml(number: str) -> pd.DataFrame:
    """Return the table with OpenML's default target last. scikit-learn checks and caches it."""
    if not (number.isascii() and number.isdigit() and int(number)):
        raise InputError(f"openml:{number} needs a dataset's number, as in openml:37.")
    try:
        found = fetch_openml(data_id=int(number), as_frame=True, data_home=cache_folder())
    except (OSError, HTTPException, ValueError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise InputError(
            f"Cannot fetch openml:{number}: {cause}. Download its ARFF file from"
            f" https://www.openml.org/d/{number} and give that file's path."
        ) from error
    return found.frame[[*found.feature_names, *found.target_names]]
