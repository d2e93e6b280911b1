"""Small inputs that break tree-to-code tools, with the right answers written out, in every language."""

import math
import os
import re
import sqlite3
import subprocess
import sys

import pytest
from conftest import WITH_COMMENTS, database, module
from samples import job_for

import id3gen
from id3gen.options import CodeOptions
from id3gen.targets import TARGETS
from id3gen.verification.runners import c, python, sql


@pytest.fixture(params=["python", "c", "sqlite", "duckdb"])
def expect(request, write):
    """Trains on a table, and asserts the answers of the model and of one target."""
    runner = {"python": python, "c": c}.get(request.param, sql)
    with database(request.param if runner is sql else "sqlite") as opened:

        def answers(table, expected):
            model = id3gen.train(write(table), algorithm="id3", numeric=["x"] * table.startswith("x,"))
            name = table.split(",")[0]
            for value, label in expected:
                assert model.predict({name: value}) == label
            for label in {label for _, label in expected}:
                rows = [
                    {name: value} if model.schema.columns else {} for value, each in expected if each == label
                ]
                batches = runner.run(job_for(model, CodeOptions(), rows, database=opened))
                assert {tuple(answer) for _, answers in batches for answer in answers} == {(label,)}
            return model

        yield answers


def test_the_threshold_and_its_neighbours(expect):
    near = [(math.nextafter(0.15, 0), "a"), (0.15, "a"), (math.nextafter(0.15, 1), "b")]
    model = expect("x,y / 0.1,a / 0.2,b", near)
    assert "x <= 0.15:" in id3gen.compile(model) or "x > 0.15:" in id3gen.compile(model)


def test_large_neighbours_stay_apart(expect):
    expect("x,y / 1700000010,a / 1700000060,b", [(1700000010.0, "a"), (1700000060.0, "b")])


def test_missing_is_a_real_test(expect):
    expect("x,y / 1.5,a / 2.5,a / ,b", [(1e300, "a"), (math.inf, "a"), (None, "b"), ("NA", "b")])


def test_an_infinite_cell(expect):
    model = expect(
        "x,y / -inf,c / 1.5,a / 2.5,a / inf,b", [(math.inf, "b"), (-math.inf, "c"), (2.5, "a"), ("inf", "b")]
    )
    for lang in ("python", "c"):
        assert not re.search(r"\binf\b", id3gen.compile(model, lang))


def test_every_kind_of_missing_gets_one_answer(expect):
    model = expect("x,y / -5.5,a / -1.5,b", [(None, "a"), (math.nan, "a"), ("", "a"), (0.0, "b")])
    generated = {}
    exec(id3gen.compile(model), generated)
    pandas = module("pandas")
    for value in (pandas.NA, pandas.NaT):
        assert generated["predict"]({"x": value}) == model.predict({"x": value}) == "a"


@pytest.mark.parametrize(
    "table",
    [
        "c,y / A+,a / A-,b / A,c / a,d",
        "c,y / 晴,a / 雨,b / 阴,c",
        "c,y / O'Hare,won't / C:\\temp\\,ok / */,<=50K / ??!,${x}",
        "c,y / 007,a / 7,b / 07,c",
        *(f"{name},y / u,a / v,b" for name in ("Body Mass (g)", "owner's", "order", "天气", "prediction")),
    ],
)
def test_text_stays_text(expect, table):
    expect(table, [row.split(",") for row in table.split(" / ")[1:]])


def test_the_output_never_hides_an_input(write, run):
    run("train", write("prediction,y / u,a / v,b"), "-o", "m.json")
    assert run("predict", "m.json", "data.csv").out == "prediction,y,prediction_2\nu,a,a\nv,b,b\n"
    assert 'AS "prediction_2"' in run("compile", "m.json", "--lang", "sql").out


def test_one_leaf(expect):
    expect("x,y / 1,a / 2,a", [(3.0, "a")])


def test_the_fallback_is_a_class(expect):
    expect("c,y / 2,no / 4,yes / more,yes", [("7x", "yes"), ("2", "no"), ("3", "yes")])


def test_labels_come_back_as_written(expect):
    expect("x,y / 0.2,30 / 0.4,10", [(0.2, "30"), (0.4, "10")])


def imported(values):
    """A table as `sqlite3 .import` makes it."""
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE data (x TEXT, y TEXT)")
    connection.executemany("INSERT INTO data VALUES (?, '')", [(value,) for value in values])
    return connection


@pytest.mark.parametrize("dialect", [None, "sqlite"])
def test_an_all_text_table(write, dialect):
    model = id3gen.train(write("x,y / 9,a / 100,b / ,b"))
    query = id3gen.compile(model, "sql", dialect=dialect)
    assert [row[-1] for row in imported(["9", "100", "", " 9 ", "9e0", "+.5"]).execute(query)] == list(
        "abbaaa"
    )
    for junk in [
        "abc",
        "9 kg",
        "1,5",
        "1.2.3",
        "10-20",
        "-",
        ".",
        "--5",
        "E5",
        "5E",
        "1 234",
        "2024-01-05",
        "0x1",
    ]:
        with pytest.raises(sqlite3.OperationalError):
            imported([junk]).execute(
                id3gen.compile(model, "sql", dialect=dialect, inputs="auto" if dialect else "text")
            )


@pytest.mark.parametrize("dialect", [None, "duckdb"])
@pytest.mark.parametrize("cells", [("yes", "no"), ("T", "F"), ("09:30", "11:00"), ("1.50", "2")])
def test_duckdb_gives_categories_other_types(write, dialect, cells):
    path = write("c,y / {0},a / {1},b / {1},b / ,c".format(*cells))
    connection = module("duckdb").connect()
    connection.execute("CREATE TABLE data AS FROM read_csv(?)", [str(path)])
    query = id3gen.compile(id3gen.train(path, algorithm="id3", categorical="c"), "sql", dialect=dialect)
    rows = connection.execute(query).fetchall()
    assert not isinstance(rows[0][0], str) and [row[-1] for row in rows] == list("abbc")


@pytest.mark.parametrize("form", ["select", "case"])
def test_a_renamed_column_is_an_error_in_sqlite(write, form):
    query = id3gen.compile(id3gen.train(write("gone,y / u,a / v,b")), "sql", form=form)
    with pytest.raises(sqlite3.OperationalError, match="gone"):
        imported(["u"]).execute(query if form == "select" else f"SELECT\n{query}FROM data")


def test_absent_columns_and_junk_are_errors_that_name_them(write):
    model, generated = id3gen.train(write("mass,y / 1.5,a / 2.5,b")), {}
    exec(id3gen.compile(model), generated)
    for predict in (model.predict, generated["predict"]):
        for row in ({}, *({"mass": junk} for junk in ("heavy", "1_0", "١", "1,5", [1]))):
            with pytest.raises((KeyError, ValueError), match="mass"):
                predict(row)


def test_the_same_bytes_in_any_order_and_under_any_hash_seed(write):
    script = "import id3gen,sys; m = id3gen.train(sys.argv[1]); print(m.to_json())\n"
    script += f"for lang in {list(TARGETS)}: print(id3gen.compile(m, lang, outputs='label,rule'))"
    results = set()
    for seed, rows in enumerate(["u,u,a / v,v,b / w,w,b / x,x,a", "x,x,a / v,v,b / w,w,b / u,u,a"]):
        command = [sys.executable, "-c", script, write(f"p,q,y / {rows}")]
        results.add(subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": str(seed)}))
    assert len(results) == 1


@pytest.mark.parametrize("lang", WITH_COMMENTS)
def test_no_test_whose_branches_agree(write, lang):
    model = id3gen.train(write("x,y / 1.5,a / 1.5,a / 2.5,a / 2.5,a / 2.5,b"), algorithm="id3")
    assert len(model.rules()) == 2
    code = id3gen.compile(model, lang)
    assert "4 of 5 rows" in code and not re.search(r"[<>]=? (CAST\()?2", code)
    assert re.search(r"[<>]=? (CAST\()?2", id3gen.compile(model, lang, outputs="label,probability"))
