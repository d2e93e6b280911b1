"""Telling new rows from the training rows, without labels."""

import json
import math

import numpy as np
import pytest
from conftest import ROOT, module
from samples import as_csv, priced_table, random_table, risky_table, rows_of

import id3gen
from id3gen.review.stability import stability_index


def unlabelled(seed, rows=2000, **changes):
    table = risky_table(seed, rows)
    del table["outcome"]
    return table | {name: change(table[name]) for name, change in changes.items()}


@pytest.fixture(scope="module")
def model():
    return id3gen.train(risky_table(0), cost=5, folds=0)


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        ({}, 0, "No drift in 2,000 rows"),
        ({"debt": lambda debt: debt * 60}, 1, "column 'debt'"),
        ({"debt": lambda debt: debt / 2}, 1, "column 'debt'"),
        ({"debt": lambda debt: [None] * len(debt)}, 1, "column 'debt'"),
        ({"region": lambda region: [None] * len(region)}, 1, "column 'region'"),
        ({"region": np.char.upper}, 1, "column 'region'"),
    ],
)
def test_the_command(run, write, model, changes, status, words):
    model.save("m.json")
    data = write(as_csv(unlabelled(1, **changes)))
    assert words in run("drift", "m.json", data, status=status).out.splitlines()[0]
    assert json.loads(run("drift", "m.json", data, "--fail-above", 1000, "--format", "json").out)["passed"]


def test_the_shares_and_rates_are_true(model):
    table = unlabelled(1, region=lambda region: ["west"] * 200 + [None] * 100 + list(region[300:]))
    result, scored = id3gen.drift(model, table), id3gen.predict(model, table, outputs="label,rule")
    assert [shares for _, shares in result.rules] == [
        (rule.rows / 4000, scored["rule"].count(rule.id) / 2000) for rule in model.rules()
    ]
    assert result.answers["bad"] == (
        model.predict_table(risky_table(0)).count("bad") / 4000,
        scored["label"].count("bad") / 2000,
    )
    assert result.columns[1][2:] == (0, 0.05, 0.1)


def test_the_index_is_the_usual_one_for_large_samples():
    usual = (0.3 - 0.5) * math.log(0.3 / 0.5) + (0.7 - 0.5) * math.log(0.7 / 0.5)
    assert stability_index([5e6, 5e6], [3e6, 7e6]) == pytest.approx(usual, abs=1e-6)


@pytest.mark.parametrize("algorithm", ["compact", "id3"])
def test_fresh_samples_pass_whatever_their_size(algorithm):
    model = id3gen.train(random_table(0, 1000), algorithm=algorithm, folds=0)
    for seed, rows in enumerate([50, 100, 300, 3000], 1):
        assert id3gen.drift(model, random_table(seed, rows)).passed


def test_an_override_that_has_stopped_firing_is_named():
    policy = [{"name": "Teens", "when": [{"column": "age", "at_most": 19}], "then": "good"}]
    model = id3gen.train(risky_table(0), overrides=policy, folds=0)
    assert "no longer" not in repr(id3gen.drift(model, unlabelled(1)))
    result = id3gen.drift(model, unlabelled(1, age=lambda age: age + 2))
    assert "This rule no longer takes any row: Teens" in repr(result)


def test_one_row_is_too_few_to_tell(model):
    assert "With only 1 row" in id3gen.drift(model, unlabelled(1, rows=1)).notes[-1]


def test_a_column_that_is_mostly_zero():
    rng = np.random.default_rng(0)
    gains = np.where(rng.random(8000) < 0.93, 0, rng.integers(1, 9999, 8000))
    model = id3gen.train({"gain": gains, "y": np.where(gains > 0, "a", "b")}, folds=0)
    assert id3gen.drift(model, {"gain": gains * 1000}).columns[0].psi > 0.25


def test_a_number_and_its_mean():
    model, table = id3gen.train(priced_table(0), folds=0), priced_table(1)
    assert id3gen.drift(model, table).passed
    result = id3gen.drift(model, table | {"size": table["size"] / 10})
    assert not result.passed and "and is now 100" in repr(result)


def test_counts_stand_for_rows_in_training_and_after(write):
    table = {"size": list(range(40)), "n": [1000] * 20 + [1] * 20, "y": ["a"] * 10 + ["b"] * 30}
    model = id3gen.train(table, count="n", folds=0)
    expanded = rows_of(table, np.repeat(range(40), table["n"]))
    assert id3gen.drift(model, table).psi == id3gen.drift(model, {"size": expanded["size"]}).psi == 0
    assert not id3gen.drift(model, {"size": table["size"] * 5}).passed
    module("duckdb")
    assert (
        id3gen.train(write(as_csv(table)), count="n", folds=0, engine="duckdb").provenance == model.provenance
    )


def test_a_model_of_version_1_is_compared_by_its_rules():
    path = ROOT / "tests/models/version-1.json"
    result = id3gen.drift(path, {name: [None] * 50 for name in id3gen.load(path).schema.cells})
    assert not result.passed and {column.psi for column in result.columns} == {None}
