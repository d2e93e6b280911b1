"""The held-out estimate is what new rows would show."""

from datetime import date, timedelta

import numpy as np
import pytest
from conftest import sample
from samples import accuracy, ids, noise_table, priced_table, random_table, risky_table, rows_of

import id3gen
from id3gen.model import file as model_file


def customers(seed, count=300, months=6):
    """A customer's label never changes, and the inputs that recognise the customer say nothing of it."""
    rng = np.random.default_rng(seed)
    income, plan = rng.random(count).round(4), rng.choice(["basic", "plus"], count)
    stays = (plan == "plus") ^ (rng.random(count) < 0.3)
    table = {"customer_id": [f"C{each:05}" for each in range(count)], "income": income, "plan": plan}
    monthly = rows_of(table | {"stays": stays}, np.repeat(range(count), months))
    return {"calls": rng.integers(0, 100, count * months)} | monthly


def drifting(rows=1000):
    """The rule turns round for the last fifth of the days."""
    rng, days = np.random.default_rng(0), np.arange(rows) // 10
    x = rng.random(rows)
    return {
        "day": [date(2024, 1, 1) + timedelta(int(day)) for day in days],
        "x": x,
        "y": (x > 0.5) ^ (days >= 80),
    }


def test_copies_of_a_row_are_held_out_together():
    model = id3gen.train(rows_of(noise_table(0, 200), np.repeat(range(200), 5)))
    assert 0.4 < model.held_out.accuracy < 0.6 and "repeated rows kept together" in str(model.held_out)
    assert "memorised repeated rows" in model.summary()


def test_a_multiplied_table_is_seen_through_although_rows_repeat_by_chance_too():
    rng = np.random.default_rng(0)
    table = {name: rng.choice(list("abc"), 200) for name in "pqrstu"} | {"y": rng.choice(["v", "w"], 200)}
    held_out = id3gen.train(rows_of(table, np.repeat(range(200), 6))).held_out
    assert held_out.accuracy < 0.6 and held_out.has_copies


def test_an_id_that_seldom_repeats_does_not_hide_copies():
    table = rows_of(noise_table(0, 200), np.repeat(range(200), 5))
    held_out = id3gen.train({"order_id": [f"o{each % 980}" for each in range(1000)]} | table).held_out
    assert held_out.accuracy < 0.6 and held_out.has_copies


def test_rows_that_are_alike_by_chance_are_a_fair_test():
    rng = np.random.default_rng(0)
    shop = rng.integers(0, 20, 2000)
    held_out = id3gen.train({"shop": [f"s{each}" for each in shop], "y": shop % 2}).held_out
    assert held_out.accuracy == 1 and not held_out.has_copies


@pytest.mark.parametrize("options", [{}, {"group": "customer_id"}, {"ignore": "customer_id"}], ids=str)
def test_the_estimate_is_for_new_customers(options):
    model = id3gen.train(customers(0), **options)
    assert model.held_out.accuracy == pytest.approx(accuracy(model, customers(1, 3000, 1)), abs=0.07)
    assert (
        "for new values of 'customer_id'" in model.summary() and "customer_id" not in model.provenance.gains
    )


def test_customers_are_not_memorised():
    model = id3gen.train(customers(0), folds=0)
    assert (
        list(model.schema.column) == ["plan"] and "as much evidence as 300 separate rows" in model.summary()
    )
    assert sum(rule.rows for rule in model.rules()) == 1800


def test_groups_that_say_little_of_the_label_change_no_rule():
    table = risky_table(0)
    grouped = id3gen.train({"shop": np.arange(4000) % 12} | table, group="shop", folds=0)
    assert ids(grouped) == ids(id3gen.train(table, folds=0))


def test_the_customer_is_preferred_to_a_coarser_id():
    table = {"agent_id": np.random.default_rng(0).integers(0, 20, 600)} | customers(0, 100)
    assert id3gen.train(table, ignore="agent_id").held_out.group == "customer_id"


def test_an_ignored_column_that_names_someone_is_an_id():
    table = customers(0, 100)
    table = {"customer": [int(each[1:]) for each in table.pop("customer_id")]} | table
    assert id3gen.train(table, ignore="customer").held_out.group == "customer"


def test_holding_out_by_time_points_to_a_repeated_id():
    assert "add group='customer_id'" in id3gen.train(customers(0, 100), time="calls").summary()


def test_any_column_can_be_the_group():
    table = customers(0)
    table = {"site": [int(each[1:]) % 3 for each in table.pop("customer_id")]} | table
    model = id3gen.train(table, group="site")
    assert model.held_out.accuracy < 0.75 < id3gen.train(table, ignore="site").held_out.accuracy
    assert (model.held_out.rows, model.held_out.folds) == (1800, 3)


def test_the_latest_rows_are_held_out():
    model = id3gen.train(drifting(), time="day")
    assert model.held_out.accuracy < 0.05 and "the latest 200 rows by 'day'" in model.summary()
    assert list(model.schema.column) == ["x"] and sum(rule.rows for rule in model.rules()) == 1000


def test_rules_on_past_dates_are_pointed_out():
    assert (
        "2 of the 4 rules can never fire again once 'day' is past 2024-03-20"
        in id3gen.train(drifting()).summary()
    )


@pytest.mark.parametrize("options", [{}, {"group": "customer_id"}, {"time": "calls"}], ids=str)
def test_row_order_changes_no_estimate(options):
    table = customers(0, 60)
    shuffled = rows_of(table, np.random.default_rng(0).permutation(360))
    first, second = (model_file.dumps(id3gen.train(each, **options)) for each in (table, shuffled))
    assert first == second


def test_the_risk_measures_are_those_of_new_rows():
    model = id3gen.train(risky_table(0), cost=5)
    estimated, real = model.held_out.risk, id3gen.evaluate(model, risky_table(1, 20_000)).risk
    for measure in ("auc", "log_loss", "precision", "recall", "cost"):
        assert getattr(estimated, measure) == pytest.approx(getattr(real, measure), abs=0.06)
    assert f"AUC {estimated.auc:.3f}" in model.summary()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "same"}, "two groups or more"),
        ({"time": "x"}, "dates or numbers"),
        ({"time": "same"}, "only one"),
        ({"group": "x", "time": "x"}, "both `group` and `time`"),
        ({"group": "y", "target": "y"}, "both `target` and `group`"),
    ],
)
def test_bad_columns(options, message):
    with pytest.raises(id3gen.InputError, match=message):
        id3gen.train({"same": [1, 1], "x": ["u", "v"], "y": ["a", "b"]}, **options)


def test_the_confusion_matrix_and_the_bands_agree_with_the_other_figures():
    table = risky_table(0)
    held_out = id3gen.train(table, cost=5).held_out
    confusion, actual = held_out.confusion, [band.actual for band in held_out.bands]
    assert sum(confusion["bad"].values()) == (table["outcome"] == "bad").sum()
    assert (confusion["bad"]["bad"] + confusion["good"]["good"]) / 4000 == held_out.accuracy
    assert np.mean(actual) == pytest.approx(np.mean(table["outcome"] == "bad"), abs=1e-5)
    assert np.mean(actual[:2]) / np.mean(actual) == pytest.approx(held_out.risk.top_decile_lift, rel=1e-4)
    assert [band.predicted for band in held_out.bands] == pytest.approx(actual, abs=0.05)


@pytest.mark.parametrize(
    "table", [random_table(0, 1500), priced_table(0), risky_table(0)], ids=["classes", "number", "risk"]
)
def test_the_score_of_each_size_is_near_that_of_training_with_so_many_rules(table):
    by_size = id3gen.train(table).held_out.by_size
    assert [each.rules for each in by_size[:2]] == [1, 2]
    for each in sample(by_size[1:4], 1):
        real = id3gen.train(table, max_rules=each.rules).held_out
        assert each.score == pytest.approx(real.errors.r2 if real.errors else real.accuracy, abs=0.03)
        assert each.auc == pytest.approx(real.risk and real.risk.auc, abs=0.03)
