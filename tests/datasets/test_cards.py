import hashlib
from pathlib import Path

import numpy as np
import pytest

from clfzoo.data.options import DEFAULTS
from clfzoo.datasets.card import FOLDER, cards
from clfzoo.errors import Notice
from clfzoo.evaluation.sources import open_dataset
from clfzoo.registry import find

CATEGORIES = {"lifestyle", "medical condition", "hereditary", "psychosocial", "demographic"}
# Rows of each class, features, and groups.
SHAPES = {
    "pima": ([500, 268], 8, None),
    "frankfurt": ([1316, 684], 8, 744),
    "rtml": ([86, 23], 7, None),
    "dht": ([1902, 975], 8, 2877 - 1990),
    "sylhet": ([200, 320], 16, 520 - 269),
    "hospitals": ([11357, 35545, 54864], 45, 71518),
    "hospitals-diabetes": ([23403, 78363], 6, 71518),
    "brfss-binary": ([218334, 35346], 21, None),
    "brfss-3class": ([213703, 4631, 35346], 21, None),
    "brfss-balanced": ([35346, 35346], 21, None),
    "mimic-iii-demo": ([69, 31], 3, None),
}


@pytest.fixture
def public_folder(public_data, monkeypatch):
    monkeypatch.setenv("CLFZOO_DATA", str(public_data))


@pytest.mark.parametrize("card", cards().values(), ids=list(cards()))
def test_a_card_is_complete_and_in_the_manual(card):
    assert card.source.startswith("https://")
    assert card.caveats and card.tags.keys() <= CATEGORIES
    for file in card.files:
        assert file.url is None or (file.url.startswith("https://") and len(file.sha256) == 64)
    assert f"`{card.name}" in (Path(__file__).parents[2] / "docs/datasets.md").read_text("utf-8")


def test_the_bundled_file_has_its_checksum():
    [file] = cards()["pima"].files
    assert hashlib.sha256((FOLDER / file.name).read_bytes()).hexdigest() == file.sha256


@pytest.mark.parametrize("name", SHAPES)
def test_a_dataset_opens_as_its_card_says(public_folder, name):
    dataset = open_dataset(name, DEFAULTS)
    features = {column.name for column in dataset.schema.columns}
    groups = None if dataset.groups is None else len(np.unique(dataset.groups))
    assert (np.bincount(dataset.labels).tolist(), len(features), groups) == SHAPES[name]
    tagged = find("datasets", name).tags.keys()
    assert tagged < features if name == "hospitals" else tagged == features


def test_the_demo_stands_in_for_mimic_with_a_notice(public_folder):
    with pytest.warns(Notice, match="100-patient demo"):
        assert open_dataset("mimic-iii", DEFAULTS).n_rows == 100
