from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import ADASYN, SMOTE
from imblearn.under_sampling import NeighbourhoodCleaningRule, OneSidedSelection

from clfzoo.core.learner import child_seeds
from clfzoo.core.sample import Table
from clfzoo.errors import Notice
from clfzoo.steps.sampling import neighbours
from clfzoo.steps.sampling.base import points_of
from tests.samples import sample_of
from tests.steps.making import SAMPLERS, imbalanced, planted, prepare

pytestmark = pytest.mark.filterwarnings("ignore::clfzoo.errors.Notice")

GROWING = ["smote", "adasyn", "random-over"]
# These keep the classes' shares unless they are told otherwise.
BALANCING = [name for name in SAMPLERS if not name.startswith("resample")] + [
    "resample-classes:bias=1"
]


@pytest.mark.parametrize("sizes", [(90, 5), (90, 30), (60, 20, 1)])
@pytest.mark.parametrize("name", BALANCING)
def test_every_class_stays_and_nominal_cells_stay_whole(name, sizes):
    rows = prepare(name, imbalanced(*sizes)).train
    assert rows.class_weights.all()
    nominal = rows.values[3:]
    assert set(nominal[~np.isnan(nominal)]) <= {0, 1, 2}
    assert rows.class_weights[0] / rows.class_weights[-1] < sizes[0] / sizes[-1]


@pytest.mark.parametrize(
    ("name", "size"),
    [("smote", 90), ("random-over", 90), ("random-under", 10), ("cluster-centroids", 10)],
)
def test_the_classes_end_up_even(name, size):
    assert prepare(name, imbalanced(90, 30, 10)).train.class_weights.tolist() == [size] * 3


@pytest.mark.parametrize("name", [*GROWING, "random-under", "cluster-centroids", "near-miss"])
def test_even_classes_pass_unchanged(name):
    train = imbalanced(30, 30)
    np.testing.assert_array_equal(prepare(name, train).train.values, train.values)


@pytest.mark.parametrize("name", SAMPLERS)
def test_a_columns_unit_does_not_matter(name):
    train, unit = imbalanced(90, 30), np.array([[1], [1], [1024], [1], [1]])
    in_other_units = replace(train, table=Table(train.columns, train.values * unit))
    expected = prepare(name, train).train.values * unit
    np.testing.assert_allclose(prepare(name, in_other_units).train.values, expected)


@pytest.mark.parametrize("name", GROWING)
def test_a_new_row_is_held_out_with_its_source(name):
    train = imbalanced(90, 20).reweighted(np.linspace(1, 2, 110))
    rows = prepare(name, train).train
    sources = rows.groups
    assert set(sources) == set(range(110))
    np.testing.assert_array_equal(rows.weights, train.weights[sources])
    np.testing.assert_array_equal(rows.labels, train.labels[sources])
    np.testing.assert_array_equal(np.isnan(rows.values), np.isnan(train.values[:, sources]))
    firsts = np.unique(sources, return_index=True)[1]
    np.testing.assert_array_equal(rows.values[:, firsts], train.values)


@pytest.mark.parametrize("name", SAMPLERS)
def test_given_groups_carry_over(name):
    train = imbalanced(90, 20)
    rows = prepare(name, replace(train, groups=np.arange(110) // 10 * 2 + train.labels)).train
    np.testing.assert_array_equal(rows.groups % 2, rows.labels)
    assert rows.groups.max() <= 21


@pytest.mark.parametrize(("name", "reference"), [("smote", SMOTE), ("adasyn", ADASYN)])
def test_on_scaled_numbers_the_rows_are_imbalanced_learns(name, reference):
    frame, _ = planted(120, 1)
    frame, labels = (frame - frame.min()) / (frame.max() - frame.min()), np.arange(120) % 4 == 0
    expected = reference(random_state=child_seeds(1, 2)[1]).fit_resample(frame, labels)[0]
    np.testing.assert_allclose(prepare(name, sample_of(frame, labels)).train.by_row, expected)


def test_centroids_are_in_the_columns_own_units():
    frame = pd.DataFrame({"dose": [100, 102, 500, 504, 300, 301.5]})
    rows = prepare("cluster-centroids", sample_of(frame, [0, 0, 0, 0, 1, 1])).train
    assert sorted(rows.values[0]) == pytest.approx([101, 300, 301.5, 502])


def test_five_rows_give_fewer_neighbours_and_a_notice():
    with pytest.warns(Notice, match="fewer neighbours"):
        assert prepare("smote", imbalanced(50, 5)).train.class_weights.tolist() == [50, 50]


def test_adasyn_still_balances_classes_that_lie_apart():
    frame = pd.DataFrame({"dose": [*range(30), *range(500, 510)]})
    with pytest.warns(Notice, match="as SMOTE does"):
        rows = prepare("adasyn", sample_of(frame, [0] * 30 + [1] * 10)).train
    assert rows.class_weights.tolist() == [30, 30]


def test_a_class_that_cleaning_would_remove_is_spared():
    frame = pd.DataFrame({"dose": np.arange(20.0)})
    with pytest.warns(Notice, match="whole class"):
        assert len(prepare("smote-enn", sample_of(frame, np.arange(20) % 2)).train) == 20


def test_cluster_centroids_leave_no_fractions_for_a_tree_to_spot():
    rng = np.random.default_rng(0)
    ill = rng.random(600) < 0.2
    answers = pd.DataFrame(rng.random((600, 12)) < 0.3 + 0.3 * ill[:, None]).astype(int)
    train = sample_of(answers.add_prefix("q"), ill)
    sampled = prepare("cluster-centroids", train).train
    assert set(np.unique(sampled.values)) == {0, 1}


def test_cluster_centroids_can_keep_real_rows():
    train = imbalanced(90, 30)
    real, centres = (
        prepare(f"cluster-centroids:real_rows={flag}", train).train for flag in ("true", "false")
    )
    known, kept, made = (
        set(map(tuple, np.nan_to_num(s.by_row, nan=-99))) for s in (train, real, centres)
    )
    assert real.class_weights.tolist() == [30, 30]
    assert kept <= known
    assert not made <= known


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("one-sided", OneSidedSelection(random_state=1)),
        ("neighbourhood-cleaning", NeighbourhoodCleaningRule()),
    ],
)
def test_cleaning_keeps_the_rows_that_imbalanced_learn_keeps(name, twin):
    rng = np.random.default_rng(0)
    train = sample_of(
        pd.DataFrame(rng.normal(size=(300, 3))), rng.choice(3, 300, p=[0.5, 0.1, 0.4])
    )
    twin.fit_resample(points_of(train), train.labels)
    assert prepare(name, train, seed=1).train.index.tolist() == sorted(twin.sample_indices_)
    assert len(twin.sample_indices_) < len(train)


def test_a_search_by_regions_finds_each_row_itself_and_nearly_the_nearest_others(monkeypatch):
    rng = np.random.default_rng(0)
    points = np.column_stack([rng.random((2000, 3)), rng.random((2000, 2)) < [0.5, 0.001]])
    search = neighbours.Neighbours(6).fit(points)
    least, nearest = search.kneighbors(points)
    monkeypatch.setattr(neighbours, "MAX_PAIRS", 0)
    monkeypatch.setattr(neighbours, "MAX_REGION", 400)
    distances, found = search.kneighbors(points)
    np.testing.assert_array_equal(found[:, 0], np.arange(2000))
    assert 0.8 < (found == nearest).mean() < 1
    assert distances.mean() < 1.05 * least.mean()
    copies = np.zeros((500, 2))  # which no cut can part
    assert not search.fit(copies).kneighbors(copies)[0].any()
