"""Risks and probabilities in the rules, diffs, evaluations and the report."""

import json
import re

from samples import one_rule_each, save

import id3gen

LEAVES = [{"bad": 0, "good": 8}, ({"bad": 1, "good": 3}, "bad"), {"bad": 1, "good": 7}]
LOANS = one_rule_each(LEAVES, "bad", abstain=True)


def test_rules_show_their_risk(run):
    save(LOANS, "m.json")
    assert [rule["risk"] for rule in json.loads(run("rules", "m.json", "--format", "json").out)] == [
        0,
        0.25,
        0.125,
    ]
    assert re.search(r"correct +risk +rule\n\w+ +8 +100.0% +0.0% +if", run("rules", "m.json").out)
    assert '87.5%</td><td class="figure">12.5%</td>' in run("report", "m.json").out


def test_without_a_positive_class_there_is_no_risk(run):
    save(one_rule_each(LEAVES), "m.json")
    assert [rule.risk for rule in id3gen.rules("m.json")] == [None] * 3
    assert "risk" not in run("rules", "m.json").out + run("report", "m.json").out


def test_the_drawing_is_true_of_an_unlikely_label():
    box = re.search(r'<title>x is c1: 4 rows, (.*?)</title><rect [^>]*opacity="(.*?)"', id3gen.report(LOANS))
    assert box[1] == "bad with probability 25.0%" and float(box[2]) >= 0.2
