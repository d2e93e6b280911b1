"""On each type that a real table may have, SQL is right or loud. Written for that table, it is right."""

from contextlib import contextmanager

import pytest
from conftest import EXAMPLES, database, module, url_of

import id3gen
from id3gen.engines.databases import EngineError
from id3gen.engines.urls import engine_of

SIZES, CODES = ["10", "20", "50", "100"], ["1234567", "1234568", "1234569"]
DAYS = ["2024-01-05", "2024-02-03", "2024-03-01"]
AS_NUMBERS, AS_CODES = {"numeric": "x"}, {"categorical": "x"}
# The engine, the type, the training cells, their options, and the cells as SQL if they differ.
CASES = [
    *(
        case
        for mysql in ("mysql", "mariadb")
        for case in [
            (mysql, "ENUM('10', '20', '50', '100')", SIZES, AS_NUMBERS, None),
            (mysql, "ENUM('10', '20', '50', '100')", SIZES, AS_CODES, None),
            (mysql, "BIT(1)", ["false", "true"], {}, ["0", "1"]),
            (mysql, "BOOLEAN", ["no", "yes"], {}, ["0", "1"]),
            (mysql, "DECIMAL(10, 2)", CODES, AS_CODES, None),
            (mysql, "VARCHAR(9)", ["1.5", "2.5", "NA"], {}, None),
            (mysql, "DATETIME", DAYS, {}, [f"'{day} 10:00'" for day in DAYS]),
        ]
    ),
    ("postgres", "numeric(10, 2)", CODES, AS_CODES, None),
    ("postgres", "float8", ["1", "2", ""], AS_CODES, ["1", "2", "'NaN'"]),
    ("postgres", "boolean", ["0", "1"], AS_NUMBERS, None),
    ("postgres", "boolean", ["0", "1"], AS_CODES, None),
    ("postgres", "money", ["$1.50", "$2.50", "$1,300.50"], {}, None),
    ("postgres", "char(6)", ["M", "ROAD", "T"], {}, None),
    ("postgres", "date", DAYS, {}, None),
    (
        "postgres",
        "date",
        ["01/05/2024", "02/03/2024", "03/13/2024"],
        {},
        ["'2024-01-05'", "'2024-02-03'", "'2024-03-13'"],
    ),
    ("postgres", "text", ["1.5", "2.5", ""], {}, None),
    ("duckdb", "DECIMAL(10, 2)", CODES, AS_CODES, None),
    ("duckdb", "ENUM('u', 'v', '')", ["u", "v", ""], {}, None),
    ("duckdb", "BOOLEAN", ["no", "yes"], {}, None),
    ("duckdb", "INTEGER", ["no", "yes"], {}, ["0", "1"]),
    *(
        (engine, kind, cells, {}, None)
        for engine in ("duckdb", "postgres", "mysql", "mariadb")
        for kind, cells in [
            ("TIME", ["07:59:59", "08:00", "18:30"]),
            ("TIME", ["7:59", "8:00", "18:30"]),
            ("VARCHAR(9)", ["7:59 AM", "8:00 AM", "6:30 PM"]),
            ("TIME" if engine.startswith("m") else "INTERVAL", ["-0:30:00", "8:00:00", "26:15:00"]),
            ("TIMESTAMP", ["2024-03-01 07:59:59", "2024-03-01 08:00:00", "2024-03-01 18:30:00"]),
            ("DATE", [f"2024-03-{day:02}" for day in range(1, 15)]),
        ]
    ),
    ("duckdb", "TIME", ["9:30", "10:00"], AS_CODES, None),
    ("duckdb", "VARCHAR", ["1.5", "2.5", ""], {}, None),
    ("sqlite", "", ["no", "yes"], {}, ["0", "1"]),
    ("duckdb", "DATE", DAYS, AS_CODES, None),
    ("duckdb", "DOUBLE", ["no", "yes"], {}, ["0", "1"]),
    ("sqlite", "REAL", ["no", "yes"], {}, ["0", "1"]),
    ("sqlite", "TEXT", ["1.5", "2.5", ""], {}, ["1.5", "2.5", "'NaN'"]),
    ("sqlite", "REAL", CODES, AS_CODES, None),
    ("sqlite", "TEXT", DAYS, {}, [f"'{day}T10:00:00'" for day in DAYS]),
]


@contextmanager
def table_of(engine, definition, cells, tmp_path):
    """A committed table called held, with a column n for each row's place. Gives its URL."""
    statements = [f"CREATE TABLE held (n INTEGER, {definition})"]
    statements += [f"INSERT INTO held VALUES ({n}, {cell})" for n, cell in enumerate(cells)]
    if engine in ("sqlite", "duckdb"):
        connection = module("sqlite3" if engine == "sqlite" else engine).connect(str(tmp_path / "held.db"))
        for statement in statements:
            connection.execute(statement)
        connection.commit()
        connection.close()
        yield f"{engine}:///{tmp_path / 'held.db'}"
        return
    with database(engine) as opened:
        for statement in [*statements, "COMMIT"]:
            opened.execute(statement)
        try:
            yield url_of(engine)
        finally:
            opened.execute("DROP TABLE held")
            opened.execute("COMMIT")


def labels_from(url, sql):
    with id3gen.engines.connections.connect(url) as opened:
        if opened.engine.name == "postgres":
            opened.execute("SET DateStyle = 'SQL, DMY'")
        return [label for _, label in sorted(opened.rows(f"SELECT n, prediction FROM ({sql}) AS scored"))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}-{case[1]}-{case[2][0]}")
def test_it_is_right_or_loud(write, tmp_path, case):
    engine, kind, cells, options, literals = case
    labels = list("abcd"[: len(cells)]) if len(cells) <= 4 else list("aaaaabb" * 2)
    rows = [f"{cell};{label}" for cell, label in zip(cells, labels, strict=True)]
    model = id3gen.train(write("x;y / " + " / ".join(rows)), algorithm="id3", folds=0, **options)
    with table_of(engine, f"x {kind}", literals or [f"'{cell}'" for cell in cells], tmp_path) as url:
        assert labels_from(url, id3gen.compile(model, "sql", db=url, table="held")) == labels
        ways = [{"dialect": engine_of(url)}, {"dialect": engine_of(url), "inputs": "text"}]
        for way in ways if engine_of(url) == "mysql" else [{}, *ways]:
            needs_iso_dates = engine == "postgres" and not way and model.schema.columns[0].part
            try:
                assert labels_from(url, id3gen.compile(model, "sql", table="held", **way)) == labels, way
            except EngineError:
                assert (
                    cells[0] in ("0", "10", "1.5", "$1.50", "01/05/2024")
                    or kind == "INTEGER"
                    or needs_iso_dates
                ), way


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres", "mysql"])
def test_it_finds_the_tables_own_names(run, write, tmp_path, engine):
    run("train", write("Body Mass (g),y / 1.5,a / 9.5,b"), "-o", "m.json")
    with table_of(engine, "body_mass_g INTEGER", ["1", "9"], tmp_path) as url:
        run("compile", "m.json", "--db", url, "--table", "held", "-o", "m.sql")
        sql = (tmp_path / "m.sql").read_text()
        assert labels_from(url, sql) == ["a", "b"] and url not in sql
        assert ("CAST" in sql) == (engine == "sqlite")
        run("verify", "m.json", "--db", url, "--table", "held", "--code", "m.sql")


@pytest.mark.parametrize(
    ("definition", "cause"), [("weight DOUBLE", "--rename"), ("x DATE", "'x' has the type date")]
)
def test_a_column_that_is_absent_or_unfit_is_named(run, write, tmp_path, definition, cause):
    with table_of("duckdb", definition, [], tmp_path) as url:
        ran = run(
            "compile", write("x,y / 1.5,a / 9.5,b"), "--lang", "sql", "--db", url, "--table", "held", status=2
        )
    assert cause in ran.err


def test_codes_in_a_text_column_may_have_come_through_floats(write, tmp_path):
    model = id3gen.train(write("x,y / 1,a / 2,b / 3,c"), categorical="x", algorithm="id3")
    with table_of("duckdb", "x VARCHAR", ["'1.0'", "'2.0'", "'3'"], tmp_path) as url:
        assert labels_from(url, id3gen.compile(model, "sql", db=url, table="held")) == list("abc")


@pytest.mark.parametrize("name", ["penguins", "loan", "sensor"])
def test_the_default_sql_scores_the_table_that_duckdb_loads(name):
    path = EXAMPLES / f"{name}.csv"
    model = id3gen.train(path, folds=0)
    with database("duckdb") as opened:
        opened.execute(f"CREATE TABLE {name} AS FROM {opened.speller.string(str(path))}")
        assert [row[-1] for row in opened.rows(id3gen.compile(model, "sql"))] == model.predict_table(path)


@pytest.mark.parametrize("dialect", [False, True])
@pytest.mark.parametrize("offset", ["Z", "+00:00", "-05:00"])
@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_times_with_a_zone_keep_their_day_in_a_zoned_type(write, engine, offset, dialect):
    times = [f"2020-01-0{day}T23:00:00{offset}" for day in (1, 2)]
    model = id3gen.train(write(f"x,y / {times[0]},a / {times[1]},b"))
    code = id3gen.compile(model, "sql", dialect=engine if dialect else None)
    with database(engine) as opened:
        opened.execute("SET TIME ZONE 'Europe/Berlin'")
        with opened.temporary_table("data", [("x", "TEXT")], [(each,) for each in times]):
            assert [row[-1] for row in sorted(opened.rows(code))] == ["a", "b"]
        opened.execute(f"CREATE TEMPORARY TABLE data AS SELECT CAST('{times[0]}' AS TIMESTAMPTZ) AS x")
        scoring = f"SELECT prediction FROM ({code}) AS scored"
        assert opened.rows(scoring) == [("a",)]
