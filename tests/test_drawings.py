"""The rules as CSV, and the tree as text, Mermaid, DOT and SVG."""

import csv
import io
import re
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import AWKWARD, EXAMPLES, program
from samples import balanced, one_rule_each, random_tree, risky_table, save, staircase, with_random_overrides

import id3gen
from id3gen.review.outline import Outliner

LOAN = EXAMPLES / "loan.csv"


def test_the_tree_as_text(run):
    assert re.sub(r"; risk [\d.]+%", "", run("rules", LOAN, "--format", "tree").out).splitlines() == [
        "all rows (15 rows; yes: 9; no: 6)",
        "├── owns_house is no (9 rows; no: 6; yes: 3)",
        "│   ├── has_job is no → no (6 of 6 rows)",
        "│   └── has_job is yes → yes (3 of 3 rows)",
        "└── owns_house is yes → yes (6 of 6 rows)",
    ]


@pytest.mark.parametrize("style", ["mermaid", "dot", "svg"])
def test_inner_nodes_show_their_counts(run, style):
    drawing = run("rules", LOAN, "--format", style).out.replace("#58;", ":")
    assert "15 rows" in drawing and re.search(r"(?s)9 rows.{1,30}no: 6.{1,30}yes: 3", drawing)


@pytest.mark.parametrize("order", ["rows", "risk"])
def test_sorted_rules_as_csv(run, order):
    policy = [{"name": "=Young", "when": [{"column": "age", "at_most": 19}], "then": "good"}]
    model = id3gen.train(risky_table(0), overrides=policy, folds=0)
    model.save("m.json")
    first, *lines = csv.DictReader(
        io.StringIO(run("rules", "m.json", "--format", "csv", "--sort", order).out)
    )
    assert (first["id"], first["when"]) == ("'=Young", "age <= 19")
    figures = {rule.id: getattr(rule, order) for rule in model.rules()[1:]}
    assert [(line["id"], float(line[order])) for line in lines] == sorted(
        figures.items(), key=lambda each: -each[1]
    )


def test_sorting_needs_a_list_and_a_risk(run):
    assert "draws the tree" in run("rules", LOAN, "--format", "tree", "--sort", "rows", status=2).err
    assert "no positive class" in run("rules", EXAMPLES / "penguins.csv", "--sort", "risk", status=2).err
    assert "Did you mean 'rows'" in run("rules", LOAN, "--sort", "row", status=2).err


@pytest.mark.parametrize("level_by_level", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_every_rule_is_in_one_box_however_much_is_folded(seed, level_by_level):
    model = with_random_overrides(random_tree(seed), seed) if seed % 2 else random_tree(seed)
    outliner = Outliner(model, level_by_level=level_by_level)
    for most in (1, 2, 3, 7, 20, outliner.size):
        boxes = outliner.boxes(most)
        assert sorted(leaf for box in boxes for leaf in box.leaves) == sorted(model.leaves)
    assert boxes == outliner.boxes() and len(boxes) == outliner.size


def wide(categories):
    return one_rule_each([{"a" * 150: 1 + place, "b" * 150: 3} for place in range(categories)])


@pytest.mark.parametrize(
    ("model", "is_folded"),
    [
        (balanced(200), False),
        (balanced(300), True),
        (staircase(600), True),
        (wide(400), True),
        (wide(900), True),
    ],
    ids=["small", "large", "deep", "long texts", "wide"],
)
def test_mermaid_stays_within_its_limits_and_says_what_it_folded(run, model, is_folded):
    save(model, "m.json")
    ran = run("rules", "m.json", "--format", "mermaid")
    arrows = ran.out.count(" -->|")
    assert arrows <= 500 and len(ran.out) <= 50_000 and (arrows > 390 or len(ran.out) > 49_000)
    folded, drawn = sum(map(int, re.findall(r'"(\d+) more rules', ran.out))), ran.out.count('(["')
    assert folded + drawn == len(model.leaves) and bool(folded) == is_folded
    assert (f"{folded} of the {len(model.leaves)} rules" in ran.err) == is_folded and ran.err in ran.out


def test_svg_shows_long_names_whole_and_the_top_of_a_tree_keeps_their_ends():
    name = "average_monthly_spend_over_the_last_twelve_months_in_euros_before_any_tax"
    model = id3gen.train({name: list("pq") * 5, "y": list("ab") * 5})
    whole, top = (
        "".join(each.text for each in ElementTree.fromstring(svg).findall(".//{*}text"))
        for svg in (model.to_svg(), model._repr_html_())
    )
    assert name in whole and re.search("average.*….*tax", top)


def test_text_stays_text_in_dot(run, awkward):
    drawn = subprocess.check_output(
        [program("dot"), "-Tsvg"], input=run("rules", awkward, "--format", "dot").out.encode()
    )
    shown = {element.text for element in ElementTree.fromstring(drawn).findall(".//{*}text")}
    assert shown >= {'<b>|"', *(f"{text}!" for text in AWKWARD)}


def test_text_stays_text_in_mermaid(run, awkward):
    labels = re.findall(r'"([^"]*)"', run("rules", awkward, "--format", "mermaid").out)
    parts = [part for label in labels for part in label.split("<br>")]
    assert not re.search(r"[<>|`*&\[\]\\#;]", re.sub(r"#\d+;", "", "".join(parts)))
    decoded = {re.sub(r"#(\d+);", lambda found: chr(int(found[1])), part) for part in parts}
    assert decoded >= {'<b>|"', *(f"{text}!" for text in AWKWARD)}


def test_text_stays_text_in_svg_and_a_model_draws_itself(run, awkward):
    titles = [
        each.text
        for each in ElementTree.fromstring(run("rules", awkward, "--format", "svg").out).findall(
            ".//{*}title"
        )
    ]
    assert all(any(f"; {text}!; " in title for title in titles) for text in AWKWARD)
    assert "more rules" in "".join(ElementTree.fromstring(id3gen.load(awkward)._repr_html_()).itertext())
