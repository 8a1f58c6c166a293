from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "clfzoo",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("clfzoo")


@pytest.fixture(scope="session")
def public_data():
    """The folder of the papers' datasets, which the project does not ship."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the papers' datasets are not in ../shared/data")
    return folder
