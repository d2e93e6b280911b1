"""A model file that was edited by hand shows only the evidence that still holds."""

import json
import random
from pathlib import Path

import pytest
from conftest import EXAMPLES, sample
from samples import random_table

import id3gen

PENGUINS = EXAMPLES / "penguins.csv"
POLICY = [{"name": "Rain", "when": [{"column": "天气", "in": ["雨"]}], "then": "mid"}]


def edited(model, edit, **formatting):
    document = json.loads(model.to_json())
    edit(document)
    Path("m.json").write_text(json.dumps(document, **formatting))
    return id3gen.load("m.json")


def random_edit(rng, document):
    nodes = document["tree"]["nodes"]
    node, kind = rng.choice(nodes), rng.choice(["node", "node", "node", "override", "marker"])
    if kind == "override":
        document["overrides"][0]["when"][0]["in"].append("晴")
    elif kind == "marker":
        mass = next(each for each in document["schema"]["columns"] if each["kind"] == "number")
        mass["missing"].append("61.2")
    elif "split" not in node:
        node["value"] = {"label": min({"low", "mid", "high"} - {node["value"]["label"]}), "probability": 1}
    elif isinstance(node["split"].get("threshold"), float):
        node["split"]["threshold"] += 5
    else:
        node["split"]["branches"].reverse()
        node["split"]["missing"] = node["split"]["fallback"] = 0


@pytest.mark.parametrize("seed", sample(range(20), 8))
def test_every_count_that_is_shown_is_true(run, seed):
    table = random_table(seed % 2, 500)
    model = edited(
        id3gen.train(table, overrides=POLICY, folds=2), lambda each: random_edit(random.Random(seed), each)
    )
    scored = id3gen.predict(model, table, outputs="rule")["rule"]
    for rule in model.rules():
        labels = [label for label, id in zip(table["label"], scored, strict=True) if id == rule.id]
        assert (rule.rows, rule.correct) in [(None, None), (len(labels), labels.count(rule.label))]
    assert model.held_out is None and None in [rule.rows for rule in model.rules()]
    assert "edited by hand" in run("rules", "m.json").out and "edited by hand" in id3gen.compile(model)
    model.save("again.json")
    assert id3gen.load("again.json") == model


def relabel_the_last_rule(document):
    document["tree"]["nodes"][-1]["value"] = {"label": "Gentoo", "probability": 1}


def test_the_other_rules_keep_their_counts(run):
    model = id3gen.train(PENGUINS)
    rows = [rule.rows for rule in edited(model, relabel_the_last_rule).rules()]
    assert rows == [rule.rows for rule in model.rules()[:-1]] + [None]


@pytest.mark.parametrize(
    ("table", "key", "figures"),
    [(PENGUINS, "weights", {"Adelie": 1}), (EXAMPLES / "houses.csv", "moments", {"mean": 1, "error": 1})],
)
def test_evidence_that_was_itself_edited_is_dropped(run, table, key, figures):
    model = edited(
        id3gen.train(table), lambda each: each["tree"]["nodes"][0]["evidence"][key].update(figures)
    )
    assert model.rows is None and model.held_out is None


def test_the_report_and_the_drawings_claim_nothing_of_an_edited_rule(run):
    def relabel(document):
        document["tree"]["nodes"][-1]["value"]["label"] = "no"

    edited(id3gen.load(EXAMPLES / "churn/churn.json"), relabel)
    assert run("rules", "m.json", "--format", "tree").out.endswith("support_calls > 3 → no\n")
    page = run("report", "m.json").out
    assert "edited by hand" in page and "segments hold" not in page and "held-out accuracy" not in page


def test_formatting_is_no_edit(run):
    model = id3gen.train(random_table(0), overrides=POLICY)
    assert edited(model, lambda document: None, indent=4, sort_keys=True) == model
    Path("m.json").write_text(
        model.to_json().replace(".0,", ",").replace(".0}", "}").replace("\n", "\r\n"), encoding="utf-8"
    )
    assert id3gen.load("m.json") == model


def test_retraining_says_what_it_undoes(run):
    model = id3gen.train(PENGUINS)
    model.save("whole.json")
    assert "edited" not in run("train", PENGUINS, "--from", "whole.json").err
    last = edited(model, relabel_the_last_rule).rules()[-1]
    summary = run("train", PENGUINS, "--from", "m.json").err
    assert "Retraining undoes 1 of the 1 rule" in summary and f"No longer true: {last}." in summary


def test_retraining_says_when_an_edit_stands(run):
    def move_a_threshold(document):
        document["tree"]["nodes"][1]["split"]["threshold"] += 0.5

    edited(id3gen.train(PENGUINS), move_a_threshold)
    assert "The edited rules keep their answers" in run("train", PENGUINS, "--from", "m.json").err


def test_the_seals_of_a_saved_file_still_fit():
    model = id3gen.load(EXAMPLES / "churn" / "churn.json")
    assert model.held_out and all(node.evidence for node in model.nodes)
