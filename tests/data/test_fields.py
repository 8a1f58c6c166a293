import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from clfzoo.data.columns.texts import only
from clfzoo.data.loading import load_dataset, load_new_rows
from clfzoo.data.options import DataOptions
from tests.data.tables import cells, clinic, column, kinds, message, saved

NAN = np.nan


@pytest.fixture
def read(tmp_path):
    """Load a file whose column `x` cycles through some spellings."""

    def load(spellings, sep=",", **options):
        frame = clinic(max(60, len(spellings)))[["âge", "sick"]]
        frame.insert(1, "x", np.resize(np.array(spellings, object), len(frame)))
        path = saved(tmp_path, frame.to_csv(index=False, sep=sep))
        return load_dataset(path, DataOptions(as_is=True, **options))

    return load


def assert_starts(dataset, expected):
    np.testing.assert_array_equal(cells(dataset, "x")[: len(expected)], expected)


@pytest.mark.parametrize("blank", ["?", "NA", "", " ", " ? ", "N/A", "NaN", "NULL", "#DIV/0!"])
def test_missing_cells(blank, read):
    assert_starts(read(["1.5", blank, "2"]), [1.5, NAN, 2])
    assert_starts(read(["a", blank, "b"]), [0, NAN, 1])


@pytest.mark.parametrize("word", ["None", "-"])
def test_some_words_are_values_among_words_and_missing_among_numbers(word, read):
    assert word in column(read([word, "Norm", ">7"]), "x").values
    assert_starts(read([word, *map(str, range(1, 20))]), [NAN, 1, 2])


def test_infinities_are_missing_and_counted(read):
    dataset = read(["inf", "-Infinity", "1e999", *map(str, np.arange(57) / 2)])
    assert_starts(dataset, [NAN, NAN, NAN, 0])
    assert "x (3 cells)" in message(dataset, "infinite")


@pytest.mark.parametrize(
    ("spellings", "sep", "expected"),
    [
        (["1,5", "1.234,5", "1.234", "-2"], ";", [1.5, 1234.5, 1234, -2]),
        (["1.5", "1,234.5", "1,234", "12,34,567"], ",", [1.5, 1234.5, 1234, 1234567]),
        (["1,234", "2,500"], ";", [1.234, 2.5]),
        (["1.234", "2.500"], ";", [1.234, 2.5]),
        (["1,5", "1.5", "2,5"], ";", [1.5, 1.5, 2.5]),
        (["1 234,5", "1\xa0000", "2'000"], ";", [1234.5, 1000, 2000]),
        (["−3", "(4.5)", "6-", "+7", "1E3", ".5", "１２"], ",", [-3, -4.5, -6, 7, 1000, 0.5, 12]),
        (["$1,200.50", "-$3", "$4"], ",", [1200.5, -3, 4]),
        (["12%", "7.5 %"], ",", [12, 7.5]),
        (["73.5 kg", "80kg", "66"], ",", [73.5, 80, 66]),
    ],
)
def test_numbers_as_people_write_them(spellings, sep, expected, read):
    assert_starts(read(spellings, sep), expected)


def test_a_guess_at_a_thousands_mark_is_reported(read):
    dataset = read(["1,234", "999"])
    assert_starts(dataset, [1234, 999])
    assert "1,234 is 1234" in message(dataset, "thousands")


@pytest.mark.parametrize("slip", ["12..5", "1O", "O5", "12 5", "unknown", "3 lb", "l2"])
@pytest.mark.parametrize("numbers", [np.arange(60) / 2, np.arange(60) % 3], ids=["many", "few"])
def test_a_slip_is_located_and_the_column_stays_numeric(slip, numbers, read):
    dataset = read([*map(str, numbers[:7]), slip, *map(str, numbers[8:])])
    assert_starts(dataset, [*numbers[:7], NAN, numbers[8]])
    assert f"x ({slip!r} on line 9)" in message(dataset, "slip")


@pytest.mark.parametrize(
    "spellings",
    [
        [*map(str, range(400, 459)), "V57"],
        [*map(str, range(400, 450)), "V57", "E909", "V45", "V57"],
        ["0", "1", "2", "3+"],
    ],
)
def test_codes_are_nominal_but_never_silently(spellings, read):
    dataset = read(spellings)
    assert set(column(dataset, "x").values) == set(spellings)
    assert "on line" in message(dataset, "codes") and "slip" not in kinds(dataset)


@pytest.mark.parametrize("spellings", [["1a", "1b", "2a", "2b"], ["1st", "2nd"], ["1-5", "6-10"]])
def test_stages_and_ranges_are_nominal(spellings, read):
    assert column(read(spellings), "x").values == tuple(spellings)


def test_spellings_of_one_value_are_merged_with_a_notice(read):
    spellings = ["Yes", "yes", "YES ", "Yes", "No", "don’t", "Don't"]
    dataset = read(spellings)
    assert_starts(dataset, [2, 2, 2, 2, 1, 0, 0])
    assert column(dataset, "x").values[1:] == ("No", "Yes")
    assert "x (" in message(dataset, "spelling")
    assert column(read(["AA", "Aa", "aa"], keep=("x",)), "x").values == ("AA", "Aa", "aa")


def test_a_score_stays_a_number_unless_it_is_called_nominal(read):
    scores = [f"{score}.0" for score in range(11)]
    assert not column(read(scores), "x").is_nominal
    assert column(read(scores, nominal=("x",)), "x").values == tuple(map(str, range(11)))
    assert column(read(["007", "7"], nominal=("x",)), "x").values == ("007", "7")


def test_long_whole_numbers_stay_distinct(read):
    assert len(column(read([str(2**60), str(2**60 + 1)]), "x").values) == 2


@pytest.mark.parametrize(
    "spellings",
    [
        ["2024-03-02", "2024-03-14"],
        ["2024/3/2", "2024/3/14"],
        ["2024-03-02T01:00:00+01:00", "2024-03-14 00:00"],
        ["02/03/2024", "14/03/2024"],
        ["3/2/2024", "3/14/2024"],
        ["3/2/24 12:00 AM", "3/14/24 0:00"],
        ["02.03.24", "14.03.24"],
        ["2 Mar 2024", "March 14, 2024"],
        ["02-Mar-24", "2024-03-14"],
    ],
)
def test_a_date_is_days_since_1970(spellings, read):
    dataset = read(spellings)
    assert_starts(dataset, [19784, 19796])
    assert column(dataset, "x").is_date
    assert "date" in kinds(dataset) and "date-order" not in kinds(dataset)


def test_dates_that_fit_either_order_are_reported(read):
    dataset = read(["01/02/1970", "01/03/1970"])
    assert_starts(dataset, [1, 2])
    assert "month first" in message(dataset, "date-order")
    assert_starts(read(["01.02.1970", "01.03.1970"]), [31, 59])


@pytest.mark.parametrize("style", ["%d/%m/%y", "%d-%b-%y", "%m/%d/%y %H:%M"])
@pytest.mark.parametrize("years", [(1928, 2004), (1955, 1965), (1998, 2025), (2020, 2030)])
def test_two_digit_years_form_one_run(style, years, read):
    days = pd.date_range(f"{years[0]}-01-20", f"{years[1]}-01-20", periods=60).normalize()
    dataset, expected = read(days.strftime(style)), (days - pd.Timestamp(0)).days
    assert_starts(dataset, expected)
    for trained in (dataset, read(days.strftime("%Y-%m-%d"))):
        new = pd.DataFrame({"x": days[:1].strftime(style)})
        assert load_new_rows(new, [column(trained, "x")]).values.tolist() == [[expected[0]]]


def test_blanking_some_cells_of_a_slice_keeps_the_others():
    cells = pa.array([f"cell {number}" for number in range(40)])[37:]
    assert only(cells, np.array([True, False, True])).to_pylist() == ["cell 37", None, "cell 39"]


def test_the_date_that_means_never_is_a_date(read):
    assert_starts(read(["1970-01-02", "9999-12-31"]), [1, 2932896])


def test_a_bad_date_is_a_slip(read):
    days = pd.date_range("1970-01-01", periods=59).strftime("%d/%m/%Y")
    dataset = read([days[0], "31/02/1970", *days[1:]])
    assert_starts(dataset, [0, NAN, 1])
    assert "'31/02/1970' on line 3" in message(dataset, "slip")


def test_a_frame_has_dates_booleans_and_ordered_categories():
    days = pd.to_datetime(np.arange(60) % 7, unit="D")
    size = pd.Categorical(np.resize(["S", "L", None, "M"], 60), ["S", "M", "L"], ordered=True)
    extra = {"stamp": days, "day": days.date, "flag": np.arange(60) % 2 == 0, "size": size}
    dataset = load_dataset(clinic().assign(**extra), DataOptions(target="sick"))
    assert cells(dataset, "stamp").tolist() == cells(dataset, "day").tolist()
    assert cells(dataset, "day")[:3].tolist() == [0, 1, 2]
    assert column(dataset, "flag").values == ("False", "True")
    assert column(dataset, "size").values == ("S", "M", "L")
    np.testing.assert_array_equal(cells(dataset, "size")[:4], [0, 2, NAN, 1])
