"""The model file: what format 2 holds, and that version 1 opens whole."""

import json
import re
from datetime import date
from pathlib import Path

import polars as pl
import pytest
from conftest import EXAMPLES
from samples import random_table, random_tree

import id3gen
from id3gen.model import file as model_file

MODELS = Path(__file__).parent / "models"
"""These files are never regenerated: every later release has to open them."""


def written_by_version_1(name):
    """Rows, each with the label, probability and rule id that the release which saved the model gave."""
    return json.loads((MODELS / f"{name}.answers.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ["version-1", "version-1-formats", "version-1-ranked"])
def test_version_1_gives_the_same_answers(name):
    old, migrated = json.loads((MODELS / f"{name}.json").read_bytes()), id3gen.load(MODELS / f"{name}.json")
    generated = {}
    exec(id3gen.compile(migrated, outputs="label,probability,rule"), generated)
    for model in (migrated, model_file.loads(migrated.to_json())):
        rule_of = dict(zip(model.tree.leaves, id3gen.rules(model), strict=True))
        for row, answer in written_by_version_1(name):
            rule = rule_of.get(model.leaf(row))
            assert (rule and [rule.label, rule.probability, rule.id]) == answer
            assert generated["predict"](row) == (answer and tuple(answer))
    new = json.loads(migrated.to_json())
    kept = new["provenance"] | new["schema"]
    for key in ("name", "target", "labels", "table_columns", "algorithm", "options", "gains", "held_out"):
        assert (kept.get(key) or None) == (old[key] or None)
    assert [(node["evidence"]["rows"], node["evidence"]["correct"]) for node in new["tree"]["nodes"]] == [
        (node["rows"], node["correct"]) for node in old["nodes"]
    ]
    assert id3gen.verify(migrated, dialect="sqlite", lang="python,c").passed


@pytest.mark.parametrize("seed", range(10))
def test_saving_and_loading_changes_nothing(seed):
    model = id3gen.train(random_table(seed)) if seed % 2 else random_tree(seed)
    text = model_file.dumps(model)
    loaded = model_file.loads(text)
    assert (loaded.schema, loaded.tree, loaded.provenance) == (model.schema, model.tree, model.provenance)
    assert model_file.dumps(loaded) == text


def test_nodes_hold_class_weights_before_balancing():
    table = {"x": [1.5, 1.5, 1.5, 2.5], "w": [1, 2, 3, 4], "y": list("aabb")}
    model = id3gen.train(table, weight="w", algorithm="id3", balance=True)
    assert [(node.evidence.rows, node.evidence.weights) for node in model.tree.nodes] == [
        (4, {"a": 1.2, "b": 2.8}),
        (3, {"a": 1.2, "b": 1.2}),
        (1, {"b": 1.6}),
    ]


@pytest.mark.parametrize(
    ("cells", "source"),
    [
        (
            ["1.5", " 2.5", "NA", "-"],
            {"type": "text", "gaps": ["-", "NA"], "padded": True, "declared_text": True},
        ),
        (["1.5", "2.5", "3.5", "inf"], {"type": "text", "declared_text": True, "irregular": True}),
        (["no", "yes", "Yes", "yes"], {"type": "text", "irregular": True}),
        (
            ["2024-01-01", *["2024-01-02 9:30"] * 3],
            {"type": "text", "declared_text": True, "irregular": True},
        ),
        (
            pl.Series([1.5, 2.5, None, float("nan")], dtype=pl.Float32),
            {"type": "float32", "gaps": ["", "NaN"]},
        ),
        ([11, 22, 33, 44], {"type": "integer"}),
        ([date(2024, 1, day) for day in (1, 2, 3, 4)], {"type": "date"}),
        ([True, False, False, None], {"type": "boolean", "gaps": [""]}),
        (pl.Series(list("uvvv"), dtype=pl.Categorical), {"type": "enum"}),
    ],
    ids=lambda each: each["type"] if isinstance(each, dict) else "",
)
def test_a_column_says_what_its_source_held(cells, source):
    model = id3gen.train({"x": cells, "y": list("abbb")}, algorithm="id3")
    assert json.loads(model.to_json())["schema"]["columns"][0]["source"] == source


@pytest.mark.parametrize(("extreme", "bits"), [(127, 8), (-127, 8), (-128, 16), (32768, 32), (2**31, 64)])
def test_a_column_says_how_wide_its_whole_numbers_are(extreme, bits):
    model = id3gen.train({"x": [1, extreme], "y": list("ab")}, numeric="x")
    assert model.schema.columns[0].source.bits == bits


@pytest.mark.parametrize("stripped", ["all", "one"])
def test_evidence_is_optional(run, write, stripped):
    document = json.loads(run("train", EXAMPLES / "loan.csv").out)
    write(json.dumps(document) + "\n", "whole.json")
    del document["provenance"]
    nodes = document["tree"]["nodes"]
    for node in nodes if stripped == "all" else nodes[-1:]:
        del node["evidence"]
    nodes[-1]["value"]["label"] = "no"
    write(json.dumps(document) + "\n", "m.json")
    shown = "".join(
        run(*words.split(), status=status).out
        for words, status in {
            "rules m.json": 0,
            "rules m.json --format dot": 0,
            "rules m.json --format mermaid": 0,
            "report m.json": 0,
            "verify m.json --outputs label,probability,rule": 0,
            f"evaluate m.json {EXAMPLES / 'loan.csv'}": 0,
            "diff m.json m.json": 0,
            "diff whole.json m.json": 1,
        }.items()
    )
    assert not re.search(r"\b0 (of 0 )?rows|None%|None rows", shown)
    assert ("of 3 rows" in shown) == (stripped == "one")
    assert id3gen.load("m.json").rules()[-1].rows is None


def test_a_misspelt_key_is_refused(run, write):
    path = write(run("train", EXAMPLES / "penguins.csv").out.replace("threshold", "treshold", 1), "m.json")
    assert "treshold" in run("rules", path, status=2).err
