"""The report: what it says, and how it behaves in a browser."""

import html
import json
import os
import random
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from conftest import AWKWARD, EXAMPLES, program, sample
from samples import balanced, random_table, relabelled, risky_table, time_tree, with_random_overrides

import id3gen
from id3gen.api.model import as_model
from id3gen.model.columns import Kind
from id3gen.model.rules import rules
from id3gen.review.report.segments import highlights
from id3gen.text import visible
from id3gen.verification.probes import probe_rows
from id3gen.verification.spellings import typed_cell


def in_chromium(page):
    """The document, once its scripts have run."""
    Path("page.html").write_text(page, encoding="utf-8")
    quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    quiet += "--disable-component-update --disable-sync --window-size=1200,900 --dump-dom"
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [program("chromium"), *quiet.split(), *as_root, f"--user-data-dir={Path('profile').resolve()}"]
    ran = subprocess.run([*command, Path("page.html").resolve().as_uri()], capture_output=True, timeout=90)
    return ran.stdout.decode()


def result_of(page, function, argument=None):
    """The page's policy would refuse another script, so it is taken out."""
    call = f"JSON.stringify(({function})({json.dumps(argument)}))"
    script = f'<script type="module">document.title = encodeURIComponent({call});</script>'
    document = in_chromium(re.sub("<meta http-equiv.*", "", page) + script)
    return json.loads(unquote(re.search("<title>(.*?)</title>", document)[1]))


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.partition("<body>")[2])).split())


def test_it_opens_with_the_segments_that_matter_though_no_label_shows_them():
    model = id3gen.train(risky_table(0))
    assert {rule.label for rule in model.rules()} == {"good"}
    riskiest, second = highlights(model, rules(model)).shown
    assert re.fullmatch(r"debt > 0.60\d* and region is east", riskiest.rule.when) and second.lift > 1
    assert riskiest.lift == pytest.approx(riskiest.estimate / (risky_table(0)["outcome"] == "bad").mean())
    opening = words(id3gen.report(model)).partition("The tree")[0]
    assert (
        f"{riskiest.rule.when} {riskiest.estimate:.1%} {riskiest.lift:.1f}× {riskiest.actual:.1%}" in opening
    )


@pytest.mark.parametrize("weight", [None, "w"])
def test_the_opening_figures_are_those_of_the_training_rows(weight):
    table = risky_table(0)
    table = {"w": np.where(table["region"] == "north", 10, 1) if weight else np.ones(4000), **table}
    policy = [{"name": "Young", "when": [{"column": "age", "at_most": 25}], "then": "good"}]
    model = id3gen.train(table, weight=weight, overrides=policy, folds=0)
    shown = [segment.rule.id for segment in highlights(model, rules(model)).shown]
    is_inside = np.isin(id3gen.predict(model, table, outputs="rule")["rule"], shown)
    is_bad, weights = table["outcome"] == "bad", table["w"]
    wanted = [
        np.average(is_bad, weights=weights),
        np.average(is_inside, weights=weights),
        np.average(is_inside, weights=weights * is_bad),
        np.average(is_bad, weights=weights * ~is_inside),
    ]
    opening = words(id3gen.report(model)).partition("Overall")[2]
    assert re.findall(r"[\d.]+%", opening)[:4] == [f"{share:.1%}" for share in wanted]
    assert ("weighted by w" in opening) == bool(weight)


def test_it_has_the_held_out_results_of_a_saved_model(run):
    model = id3gen.train(risky_table(0), cost=5)
    model.save("m.json")
    text, confusion = words(run("report", "m.json").out), model.held_out.confusion
    assert f"bad {confusion['bad']['bad']} {confusion['bad']['good']} good" in text
    assert re.search(
        r"Gains .* The riskiest 20% of the rows hold [67]\d% .* Calibration .* 2 rules: AUC 0\.[78]", text
    )


@pytest.mark.parametrize(
    "table",
    [{"x": [1], "y": ["a"]}, {"x": [1, 1, 2], "y": list("aab")}, EXAMPLES / "houses.csv"],
    ids=["one row", "three rows", "number"],
)
@pytest.mark.parametrize("options", [{}, {"folds": 0}, {"unseen": "abstain", "algorithm": "id3"}], ids=str)
def test_other_models_have_one_too(table, options):
    assert not re.search(
        r"\b(None|nan|inf)\b",
        words(id3gen.report(id3gen.train(table, **options))).partition("Generated code")[0],
    )


def test_it_is_self_contained_and_keeps_text_as_text(run, awkward):
    page = run("report", awkward).out
    assert page.count("</script>") == 1 and not re.search(r'src=|href="[^#]|url\(|@import', page)
    document = in_chromium(page)
    assert html.escape(AWKWARD[0]) in document and "<b>|" not in re.sub(
        "(?s)<script type.*|data-answer=.*", "", document
    )
    # The form's script has run, under the page's own policy.
    assert re.search(r'<output id="answer">[^<]* Rule r\w{8}: ', document)


FILL_IN = """rows => rows.map(cells => {
    cells.forEach((cell, place) => document.getElementById(`field-${place}`).value = cell);
    document.getElementById("row").dispatchEvent(new Event("input"));
    const lit = [...document.querySelectorAll(".box.lit")];
    const isOnePath = lit.every((box, i) => box.dataset.parent === lit[i - 1]?.dataset.place);
    const rule = document.querySelector("tr.lit");
    const endsAtTheRule = rule?.dataset.box === lit.at(-1)?.dataset.place;
    return [document.getElementById("answer").textContent, isOnePath && endsAtTheRule];
})"""


def as_typed_in(column, cell):
    value = typed_cell(column, cell)
    if value is None:
        return ""
    if not column.cell_kind.ordered:
        return str(column.categories.index(value)) if value in column.categories else "other"
    if column.kind is Kind.DURATION:
        return str(value.total_seconds())
    if column.needs_time:
        return f"{value:%Y-%m-%dT%H:%M:%S}"
    return f"{value:%Y-%m-%d}" if column.cell_kind is Kind.DATE else str(value)


def form_models():
    policy = [{"name": "</script>", "when": [{"column": "天气", "in": ["雨"]}], "then": "mid"}]
    yield id3gen.train(random_table(0), overrides=policy, algorithm="id3", unseen="abstain", max_depth=3)
    yield from (as_model(with_random_overrides(time_tree(seed), seed)) for seed in sample(range(3), 1))


@pytest.mark.parametrize("model", form_models(), ids=lambda model: ", ".join(model.schema.cells))
def test_the_form_scores_as_the_model_does_and_lights_the_path(run, model):
    cells, rows = model.schema.cells, random.Random(0).sample(probe_rows(model), 60)
    # A form has no way to enter an infinity, or a third value of a boolean.
    typed = {tuple(as_typed_in(cells[name], row[name]) for name in cells): row for row in rows}
    is_boolean = [column.kind is Kind.BOOLEAN for column in cells.values()]
    typed = {
        each: row
        for each, row in typed.items()
        if "inf" not in "".join(each) and ("other", True) not in zip(each, is_boolean, strict=True)
    }
    results = result_of(id3gen.report(model), FILL_IN, list(typed))
    ids = {leaf: rule.id for leaf, rule in zip(model.leaves, model.rules(), strict=True)}
    for row, (answer, is_lit) in zip(typed.values(), results, strict=True):
        assert is_lit and visible(ids.get(model.leaf(row), "No answer")) in answer
    assert len({answer for answer, _ in results}) > 3


MEASURE = """() => {
    const boxes = [...document.querySelectorAll(".box")];
    const texts = [...document.querySelectorAll(".box text")].map(each => each.getBoundingClientRect());
    const overlap = (a, b) => b.right - 1 > a.left && a.right - 1 > b.left
        && b.bottom - 3 > a.top && a.bottom - 3 > b.top;
    const overlaps = texts.filter((text, i) => texts.slice(0, i).some(other => overlap(text, other))).length;
    return [boxes.length, overlaps, innerWidth >= document.body.scrollWidth];
}"""


def test_the_top_of_500_leaves_in_chinese_fits_the_page(run):
    names = dict(zip("abcde", ["晴朗的天气" * 5, "下雨", "多云转阴", "雪", "雾"], strict=True))
    model = relabelled(balanced(500), lambda index, label: names[label])
    assert result_of(id3gen.report(model), MEASURE) == [15, 0, True]
