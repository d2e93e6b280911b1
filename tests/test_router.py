"""The vectorised router, against the reference definition, and through each interface that uses it."""

import random
from collections import Counter

import numpy as np
import polars as pl
import pytest
from conftest import module
from samples import balanced, random_table, random_tree, staircase, with_random_overrides

import id3gen
from id3gen.model.columns import Kind
from id3gen.score import router
from id3gen.text import tidy
from id3gen.verification.probes import probe_rows
from id3gen.verification.spellings import as_text


def mixed_rows(model, seed, count=300):
    """The probes' typed values, and new combinations of them."""
    rng, rows = random.Random(seed), list(map(model.schema.read, probe_rows(model)))
    # A file's reader would tidy a near miss into the category that it resembles.
    rows = [row for row in rows if all(tidy(each) == each for each in row.values() if isinstance(each, str))]
    return rows + [{name: rng.choice(rows)[name] for name in model.schema.column} for _ in range(count)]


def frame_of(model, rows, typed):
    def cells(column):
        if typed and column.kind.ordered:
            dtype = pl.Float64 if column.kind is Kind.NUMBER else pl.Date
            return pl.Series([row[column.name] for row in rows], dtype=dtype)
        return [as_text(column, row[column.name]) for row in rows]

    return {column.name: cells(column) for column in model.schema.columns}


def assert_routed_as_defined(model, rows, typed):
    id_of = dict(zip(model.leaves, (rule.id for rule in id3gen.rules(model)), strict=True))
    expected = [id_of.get(model.leaf_of_values(row)) for row in rows]
    assert (
        id3gen.predict(model, frame_of(model, rows, typed), outputs="rule", decimal="point")["rule"]
        == expected
    )


@pytest.mark.parametrize("seed", range(40))
def test_random_trees(seed, monkeypatch):
    monkeypatch.setattr(router, "_MOST_BLOCK_ROWS", 97)
    model = random_tree(seed, splits=seed)
    assert_routed_as_defined(model, mixed_rows(model, seed), typed=seed % 2)


@pytest.mark.parametrize("model", [staircase(101), balanced(300)], ids=["deep", "wide"])
def test_large_trees(model):
    assert_routed_as_defined(model, mixed_rows(model, 0), typed=True)


def test_narrow_number_types_are_widened_before_they_are_compared():
    model = id3gen.train({"x": [0.05, 0.15], "y": ["low", "high"]})
    for values in (np.array([0.1], np.float32), pl.Series([0.1], dtype=pl.Float32)):
        assert model.predict_table({"x": values}) == [model.predict({"x": np.float32(0.1)})] == ["high"]


@pytest.mark.parametrize("seed", range(4))
def test_the_learner_sends_rows_where_the_reference_does(seed):
    """It divides rows by bins, both to grow a tree and to replay an old one."""
    old, table = id3gen.train(random_table(seed), folds=0), random_table(seed + 10)
    rows = [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]
    for model in (id3gen.train(table, folds=0), id3gen.train(table, previous=old, folds=0)):
        counts = {leaf: model.tree.nodes[leaf].evidence.rows for leaf in model.tree.leaves}
        assert counts == Counter(map(model.leaf, rows))


def test_a_table_without_rows():
    model = id3gen.train(random_table(0), folds=0)
    assert model.predict_table({name: [] for name in model.schema.column}) == []


@pytest.mark.parametrize("seed", range(4))
def test_evaluate_and_diff_count_what_single_rows_give(seed):
    options = {"folds": 0, "unseen": "abstain", "algorithm": "id3", "max_depth": 3}
    old, new = (id3gen.train(random_table(seed + each, 60), **options) for each in (10, 20))
    table = random_table(seed, 200)
    rows = [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]
    assert id3gen.evaluate(old, table).confusion == Counter((row["label"], old.predict(row)) for row in rows)
    pairs = [(old.predict(row), new.predict(row)) for row in rows]
    result = id3gen.diff(old, new, table)
    assert result.flips == Counter(pair for pair in pairs if pair[0] != pair[1])
    assert sum(change.rows for change in result.changes) == result.flips.total() > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_table_of_one_row_goes_where_it_does_among_many(seed):
    model = with_random_overrides(random_tree(seed), seed)
    rows = mixed_rows(model, seed)[:30]
    for row in rows:
        assert_routed_as_defined(model, [row], typed=seed % 2)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_pandas_texts_are_read_as_a_list_of_them_is(dtype):
    cells = ["a\0b", "a\0c", "a", " a", "", None, "B"] * 9
    for column in (cells, [cell or "a" for cell in cells]):
        table = {"x": column, "y": [f"class {place % 7 // 2}" for place in range(len(cells))]}
        frame = module("pandas").DataFrame(table).astype({"x": dtype})
        expected = id3gen.train(table, algorithm="id3", folds=0)
        assert id3gen.train(frame, algorithm="id3", folds=0).rules() == expected.rules()
        assert expected.predict_table({"x": frame["x"].array}) == expected.predict_table(table)
        assert id3gen.predict(expected, frame).csv() == id3gen.predict(expected, table).csv()


@pytest.mark.parametrize("is_present", [lambda row: row % 4 == 0, lambda row: 1300 < row < 2700])
def test_gaps_in_most_rows_are_noticed_wherever_they_lie(is_present):
    model = id3gen.train({"x": [1.5, 2.5], "y": ["low", "high"]})
    cells = np.array([1.5 if is_present(row) else np.nan for row in range(4000)])
    assert "had no gaps in training" in id3gen.predict(model, {"x": cells}).notes[0]
