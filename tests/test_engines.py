"""Training inside an engine gives the rules of training in memory."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from conftest import module
from engine_tables import QUOTED_TABLE, TABLE, stored
from msgspec.structs import replace
from samples import as_csv, noise_table, random_table, texts

import id3gen
from id3gen.engines.databases import Database, DuckDatabase
from id3gen.model import file as model_file


@pytest.mark.parametrize("fetch_rows", [0, 60, None], ids=["remote", "mixed", "fetched"])
@pytest.mark.parametrize("algorithm", ["compact", "id3"])
@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_the_same_rules_as_in_memory(engine, algorithm, fetch_rows, tmp_path):
    frame = pl.DataFrame(random_table(0, 100 if engine == "spark" else 250))
    options = {"algorithm": algorithm, "folds": 0, "max_depth": 3 if engine == "spark" else None}
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, **options, fetch_rows=fetch_rows)
    assert texts(model) == texts(id3gen.train(frame, **options)) and len(model.rules()) > 3


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_a_table_of_text_is_read_as_its_file_is(engine, write, tmp_path):
    """A marker such as NA makes a loader keep a column of numbers as text."""
    path = write(as_csv(random_table(0, 120)).replace(",,", ",NA,").replace("\n,", "\nNA,"))
    with stored(engine, pl.read_csv(path, infer_schema=False), tmp_path) as source:
        model = id3gen.train(**source, folds=0)
    expected = id3gen.train(path, folds=0)
    as_in_a_file = [
        replace(each, source=replace(each.source, declared_text=False)) for each in model.schema.columns
    ]
    assert (as_in_a_file, model.tree) == (list(expected.schema.columns), expected.tree)
    assert all(column.source.declared_text == column.kind.ordered for column in model.schema.columns)
    assert any(column.kind == "number" for column in model.schema.columns)


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
@pytest.mark.parametrize("labels", [[True, False], [30, 10]], ids=str)
def test_labels_keep_their_type(engine, labels, tmp_path):
    with stored(engine, pl.DataFrame({"x": [1.5, 2.5], "y": labels}), tmp_path) as source:
        assert repr([rule.label for rule in id3gen.train(**source, folds=0).rules()]) == repr(labels)


def large_frame(rows=24_000):
    rng = np.random.default_rng(0)
    x, z, c = rng.normal(size=rows), rng.integers(0, 5000, rows), rng.choice(["u", "v", "w", ""], rows)
    y = np.where(rng.random(rows) < 0.05, "a", np.where((x > 0.3) ^ (z > 1200) & (c != "u"), "a", "b"))
    x[:50], x[50:400] = np.inf, np.nan
    day = pl.Series(z + 15_000).cast(pl.Date).shuffle(0)
    columns = {
        "id": range(rows),
        "x": x,
        "z": z,
        "c": c,
        "day": day,
        "f": rng.random(rows, np.float32),
        "b": x > 1,
        "w": rng.random(rows),
    }
    return pl.DataFrame(columns | {"y": np.where(rng.random(rows) < 0.01, "", y)})


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_binned_numbers_weights_and_ids(engine, tmp_path, monkeypatch):
    monkeypatch.setattr("id3gen.engines.table.MOST_LISTED", 2000)
    monkeypatch.setattr("id3gen.learn.tuning.SEARCH_WORK", 0)
    frame, options = large_frame(), {"weight": "w", "folds": 0, "max_depth": 2 if engine == "spark" else 5}
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, **options, fetch_rows=0 if engine == "spark" else 9000)
    expected = id3gen.train(frame, **options)
    assert (model.tree.nodes, model.provenance.gains) == (
        expected.tree.nodes,
        expected.provenance.gains,
    ) and len(model.rules()) > 2
    assert model.notes[:3] == expected.notes[:3]


@pytest.mark.parametrize(
    "options", [{"algorithm": "ranked"}, {"balance": True, "max_rules": 4}, {"previous": True}], ids=str
)
def test_other_options(options, tmp_path):
    frame = pl.DataFrame(random_table(1, 200))
    if "previous" in options:
        options = {"previous": id3gen.train(random_table(2, 200))}
    with stored("duckdb", frame, tmp_path) as source:
        assert texts(id3gen.train(**source, **options, folds=0, fetch_rows=0)) == texts(
            id3gen.train(frame, **options, folds=0)
        )


def table_with_every_role(rows):
    rng = np.random.default_rng(0)
    roles = {
        "n": rng.integers(1, 5, rows),
        "w": rng.random(rows) + 0.5,
        "shop": [f"s{each}" for each in rng.integers(0, 30, rows)],
        "week": rng.integers(0, 20, rows),
    }
    return pl.DataFrame(roles | random_table(0, rows))


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_counts_weights_costs_and_directions_give_the_tree_and_estimate_of_memory(
    engine, tmp_path, monkeypatch
):
    monkeypatch.setattr("id3gen.learn.tuning.SEARCH_WORK", 0)
    frame = table_with_every_role(300)
    options = {"count": "n", "weight": "w", "time": "week", "ignore": "shop", "min_rows": 20, "max_depth": 2}
    options |= {"positive": "high", "cost": 3, "increasing": "Body Mass (g)"}
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, **options, fetch_rows=0)
    expected = id3gen.train(frame, **options)
    assert (model.tree, model.held_out) == (expected.tree, expected.held_out) and len(model.rules()) > 2


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
@pytest.mark.parametrize("together", ["copies", "groups"])
def test_rows_are_held_out_together(engine, together, tmp_path):
    table = pl.DataFrame(noise_table(0, 150)).with_row_index("customer_id").cast({"customer_id": pl.Int64})
    frame = pl.concat([table] * 5)
    if together == "copies":
        frame = frame.drop("customer_id")
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, algorithm="id3", folds=2)
    held_out, expected = model.held_out, id3gen.train(frame, algorithm="id3", folds=2)
    assert held_out.rows == 750 and held_out.accuracy < 0.65
    assert (model.tree, held_out.method) == (expected.tree, expected.held_out.method)


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_few_groups_get_a_fold_each(engine, tmp_path):
    frame = pl.DataFrame({"site": list("abc") * 40} | random_table(0, 120))
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, group="site")
    expected = id3gen.train(frame, group="site")
    assert (model.tree, model.held_out.rows, model.held_out.folds) == (expected.tree, 120, 3)


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_a_truth_table_is_exact(engine, tmp_path):
    frame = pl.DataFrame([(*row, all(row)) for row in product([False, True], repeat=6)], orient="row")
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, folds=0)
    assert model.tree == id3gen.train(frame, folds=0).tree and len(model.rules()) == 7


@pytest.mark.sampled
@pytest.mark.parametrize("engine", ["duckdb", "postgres", "spark"])
def test_overrides_take_the_rows_that_they_take_in_memory(engine, tmp_path):
    frame = pl.DataFrame({"customer_id": [f"C{number}" for number in range(300)], **random_table(4)})
    conditions = [
        [{"column": "customer_id", "in": ["C7", "C8"]}],
        [
            {"column": "天气", "not_in": ["雨", "a", "a\\"], "missing": True},
            {"column": "order", "at_most": 1},
        ],
        [{"column": "since", "above": "2022-03-01"}, {"column": "weekday of since", "in": "Monday"}],
        [{"column": "owner's", "missing": True}],
    ]
    overrides = [
        {"name": f"No. {place}", "when": when, "then": "mid"} for place, when in enumerate(conditions)
    ]
    options = {"overrides": overrides, "max_depth": 2, "folds": 2}
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, **options, fetch_rows=0)
    assert texts(model) == texts(id3gen.train(frame, **options)) and model.held_out.rows == 300


def test_files_and_folders(write, tmp_path):
    module("duckdb")
    table = random_table(3)
    frame, folder = pl.DataFrame(table), tmp_path / "parts [1]"
    folder.mkdir()
    for number, part in enumerate(frame.iter_slices(120)):
        part.write_parquet(folder / f"{number}.parquet")
    expected = texts(id3gen.train(frame, folds=0))
    for source in (
        folder,
        write("A title\n" + as_csv(table).replace(",,", ",NA,").replace(",", ";").replace(".", ",")),
    ):
        assert texts(id3gen.train(source, engine="duckdb", fetch_rows=100, folds=0)) == texts(
            id3gen.train(source, folds=0)
        )
    assert texts(id3gen.train(folder, folds=0)) == expected


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_passes_follow_depth_and_the_estimate_is_held_out(engine, tmp_path):
    with stored(engine, pl.DataFrame(random_table(4, 1500, noise=1)), tmp_path) as source:
        options = {**source, "algorithm": "id3", "fetch_rows": 0, "max_depth": 6}
        model = id3gen.train(**options, folds=0)
        assert len(model.rules()) > 200 and int(re.search(r"(\d+) queries", model.summary())[1]) <= 6 + 7
        held_out = id3gen.train(**options, folds=2).held_out
    assert held_out.rows == 1500 and held_out.accuracy < 0.42


def test_the_commands_and_what_they_leave_out(run, tmp_path):
    with stored("postgres", pl.DataFrame(random_table(5)), tmp_path) as source:
        where = ["--db", source["db"].replace("postgres@", "postgres:hunter2@"), "--table", TABLE]
        code, model = run("compile", *where, "--lang", "sql"), run("train", *where, "-o", "m.json")
        assert "Body Mass (g)" in run("gains", *where).out and "passed" in run("verify", "m.json", *where).out
    assert "--db URL" in code.out and "hunter2" not in code.out + code.err + model.err + model_file.dumps(
        id3gen.load("m.json")
    )


def during_the_third_count(monkeypatch, action):
    batches, seen = Database.batches, []

    def intercepted(self, sql):
        seen.extend(re.findall("GROUPING SETS", sql))
        if len(seen) == 3:
            action(self.connection.info.backend_pid)
        return batches(self, sql)

    monkeypatch.setattr(Database, "batches", intercepted)


def test_one_snapshot_and_a_lost_connection(run, tmp_path, monkeypatch):
    frame = pl.DataFrame(random_table(6))
    with (
        stored("postgres", frame, tmp_path) as source,
        module("psycopg").connect(source["db"], autocommit=True) as other,
    ):
        with monkeypatch.context() as patch:
            during_the_third_count(
                patch, lambda pid: other.execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
            )
            ran = run(
                "train", "--db", source["db"], "--table", TABLE, "--fetch-rows", 0, "-o", "m.json", status=2
            )
        assert "PostgreSQL failed" in ran.err and not (tmp_path / "m.json").exists()
        during_the_third_count(monkeypatch, lambda pid: other.execute(f"DELETE FROM {QUOTED_TABLE}"))
        assert texts(id3gen.train(**source, fetch_rows=0, folds=0)) == texts(id3gen.train(frame, folds=0))


@pytest.mark.parametrize("others", [{}, {"b": ["u", "v"] * 30}], ids=["alone", "with another"])
@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_both_zeros_are_one_code(engine, others, tmp_path):
    frame = pl.DataFrame({"a": [0.0, -0.0, 1.0, 2.0] * 15, **others, "label": ["x", "x", "y", "z"] * 15})
    with stored(engine, frame, tmp_path) as source:
        model = id3gen.train(**source, algorithm="id3", folds=0, fetch_rows=0)
    assert texts(model) == texts(id3gen.train(frame, algorithm="id3", folds=0))


def test_duckdb_copies_the_rows_only_to_grow_a_tree(tmp_path, monkeypatch):
    copy_of, copies = DuckDatabase.copy_of, []
    monkeypatch.setattr(DuckDatabase, "copy_of", lambda *given: copies.append(copy_of(*given)) or copies[-1])
    with stored("duckdb", pl.DataFrame(random_table(0)), tmp_path) as source:
        id3gen.gains(**source, fetch_rows=0)
        assert not copies
        id3gen.train(**source, fetch_rows=0, folds=2, algorithm="id3", max_depth=2)
    (copy,) = copies
    assert not Path(re.search(r"'(.*)'", copy)[1]).exists()
