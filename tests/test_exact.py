"""Tables that are specifications are reproduced row for row."""

from itertools import product

import numpy as np
import pytest
from conftest import EXAMPLES
from samples import accuracy, random_table, rows_of

import id3gen


def truth_table(inputs, function):
    rows = list(product((0, 1), repeat=inputs))
    return {f"x{place}": [row[place] for row in rows] for place in range(inputs)} | {
        "y": [int(function(row)) for row in rows]
    }


def multiplexer(row):
    return row[2 * row[4] + row[5]]


@pytest.mark.parametrize(
    ("inputs", "function", "rules"),
    [(5, all, 6), (9, all, 10), (4, lambda row: sum(row) % 2, 16), (6, multiplexer, 8)],
    ids=["and of 5", "and of 9", "parity", "multiplexer"],
)
def test_a_complete_truth_table_gets_its_smallest_exact_tree_by_default(inputs, function, rules):
    table = truth_table(inputs, function)
    model = id3gen.train(table)
    assert accuracy(model, table) == 1 and len(model.rules()) == rules
    assert {rule.probability for rule in model.rules()} == {1}
    assert "reproduce every training row exactly" in model.summary()
    assert "no better than guessing" not in model.summary()


@pytest.mark.parametrize("seed", range(5))
def test_any_complete_truth_table_is_exact_by_default(seed):
    rng = np.random.default_rng(seed)
    rows = list(product("abc", [True, False], range(12), "uv"))
    table = dict(zip("pqrs", zip(*rows, strict=True), strict=True)) | {
        "y": rng.choice(list("xyz"), len(rows))
    }
    assert accuracy(id3gen.train(table, folds=0), table) == 1


def test_a_small_table_with_a_short_rule_is_exact_by_default():
    model = id3gen.train(EXAMPLES / "loan.csv")
    assert len(model.rules()) == 3 and "reproduce every training row exactly" in model.summary()


@pytest.mark.parametrize("exact", [False, True])
def test_a_truth_table_is_not_judged_by_rows_that_were_held_out(exact):
    summary = id3gen.train(truth_table(4, lambda row: sum(row) % 2), exact=exact).summary()
    assert "taken for a specification" in summary and "do not bear them out" not in summary


def test_the_advice_for_a_complete_table_of_noisy_labels_works():
    rng = np.random.default_rng(0)
    table = truth_table(6, lambda row: rng.integers(2))
    assert "add min_rows=2" in id3gen.train(table).summary()
    assert len(id3gen.train(table, min_rows=2).rules()) == 1


def test_a_limit_on_rules_still_holds_for_a_truth_table():
    assert len(id3gen.train(truth_table(6, multiplexer), max_rules=5).rules()) <= 5


@pytest.mark.parametrize("seed", range(3))
def test_exact_reproduces_any_table_in_fewer_rules_than_the_textbook(seed):
    table = random_table(seed, 300, noise=0.2)
    model = id3gen.train(table, exact=True, folds=0)
    assert accuracy(model, table) == 1
    assert len(model.rules()) < len(id3gen.train(table, algorithm="id3", folds=0).rules())


def test_exact_keeps_rules_when_retraining():
    table = random_table(0, 300, noise=0.2)
    old = id3gen.train(rows_of(table, range(290)), exact=True, folds=0)
    new = id3gen.train(table, previous=old, folds=0)
    assert accuracy(new, table) == 1
    assert len({rule.id for rule in old.rules()} & {rule.id for rule in new.rules()}) > 0.75 * len(
        old.rules()
    )


def test_exact_names_the_rows_that_contradict_each_other():
    with pytest.raises(id3gen.InputError, match=r"2 rows where x is b.*'no', 'yes'"):
        id3gen.train({"x": list("abb"), "y": ["no", "no", "yes"]}, exact=True)


@pytest.mark.parametrize("limit", [{"max_rules": 3}, {"max_depth": 2}, {"min_rows": 2}], ids=str)
def test_exact_names_the_limit_that_is_in_the_way(limit):
    with pytest.raises(id3gen.InputError, match=f"within `{next(iter(limit))}`"):
        id3gen.train(truth_table(5, all), exact=True, **limit)
