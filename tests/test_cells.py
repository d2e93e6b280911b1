"""A cell has one meaning: in the model, in generated code, and in a file that is scored."""

import enum
import random
import re
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from conftest import SQL_TARGETS, database, module
from samples import checked

import id3gen
from id3gen.data.infer.dates import parse_dates
from id3gen.data.infer.numbers import parse_numbers
from id3gen.engines.databases import EngineError
from id3gen.model.columns import Column, Kind
from id3gen.model.formats import DateFormat, NumberFormat
from id3gen.model.values import as_number
from id3gen.scratch import scratch_folder
from id3gen.targets.sql.dialects import dialect_named
from id3gen.targets.sql.reading import Reader
from id3gen.targets.sql.spelling import Speller, on_one_line
from id3gen.verification.job import Broken
from id3gen.verification.programs import run_program

EUROPEAN = NumberFormat(decimal=",", thousands=(".",))
ACCOUNTS = NumberFormat(thousands=(",",), currency="$", brackets=True)
FRENCH = NumberFormat(decimal=",", thousands=(" ", "'"), currency="€", lookalikes={"\u202f": " ", "−": "-"})
NUMBER_FORMATS = [EUROPEAN, ACCOUNTS, FRENCH, NumberFormat(decimal=",", unit="m")]
NAMED_MONTHS = DateFormat(("D M y", "D/M/Y"), ("jan", "mar", "march"))


def predict_of(model):
    generated = {}
    exec(id3gen.compile(model), generated)
    return generated["predict"]


def parsed(format, text):
    try:
        return as_number(format.parse(text))
    except ValueError:
        return None


@pytest.mark.parametrize(
    ("format", "meanings", "junk"),
    [
        (
            EUROPEAN,
            {"2.913,50": 2913.5, "2.913": 2913, "20.55": 20.55, "0.123": 0.123, "1234.567": 1234.567},
            ["1.2.3", "20.55,3", "1,234.5"],
        ),
        (
            ACCOUNTS,
            {"($1,250.00)": -1250, "-$5": -5, "1,23,456": 123456, "7": 7},
            ["1,5", "12,34", "0,123", "1$2", "€5"],
        ),
        (FRENCH, {"−1\u202f200,5 €": -1200.5, "3.25": 3.25}, ["12€50", "1 2"]),
        (NUMBER_FORMATS[3], {"1,8 m": 1.8}, ["1m80", "2 km"]),
        (
            NAMED_MONTHS,
            {"5 MARCH 24": date(2024, 3, 5), "2024-01-02": date(2024, 1, 2)},
            ["Jan 5 24", "5 Feb 24", "12/25/2024"],
        ),
    ],
)
def test_text_fits_its_format_or_the_plain_one_or_is_an_error(format, meanings, junk):
    assert {text: format.parse(text) for text in meanings} == meanings
    assert [parsed(format, text) for text in junk] == [None for _ in junk]


def number_texts(format, count):
    """Mostly near misses, with enough that are numbers."""
    rng = random.Random(0)
    marks = [
        *format.thousands,
        *format.thousands,
        format.decimal,
        ".",
        ",",
        " ",
        "e",
        format.currency,
        format.unit,
    ]
    texts = set()
    while len(texts) < count:
        text = rng.choice(["", "", "", "-", "+", "(", format.currency, *format.lookalikes]) + rng.choice(
            ["1", "25", "307", "0", "1234", ""]
        )
        for _ in range(rng.randrange(4)):
            text += rng.choice(marks) + rng.choice(["456", "456", "456", "78", "9", "1000", ""])
        # Engines differ on overflow, and a bare sign or unit is missing to SQL.
        if re.search("[0-9]", text) and not re.search("e[0-9]{2}", text):
            texts.add(text)
    return sorted(texts)


def date_texts():
    days, months = ["5", "05", "31", "Jan", "x"], ["1", "03", "13", "Jan", "MAR", "march", "marc", "Feb"]
    return [
        f"{day}{mark}{month}{mark}{year}"
        for day in days
        for month in months
        for year in ("24", "1999")
        for mark in " /"
    ]


@pytest.mark.parametrize("format", [*NUMBER_FORMATS, NAMED_MONTHS], ids=range(5))
def test_many_cells_at_once_read_as_each_does_alone(format):
    texts = date_texts() if format is NAMED_MONTHS else number_texts(format, 3000)
    series = pl.Series(texts)
    values = parse_dates(series, format).values if format is NAMED_MONTHS else parse_numbers(series, format)
    expected = [parsed(format, text) for text in texts]
    assert 0.1 < expected.count(None) / len(texts) < 0.9
    assert [None if np.isnan(each) else each for each in values] == expected


def column_with(format):
    if isinstance(format, DateFormat):
        return Column("x", Kind.DATE, date_format=format)
    return Column("x", Kind.NUMBER, number_format=format)


@pytest.mark.parametrize("format", NUMBER_FORMATS, ids=range(4))
@pytest.mark.parametrize(("dialect", "engine"), SQL_TARGETS)
def test_sql_reads_the_same_number_or_raises(dialect, engine, format):
    reader = Reader(Speller(dialect_named(dialect)))
    if dialect is None and format is EUROPEAN:
        with pytest.raises(id3gen.InputError, match="portable"):
            reader.read(column_with(format), "x")
        return
    value, texts = on_one_line(reader.read(column_with(format), "x")), number_texts(format, 400)
    junk = [text for text in texts if parsed(format, text) is None]

    def read(texts):
        with database(engine) as opened:
            columns = [("n", "INTEGER"), ("x", opened.engine.types[Kind.CATEGORY])]
            with opened.temporary_table("cells", columns, list(enumerate(texts))):
                return [number for _, number in sorted(opened.rows(f"SELECT n, {value} FROM cells"))]

    readable = [text for text in texts if text not in junk]
    assert dict(zip(readable, read(readable), strict=True)) == {
        text: parsed(format, text) for text in readable
    }
    for text in junk[:: 400 if engine == "spark" else 60]:
        with pytest.raises(EngineError):
            read([text])


@pytest.mark.parametrize("format", [*NUMBER_FORMATS, NAMED_MONTHS], ids=range(5))
def test_python_and_c_read_the_same_value_or_refuse(format):
    texts = date_texts() if format is NAMED_MONTHS else number_texts(format, 250)
    values = sorted({format.parse(text) for text in texts if parsed(format, text) is not None})
    # A tree that tells every value from every other.
    model = id3gen.train(
        {"x": values, "y": [f"v{n}" for n in range(len(values))]},
        algorithm="id3",
        folds=0,
        target="y",
        categorical="y",
        ignore="weekday of x" if format is NAMED_MONTHS else None,
        numeric=None if format is NAMED_MONTHS else "x",
    )
    model = checked(model.tree.nodes, [column_with(format)], model.labels)
    with scratch_folder() as folder:
        (folder / "m.c").write_text(id3gen.compile(model, "c", main=True))
        run_program(["cc", "-Wall", "-Wextra", "-Werror", str(folder / "m.c"), "-o", str(folder / "m")])
        in_python = predict_of(model)
        for text in texts:
            table = f'x\n"{text}"\n'
            if parsed(format, text) is None:
                with pytest.raises(ValueError, match="'x'"):
                    in_python({"x": text})
                with pytest.raises(Broken, match="column x"):
                    run_program([str(folder / "m")], table)
            else:
                assert (
                    in_python({"x": text})
                    == run_program([str(folder / "m")], table).strip()
                    == model.predict({"x": text})
                )


def trained_on(run, write, low, high):
    run(
        "train",
        write("x;y / " + " / ".join([*(f"{cell};low" for cell in low), *(f"{cell};high" for cell in high)])),
        "-o",
        "m.json",
    )
    return id3gen.load("m.json")


def test_a_plain_file_for_a_model_of_decimal_commas(run, write):
    model = trained_on(run, write, ["15,50", "84,50"], ["1.513,50", "2.913,50"])
    path = write("x,z / 20.55,k / 1900.5,k", "score.csv")
    assert (
        model.predict_table(path)
        == [predict_of(model)({"x": x}) for x in ("20.55", "1900.5")]
        == ["low", "high"]
    )
    assert not run("predict", "m.json", path).err
    assert (
        "FAILED"
        not in run("verify", "m.json", "--data", path, "--dialect", "sqlite", "--lang", "python,c").out
    )


@pytest.mark.parametrize(
    ("low", "high", "cells"),
    [
        (["5", "28"], ["1100", "1500"], ["$20.00", "$1,250.00"]),
        (["13/01/2024"], ["13/11/2024"], ["01/25/2024", "12/01/2024"]),
        (["15,50"], ["1.513,50"], ["1.234", "2000.5"]),
        (["u"], ["é"], ["u", "e\u0301"]),
    ],
    ids=["thousands", "day and month", "read as another number", "decomposed"],
)
def test_a_spelling_that_code_cannot_take_is_scored_but_named_and_fails_verify(run, write, low, high, cells):
    trained_on(run, write, low, high)
    path = write("x;z / " + " / ".join(f"{cell};k" for cell in cells), "score.csv")
    ran = run("predict", "m.json", path)
    assert [line.rpartition(",")[2] for line in ran.out.splitlines()[1:]] == ["low", "high"]
    assert "generated code cannot take" in ran.err
    assert re.search(
        "\ndata +FAILED", run("verify", "m.json", "--data", path, "--lang", "python", status=1).out
    )


def test_another_unit_is_refused(run, write):
    model = trained_on(run, write, ["$5"], ["$50"])
    with pytest.raises(id3gen.InputError, match="is in '€', but the model learned it in '\\$'"):
        model.predict_table({"x": ["€7"]})


def test_percentages_between_a_workbook_and_text(run, write, tmp_path):
    module("python_calamine")
    with module("xlsxwriter").Workbook(tmp_path / "book.xlsx") as book:
        pl.DataFrame({"x": [0.02, 0.1, 0.7, 0.9], "y": ["low", "low", "high", "high"]}).write_excel(book)
    saved_as = write("x,z / 2%,k / 10%,k / 70%,k", "saved.csv")
    assert id3gen.train("book.xlsx").predict_table(saved_as) == ["low", "low", "high"]
    with pytest.raises(id3gen.InputError, match="2 or as 0.02"):
        trained_on(run, write, ["2%"], ["70%"]).predict_table("book.xlsx")
    with pytest.raises(id3gen.InputError, match="2 or 0.02"):
        trained_on(run, write, ["0.02"], ["0.7"]).predict_table(saved_as)


def test_a_workbooks_numbers_have_no_spelling(run, write, tmp_path):
    module("python_calamine")
    with module("xlsxwriter").Workbook(tmp_path / "book.xlsx") as book:
        pl.DataFrame({"x": [1.234, 2.345], "z": ["k", "k"]}).write_excel(book)
    model = trained_on(run, write, ["15,50"], ["1.513,50"])
    assert model.predict_table("book.xlsx") == ["low", "low"]
    assert id3gen.verify(model, "python", data="book.xlsx").passed


class Sex(str, enum.Enum):  # noqa: UP042 (unlike a StrEnum, this prints as Sex.MALE)
    MALE = "Male"


def test_typed_and_padded_values_are_their_category():
    model = id3gen.train({"x": ["Male", "2", "more"], "y": list("abc")}, algorithm="id3", unseen="abstain")
    cells = {Sex.MALE: "a", " Male": "a", 2.0: "b", "2.0": "b", np.float32(2): "b", "male": None}
    for predict in (model.predict, predict_of(model)):
        assert {cell: predict({"x": cell}) for cell in cells} == cells
        for cell in (b"Male", ["Male"], np.array([2, 2]), {}):
            with pytest.raises(ValueError, match="'x'"):
                predict({"x": cell})
    assert model.predict_table({"x": list(cells)}) == list(cells.values())
    with pytest.raises(id3gen.InputError, match="lists or bytes"):
        model.predict_table({"x": [b"Male"]})


def test_a_decimal_is_its_code_whatever_its_scale():
    model = id3gen.train(
        {"x": ["1", "2.5", "30"], "y": list("abc")}, categorical="x", unseen="abstain", exact=True
    )
    for predict in (model.predict, predict_of(model)):
        assert [predict({"x": Decimal(cell)}) for cell in ("1.00", "2.50", "30", "4.00")] == [*"abc", None]


def test_a_column_of_lists_is_left_out():
    model = id3gen.train({"tags": [["u"], ["v"]], "x": [1.5, 2.5], "y": list("ab")})
    assert "Left out 'tags': lists, records or bytes." in model.notes


EVENINGS = [datetime(2024, 3, day, 23, 30, tzinfo=timezone(timedelta(hours=-8))) for day in range(1, 7)]


@pytest.fixture
def zoned():
    """The instants lie on the next day in UTC."""
    instants = pl.Series([each.astimezone(UTC) for each in EVENINGS])
    return pl.DataFrame({"at": instants.dt.convert_time_zone("America/Los_Angeles"), "y": list("aaabbb")})


def test_a_timestamp_with_a_zone_counts_as_its_day_in_utc(zoned, tmp_path):
    module("duckdb")
    zoned.write_parquet(tmp_path / "data.parquet")
    model = id3gen.train(zoned, folds=0)
    assert model.tree.nodes[0].split.threshold == date(2024, 3, 4)
    for source, engine in (
        (tmp_path / "data.parquet", "duckdb"),
        ({"at": EVENINGS, "y": list("aaabbb")}, "memory"),
    ):
        other = id3gen.train(source, engine=engine, folds=0)
        assert (other.schema, other.tree) == (model.schema, model.tree)
    for predict in (model.predict, predict_of(model)):
        assert [predict({"at": each}) for each in EVENINGS] == model.predict_table(zoned) == list("aaabbb")
    assert id3gen.verify(model, data=zoned).passed


def test_text_with_an_offset_is_converted_to_utc(zoned, write):
    model = id3gen.train(zoned, folds=0)
    path = write(
        "at,y / " + " / ".join(f"{each},{label}" for each, label in zip(EVENINGS, "aaabbb", strict=True))
    )
    assert id3gen.train(path, folds=0).tree == model.tree
    result = id3gen.predict(model, path)
    assert result["label"] == list("aaabbb") and not result.notes
    for predict in (model.predict, predict_of(model)):
        texts = ("2024-03-04T23:30:00.5+00:00", "2024-03-04 23:30-0100", "2024-03-05 00:30 +01")
        assert [predict({"at": text}) for text in texts] == list("aba")
    assert id3gen.verify(model, data=path).passed


def test_timestamps_are_never_categories():
    stamps = module("pandas").to_datetime(["2024-01-01", "2024-01-02"])
    with pytest.raises(id3gen.InputError, match="cannot be categories"):
        id3gen.train({"x": stamps, "y": list("ab")}, categorical="x")
    assert id3gen.train({"x": stamps.astype("category"), "y": list("ab")}).schema.columns[0].kind is Kind.DATE


def test_floats_that_stand_for_booleans_and_categories():
    flags = id3gen.train({"x": ["no", "no", "yes"], "y": list("aab")})
    assert flags.predict({"x": 1.0}) == predict_of(flags)({"x": 1.0}) == "b"
    singles = np.array([0.1, 0.2, 0.2], np.float32)
    codes = id3gen.train({"x": singles, "y": list("abb")}, categorical="x")
    assert [predict_of(codes)({"x": each}) for each in (*singles, "0.1")] == list("abba")


def test_a_decimal_comma_before_an_exponent_is_no_thousands_mark(write):
    assert id3gen.train(write("x;y / 1,370E+00;a / 3,560E+00;b")).tree.nodes[0].split.threshold == 2


def test_predict_table_and_the_estimator_warn_of_a_spelling_that_code_would_misread():
    frame = module("pandas").DataFrame({"x": ["13/03/2024", "13/11/2024"]})
    fitted = module("id3gen.estimator").ID3Classifier().fit(frame, ["early", "late"])
    for predict in (fitted.predict, fitted.model_.predict_table):
        with pytest.warns(UserWarning, match="'2/11/2024'.*generated code cannot take"):
            assert list(predict(frame.assign(x=["2/11/2024", "1/25/2024"]))) == ["early", "early"]


def test_a_model_of_plain_dates_takes_the_day_that_a_timestamp_shows(zoned):
    model = id3gen.train({"at": [each.date() for each in EVENINGS], "y": list("aaabbb")})
    assert [model.predict({"at": each}) for each in EVENINGS] == model.predict_table(zoned) == list("aaabbb")


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Asia/Kolkata"])
@pytest.mark.parametrize(
    ("dialect", "engine"), [each for each in SQL_TARGETS if each[1] in ("duckdb", "postgres", "spark")]
)
def test_sql_gives_the_day_in_utc_in_any_session(zoned, dialect, engine, zone):
    model = id3gen.train(zoned, folds=0)
    instants = ["2024-03-04 00:10:00+00", "2024-03-04 23:50:00.25+00", "2024-03-05 00:10:00+00"]
    kind = "TIMESTAMP" if engine == "spark" else "TIMESTAMPTZ"
    rows = " UNION ALL ".join(
        f"SELECT {n} AS n, CAST('{each}' AS {kind}) AS "
        f"{'`at`' if engine == 'spark' else chr(34) + 'at' + chr(34)}"
        for n, each in enumerate(instants)
    )
    case = id3gen.compile(model, "sql", dialect=dialect, form="case")
    with database(engine) as opened:
        set_zone = opened.connection.sql if engine == "spark" else opened.execute
        set_zone(f"SET TIME ZONE '{zone}'")
        try:
            assert [
                label for _, label in sorted(opened.rows(f"SELECT n,\n{case}FROM ({rows}) AS data"))
            ] == list("aab")
        finally:
            if engine == "spark":
                set_zone("SET TIME ZONE LOCAL")


def fails_with(run, right, wrong, suffix):
    code = Path(f"model.{suffix}")
    options = ["--dialect", "sqlite"] if suffix == "sql" else ["--main"] if suffix == "c" else []
    run("compile", "m.json", "-o", code, *options)
    run("verify", "m.json", "--code", code, *options)
    texts = {path: path.read_text() for path in Path().glob("model.*")}
    assert any(right in text for text in texts.values())
    for path, text in texts.items():
        path.write_text(text.replace(right, wrong))
    return "FAILED" in run("verify", "m.json", "--code", code, *options, status=None).out


@pytest.mark.parametrize("suffix", ["py", "sql", "c"])
def test_verify_finds_the_last_category_of_a_long_set_misspelt(run, write, suffix):
    rows = [f"c{n:02},{'ab'[n % 2]}" for n in range(60)] * 6 + ["c01,b"]
    run("train", write("city,y / " + " / ".join(rows)), "-o", "m.json")
    quote = "'" if suffix == "sql" else '"'
    assert fails_with(run, f"{quote}c58{quote}", f"{quote}x58{quote}", suffix)


@pytest.mark.parametrize(
    ("suffix", "right", "wrong"),
    [
        ("py", "(?P<day>[0-9]{1,2})/(?P<month>", "(?P<month>[0-9]{1,2})/(?P<day>"),
        ("c", "D/M/Y", "M/D/Y"),
        ("sql", "'__/__/____'", "'__-__-____'"),
    ],
)
def test_verify_finds_a_date_read_in_the_wrong_layout(run, write, suffix, right, wrong):
    trained_on(run, write, ["13/01/2024", "02/03/2024"], ["05/03/2024"])
    assert fails_with(run, right, wrong, suffix)


@pytest.mark.parametrize(("right", "wrong"), [('"sep": 9', '"sep": 10'), ('"nov": 11', '"nov": 10')])
def test_verify_finds_a_wrong_month_beside_a_threshold(run, write, right, wrong):
    trained_on(run, write, ["27 Oct 2024"], ["28 Oct 2024"])
    assert fails_with(run, right, wrong, "py")


def test_verify_finds_thousands_marks_dropped_wherever_they_stand(run, write):
    trained_on(run, write, ["15,50", "84,50"], ["1.513,50"])
    assert fails_with(run, "thousands and re.fullmatch(grouped, value)", "thousands", "py")
