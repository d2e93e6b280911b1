"""The shape of generated SQL: its length, its use of an index, several outputs, other names, and dbt."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLES, database, module, program, run_script
from samples import as_csv, balanced, random_table

import id3gen

PENGUINS = EXAMPLES / "penguins.csv"


def code_lines(sql):
    return [line for line in sql.splitlines() if not line.lstrip().startswith("--")]


@pytest.mark.parametrize("seed", range(5))
def test_clean_columns_give_one_short_select(write, seed):
    learned = id3gen.train(
        write(as_csv(random_table(seed))),
        folds=0,
        algorithm="id3",
        max_rules=8 + 8 * seed,
        ignore="weekday of since",
    )
    for model in (learned, balanced(2**seed * 2)):
        sql = id3gen.compile(model, "sql")
        assert len(code_lines(sql)) <= 2 * len(model.tree.leaves) + 8
        assert max(map(len, sql.splitlines())) <= 120
        assert sql.count("SELECT") == 1 and "ORDER BY" not in sql


def test_only_a_column_that_had_markers_is_checked_for_them(write):
    model = id3gen.train(
        write("x,z,y / 1.5,1.5,a / NA,1.5,a / 3.5,1.5,b / 3.5,,b / 3.5,7.5,c"), algorithm="id3"
    )
    sql = id3gen.compile(model, "sql")
    assert 'CAST(t."x" AS TEXT)' in sql and 't."z"' in sql and 'CAST(t."z" AS TEXT)' not in sql
    assert sql.count("SELECT") == 1


@pytest.mark.parametrize(
    ("dropped", "options"), [("NA,1,", {}), ("NA,0,a", {"weight": "w"})], ids=["no label", "weight 0"]
)
def test_a_marker_counts_even_in_a_row_that_training_drops(write, dropped, options):
    path = write(f"c,w,y / r,1,a / r,1,a / g,1,b / ,1,m / {dropped}")
    model = id3gen.train(path, algorithm="id3", **options)
    assert model.predict({"c": "NA"}) == "m" and id3gen.verify(model, "sql", data=path).passed


def test_typed_sql_is_the_bare_rules():
    lines = code_lines(id3gen.compile(id3gen.train(PENGUINS, folds=0), "sql", inputs="typed"))
    tests = [line.split("WHEN ")[1].split(" THEN")[0] for line in lines if "WHEN" in line]
    assert len(tests) > 3 and all(re.fullmatch(r't\."\w+" (<=|>|=) [\w.\']+', test) for test in tests)


def test_several_outputs_have_one_tree():
    model = id3gen.train(PENGUINS, folds=0)
    for inputs in ("auto", "typed", "text"):
        sql = id3gen.compile(model, "sql", outputs="label,probability,rule,probabilities", inputs=inputs)
        assert sql.count("42.35") == 1


@pytest.mark.parametrize("outputs", ["label", "label,rule"])
@pytest.mark.parametrize(
    ("engine", "explain", "sign"),
    [
        ("sqlite", "EXPLAIN QUERY PLAN", "SEARCH t USING INTEGER PRIMARY KEY"),
        ("duckdb", "EXPLAIN ANALYZE", "Index Scan"),
        ("postgres", "EXPLAIN", "Index Scan using sample_pkey"),
    ],
)
def test_a_lookup_through_the_view_uses_the_index(engine, explain, sign, outputs):
    with database(engine) as opened:
        opened.execute("CREATE TABLE sample (id INTEGER PRIMARY KEY, x FLOAT8, y FLOAT8, z FLOAT8)")
        opened.execute(
            "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3000) "
            "INSERT INTO sample SELECT n, n, n, n FROM r"
        )
        run_script(opened, id3gen.compile(balanced(32), "sql", form="view", outputs=outputs))
        plan = opened.connection.execute(f"{explain} SELECT * FROM sample_scored WHERE id = 7").fetchall()
        assert sign in str(plan)


def test_a_view_stands_in_its_tables_schema_and_never_replaces_it():
    assert 'VIEW "shop"."pad_scored"' in id3gen.compile(balanced(2), "sql", form="view", table="shop.pad")
    with pytest.raises(id3gen.InputError, match="replace the table"):
        id3gen.compile(balanced(2), "sql", form="view", table="pad", name="PAD")


def test_rename(run, write):
    path = write("a=b,c,y / 1.5,u,p / 3.5,u,q / 3.5,v,r")
    options = ["--algorithm", "id3", "--rename", "a=b=Size (cm)", "--rename", "c=prediction"]
    sql = run("compile", path, "--lang", "sql", *options).out
    assert 't."Size (cm)"' in sql and 't."prediction"' in sql and 'AS "prediction_2"' in sql
    run("verify", path, *options)
    for wrong, cause in [
        ("cc=d", "Did you mean 'c'"),
        ("c", "OLD=NEW"),
        ("c=d,y=z", "once for each"),
        ("c=a=b", "apart"),
    ]:
        assert cause in run("compile", path, "--lang", "sql", *options[:2], "--rename", wrong, status=2).err


def test_snowflake_keeps_the_case_of_a_quoted_name():
    sql = id3gen.compile(balanced(4), "sql", dialect="snowflake", table='shop."pad"', rename={"x": '"x"'})
    assert 't."x"' in sql and 't."Y"' in sql and 'FROM "SHOP"."pad"' in sql


def test_dbt_builds_the_model_in_a_clean_project(run, write):
    dbt, duckdb = program("dbt"), module("duckdb")
    labels = ["{{ 1 + 1 }}", "{% raw %}", "{# note #}"]
    Path("seeds").mkdir()
    seed = write(
        as_csv({"size": [1.5, 3.5, 3.5], "c": ["{{u}}", "{{u}}", "v"], "y": labels}), "seeds/shop.csv"
    )
    write("name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}\n", "dbt_project.yml")
    write("shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}\n", "profiles.yml")
    command = ["compile", seed, "--algorithm", "id3", "--form", "dbt", "--outputs", "label,probability"]
    command += ["-o", "models/scored.sql"]
    run(*command)
    for _ in range(2):
        built = subprocess.run(
            [dbt, "--no-version-check", "build"],
            capture_output=True,
            text=True,
            env=os.environ | {"DO_NOT_TRACK": "1"},
        )
        assert built.returncode == 0, built.stdout
    with duckdb.connect("shop.duckdb") as connection:
        assert sorted(connection.execute("SELECT y, prediction FROM scored").fetchall()) == sorted(
            zip(labels, labels, strict=True)
        )
    run(*command, "--check")
    seed.write_text(seed.read_text().replace("3.5", "9.5"))
    assert "stale" in run(*command, "--check", status=1).err
