import numpy as np
import pandas as pd
import pytest

from clfzoo.data.loading import load_dataset
from clfzoo.data.options import DataOptions
from clfzoo.errors import InputError
from tests.data.tables import assert_same, clinic, kinds, message, names, saved


def with_labels(labels, n_rows=60):
    return clinic(n_rows).assign(sick=pd.Series(list(labels) * n_rows, dtype=object)[:n_rows])


def target_of(source, **options):
    return load_dataset(source, DataOptions(**options)).schema.target


@pytest.mark.parametrize("name", ["class", "Target", "LABEL", "Outcome"])
def test_a_column_named_like_a_target_wins_over_the_last(name):
    assert target_of(clinic().rename(columns={"city": name})).name == name


def test_otherwise_the_last_column_in_use_is_the_target():
    assert target_of(clinic()).name == "sick"
    assert target_of(clinic().assign(notes=None)).name == "sick"
    assert target_of(clinic().assign(x=np.arange(60)), drop=("x",)).name == "sick"
    assert target_of(clinic().assign(x=np.arange(60) % 6), group="x").name == "sick"


def test_a_first_column_more_like_a_class_is_a_reason_to_ask():
    frame = clinic().assign(income=np.arange(60) % 8).iloc[:, [4, 0, 1, 5]]
    for table in (frame, frame.reset_index(names="id")):
        with pytest.raises(InputError, match=r"--target: 'sick' \(2 values\), 'income' \(8 values"):
            load_dataset(table)
    assert target_of(frame.rename(columns={"sick": "sex"})).name == "income"


@pytest.mark.parametrize(
    ("renamed", "first"),
    [
        ({"sick": "Survived", "city": "Embarked"}, "Survived"),
        ({"sick": "died", "city": "ward"}, "died"),
        ({"sick": "survived", "âge": "class"}, "survived"),
        ({"city": "outcome_form_complete"}, "sick"),
        ({"city": "Complete?"}, "sick"),
        ({"city": "sex"}, "sick"),
    ],
)
def test_a_last_column_that_is_unlikely_to_be_the_outcome_is_a_reason_to_ask(renamed, first):
    with pytest.raises(InputError, match=f"Choose with --target: '{first}'"):
        load_dataset(clinic().iloc[:, [0, 1, 4, 2, 3]].rename(columns=renamed))


@pytest.mark.parametrize("name", ["marital_status", "prior_relapse", "father_died"])
def test_a_history_is_no_outcome(name):
    assert target_of(clinic().rename(columns={"city": name, "sick": "late"})).name == "late"


def test_two_columns_named_like_a_target_are_a_reason_to_ask():
    frame = clinic().rename(columns={"city": "class", "sick": "label"}).assign(x=1.5)
    with pytest.raises(InputError, match=r"--target: 'class'.*'label'"):
        load_dataset(frame)


@pytest.mark.parametrize("target", ["city", "CITY ", "4", 4, -2])
def test_a_target_is_a_name_or_a_position(target):
    assert target_of(clinic(), target=target).name == "city"


@pytest.mark.parametrize("convert", [list, np.array, pd.Series, pd.DataFrame])
def test_labels_can_be_given_apart(convert):
    frame, expected = clinic(), load_dataset(clinic())
    labels = convert(frame.pop("sick").set_axis(range(100, 160)))
    dataset = load_dataset(frame, DataOptions(target=labels))
    assert names(dataset) == names(expected)
    assert dataset.labels.tolist() == expected.labels.tolist()


def test_labels_taken_from_the_frame_are_no_feature():
    frame = clinic()
    dataset = load_dataset(frame, DataOptions(target=frame["sick"], as_is=True))
    assert_same(dataset, load_dataset(frame))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target": "sik"}, "--target: there is no column 'sik'. Did you mean 'sick'"),
        ({"drop": ("cty",)}, "--drop: .*Did you mean 'city'"),
        ({"keep": ("cty",)}, "--keep: .*Did you mean 'city'"),
        ({"nominal": ("cty",)}, "--nominal: .*Did you mean 'city'"),
        ({"group": "zzz"}, "--group: .*The columns are 'âge'"),
        ({"target": 0}, "count from 1 to 5"),
        ({"target": [0, 1]}, "60 labels"),
        ({"target": "sick", "drop": ("sick",)}, "is the target"),
        ({"keep": ("city",), "drop": ("city",)}, "both --drop and --keep"),
        ({"positive": "yess"}, "--positive: .*Did you mean 'yes'"),
        ({"target": "city", "positive": "Zürich"}, "needs two classes"),
    ],
)
def test_a_wrong_option_gets_one_line(options, cause):
    with pytest.raises(InputError, match=cause):
        load_dataset(clinic(), DataOptions(**options))


def test_a_word_of_a_long_name_suggests_that_name():
    table = clinic().rename(columns={"sick": "Died in 4 years", "city": "id"})
    with pytest.raises(InputError, match=r"Did you mean 'Died in 4 years'\?"):
        load_dataset(table, DataOptions(target="died"))


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([1, 1, 0], 1),
        ([1, 1, -1], 1),
        ([True, True, False], True),
        (["Yes", "Yes", "No"], "Yes"),
        (["Y", "Y", "N"], "Y"),
        (["TRUE", "TRUE", "FALSE"], "TRUE"),
        (["tested_positive", "tested_positive", "tested_negative"], "tested_positive"),
        (["well", "well", "ill"], "ill"),
        (["benign", "benign", "malignant"], "malignant"),
        (["ckd", "ckd", "notckd"], "ckd"),
        (["PD", "PD", "control"], "PD"),
        (["glaucoma", "glaucoma", "Normal"], "glaucoma"),
        (["M", "M", "B"], "M"),
        (["melanoma", "melanoma", "benign"], "melanoma"),
        (["dead", "dead", "alive"], "dead"),
        (["non-survivor", "non-survivor", "survivor"], "non-survivor"),
        (["unhealthy", "unhealthy", "healthy"], "unhealthy"),
        (["relapse", "relapse", "disease-free"], "relapse"),
        (["1. Yes", "1. Yes", "2. No"], "1. Yes"),
        (["HER2+", "HER2+", "HER2-"], "HER2+"),
        ([1, 1, 2], 2),
        ([2, 2, 1], 1),
        ([4, 4, 0], 4),
        (["x", "y", "y"], "x"),
        (["a", "b"], "b"),
        (["b", "a"], "a"),
    ],
)
def test_the_positive_label_says_so_or_is_the_rarer(labels, positive):
    target = target_of(with_labels(labels))
    assert (target.positive, target.classes[1]) == (1, positive)
    assert type(target.classes[1]) is type(positive)


@pytest.mark.parametrize(
    ("labels", "wanted"), [([0, 1], "0"), ([0, 1], 0), ([0, 1], "0.0"), (["no", "yes"], "NO")]
)
def test_the_user_can_choose_the_positive_label(labels, wanted):
    target = target_of(with_labels(labels), positive=wanted)
    assert (target.classes, target.positive) == (tuple(labels), 0)


@pytest.mark.parametrize("spelling", [("no", "yes"), ("well", "ill"), ("0.0", "1.0"), ("b", "a")])
def test_the_spelling_of_labels_changes_no_number(spelling, tmp_path):
    negative, positive = spelling
    dataset = load_dataset(saved(tmp_path, with_labels([positive, negative, negative])))
    assert dataset.labels.tolist() == [1, 0, 0] * 20


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["0.0", "1.0"], (0, 1)),
        (["10", "2", "1"], (1, 2, 10)),
        (["0.5", "1", "1.5"], (0.5, 1.0, 1.5)),
        (["01", "02", "03"], ("01", "02", "03")),
        (["5 mg", "10 mg", "20 mg"], ("10 mg", "20 mg", "5 mg")),
        (["Yes", "yes", "YES ", "Yes", "no"], ("no", "Yes")),
        (["None", "Mild", "Severe"], ("Mild", "None", "Severe")),
        (["0", "1", "2", "None"], ("0", "1", "2", "None")),
    ],
)
def test_labels_from_a_file_stay_the_users_own(labels, classes, tmp_path):
    found = target_of(saved(tmp_path, with_labels(labels))).classes
    assert [(label, type(label)) for label in found] == [(label, type(label)) for label in classes]


def test_text_labels_from_python_stay_text():
    assert target_of(with_labels(["0", "1"])).classes == ("0", "1")


def test_rows_without_a_class_are_left_out_and_counted(tmp_path):
    frame = with_labels([0, 1])
    frame.loc[[2, 7], "sick"] = ["", "?"]
    dataset = load_dataset(saved(tmp_path, frame))
    assert dataset.source_rows.tolist() == [row for row in range(60) if row not in (2, 7)]
    assert dataset.values[0].tolist() == frame["âge"][dataset.source_rows].tolist()
    assert "2 rows with no class, first on line 4" in message(dataset, "no-class")


def test_rare_classes_are_kept_with_a_notice():
    dataset = load_dataset(with_labels(["a", "b"] * 28 + ["c", "c", "c", "d"]))
    assert np.bincount(dataset.labels).tolist() == [28, 28, 3, 1]
    assert "'c' (3 rows), 'd' (1 row)" in message(dataset, "rare-class")


def test_uneven_classes_are_reported():
    assert "90.0% accuracy" in message(load_dataset(with_labels([0] * 9 + [1], 200)), "imbalance")
    assert "imbalance" not in kinds(load_dataset(clinic()))


@pytest.mark.parametrize(
    ("frame", "target", "cause"),
    [
        (clinic(), "weight, kg", "is continuous.*Candidates: 'city'"),
        (clinic(2000), "âge", "is continuous"),
        (clinic(12), "dose [mg]", "is continuous"),
        (with_labels(["yes", "YES"]), None, "same class"),
        (clinic().assign(outcome=None), None, "No row has a class"),
        (with_labels(f"note {i}" for i in range(60)), None, "60 different values"),
        (with_labels(["2024-01-01", "2024-01-02"]), None, "holds dates"),
        (with_labels([f"c{i}" for i in range(1001)], 3003), None, "limit is 1,000"),
    ],
)
def test_a_target_without_classes_is_refused(frame, target, cause):
    with pytest.raises(InputError, match=cause):
        target_of(frame, target=target)


def test_many_numbers_can_be_classes():
    assert len(target_of(with_labels(range(1, 27), 260)).classes) == 26
    target = target_of(clinic(2000), target="âge", nominal=("âge",))
    assert target.classes == tuple(range(20, 80))
