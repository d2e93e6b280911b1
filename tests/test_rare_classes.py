"""One tree ranks a rare class, and costs move only its labels."""

import re

import numpy as np
import pytest
from samples import risky_table

import id3gen


def risks(model):
    return [(rule.id, rule.risk) for rule in model.rules()]


def flagged(model):
    return [model.predict({"debt": debt, "region": region, "age": 40}) == "bad" for debt, region in SEGMENTS]


SEGMENTS = [(0.1, "east"), (0.9, "north"), (0.9, "east")]


def test_the_default_tree_finds_risks_that_tip_no_label():
    model = id3gen.train(risky_table(0, 10_000), folds=0)
    assert model.positive == "bad" and not any(flagged(model))
    assert sorted(rule.risk for rule in model.rules()) == pytest.approx([0.01, 0.1, 0.3], abs=0.02)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"cost": 4}, [False, False, True]),
        ({"cost": 20}, [False, True, True]),
        ({"balance": True}, [False, True, True]),
    ],
    ids=str,
)
def test_costs_move_labels_and_nothing_else(options, expected):
    table = risky_table(0)
    model = id3gen.train(table, folds=0, **options)
    assert flagged(model) == expected and risks(model) == risks(id3gen.train(table, folds=0))


def test_the_summary_gives_the_cost_that_flags_the_riskiest_rule():
    table = risky_table(0)
    summary = id3gen.train(table).summary()
    assert "never predicts 'bad'" in summary and "region is east" in summary and "no better" not in summary
    cost = int(re.search(r"cost=(\d+)", summary)[1])
    assert [any(flagged(id3gen.train(table, cost=each, folds=0))) for each in (cost - 1, cost)] == [
        False,
        True,
    ]


def test_the_other_class_can_be_the_positive_one():
    table = risky_table(0)
    bad, good = (id3gen.train(table, positive=label, folds=0).rules() for label in ("bad", "good"))
    assert [rule.risk for rule in good] == pytest.approx([1 - rule.risk for rule in bad], abs=2e-6)


def test_a_small_pure_leaf_is_not_certain():
    x = np.arange(400) / 4
    model = id3gen.train({"x": x, "y": (x > 98) | (np.random.default_rng(0).random(400) < 0.05)}, folds=0)
    smallest = min(model.rules(), key=lambda rule: rule.rows)
    assert (
        smallest.rows == smallest.correct < 10 and smallest.label is True and 0.5 < smallest.probability < 0.9
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [({"positive": "Bda"}, "'bad'"), ({"cost": 0}, "above 0"), ({"cost": float("nan")}, "above 0")],
)
def test_bad_options(options, message):
    with pytest.raises(id3gen.InputError, match=message):
        id3gen.train(risky_table(0, 100), **options)
