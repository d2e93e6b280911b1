"""The textbook algorithms, against published figures and a naive reference."""

import json
import math
import random
import re
from collections import Counter

import pytest
from conftest import EXAMPLES
from samples import random_table

import id3gen

BITS = "a0,a1,a2,a3,label / 0,0,0,0,1 / 0,0,0,1,1 / 0,0,1,0,0 / 1,0,1,1,1 / 0,1,0,0,0 / 0,1,0,1,1 / 1,1,1,0,0 / 0,1,1,1,1 / 0,1,0,1,1"  # noqa: E501


def test_loan_gains(run):
    result = json.loads(run("gains", EXAMPLES / "loan.csv", "--format", "json").out)
    assert result["entropy"] == pytest.approx(0.971, abs=0.001)
    assert [each["name"] for each in result["columns"]] == ["owns_house", "credit", "has_job", "age"]
    assert [each["gain"] for each in result["columns"]] == pytest.approx(
        [0.420, 0.363, 0.324, 0.083], abs=0.001
    )


def test_first_watermelon_gain_from_its_class_counts():
    counts = {"green": (3, 3), "black": (4, 2), "white": (1, 4)}
    rows = [
        (colour, label)
        for colour, pair in counts.items()
        for label, n in zip("yn", pair, strict=True)
        for _ in range(n)
    ]
    result = id3gen.gains(dict(zip(("colour", "good"), zip(*rows, strict=True), strict=True)))
    assert (result["entropy"], result["columns"][0]["gain"]) == pytest.approx((0.998, 0.108), abs=0.001)


@pytest.mark.parametrize("algorithm", ["compact", "id3"])
def test_the_loan_tree(algorithm):
    rules = id3gen.train(EXAMPLES / "loan.csv", algorithm=algorithm).rules()
    found = {
        (tuple(c.column for c in rule.conditions), rule.label, rule.rows, rule.correct) for rule in rules
    }
    both = ("owns_house", "has_job")
    assert found == {(both[:1], "yes", 6, 6), (both, "yes", 3, 3), (both, "no", 6, 6)}


def test_the_default_fits_a_tiny_table_that_a_few_rules_explain():
    rows = [(sky, wind, wet) for sky in ("sun", "cloud", "rain") for wind in "uv" for wet in "pq"]
    labels = [
        "go" if sky == "cloud" or (wet == "p" if sky == "sun" else wind == "u") else "stay"
        for sky, wind, wet in rows
    ]
    table = dict(zip(("sky", "wind", "wet"), zip(*rows, strict=True), strict=True)) | {"y": labels}
    model = id3gen.train(table)
    assert (model.predict_table(table), len(model.rules())) == (labels, 5)


def test_ranked_answers_only_what_it_has_seen(write):
    model = id3gen.train(write(BITS), algorithm="ranked", unseen="abstain")
    assert {tuple(c.column for c in rule.conditions) for rule in model.rules()} == {("a3", "a2", "a0", "a1")}
    assert model.predict_table(write(BITS)) == list("110101011")
    assert model.predict({"a0": 1, "a1": 0, "a2": 0, "a3": 0}) is None
    assert model.predict({"a0": 1.0, "a1": 0, "a2": 1, "a3": "1"}) == "1"


def test_ranked_cuts_a_number_once(write):
    model = id3gen.train(
        write("c,x,y / u,1.5,a / u,2.5,a / u,7.5,b / v,1.5,c / v,2.5,c / w,8.5,c"),
        algorithm="ranked",
        unseen="abstain",
    )
    assert {node.split.threshold for node in model.tree.nodes if node.split and node.split.column == "x"} == {
        5.0
    }
    assert [model.predict({"c": "v", "x": x}) for x in (0, 9)] == ["c", None]


def test_whole_numbers_are_codes_unless_named_numeric(write):
    path = write("x,y / 1,a / 2,b / 3,b")
    assert len(id3gen.train(path, algorithm="id3").rules()) == 3
    assert len(id3gen.train(path, algorithm="id3", numeric="x").rules()) == 2


def entropy(rows):
    return -sum(n / len(rows) * math.log2(n / len(rows)) for n in Counter(row[-1] for row in rows).values())


def partitions(rows, column):
    values = sorted({row[column] for row in rows})
    if isinstance(values[0], float):
        return [
            [[r for r in rows if (r[column] <= cut) == side] for side in (True, False)] for cut in values[:-1]
        ]
    return [[[row for row in rows if row[column] == value] for value in values]] * (len(values) > 1)


def naive_id3(rows, path=()):
    """Each leaf as the columns on its path and its rows."""
    best, best_gain = None, -1
    for column in range(len(rows[0]) - 1) if entropy(rows) else ():
        for parts in partitions(rows, column):
            gain = entropy(rows) - sum(len(part) / len(rows) * entropy(part) for part in parts)
            if gain > best_gain + 1e-9:
                best, best_gain = (column, parts), gain
    if not best:
        return [(sorted(set(path)), sorted(rows))]
    return [leaf for part in best[1] for leaf in naive_id3(part, (*path, f"c{best[0]}"))]


@pytest.mark.parametrize("seed", range(60))
def test_id3_agrees_with_the_naive_reference(seed):
    rng = random.Random(seed)
    domains = [
        rng.choice([["u", "v"], ["p", "q", "r", ""], [0.5, 1.5, 2.25, 7.5, 9.5]])
        for _ in range(rng.randint(1, 5))
    ]
    rows = [(*map(rng.choice, domains), rng.choice("abc"[: 2 + seed % 2])) for _ in range(rng.randint(2, 70))]
    names = [f"c{index}" for index in range(len(domains))]
    model = id3gen.train(
        dict(zip([*names, "y"], zip(*rows, strict=True), strict=True)), algorithm="id3", folds=0
    )
    members = {leaf: [] for leaf in model.tree.leaves}
    for row in rows:
        members[model.leaf(dict(zip(names, row, strict=False)))].append(row)
    columns = [sorted(condition.column for condition in rule.conditions) for rule in model.rules()]
    assert sorted(zip(columns, map(sorted, members.values()), strict=True)) == sorted(naive_id3(rows))


def test_id3_goes_through_zero_gain(write):
    path = write("p,q,y / 0,0,a / 0,1,b / 1,0,b / 1,1,a")
    assert id3gen.train(path, algorithm="id3").predict_table(path) == list("abba")


def second_level(steps):
    return [column["gain"] for column in steps[1]["columns"]]


def test_the_steps_of_the_loan_table(run):
    steps = json.loads(run("gains", EXAMPLES / "loan.csv", "--steps", "--format", "json").out)["steps"]
    assert (steps[1]["path"], steps[1]["classes"]) == (["owns_house is no"], {"no": 6, "yes": 3})
    assert second_level(steps) == pytest.approx([0.251, 0.918, 0.474], abs=0.001)
    assert [step["choice"] for step in steps] == ["owns_house", "has_job", None, None, None]
    text = run("gains", EXAMPLES / "loan.csv", "--steps").out
    assert re.search(r"has_job +is no +6 +no: 6 +0.000 +0.000 +0.918 +1.000", text) and "A blank" in text


def test_the_watermelon_gains_under_a_clear_texture_from_their_class_counts():
    """Each column lists the values of the 7 good melons, and then those of the 2 bad ones."""
    values = ["aaabbbc" + "ab", "aaaaabb" + "bc", "aabbbbb" + "bc", "aaaaabb" + "bc", "aaaaaab" + "bb"]
    table = {f"x{place}": [*each, *each[:8]] for place, each in enumerate(values)}
    table |= {"texture": ["clear"] * 9 + ["other"] * 8, "good": ["y"] * 7 + ["n"] * 10}
    steps = id3gen.gains(table, steps=True)["steps"]
    assert steps[1]["path"] == ["texture is clear"]
    assert second_level(steps) == pytest.approx([0.043, 0.458, 0.331, 0.458, 0.458], abs=0.001)


def bits(counts):
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts if count)


@pytest.mark.parametrize("seed", range(4))
def test_the_steps_add_up_and_lead_to_the_id3_tree(seed):
    table = random_table(seed, 80, blanks=0.15)
    steps = id3gen.gains(table, steps=True)["steps"]
    nodes = id3gen.train(table, algorithm="id3", folds=0).tree.nodes
    for step, node in zip(steps, nodes, strict=True):
        rows = sum(step["classes"].values())
        assert (step["choice"], rows) == (node.split and node.split.column, node.evidence.rows)
        assert step["choice"] or step["label"] == node.label
        gains = {}
        for column in step["columns"]:
            counts = [list(branch["classes"].values()) for branch in column["branches"]]
            assert list(map(sum, zip(*counts, strict=True))) == list(step["classes"].values())
            gains[column["name"]] = step["entropy"] - sum(sum(each) / rows * bits(each) for each in counts)
            assert column["gain"] == pytest.approx(gains[column["name"]], abs=1e-9)
            assert column["gain_ratio"] == pytest.approx(column["gain"] / bits(list(map(sum, counts))))
        assert not gains or gains[step["choice"]] == pytest.approx(max(gains.values()), abs=1e-9)


def test_the_steps_say_where_blanks_went_and_can_stop_early(run, write):
    path = write("x,c,y / 1.5,a,p / 2.5,a,p / ,,q / 7.5,b,q / 8.5,a,q / 9.5,a,p")
    text = run("gains", path, "--steps", "--max-depth", 1).out
    assert "> 5 (or missing)" in text and "is missing" in text and "as deep as was asked" in text
    assert "about classes" in run("gains", EXAMPLES / "houses.csv", "--steps", status=2).err
