"""Rules, diffs and evaluations."""

import json
import random
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from conftest import EXAMPLES, module
from samples import NAMES, balanced, checked, node_of, random_column, random_tree, relabelled, save

import id3gen
from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import Range
from id3gen.model.rules import rules
from id3gen.model.tree import ABOVE, AT_MOST, Split
from id3gen.review.blocks import lay_out
from id3gen.review.changes import find_changes
from id3gen.review.diff import Diff
from id3gen.review.shared_columns import shared_columns
from id3gen.verification.probes import probe_rows


def test_bounds_are_merged_and_missing_values_placed():
    ages = [20, 25, 35, 40, 40, 50, 50, 55, None]
    model = id3gen.train({"age": ages, "y": list("aabbbcccb")}, algorithm="id3", numeric="age")
    assert list(map(str, model.rules())) == [
        "if age <= 30 then a",
        "if 30 < age <= 45 (or missing) then b",
        "if age > 45 then c",
    ]
    assert model.rules()[1].fields()["conditions"] == [
        {"column": "age", "above": 30, "at_most": 45, "missing": True}
    ]


def test_rules_mention_missing_values_only_where_training_had_gaps(run, write):
    rows = ["1.5,u,a"] * 3 + ["3.5,u,b"] * 5 + ["3.5,v,c"] * 2 + ["3.5,w,c"]
    shown = run("rules", write("x,c,y / " + " / ".join(rows))).out
    assert "(or" not in shown and shown.count("the branch with the most training rows") == 1
    shown = run("rules", write("x,c,y / " + " / ".join([*rows, ",u,a"]))).out
    assert "x <= 2.5 (or missing)" in shown and shown.count("(or") == 1
    weighted = write("x,w,y / 1.5,1,a / 1.5,1,a / 3.5,9,b")
    assert "most training weight" in run("rules", weighted, "--weight", "w", "--algorithm", "id3").out


@pytest.mark.parametrize("seed", range(10))
def test_each_row_meets_the_rule_of_its_leaf_and_no_other(seed):
    tree = random_tree(seed)
    by_leaf = rules(tree)
    for row in map(tree.schema.read, probe_rows(tree)):
        met = [
            leaf
            for leaf, rule in by_leaf.items()
            if all(row[each.column] in each for each in rule.conditions)
        ]
        assert met == [leaf for leaf in [tree.tree.leaf(row)] if leaf is not None]


def test_a_rule_keeps_its_id_when_others_change():
    before = id3gen.train(
        {"c": list("uuuvvw"), "x": [1.5, 1.5, 2.5, 1.5, 2.5, 1.5], "y": list("aaabbc")}, algorithm="id3"
    )
    after = id3gen.train(
        {"c": list("uuuuvvw"), "x": [1.5] * 5 + [2.5, 1.5], "y": list("aaaabdc")}, algorithm="id3"
    )
    kept = {rule.id for rule in before.rules()} & {rule.id for rule in after.rules()}
    assert [rule.label for rule in after.rules() if rule.id in kept] == ["a", "c"]


def assert_exact(old, new, rows):
    columns = shared_columns(old.schema, new.schema)
    changes = find_changes(old, new, columns)
    for row in rows:
        values = {name: column.read(row[name]) for name, column in columns.items()}
        pair = old.predict(row), new.predict(row)
        holding = [each for each in changes if all(values[name] in met for name, met in each.region.items())]
        assert [(each.old, each.new) for each in holding] == ([] if pair[0] == pair[1] else [pair])
    return changes


@pytest.mark.parametrize("seed", range(25))
def test_regions_hold_exactly_the_rows_that_changed(seed):
    rng = random.Random(seed)
    columns = [random_column(rng, name) for name in rng.sample(NAMES, 3)]
    old, new = (random_tree(seed + offset, 10, columns, list("abc")) for offset in (0, 1000))
    rows = probe_rows(old) + probe_rows(new)
    mixed = [{column.name: rng.choice(rows)[column.name] for column in columns} for _ in range(300)]
    changes = assert_exact(old, new, rows + mixed)
    assert changes and not any(can_be_joined(*pair) for pair in combinations(changes, 2))


def can_be_joined(first, second):
    if (first.old, first.new, first.region.keys()) != (second.old, second.new, second.region.keys()):
        return False
    different = [name for name in first.region if first.region[name] != second.region[name]]
    return len(different) == 1 and first.region[different[0]].union(second.region[different[0]]) is not None


def test_the_work_on_a_chain_of_tests_follows_its_length(monkeypatch):
    def work_on(steps):
        sizes, calls = [1.5 * step for step in range(steps)], []
        old, new = (
            id3gen.train({"x": sizes, "y": list(labels * (steps // 2))}, algorithm="id3", folds=0)
            for labels in ("ab", "ba")
        )
        with monkeypatch.context() as patch:
            for name in ("__and__", "union"):
                method = getattr(Range, name)
                patch.setattr(Range, name, lambda *given, method=method: calls.append(1) or method(*given))
            id3gen.diff(old, new)
            id3gen.compile(old)
            probe_rows(old)
        return len(calls)

    assert work_on(400) < 5 * work_on(100)


def test_regions_where_a_column_is_read_differently():
    table = {"x": [1, 2, 3, 3, 999], "y": list("abbbb")}
    models = [id3gen.train(table, algorithm="id3", **each) for each in ({}, {"numeric": "x"})]
    models.append(id3gen.train({"x": [1, 2, 2, 999], "y": list("abba")}, missing=999))
    for old, new in ((0, 1), (1, 2), (2, 0)):
        assert assert_exact(models[old], models[new], [{"x": x} for x in (0, 1, 1.5, 2, 3, 998, 999, None)])


def test_other_shapes_that_always_agree_are_equal(run):
    def both(first, second):
        splits = [
            node_of("a", split=Split(name, ((AT_MOST,), (ABOVE,)), 0, 0, 5.0)) for name in (first, second)
        ]
        low, high = node_of("a"), node_of("b")
        return checked(
            [splits[0], low, splits[1], low, high], [Column(name, Kind.NUMBER) for name in "pq"], "ab"
        )

    save(both("p", "q"), "old.json")
    save(both("q", "p"), "new.json")
    assert "equal" in run("diff", "old.json", "new.json").out


def test_diff_with_data(run, write):
    run("train", write("x,y / 1.5,a / 3.5,b / 5.5,b / 5.5,b"), "-o", "old.json")
    run("train", write("x,y / 1.5,a / 3.5,a / 5.5,b / 5.5,b / 5.5,b"), "-o", "new.json")
    result = json.loads(
        run("diff", "old.json", "new.json", "--data", "data.csv", "--format", "json", status=1).out
    )
    assert (result["rows_changed"], result["accuracy_before"], result["accuracy_after"]) == (1, 0.8, 1)
    assert [(each["text"], each["old"], each["new"], each["rows"]) for each in result["regions"]] == [
        ("2.5 < x <= 4.5", "b", "a", 1)
    ]


def test_a_large_diff_fits_a_pull_request_comment():
    old = balanced(1500)
    new = relabelled(old, lambda index, label: "abcde"[index % 4])
    text = lay_out(Diff(old, new).blocks(), "markdown")
    assert len(text) < 65_536 and "smaller regions not shown" in text


def test_evaluate(run, write):
    run("train", EXAMPLES / "loan.csv", "-o", "m.json")
    data = write("has_job,owns_house,approve / no,yes,yes / no,yes,no / no,no,NO / no,no,no / yes,no,")
    result = json.loads(run("evaluate", "m.json", data, "--format", "json").out)
    assert [result[key] for key in ("rows", "unlabelled", "accuracy", "baseline")] == [4, 1, 0.75, 0.75]
    assert result["classes"][1] == {"label": "yes", "rows": 1, "precision": 0.5, "recall": 1}
    assert result["confusion"] == {"no": {"no": 2, "yes": 1}, "yes": {"no": 0, "yes": 1}}
    assert [rule["text"] for rule in result["worse_rules"]] == ["if owns_house is yes then yes"]
    assert re.search(r"yes +1 +50.0% +100.0%", run("evaluate", "m.json", data).out)


def test_text_stays_text_in_markdown(run, awkward):
    parser = module("markdown_it").MarkdownIt("commonmark").enable(["table", "strikethrough"])
    table, _ = run("rules", awkward, "--format", "markdown").out.split("\n\n")
    page = ElementTree.fromstring(parser.render(table))
    assert {element.tag for element in page.iter()} <= {"table", "thead", "tbody", "tr", "th", "td", "code"}
    assert ["".join(row[3].itertext()) for row in page.find("tbody")] == list(
        map(str, id3gen.load(awkward).rules())
    )
