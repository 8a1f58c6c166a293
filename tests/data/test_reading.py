import bz2
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clfzoo.data import limits
from clfzoo.data.describing import describe
from clfzoo.data.io.files import decoded
from clfzoo.data.io.reading import read_table
from clfzoo.data.loading import load_dataset
from clfzoo.data.options import DataOptions
from clfzoo.errors import InputError
from tests.data.tables import assert_same, cells, clinic, kinds, message, names, saved

CLEAN = clinic().to_csv(index=False)
GERMAN = clinic().to_csv(index=False, sep=";", decimal=",")
HEADER, BODY = CLEAN.split("\n", 1)
LINES = CLEAN.splitlines(keepends=True)
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + np.random.default_rng(0).bytes(500)


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


FORMS = {
    "semicolons and decimal commas": GERMAN,
    "a separator hint": "sep=;\n" + GERMAN,
    "quoted decimal commas": clinic().to_csv(index=False, decimal=","),
    "tabs": clinic().to_csv(index=False, sep="\t"),
    "tabs and decimal commas": clinic().to_csv(index=False, sep="\t", decimal=","),
    "bars": clinic().to_csv(index=False, sep="|"),
    "spaces": clinic().to_csv(index=False, sep=" "),
    "a space after each comma": clinic().to_csv(index=False, sep="|", quoting=2).replace("|", ", "),
    "a title": "Clinic export\n\n\n" + CLEAN,
    "a title with commas": "Clinic, ward 3, 2024\n\n" + GERMAN,
    "padded titles": "Clinic export,,,,\nYear,2024,,,\n,,,,\n" + CLEAN,
    "comments": "# exported, 1 May\n# by the clinic\n" + CLEAN,
    "a long preamble": "Some words about the data\n" * 45 + GERMAN,
    "a row of units": f"{HEADER}\nyears,kg,mg,,\n{BODY}",
    "a footnote": CLEAN + "\nSource: the clinic\n",
    "totals": CLEAN + "Total,4500,90000,,\n",
    "empty rows": "".join([*LINES[:9], "\n", ",,,,\n", "  \n", *LINES[9:], ",,,,\n\n"]),
    "a repeated header": "".join([*LINES[:30], LINES[0], *LINES[30:]]),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "no last line end": CLEAN.rstrip(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zip": zipped(table=CLEAN),
    "Parquet": clinic().to_parquet(),
}


@pytest.fixture(scope="module")
def clean():
    dataset = load_dataset(clinic())
    assert names(dataset) == ["âge", "weight, kg", "dose [mg]", "city"]
    assert dataset.findings == ()
    return dataset


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form, clean, tmp_path):
    assert_same(load_dataset(saved(tmp_path, FORMS[form])), clean)


@pytest.mark.parametrize("name", ["data.arff", "data.xlsx", "data.xls", "data.sav", "data.csv.gz"])
def test_text_is_read_whatever_its_name(name, clean, tmp_path):
    assert_same(load_dataset(saved(tmp_path, CLEAN, name)), clean)


@pytest.mark.parametrize("header", [True, False])
def test_a_bar_inside_the_last_cell_does_not_separate(header, tmp_path):
    frame = clinic().assign(sick=[f"ward|{3700 + row}" for row in range(60)])
    table = read_table(saved(tmp_path, frame.to_csv(index=False, header=header)))
    assert table.frame.iloc[:, 4].tolist() == frame["sick"].tolist()


def test_the_case_numbers_of_c45_files_are_not_part_of_the_class(clean, tmp_path):
    text = "".join(f"{line}.|{3700 + row}\n" for row, line in enumerate(BODY.splitlines()))
    dataset = load_dataset(saved(tmp_path, text), DataOptions(target="5"))
    assert dataset.schema.target.classes == clean.schema.target.classes
    np.testing.assert_array_equal(dataset.values, clean.values)
    assert "'.|3759'" in message(dataset, "case-numbers")


@pytest.mark.parametrize(
    ("text", "sep", "first"),
    [
        ("1,5;2,5\n3,5;4,25\n" * 9, None, ["1,5", "2,5"]),
        ("1,5|2,5\n3,5|4,25\n" * 9, None, ["1,5", "2,5"]),
        ("1,2,a;b\n3,4,a;b\n" * 9, None, ["1", "2", "a;b"]),
        ("n\tcodes\n" + "1\t4,5,6,7\n2\t5,6,7,8\n" * 9, None, ["1", "4,5,6,7"]),
        ('  1   2.5\t"a  b"\n 10  12.5\t"c d"  \n' * 9, "space", ["1", "2.5", "a  b"]),
        ("a:b\n" + "1:2\n" * 9, ":", ["1", "2"]),
        ("a^b\n" + '1^ "2^3"\n' * 9, "^", ["1", "2^3"]),
        ("1,2;3\n4,2;3\n" * 9, ",", ["1", "2;3"]),
        ("1 2\t3 4\n" * 9, "\\t", ["1 2", "3 4"]),
        ("1\t\t2\n3\t4\n" * 9, "space", ["1", "2"]),
    ],
    ids=range(10),
)
def test_the_separator_is_found_or_given(text, sep, first, tmp_path):
    assert read_table(saved(tmp_path, text), sep=sep).frame.iloc[0].tolist() == first


@pytest.mark.parametrize(
    ("encoding", "name", "words"),
    [
        ("cp1251", "Windows-1251", ["пол", "мужской", "женский"]),
        ("cp1250", "Windows-1250", ["płeć", "mężczyzna", "kobieta"]),
        ("cp1250", "Windows-1250", ["město", "Plzeň", "Třebíč"]),
        ("cp1252", "Windows-1252", ["stade", "très élevé", "modéré"]),
        ("cp1252", "Windows-1252", ["año", "España", "Perú"]),
        ("gbk", "GBK", ["性别", "男", "女"]),
        ("cp1253", "Windows-1253", ["φύλο", "άνδρας", "γυναίκα"]),
        ("cp1254", "Windows-1254", ["yaş", "kadın", "doğru"]),
        ("cp1255", "Windows-1255", ["מין", "זכר", "נקבה"]),
        ("cp1256", "Windows-1256", ["الجنس", "ذكر", "أنثى"]),
        ("cp949", "Windows-949", ["성별", "남자", "여자"]),
        ("big5", "Big5", ["血壓", "正常", "偏高"]),
        ("shift_jis", "Shift-JIS", ["診断", "あり", "なし"]),
    ],
)
def test_a_code_page_is_read_and_named(encoding, name, words, tmp_path):
    if encoding not in ("cp1251", "cp1252"):
        pytest.importorskip("chardet", "7.8", "older ones lack this code page, or need more text")
    frame = clinic()[["weight, kg", "sick"]].assign(**{words[0]: words[1:] * 30})
    path = saved(tmp_path, frame.to_csv(index=False).encode(encoding))
    guessed, told = read_table(path), read_table(path, encoding=encoding)
    assert guessed.frame[words[0]].tolist() == told.frame[words[0]].tolist() == words[1:] * 30
    example = next(word for word in words if not word.isascii())
    assert name in message(guessed, "encoding") and example in message(guessed, "encoding")
    assert told.findings == ()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "--encoding: 'klingon' is unknown"),
        ({"encoding": "zip"}, "--encoding: 'zip' is unknown"),
        ({"encoding": "utf-8"}, "Line 1 is not text in utf-8"),
        ({"sep": "::"}, "--sep takes one"),
        ({"sep": '"'}, "--sep takes one"),
    ],
)
def test_a_wrong_option_is_named(options, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, FORMS["Windows-1252"]), **options)


@pytest.mark.parametrize("quote", ["", '"'])
def test_rows_of_other_lengths_keep_their_order_and_their_lines(quote, tmp_path):
    rows = [f"{row},{quote}k{row % 3}{quote},{row % 2}" for row in range(40)]
    rows[7], rows[20], rows[30], rows[33] = f"7,{quote}k1{quote}", "", "  ", rows[33] + ", ,"
    rows[3] = '3,"two\n""lines"", here",1'
    text = "\n".join(["A title", "", "n,kind,class", *rows, "", f"{quote}Source: a survey{quote}"])
    table = read_table(saved(tmp_path, text))
    assert table.frame["n"].tolist() == [str(n) for n in range(40) if n not in (20, 30)]
    assert table.frame["kind"][3] == 'two\n"lines", here' and table.locate(37) == "line 44"
    assert "first on line 12" in message(table, "short-rows")
    assert "lines 1, 46" in message(table, "skipped-lines")


@pytest.mark.parametrize("word", ["âge", "é", "Größe", "€5", "año", "Þór", "l’été", "µg", "Å"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("rest", [",y\n1,a\n", ",y\n1,ab\n"])
def test_short_files_are_decoded_right(word, encoding, rest):
    assert decoded((word + rest).encode(encoding))[0] == word + rest


def test_an_accent_far_down_a_file_is_decoded_right():
    text = "a,b\n" * 50_000 + "é,b\n" + "a,b\n" * 333
    assert decoded(text.encode("cp1252"))[0] == decoded(text.encode())[0] == text


@pytest.mark.parametrize(
    "body",
    [BODY, GERMAN.split("\n", 1)[1], "A title\n\n" + BODY],
    ids=["commas", "semicolons", "title"],
)
def test_without_a_header_the_first_row_is_data(body, clean, tmp_path):
    dataset = load_dataset(saved(tmp_path, body), DataOptions(target="5"))
    np.testing.assert_array_equal(dataset.values, clean.values)
    assert dataset.schema.target.name == "column5"
    assert "first row is data" in message(dataset, "no-header")


@pytest.mark.parametrize("header", [True, False])
def test_a_header_is_told_from_data_in_a_table_of_words(header, tmp_path):
    words = clinic().assign(side=np.resize(["left", "right"], 60))[["city", "side", "sick"]]
    path = saved(tmp_path, words.to_csv(index=False, header=header))
    dataset = load_dataset(path)
    assert dataset.n_rows == 60
    assert ("no-header" in kinds(dataset)) != header


@pytest.mark.parametrize("header", [["400", "410", "420", "kind"], ["0", "1", "2", "3"]])
def test_numbers_can_be_column_names(header, tmp_path):
    frame = clinic().drop(columns="city").set_axis(header, axis=1)
    dataset = load_dataset(saved(tmp_path, frame))
    assert (names(dataset), dataset.n_rows) == (header[:3], 60)


def test_alike_and_blank_headers_get_names_of_their_own(tmp_path):
    dataset = load_dataset(saved(tmp_path, "x,x,,x (2),sick\n" + BODY))
    assert names(dataset) == ["x", "x (3)", "column3", "x (2)"]


def test_row_names_from_r_do_not_shift_the_columns(clean, tmp_path):
    assert_same(load_dataset(saved(tmp_path, clinic().to_csv(index_label=False))), clean)


def test_an_unusual_first_row_is_not_taken_for_the_header(tmp_path):
    frame = clinic()[["city", "sick"]]
    frame.loc[0] = ["Oslo", "unsure"]
    dataset = load_dataset(saved(tmp_path, frame.to_csv()), DataOptions(target="sick"))
    assert (names(dataset), dataset.n_rows) == (["city"], 60)


def test_a_cell_may_span_lines_and_later_lines_keep_their_numbers(tmp_path):
    frame = clinic().astype(object)
    frame.loc[0, "city"] = "two\nlines"
    frame.loc[5, "âge"] = "4..5"
    dataset = load_dataset(saved(tmp_path, frame))
    assert dataset.n_rows == 60
    assert "line 8" in message(dataset, "slip")


def test_short_rows_end_in_missing_cells(tmp_path):
    frame = clinic()[["sick", "âge", "weight, kg"]]
    frame.loc[1::3, "weight, kg"] = np.nan
    text = frame.to_csv(index=False, sep=";").replace(";\n", "\n")
    dataset = load_dataset(saved(tmp_path, text), DataOptions(target="sick"))
    np.testing.assert_array_equal(cells(dataset, "weight, kg"), frame["weight, kg"])
    assert "20 rows, first on line 3" in message(dataset, "short-rows")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        (",,\n,,\n", "empty"),
        (HEADER, "no rows"),
        (HEADER + "\n\n", "no rows"),
        (PNG, "not text, nor a table"),
        (CLEAN.replace("Fallon", "Fal\0lon"), r"Line \d+ holds a zero byte"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
        (clinic().to_parquet().replace(b"Fallon", b"Fall\xffn"), "Parquet"),
        ("Dear reader.\nHello.\nGoodbye.\n", "one column"),
        (gzip.compress(CLEAN.encode())[:200], "decompress"),
        (zipped(a="1", b="2"), "2 files"),
        (zipped(mimetype="letter"), "workbook"),
        (clinic().to_parquet()[:900], "Parquet"),
        ("".join([*LINES[:9], "1,2,3,Paris, France,no\n", *LINES[9:]]), "Line 10 has 6 cells"),
        ("".join([*LINES[:9], '1,2,3,Paris,"no\n', *LINES[9:]]), "Line 10 opens a quote"),
        (CLEAN + BODY * 2 + '1,2,3,Paris,"no\n' + BODY, "Line 182 opens a quote"),
    ],
    ids=lambda value: value if len(value) < 25 and isinstance(value, str) else "file",
)
def test_an_unusable_file_gets_one_clear_line(content, cause, tmp_path):
    with pytest.raises(InputError, match=cause) as error:
        load_dataset(saved(tmp_path, content))
    assert "\n" not in str(error.value)


def test_a_missing_file_gets_the_nearest_name(tmp_path):
    saved(tmp_path, CLEAN, "clinic.csv")
    with pytest.raises(InputError, match=r"no file .*Did you mean 'clinic.csv'"):
        load_dataset(tmp_path / "clinc.csv")
    with pytest.raises(InputError, match="Name a file"):
        load_dataset(tmp_path)


@pytest.mark.parametrize("form", ["gzip", "xz", "zip", "Parquet"])
def test_the_decompressed_size_is_limited(form, monkeypatch, tmp_path):
    frame = pd.DataFrame({"x": np.arange(20_000), "y": "no"})
    text = ("1,no\n" * 40_000).encode()
    content = {
        "gzip": gzip.compress(text),
        "xz": lzma.compress(text),
        "zip": zipped(table=text),
        "Parquet": frame.to_parquet(compression="gzip"),
    }[form]
    monkeypatch.setattr(limits, "MAX_BYTES", 150_000)
    assert len(content) < limits.MAX_BYTES
    with pytest.raises(InputError, match="once decompressed"):
        load_dataset(saved(tmp_path, content))


def test_the_columns_are_limited(tmp_path):
    with pytest.raises(InputError, match="100,001 columns, and the limit is 100,000"):
        load_dataset(saved(tmp_path, ("1," * limits.MAX_COLUMNS + "1\n") * 3))


def test_a_dataset_is_named_after_its_file(tmp_path):
    path = saved(tmp_path, FORMS["gzip"], "ward.3.csv.gz")
    assert load_dataset(path).name == "ward.3"
    assert load_dataset(str(path), name="mine").name == "mine"


def test_a_frame_is_left_as_it_was_and_its_rows_count_from_zero():
    frame = clinic().set_axis(range(600, 0, -10))
    frame.loc[600, "weight, kg"] = np.inf
    before = frame.copy()
    dataset = load_dataset(frame)
    pd.testing.assert_frame_equal(frame, before)
    assert dataset.source_rows.tolist() == list(range(60))
    assert dataset.values.flags.c_contiguous and dataset.values.flags.writeable


def test_every_kind_of_dtype_gives_the_clean_table(clean):
    for frame in (
        clinic().convert_dtypes(),
        clinic().convert_dtypes(dtype_backend="pyarrow"),
        clinic().astype(object),
        clinic().astype(str),
        clinic().astype({"city": "category", "sick": "category"}),
    ):
        assert_same(load_dataset(frame), clean)


def test_an_array_is_a_table_without_a_header(clean):
    dataset = load_dataset(clinic().to_numpy())
    np.testing.assert_array_equal(dataset.values, clean.values)
    assert names(dataset) == ["column1", "column2", "column3", "column4"]
    with pytest.raises(InputError, match="rows by columns"):
        load_dataset(np.arange(5))


def test_reading_imports_nothing_heavy(tmp_path):
    code = (
        "import sys, clfzoo.data.dataset; assert 'pandas' not in sys.modules;"
        "from clfzoo.data.loading import load_dataset; load_dataset(sys.argv[1]);"
        "print(*{'sklearn', 'scipy', 'numba', 'chardet', 'pyreadstat'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, saved(tmp_path, CLEAN)]
    assert subprocess.run(command, capture_output=True, check=True).stdout.strip() == b""


PIECES = [*",;\t\"\n\n\n '-.%$?1102ab", "1,5", "inf", "1e999", "2024-01-31", "13/1/20", "id", "é"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_any_text_is_read_or_refused_in_one_line(tmp_path_factory, text):
    try:
        description = describe(saved(tmp_path_factory.getbasetemp(), text))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert (description.dataset is None) == (description.refusal is not None)
