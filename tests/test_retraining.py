"""Retraining keeps the old rules unless the new rows clearly favour a change."""

import random

import numpy as np
import pytest
from samples import accuracy, as_csv, ids, random_table, risky_table, rows_of

import id3gen
from id3gen.learn.memory import MemoryCounter
from id3gen.model import file as model_file


def test_retraining_keeps_the_rules():
    table = random_table(5, 1500, noise=0.25)
    old, rng = id3gen.train(table, folds=0), random.Random(0)
    smaller = [rows_of(table, rng.sample(range(1500), 1400)) for _ in range(5)]
    assert all(ids(id3gen.train(each, previous=old, folds=0)) == ids(old) for each in smaller)
    assert any(ids(id3gen.train(each, folds=0)) != ids(old) for each in smaller)


@pytest.mark.parametrize("algorithm", ["compact", "id3"])
def test_retraining_follows_a_real_change(algorithm):
    table = random_table(6, 1500, noise=0, blanks=0)
    old = id3gen.train(table, folds=0, algorithm=algorithm)
    pairs = zip(table["label"], table["Body Mass (g)"], strict=True)
    changed = table | {"label": ["new" if label == "high" and mass > 70 else label for label, mass in pairs]}
    new = id3gen.train(changed, previous=old, folds=0)
    assert accuracy(new, changed) == 1 and new.provenance.algorithm == algorithm
    assert len(ids(new) & ids(old)) >= len(ids(old)) / 2


def test_retraining_survives_lost_columns_and_new_categories():
    table = random_table(7, 800)
    old = id3gen.train(table, folds=0, unseen="abstain", ignore="order")
    del table["since"]
    table["天气"] = ["雪" if sky == "雨" else sky for sky in table["天气"]]
    new = id3gen.train(table, previous=old, folds=0)
    assert None not in new.predict_table(table) and "order" not in new.schema.column
    assert model_file.loads(model_file.dumps(new)).tree.nodes == new.tree.nodes


@pytest.mark.parametrize("max_rules", [None, 5])
@pytest.mark.sampled
def test_wholly_new_rows_keep_most_rules(max_rules):
    kept, kept_by_chance, losses, test = [], [], [], random_table(99, 3000, noise=0)
    for seed in range(4):
        first, second = (random_table(2 * seed + half, 1200, noise=0.3) for half in (0, 1))
        old, fresh = (id3gen.train(each, max_rules=max_rules, folds=0) for each in (first, second))
        new = id3gen.train(second, previous=old, folds=0)
        assert len(new.rules()) <= (max_rules or 50) and sum(rule.rows for rule in new.rules()) == 1200
        kept.append(len(ids(new) & ids(old)) / len(ids(old)))
        kept_by_chance.append(len(ids(fresh) & ids(old)) / len(ids(old)))
        losses.append(accuracy(fresh, test) - accuracy(new, test))
    assert np.mean(kept) >= 0.75 > np.mean(kept_by_chance) and np.mean(losses) < 0.01


@pytest.mark.parametrize("max_rules", [None, 2])
@pytest.mark.parametrize(("column", "threshold"), [("x", 0.6), ("z", 0.5)], ids=["moved", "other column"])
def test_a_changed_rule_is_followed_through_noise(column, threshold, max_rules):
    rng = np.random.default_rng(0)

    def table(column, threshold, noise):
        inputs = {"x": rng.random(2000), "z": rng.random(2000)}
        return inputs | {"y": (inputs[column] > threshold) ^ (rng.random(2000) < noise)}

    old = id3gen.train(table("x", 0.5, 0.15), max_rules=max_rules, folds=0)
    new = id3gen.train(table(column, threshold, 0.15), previous=old, folds=0)
    assert accuracy(new, table(column, threshold, 0)) > 0.99 and len(new.rules()) <= 3


def test_a_tighter_limit_applies_to_the_old_rules():
    table = random_table(8, 1500)
    old = id3gen.train(table, folds=0)
    new = id3gen.train(table, previous=old, max_rules=4, folds=0)
    assert len(new.rules()) == 4 < len(old.rules())
    assert accuracy(new, table) >= accuracy(id3gen.train(table, max_rules=4, folds=0), table) - 0.01


def test_the_risk_stays_about_the_same_class_when_it_becomes_the_commoner():
    table = risky_table(0)
    bad, good = (np.flatnonzero(table["outcome"] == label) for label in ("bad", "good"))
    new = id3gen.train(rows_of(table, [*bad, *good[:100]]), previous=id3gen.train(table, folds=0), folds=0)
    assert new.positive == "bad"


def test_inherited_options_are_named_and_can_be_dropped(run, write):
    table = write(as_csv({"n": [2] * 300} | risky_table(0, 300)))
    run("train", table, "--weight", "n", "--max-rules", 3, "--increasing", "debt", "-o", "old.json")
    again = ["train", table, "--from", "old.json", "--count", "n", "-o", "new.json"]
    assert "options apply: --weight n, --max-rules 3, --increasing debt" in run(*again, status=2).err
    assert "options apply: --increasing debt." in run(*again, "--without", "weight,max-rules").err
    assert id3gen.load("new.json").provenance.options == {"count": "n", "increasing": ("debt",)}
    assert "no option 'cost' to drop" in run(*again, "--without", "cost", status=2).err


def test_a_new_cost_replaces_the_old_balance():
    old = id3gen.train(risky_table(0, 300), balance=True, folds=0)
    assert id3gen.train(risky_table(1, 300), previous=old, cost=5, folds=0).provenance.options == {"cost": 5}


def steps(count):
    """ID3 peels them off one at a time."""
    return {"size": [1.5 * step for step in range(count)], "label": ["ab"[step % 2] for step in range(count)]}


def rows_counted_in_retraining(monkeypatch, old, table):
    count, rows = MemoryCounter.count, []

    def counting(counter, nodes, only=None):
        rows.extend(node.stats.sum() for node in nodes)
        return count(counter, nodes, only)

    with monkeypatch.context() as patch:
        patch.setattr(MemoryCounter, "count", counting)
        new = id3gen.train(table, previous=old, folds=0)
    assert len(ids(new) & ids(old)) >= len(ids(old)) - 2
    return sum(rows)


def test_a_deep_tree_is_not_grown_again_from_each_of_its_nodes(monkeypatch):
    table, once = steps(200), 200 * 200 / 2
    old = id3gen.train(table, algorithm="id3", folds=0)
    assert rows_counted_in_retraining(monkeypatch, old, table) < 2 * once
    # No subtree above a contradiction is free of errors, so each of those has to meet a rival.
    last_again = {"size": [*table["size"], table["size"][-1]], "label": [*table["label"], "a"]}
    assert 2 * once < rows_counted_in_retraining(monkeypatch, old, last_again) < 25 * once
