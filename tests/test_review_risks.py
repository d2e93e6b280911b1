"""Risks and probabilities in the rules, diffs, evaluations and the report."""

import json
import random
import re

import pytest
from conftest import module
from samples import NAMES, checked, node_of, one_rule_each, random_column, random_tree, save

import id3gen
from id3gen.model.bare import BareModel
from id3gen.model.measures import Segment, measure_risks
from id3gen.model.outputs import answers
from id3gen.model.provenance import HeldOut, Provenance
from id3gen.verification.probes import probe_rows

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
    assert "<title>x is c1; bad; 1 of 4 rows; risk 25.0%</title>" in id3gen.report(LOANS)


@pytest.mark.parametrize(
    ("labels", "positive"), [(["a", "b", "c"], "b"), ([False, True], False), ([0, 7], 0)]
)
def test_the_measures_are_those_of_scikit_learn(labels, positive):
    metrics, rng = module("sklearn.metrics"), random.Random(0)
    leaves = [{label: rng.randint(1, 4) for label in labels} for _ in range(12)]
    model, places = one_rule_each(leaves, positive), rng.choices(range(12), k=500)
    truths = [rng.choices(labels, leaves[place].values())[0] for place in places]
    data = {"x": [f"c{place}" for place in places], "label": truths}
    predicted = id3gen.predict(model, data, outputs="label,risk")
    actual, flagged = ([label == positive for label in each] for each in (truths, predicted["label"]))
    result = id3gen.evaluate(model, data)
    assert result.auc == pytest.approx(metrics.roc_auc_score(actual, predicted["risk"]))
    assert result.log_loss == pytest.approx(metrics.log_loss(actual, predicted["risk"]))
    assert result.risk.precision == pytest.approx(metrics.precision_score(actual, flagged))
    assert result.risk.recall == pytest.approx(metrics.recall_score(actual, flagged))
    assert result.lift == pytest.approx(result.risk.precision * 500 / sum(actual))
    assert result.cost == pytest.approx(1 - metrics.accuracy_score(actual, flagged))


ROWS = "x,label / c0,good / c1,bad / c1,good / c2,bad / new,bad"


def test_evaluate_takes_the_cost_of_the_model_unless_given_one(run, write):
    save(BareModel(LOANS.schema, LOANS.tree, Provenance(options={"cost": 10})), "m.json")
    data = write(ROWS)

    def measured(*options):
        result = json.loads(run("evaluate", "m.json", data, "--format", "json", *options).out)
        return [result[key] for key in ("positive", "miss_cost", "cost", "recall", "auc")]

    # The row without an answer is a miss, and its risk, 0.1, lies between those of the two good rows.
    assert measured() == ["bad", 10, 21 / 5, 1 / 3, 3.5 / 6]
    assert measured("--cost", "0.5") == ["bad", 0.5, 2 / 5, 1 / 3, 3.5 / 6]
    assert measured("--positive", "good", "--cost", "3") == ["good", 3, 4 / 5, 1 / 2, 3.5 / 6]
    for command in (
        ["evaluate", "m.json", data],
        ["evaluate", "m.json", data, "--format", "markdown"],
        ["report", "m.json", "--data", data],
    ):
        assert re.search(r"positive class, bad: AUC 0.583, .*cost 4.200 .* not flagged", run(*command).out)


def test_evaluate_measures_no_risk_unless_it_has_a_positive_class(write):
    model, data = one_rule_each(LEAVES), write(ROWS)
    result = id3gen.evaluate(model, data)
    assert (
        (result.auc, result.cost) == (None, None)
        and "auc" not in result.fields()
        and "AUC" not in str(result)
    )
    assert id3gen.evaluate(model, data, positive="bad").risk.recall == 1 / 3
    with pytest.raises(id3gen.InputError, match="Name one in `positive`"):
        id3gen.evaluate(model, data, cost=2)
    with pytest.raises(id3gen.InputError, match="Train it again"):
        id3gen.evaluate(checked([node_of("a")], [], "abc"), {"label": ["a", "b"]}, positive="b")


def test_rows_of_one_class_have_no_auc():
    result = id3gen.evaluate(LOANS, {"x": ["c0"], "label": ["good"]})
    assert result.fields()["auc"] is None and "AUC -, log loss 0.000" in str(result)


@pytest.mark.parametrize("cost", ["0", "-1", "nan", "inf", "ten"])
def test_a_bad_cost_is_refused(run, write, cost):
    save(LOANS, "m.json")
    assert "--cost" in run("evaluate", "m.json", write(ROWS), "--cost", cost, status=2).err
    save(BareModel(LOANS.schema, LOANS.tree, Provenance(options={"cost": cost})), "m.json")
    assert "model file's cost" in run("evaluate", "m.json", "data.csv", status=2).err


def test_an_unknown_positive_class_is_refused(write):
    with pytest.raises(id3gen.InputError, match="no class 'ugly'. It has 'bad', 'good'"):
        id3gen.evaluate(LOANS, write(ROWS), positive="ugly")


def test_the_report_shows_the_held_out_risk():
    risk = measure_risks([[Segment(0.75, True, 3, 1), Segment(0.25, False, 1, 3)]], 1.0)
    provenance = Provenance(
        held_out=HeldOut(rows=8, accuracy=0.75, baseline=0.5, folds=5, folds_run=5, risk=risk)
    )
    page = id3gen.report(BareModel(LOANS.schema, LOANS.tree, provenance))
    assert "<b>0.750</b>held-out AUC" in page and f"For the positive class, bad: {risk}." in page


@pytest.fixture
def retrained(run):
    """The second model differs only in the probabilities of one rule."""
    save(LOANS, "old.json")
    save(one_rule_each([*LEAVES[:2], {"bad": 3, "good": 5}], "bad", abstain=True), "new.json")
    return lambda *options, status=1: run("diff", "old.json", "new.json", *options, status=status).out


@pytest.mark.parametrize(
    ("outputs", "old", "new", "shown"),
    [
        ("probability", 0.875, 0.625, "0.875 +0.625"),
        ("risk", 0.125, 0.375, "0.125 +0.375"),
        (
            "probabilities",
            {"bad": 0.125, "good": 0.875},
            {"bad": 0.375, "good": 0.625},
            "bad: 0.125, good: 0.875 +bad: 0.375, good: 0.625",
        ),
        (
            "risk,label",
            {"label": "good", "risk": 0.125},
            {"label": "good", "risk": 0.375},
            "risk 0.125 +risk 0.375",
        ),
    ],
)
def test_diff_shows_one_changed_probability(retrained, write, outputs, old, new, shown):
    assert re.search(f"8 +{shown} +x is c2", retrained("--outputs", outputs))
    data = write("x / c0 / c2 / c2 / new")
    result = json.loads(retrained("--outputs", outputs, "--data", data, "--format", "json"))
    assert (result["rows_changed"], result["rules"]["kept"]) == (2, 2)
    assert result["flips"] == [{"old": old, "new": new, "rows": 2}]
    assert [(each["old"], each["new"], each["rows"]) for each in result["regions"]] == [(old, new, 2)]


def test_equal_labels_are_not_called_equal_models(retrained):
    verdict = retrained(status=0)
    assert "always agree" not in verdict and "use --outputs probability." in verdict
    assert list(json.loads(retrained("--format", "json", status=0))) == ["equal", "rules", "regions"]
    assert "always agree" in str(id3gen.diff(LOANS, LOANS))
    relabelled = one_rule_each([LEAVES[0], LEAVES[1][0], LEAVES[2]], "bad", abstain=True)
    assert "but the labels differ" in str(id3gen.diff(LOANS, relabelled, outputs="risk"))
    old, new = (one_rule_each([{"a": 5, "b": b, "c": 3 - b}] * 2) for b in (1, 2))
    assert "outputs='probabilities'" in str(id3gen.diff(old, new))


def test_diff_of_risks_names_the_model_or_class_at_fault():
    with pytest.raises(id3gen.InputError, match="The new model .* no positive class"):
        id3gen.diff(LOANS, one_rule_each(LEAVES), outputs="risk")
    other = id3gen.diff(LOANS, one_rule_each(LEAVES, "good"), outputs="label,risk")
    assert "The positive class was bad, and is now good." in str(other)
    assert re.search(r"\(no answer\) +label good; risk 1 ", str(other))


def test_classes_are_compared_by_their_texts():
    typed, text = (one_rule_each([{no: 1, yes: 3}] * 2) for no, yes in ((False, True), ("FALSE", "TRUE")))
    assert id3gen.diff(typed, text, outputs="label,probabilities").equal


@pytest.mark.parametrize("outputs", ["probability", "rule", "risk", "probabilities", "label,risk"])
@pytest.mark.parametrize("seed", range(4))
def test_regions_hold_exactly_the_rows_whose_outputs_changed(seed, outputs):
    rng = random.Random(seed)
    columns = [random_column(rng, name) for name in rng.sample(NAMES, 3)]
    old, new = (random_tree(seed + offset, 8, columns, list("abc")) for offset in (0, 1000))
    result = id3gen.diff(old, new, outputs=outputs)
    before, after = (answers(model, result.outputs) for model in (old, new))
    for row in probe_rows(old) + probe_rows(new):
        values = {name: column.read(row[name]) for name, column in result.columns.items()}
        holding = [
            each for each in result.changes if all(values[name] in met for name, met in each.region.items())
        ]
        assert len(holding) == (before[old.leaf(row)] != after[new.leaf(row)])
