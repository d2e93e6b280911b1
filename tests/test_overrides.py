"""Rules that people write, in training, scoring, generated code and diffs."""

import json
import random
import re
import warnings
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES, SQL_TARGETS, WITH_COMMENTS, database, module, sample, toolchain
from samples import (
    as_csv,
    job_for,
    number_tree,
    priced_table,
    random_table,
    random_tree,
    rows_of,
    time_tree,
    with_random_overrides,
)

import id3gen
from id3gen.model.regions import holds
from id3gen.options import OUTPUTS, CodeOptions
from id3gen.targets import TARGETS
from id3gen.verification.check import check
from id3gen.verification.probes import probe_rows

PENGUINS = EXAMPLES / "penguins.csv"


def override(name="Policy", then="low", **tests_by_column):
    when = [{"column": column, **tests} for column, tests in tests_by_column.items()]
    return {"name": name, "when": when, "then": then}


POLICY = [
    override("Rain", "mid", **{"天气": {"in": ["雨", "A"]}, "Body Mass (g)": {"at_most": 55}}),
    override("Old or unknown", "high", since={"at_most": date(2020, 3, 1), "missing": True}),
    override("No owner", "low", **{"owner's": {"missing": True}}),
]


def policy_of(row):
    """The place of the first of POLICY that the row meets."""
    mass, since = row["Body Mass (g)"], row["since"]
    meets = [
        row["天气"] in ("雨", "A") and mass is not None and mass <= 55,
        since is None or since <= date(2020, 3, 1),
        row["owner's"] is None,
    ]
    return meets.index(True) if any(meets) else None


def as_rows(table):
    return [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]


@pytest.mark.parametrize("algorithm", ["compact", "id3", "ranked"])
def test_overrides_come_first_with_true_counts_and_the_tree_learns_the_rest(algorithm):
    table = random_table(1, 600)
    rows = as_rows(table)
    places = list(map(policy_of, rows))
    model = id3gen.train(table, overrides=POLICY, algorithm=algorithm, folds=0)
    for place, (rule, written) in enumerate(zip(model.rules(), POLICY, strict=False)):
        labels = [row["label"] for row, own in zip(rows, places, strict=True) if own == place]
        assert (rule.name, rule.rows, rule.correct) == (
            written["name"],
            len(labels),
            labels.count(written["then"]),
        )
        assert rule.probability == pytest.approx(rule.correct / rule.rows, abs=0.03)
    left = rows_of(table, [row for row, place in enumerate(places) if place is None])
    alone = id3gen.train(left, algorithm=algorithm, folds=0)
    assert [(each.id, each.rows) for each in model.rules()[len(POLICY) :]] == [
        (each.id, each.rows) for each in alone.rules()
    ]
    wanted = [
        alone.predict(row) if place is None else POLICY[place]["then"]
        for row, place in zip(rows, places, strict=True)
    ]
    assert model.predict_table(table) == list(map(model.predict, rows)) == wanted
    assert f"600 rows, 3 overrides, {len(alone.rules()):,} rules" in model.summary()


def test_the_held_out_estimate_and_evaluate_count_the_overrides():
    wrong = [override("Wrong", "Gentoo", island={"in": ["Dream"]})]
    model = id3gen.train(PENGUINS, overrides=wrong)
    assert model.held_out.rows == 344
    assert model.held_out.accuracy == pytest.approx(1 - 124 / 344, abs=0.02)
    assert id3gen.evaluate(model, PENGUINS).confusion["Chinstrap", "Gentoo"] == 68


def test_an_override_of_a_number_does_not_blind_the_tree_to_the_rest():
    table = priced_table(0)
    table["price"] = np.where(table["zone"] == "d", 1e9, table["price"])
    model = id3gen.train(table, overrides=[override(then=999_999_990, zone={"in": ["d"]})])
    first, *learned = model.rules()
    assert (first.label, first.rows, first.typical_error) == (999_999_990, (table["zone"] == "d").sum(), 10)
    assert sorted(round(rule.label, -1) for rule in learned) == [100, 150, 240]
    assert 5 < model.held_out.errors.rmse < 10


@pytest.mark.parametrize("fetch_rows", [0, None])
@pytest.mark.parametrize(
    "options", [{}, {"weight": "n"}, {"count": "n"}, {"target": "n", "numeric": "n"}], ids=str
)
def test_an_engine_gives_the_same_model(write, options, fetch_rows):
    module("duckdb")
    path = write(as_csv({"n": [1 + row % 7 for row in range(300)], **random_table(2)}))
    policy = [each | {"then": 2} for each in POLICY] if "target" in options else POLICY
    options = {"overrides": policy, "ignore": "since", "max_depth": 3, "folds": 2, **options}
    local, remote = (
        id3gen.train(path, **options),
        id3gen.train(path, engine="duckdb", fetch_rows=fetch_rows, **options),
    )
    assert (remote.overrides, remote.tree, remote.schema) == (local.overrides, local.tree, local.schema)
    assert remote.held_out.rows == local.held_out.rows


def test_they_survive_saving_and_retraining_until_they_are_dropped(run, write):
    model = id3gen.train(random_table(1), overrides=POLICY)
    model.save("m.json")
    assert id3gen.load("m.json") == model
    later = write(as_csv(random_table(2)))
    run("train", later, "--from", "m.json", "-o", "m.json")
    again = id3gen.load("m.json")
    assert [each.region for each in again.overrides] == [each.region for each in model.overrides]
    assert again.rules()[0].rows == list(map(policy_of, as_rows(random_table(2)))).count(0)
    run("train", later, "--from", "m.json", "--without", "overrides", "-o", "bare.json")
    assert (
        "Overrides removed: 'Rain', 'Old or unknown', 'No owner'."
        in run("diff", "m.json", "bare.json", status=1).out
    )


def test_the_conditions_of_json_rules_can_be_pasted(run, write):
    path = write(as_csv(random_table(3, blanks=0.2)))
    for rule in json.loads(run("rules", path, "--format", "json").out):
        pasted = {"name": "Pasted", "when": rule["conditions"], "then": rule["label"]}
        first = json.loads(json.dumps(id3gen.train(path, overrides=[pasted], folds=0).rules()[0].fields()))
        assert [first[key] for key in ("conditions", "rows", "correct")] == [
            rule[key] for key in ("conditions", "rows", "correct")
        ]


def test_a_column_that_is_left_out_can_be_tested_and_only_the_listed_ids_are_stored():
    table = {"customer_id": [f"C{number:05}" for number in range(300)], **random_table(1)}
    model = id3gen.train(table, overrides=[override("VIP", customer_id={"in": ["C00007", "C99999"]})])
    assert model.rules()[0].rows == 1
    assert "lists 'C99999', which no row has in 'customer_id'" in model.summary()
    assert re.findall(r"C\d{5}", model.summary()) == ["C99999"]
    assert "C00008" not in model.to_json() + id3gen.compile(model, "c")
    assert model.rules()[0].reason == "VIP: customer_id is listed"
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert id3gen.predict(model, table, outputs="rule")["rule"].count("VIP") == 1
        assert model.predict(as_rows(table)[0] | {"customer_id": "C99999"}) == "low"
    assert id3gen.verify(model, data=table).passed


def test_a_category_that_only_an_override_lists_is_still_unseen():
    model = id3gen.train(PENGUINS, overrides=[override(then="Adelie", island={"in": "Anvers"})], folds=0)
    rows = {name: [None] * 4 for name in model.schema.cells} | {"island": ["Anvers", "Dream"] * 2}
    result = id3gen.drift(model, rows)
    assert result.columns[0].unseen_now == 0.5 and "never saw" in " ".join(result.notes)


def test_no_value_of_an_ignored_number_is_stored():
    table = {"salary": [50_123.25 + 7 * number for number in range(300)], **random_table(1)}
    model = id3gen.train(table, ignore="salary", overrides=[override(salary={"above": 52_000})], folds=0)
    assert ".25" not in json.dumps(json.loads(model.to_json())["provenance"]["distributions"]["salary"])


def test_times_and_their_parts_are_written_as_people_do():
    rng = random.Random(0)
    at = [f"2024-03-{rng.randint(1, 28):02} {rng.randrange(24):02}:15" for _ in range(200)]
    table = {"at": at, "opens": [each[11:] for each in at[::-1]], "y": rng.choices("ab", k=200)}
    tests = {"weekday of at": {"in": "sunday"}, "hour of at": {"above": 17}, "opens": {"at_most": "11:59:59"}}
    model = id3gen.train(table, time="at", overrides=[override(then="a", **tests)])
    assert model.rules()[0].when == "weekday of at is Sunday and hour of at >= 18 and opens < 12:00"
    assert id3gen.verify(model, data=table).passed


def test_one_that_can_never_fire_is_reported(run):
    policy = [
        override("Light", "Adelie", body_mass_g={"at_most": 4000}),
        override("Heavy", "Gentoo", body_mass_g={"above": 4000}),
        override("Between", "Gentoo", body_mass_g={"above": 3000, "at_most": 5000}),
        override("Typo", "Gentoo", island={"in": ["Dreem"]}),
    ]
    with pytest.warns(id3gen.DataWarning, match="override") as caught:
        id3gen.train(PENGUINS, overrides=policy).save("m.json")
    never = "The override 'Between' can never fire, since its rows all go to 'Light', 'Heavy' first."
    assert never in [str(each.message) for each in caught] and never in run("rules", "m.json").out
    assert "Did you mean 'Dream'?" in id3gen.train(PENGUINS, overrides=policy).summary()


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (
            override(then="Adelie", iland={"in": "x"}),
            "'Policy': No column named 'iland'. Did you mean 'island'",
        ),
        (override(then="Adelle", island={"in": "x"}), "'Policy': 'species' has no class 'Adelle'"),
        (override(species={"in": "Adelie"}), "is the column to predict"),
        (override(island={"at_most": 3}), "holds categories"),
        (override(body_mass_g={"in": [3]}), "holds numbers"),
        (override(body_mass_g={"above": "heavy"}), "'above' needs a number, not 'heavy'"),
        (override(body_mass_g={"above": float("inf")}), "needs a number"),
        (override(body_mass_g={"above": 5, "at_most": 4}), "can never fire"),
        (override(body_mass_g={"at_mots": 5}), "No key named 'at_mots'. Did you mean 'at_most'"),
        (override(body_mass_g={"at_least": 5}), "18 or more is above = 17"),
        (override(body_mass_g={}), "needs one of the keys"),
        (override(sex={"in": ["NA"]}), "Write missing = true"),
        (override(sex={"in": ["male"], "not_in": []}), "cannot have both"),
        (override(sex={"missing": "yes"}), "needs true or false"),
        (override(), "Every row meets it"),
        (override(then="Adelie", island={"not_in": ["Mars"]}), "leave no row"),
        (override("r12345678", sex={"missing": True}), "looks like the id"),
        ({"when": [], "then": "Adelie"}, "override 1: It lacks the key 'name'"),
    ],
)
def test_mistakes(written, message):
    with pytest.raises(id3gen.InputError, match=message):
        id3gen.train(PENGUINS, overrides=[written])


def test_a_bound_that_cannot_be_met_as_written_is_refused():
    table = random_table(0)
    for bound in (datetime(2021, 3, 10, 12), "2021-03-10 12:00"):
        with pytest.raises(id3gen.InputError, match="cannot have a time"):
            id3gen.train(table, overrides=[override(since={"above": bound})])
    with pytest.raises(id3gen.InputError, match="blank in every row"):
        id3gen.train(table | {"order": [None] * 300}, overrides=[override(order={"above": 1})])


def test_values_may_come_from_numpy():
    written = override(order={"in": np.array([1, 2])}, **{"Body Mass (g)": {"above": np.float32(50.5)}})
    model = id3gen.train(random_table(0), categorical="order", overrides=[written], folds=0)
    assert model.rules()[0].when == 'order is 1 or 2 and "Body Mass (g)" > 50.5'


def random_model(seed):
    make = [random_tree, time_tree, number_tree][seed % 3]
    return with_random_overrides(make(seed // 3, splits=8), seed)


@pytest.mark.parametrize("seed", range(40))
def test_the_regions_of_a_diff_hold_exactly_the_rows_that_change(seed):
    tree = random_tree(seed, splits=10)
    other = (
        random_tree(seed + 1000, 10, list(tree.schema.columns), list(tree.schema.labels))
        if seed % 2
        else tree
    )
    old, new = with_random_overrides(tree, seed), with_random_overrides(other, seed + 1)
    changes, probes, rng = (
        id3gen.diff(old, new).changes,
        probe_rows(old) + probe_rows(new),
        random.Random(seed),
    )
    mixed = [{name: rng.choice(probes)[name] for name in probes[0]} for _ in range(300)]
    for row in probes + mixed:
        values, answers = old.schema.read(row), (old.predict(row), new.predict(row))
        found = [(change.old, change.new) for change in changes if holds(change.region, values)]
        assert found == ([] if answers[0] == answers[1] else [answers])
    assert id3gen.diff(old, old).equal


def test_a_diff_of_too_many_regions_is_refused(monkeypatch):
    monkeypatch.setattr("id3gen.review.changes.MAX_REGIONS_FROM_OVERRIDES", 3)
    old, new = (id3gen.train(random_table(seed), overrides=POLICY, folds=0) for seed in (1, 2))
    assert id3gen.diff(old, old).equal
    with pytest.raises(id3gen.InputError, match="over 3 regions"):
        id3gen.diff(old, new)


def test_a_diff_counts_the_rows_of_its_regions():
    table = random_table(1, 600)
    old, new = (id3gen.train(table, overrides=each, folds=0) for each in (POLICY, POLICY[::-1][:2]))
    flips = sum(a != b for a, b in zip(old.predict_table(table), new.predict_table(table), strict=True))
    assert sum(change.rows for change in id3gen.diff(old, new, table).changes) == flips > 0
    assert "Overrides reordered: 'No owner', 'Old or unknown'." in repr(id3gen.diff(old, new))


def test_the_notes_on_the_tree_are_about_the_tree():
    table = {"x": range(200), "zone": ["a", "b", "c", "d"] * 50, "y": [3.5 * each for each in range(200)]}
    model = id3gen.train(table, numeric="y", overrides=[override(then=0, zone={"in": "a"})], folds=0)
    assert "Column 'x' alone gives the number away" in model.summary()
    xor = {"a": list("ppqq"), "b": list("pqpq"), "y": list("nyyn")}
    model = id3gen.train(xor, exact=True, overrides=[override(then="y", a={"in": "p"}, b={"in": "p"})])
    assert "every training row that the overrides leave exactly" in model.summary()


@pytest.mark.parametrize("seed", sample(range(9), 1))
@pytest.mark.parametrize("lang", [lang for lang in TARGETS if lang != "sql"])
def test_generated_code_is_the_model(lang, seed):
    toolchain(lang)
    model = random_model(seed)
    outputs = (
        ["label", "rule", "reason"] if model.schema.predicts_numbers or lang == "spreadsheet" else OUTPUTS
    )
    forms = {"c": [{}, {"form": "table"}], "spreadsheet": [{"inputs": "typed"}]}
    for options in forms.get(lang, [{}]):
        result = id3gen.verify(model, lang, outputs=outputs, **options)
        assert result.passed, result


@pytest.mark.parametrize(("dialect", "engine"), SQL_TARGETS)
def test_sql_is_the_model(dialect, engine):
    with database(engine) as opened:
        for seed in sample(range(3), 1):
            model, options = random_model(seed), CodeOptions(dialect=dialect, outputs=["label", "rule"])
            result = check(
                job_for(model, options, probe_rows(model, options.outputs), database=opened), "sql", "sql"
            )
            assert result.rows and not (result.differences or result.problem), result


@pytest.mark.parametrize("lang", WITH_COMMENTS)
def test_a_name_stays_a_comment(lang):
    toolchain(lang)
    name = '*/ \\u000a ${x} {{ ??/ \n\u2028 """ \\'
    assert id3gen.verify(
        id3gen.train(random_table(1), overrides=[POLICY[0] | {"name": name}], folds=0), lang
    ).passed


@pytest.mark.parametrize(
    "options",
    [
        *({"lang": lang} for lang in TARGETS),
        {"lang": "c", "form": "table"},
        {"template": EXAMPLES / "lua.jinja"},
    ],
    ids=str,
)
def test_they_stand_first_and_by_name(options):
    model = id3gen.train(random_table(1), overrides=POLICY, folds=0, max_rules=2)
    code = id3gen.compile(model, **options)
    places = [code.index(f"Override: {each['name']}") for each in POLICY]
    assert places == sorted(places)
    (threshold,) = re.findall(r"60\.\d+", model.rules()[-1].when)
    assert code.index(threshold) > code.index("Override: No owner")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("<= 55", "< 55"),
        (', "雨"', ""),
        ('"2020-03-01"', '"2020-02-29"'),
        ("since is None or ", "since and "),
    ],
)
def test_verify_finds_a_fault_in_an_override(tmp_path, right, wrong):
    model = id3gen.train(random_table(1), overrides=POLICY, folds=0)
    code = id3gen.compile(model)
    assert right in code
    Path(tmp_path / "m.py").write_text(code.replace(right, wrong, 1), encoding="utf-8")
    assert id3gen.verify(model, code=tmp_path / "m.py").failed
