"""Why a row gets its answer."""

import json
import re

import pytest
from conftest import EXAMPLES, ROOT
from samples import priced_table, random_table, random_tree, time_tree, with_random_overrides

import id3gen
from id3gen.api.model import as_model
from id3gen.model.explanation import Explanation
from id3gen.model.rules import rules
from id3gen.verification.probes import probe_rows

PENGUINS = EXAMPLES / "penguins.csv"
TABLE = {
    "debt": [10, 20, 40, 50, 60, 80] * 10,
    "job": (["a"] * 6 + ["b"] * 6) * 5,
}
TABLE["y"] = [
    "bad" if debt > 45 and job == "a" else "good"
    for debt, job in zip(TABLE["debt"], TABLE["job"], strict=True)
]


def test_the_words():
    model = id3gen.train(TABLE, numeric="debt")
    assert re.fullmatch(
        r"y is bad because job is a and debt is 55.5 \(over 45\)\. The risk of bad is 100\.0%\. "
        r"This is rule r\w{8}, which was right for 15 of its 15 training rows\.",
        model.explain({"debt": "55.5", "job": "a"}),
    )
    assert "debt is missing (which goes with debt > 45)" in model.explain({"debt": None, "job": "a"})
    assert "job is new (which training never saw)" in model.explain({"debt": 70, "job": "new"})


def test_abstaining_and_overrides():
    policy = [{"name": "Huge", "when": [{"column": "debt", "above": 75}], "then": "bad"}]
    model = id3gen.train(TABLE, unseen="abstain", overrides=policy)
    assert model.explain({"debt": 50, "job": "new"}).endswith("job is new (which training never saw).")
    words = model.explain({"debt": 90, "job": "new"})
    assert words.startswith("y is bad because debt is 90 (over 75).")
    assert words.endswith('the override "Huge", which was right for 5 of its 10 training rows.')


def test_a_number():
    words = id3gen.train(priced_table(0)).explain({"size": 30, "zone": "a"})
    assert re.match(r"price is \d+.* because size is 30 \(at most 60\).*typically within \d", words)


@pytest.mark.parametrize("seed", range(12))
def test_the_row_meets_every_test_that_is_named(seed):
    model = as_model(with_random_overrides(time_tree(seed // 2) if seed % 2 else random_tree(seed), seed))
    rows, rule_of = probe_rows(model)[::7], rules(model)
    for row in rows:
        tests = Explanation(model, rule_of.get(model.leaf(row)), model.schema.read(row)).tests
        if rule := rule_of.get(model.leaf(row)):
            assert [test.condition for test in tests] == list(rule.conditions)
        assert tests and all(
            test.value in test.condition and str(test) in model.explain(row) for test in tests
        )


def test_a_table_is_explained_as_its_rows_are():
    table = random_table(0, blanks=0.2)
    model = id3gen.train(table, algorithm="id3")
    rows = (dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True))
    assert id3gen.explain(model, table).texts == list(map(model.explain, rows))


def test_the_command(run):
    run("train", PENGUINS, "-o", "m.json")
    everything, one = (
        run("explain", "m.json", PENGUINS).out,
        run("explain", "m.json", PENGUINS, "--row", 21).out,
    )
    assert everything.count("Row ") == 344 and one in everything
    assert f"> {one}" in (ROOT / "docs/inspecting.md").read_text()
    (fields,) = json.loads(run("explain", "m.json", PENGUINS, "--row", 1, "--format", "json").out)
    assert (fields["row"], fields["label"], fields["tests"][0]["value"]) == (1, "Adelie", "Torgersen")
    for row in (0, 345):
        assert "has 344 rows" in run("explain", "m.json", PENGUINS, "--row", row, status=2).err
