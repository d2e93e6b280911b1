"""The default learner and its limits."""

import math
import random

import numpy as np
import polars as pl
import pytest
from samples import accuracy, noise_table, random_table, rows_of

import id3gen
from id3gen.learn import grow
from id3gen.learn.thresholds import short_threshold
from id3gen.model import file as model_file
from id3gen.model.decimals import reads_alike_everywhere


@pytest.mark.parametrize(
    ("low", "high", "whole", "expected"),
    [
        (42.3, 42.5, False, 42.4),
        (42.3, 42.4, False, 42.35),
        (0.36, 0.403, False, 0.38),
        (3.0, 4.0, True, 3),
        (9.0, 100.0, True, 50),
        (-5.5, 4.0, False, 0),
        (1700000010.0, 1700000060.0, True, 1700000040),
        (1.0, math.nextafter(1, 2), False, 1),
        (1.2e308, 1.6e308, True, 1.4e308),
    ],
)
def test_thresholds_are_short(low, high, whole, expected):
    assert short_threshold(low, high, whole) == expected


def test_thresholds_stay_in_their_gap():
    rng = random.Random(0)
    for _ in range(3000):
        low = rng.choice([-1, 1]) * rng.random() * 10.0 ** rng.randint(-320, 308)
        high = max(min(low + abs(low) * 10.0 ** rng.randint(-17, 1), 1.7e308), math.nextafter(low, math.inf))
        assert low <= short_threshold(low, high, low % 1 == high % 1 == 0) < high


def test_thresholds_avoid_decimals_that_sqlite_misreads():
    assert not reads_alike_everywhere(0.022454)
    assert reads_alike_everywhere(short_threshold(0.022453, 0.022455, False))


def test_it_finds_the_rule_under_noise():
    model = id3gen.train(random_table(0, 2000, blanks=0))
    assert len(model.rules()) <= 12
    assert accuracy(model, random_table(1, 2000, noise=0, blanks=0)) > 0.99
    assert 0.9 < model.held_out.accuracy < 0.95


@pytest.mark.parametrize("seed", range(3))
def test_columns_that_tell_nothing_give_one_rule_and_say_so(seed):
    """Each row comes once with every label."""
    table = rows_of(random_table(seed, 200), list(range(200)) * 3) | {"label": sorted("abc" * 200)}
    model = id3gen.train(table, folds=0)
    assert len(model.rules()) == 1 and "no better than guessing" in model.summary()


@pytest.mark.parametrize("rows", [30, 300])
def test_noise_nearly_always_gives_one_rule(rows):
    sizes = [len(id3gen.train(noise_table(seed, rows), folds=0).rules()) for seed in range(40)]
    assert sizes.count(1) >= 36 and max(sizes) <= 6


def test_noise_is_not_taken_for_a_signal():
    model = id3gen.train(random_table(0, 3000, noise=1))
    assert len(model.rules()) == 1 and "no better than guessing" in model.summary()
    memorised = id3gen.train(random_table(0, 600, noise=1), algorithm="id3")
    assert memorised.held_out.accuracy < 0.45


@pytest.mark.parametrize("rows", [400, 60_000])
def test_it_finds_columns_that_tell_only_together(rows):
    bits = np.random.default_rng(0).integers(0, 2, (12, rows))
    table = {f"c{index}": column for index, column in enumerate(bits)} | {"y": bits[7] ^ bits[10]}
    model = id3gen.train(table, folds=0)
    assert (len(model.rules()), set(model.schema.column)) == (4, {"c7", "c10"})


def test_a_threshold_is_exact_although_numbers_are_binned():
    x = np.random.default_rng(0).integers(0, 10_000, 200_000) / 100
    model = id3gen.train({"x": x, "y": x > 37.123}, folds=0)
    assert [node.split.threshold for node in model.tree.nodes if node.split] == [37.125]


def test_missing_values_learn_their_branch():
    for label in "ab":
        model = id3gen.train(
            {"x": [1.5] * 30 + [9.5] * 10 + [None] * 10, "y": ["a"] * 30 + ["b"] * 10 + [label] * 10}
        )
        assert (len(model.rules()), model.predict({"x": None})) == (2, label)


def test_a_small_table_keeps_its_categories_apart():
    table = {"size": list("aaabbbcccddd"), "x": [0.5, 1.5, 2.5, 3.5] * 3, "y": list("nnnyyynnnyyy")}
    assert list(id3gen.train(table, folds=0).schema.column) == ["size"]


def test_thousands_of_categories():
    rng = np.random.default_rng(0)
    shop, x = rng.integers(0, 3000, 30_000), rng.random(30_000)
    table = {"shop": [f"s{each}" for each in shop], "x": x, "y": (x > 0.5) ^ (rng.random(30_000) < 0.2)}
    assert list(id3gen.train(table, folds=0).schema.column) == ["x"]
    model = id3gen.train(table | {"y": shop % 2})
    assert len(model.rules()) <= 12 and model.held_out.accuracy > 0.99


@pytest.mark.parametrize("algorithm", ["compact", "id3", "ranked"])
def test_limits(algorithm):
    table = random_table(2, 500)
    errors = []
    for most in (1, 2, 3, 5, 8):
        rules = id3gen.train(table, algorithm=algorithm, max_rules=most, folds=0).rules()
        assert len(rules) <= most and sum(rule.rows for rule in rules) == 500
        errors.append(sum(rule.rows - rule.correct for rule in rules))
    assert errors == sorted(errors, reverse=True) and errors[-1] < errors[0]
    assert (
        min(rule.rows for rule in id3gen.train(table, algorithm=algorithm, min_rows=30, folds=0).rules())
        >= 30
    )
    assert (
        sum(bool(n.split) for n in id3gen.train(table, algorithm=algorithm, max_depth=1, folds=0).tree.nodes)
        == 1
    )


@pytest.mark.parametrize("options", [{}, {"algorithm": "id3"}, {"weight": "w"}, {"balance": True}], ids=str)
@pytest.mark.sampled
def test_row_order_changes_no_byte(options):
    rng = random.Random(0)
    table = {"w": [rng.random() for _ in range(300)]} | random_table(3)
    shuffled = rows_of(table, rng.sample(range(300), 300))
    assert model_file.dumps(id3gen.train(table, **options)) == model_file.dumps(
        id3gen.train(shuffled, **options)
    )


def test_ties_go_to_the_commoner_class_and_then_to_text_order():
    table = {"c": list("uuvvv"), "y": list("abbbb")}
    assert id3gen.train(table, algorithm="id3").predict({"c": "u"}) == "b"
    assert id3gen.train({"c": list("uu"), "y": list("ba")}).predict({"c": "u"}) == "a"


def test_a_ranked_table_is_refused_as_soon_as_it_cannot_fit(monkeypatch):
    rng, levels = np.random.default_rng(0), []
    table = {f"x{number}": rng.choice(["a", "b"], 500) for number in range(61)}
    monkeypatch.setattr(grow, "MAX_NODES", 10_000)
    with pytest.raises(id3gen.InputError, match="limit of 10,000 nodes"):
        id3gen.train(table, algorithm="ranked", folds=0, progress=levels.append)
    assert len(levels) < 15
    assert id3gen.train(table, algorithm="ranked", folds=0, max_depth=20).rows == 500


@pytest.mark.parametrize("target", ["label", "amount"])
def test_any_number_of_cores_gives_the_same_bytes(monkeypatch, tmp_path, target):
    rng, rows = np.random.default_rng(0), 310_000
    size, kind = rng.gamma(3, 9, rows).round(2), rng.choice(list("abcde"), rows)
    amount = (size * (kind < "c") + rng.normal(0, 9, rows)).round(1)
    answers = {"label": np.where(amount > 20, "high", "low"), "amount": amount}
    pl.DataFrame({"size": size, "kind": kind, target: answers[target]}).write_csv(tmp_path / "rows.csv")
    results = set()
    for cores in (1, 3, 16):
        monkeypatch.setattr(pl, "thread_pool_size", lambda cores=cores: cores)
        model = id3gen.train(tmp_path / "rows.csv", folds=0)
        results.add((model.to_json(), id3gen.predict(model, tmp_path / "rows.csv").csv()))
    assert len(results) == 1


def test_many_narrow_bands_get_a_rule_each_however_the_work_is_divided(monkeypatch):
    rng = np.random.default_rng(0)
    table = {name: rng.uniform(0, 150, 4000).round(3) for name in ("a", "b", "c", "d", "e", "f")}
    table["label"] = [f"band {int(size)}" for size in table["a"]]
    model = id3gen.train(table, folds=0)
    assert accuracy(model, table) == 1 and len(model.rules()) == 150
    monkeypatch.setattr("id3gen.learn.features._GROUP_CELLS", 10**9)
    assert id3gen.train(table, folds=0).tree == model.tree


def test_exact_cuts_are_the_same_in_batches_of_any_size(monkeypatch):
    monkeypatch.setattr("id3gen.learn.tuning.MOST_UNBINNED_ROWS", 0)
    table = random_table(0, 600)
    model = id3gen.train(table, folds=0)
    monkeypatch.setattr("id3gen.learn.refine.BATCH_CELLS", 50)
    assert id3gen.train(table, folds=0).tree == model.tree
