import pytest

from clfzoo.datasets import finding


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty cache, and no CLFZOO_DATA."""
    monkeypatch.delenv(finding.DATA_FOLDER, raising=False)
    monkeypatch.setattr(finding, "user_cache_path", lambda _: tmp_path / "cache")
    return finding.cache_folder()


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "own").mkdir()
    monkeypatch.setenv(finding.DATA_FOLDER, str(folder))
    return folder
