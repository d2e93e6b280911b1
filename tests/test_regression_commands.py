"""Every command, on a model that predicts a number."""

import json
import re

import numpy as np
import pytest
from conftest import EXAMPLES, module, program
from samples import as_csv, number_tree, priced_table, save

import id3gen

HOUSES = EXAMPLES / "houses.csv"
TABLE = priced_table(0)


@pytest.fixture
def model(run):
    model = id3gen.train(TABLE)
    model.save("m.json")
    return model


def test_the_code_says_what_it_returns(run):
    ran = run("compile", HOUSES, "--lang", "python")
    assert re.search(r"return \d+00\.0  # \d+ rows, typically within \d+,000\n", ran.out)
    assert re.search(
        r"Held-out R² 0\.\d+, RMSE [\d,]+, MAE [\d,]+ .* always guessing the mean gives", ran.err
    )
    run("verify", HOUSES, "--data", HOUSES)


def test_evaluate_agrees_with_scikit_learn(run, write, model):
    metrics, table = module("sklearn.metrics"), priced_table(1, noise=20)
    found = json.loads(run("evaluate", "m.json", write(as_csv(table)), "--format", "json").out)
    truths, answers = table["price"], model.predict_table(table)
    assert found["r2"] == pytest.approx(metrics.r2_score(truths, answers))
    assert found["rmse"] == pytest.approx(metrics.root_mean_squared_error(truths, answers))
    assert found["mae"] == pytest.approx(metrics.mean_absolute_error(truths, answers))
    assert found["baseline_rmse"] == pytest.approx(truths.std())
    assert found["baseline_mae"] == pytest.approx(np.abs(truths - truths.mean()).mean())
    assert len(found["worse_rules"]) == 3 and not id3gen.evaluate(model, TABLE).worse_rules
    assert "No rule does clearly worse" in str(id3gen.evaluate(model, priced_table(1)))


def test_the_held_out_figures_are_those_of_new_rows(model):
    held, new = model.held_out.errors, id3gen.evaluate(model, priced_table(1, 5000))
    assert held.baseline_rmse == pytest.approx(TABLE["price"].std(), rel=1e-5)
    assert (held.rmse, held.mae, held.r2) == pytest.approx((new.rmse, new.mae, new.r2), rel=0.1)


def test_gains_are_shares_of_the_variance(run, write):
    prices, zones = TABLE["price"], TABLE["zone"]
    within = sum(prices[zones == each].var() * np.mean(zones == each) for each in "abcd")
    result = id3gen.gains(TABLE)
    assert result["variance"] == pytest.approx(prices.var())
    assert result["columns"][1] == {"name": "zone", "gain": pytest.approx(1 - within / prices.var())}
    assert "variance explained" in run("gains", write(as_csv(TABLE))).out


def test_diff_says_how_far_answers_move(run, write, model):
    dearer = TABLE | {"price": TABLE["price"] + 30 * (TABLE["size"] <= 60)}
    new = id3gen.train(dearer, previous=model)
    new.save("new.json")
    moves = np.subtract(new.predict_table(TABLE), model.predict_table(TABLE))
    result = id3gen.diff(model, new, TABLE)
    assert result.moves == pytest.approx((moves.mean(), np.abs(moves).mean(), moves.max()))
    assert result.rmse_before < result.rmse_after
    assert re.search(r"by .*\+(29|30)", run("diff", "m.json", "new.json", status=1).out)
    assert id3gen.diff(model, "m.json").equal
    with pytest.raises(id3gen.InputError, match="as a number, and the other as classes"):
        id3gen.diff(model, id3gen.train({"size": [1, 2], "price": list("ab")}))


def test_drawings_are_coloured_by_value(run, model):
    lightest, darkest = "#faebb4", "#cd4632"
    for text in (model.to_svg(), model.to_dot(), model.to_mermaid(), run("report", "m.json").out):
        assert lightest in text and darkest in text and "typically within" in text
    assert re.search(rf"{darkest}.*\n.*>2[34]\d", model.to_svg())


@pytest.mark.parametrize(
    "arguments",
    [
        ("compile", "m.json", "--lang", "sql", "--outputs", "risk"),
        ("predict", "m.json", "data.csv", "--outputs", "probability"),
        ("verify", "m.json", "--outputs", "probabilities"),
        ("diff", "m.json", "m.json", "--outputs", "risk"),
        ("evaluate", "m.json", "data.csv", "--cost", "2"),
    ],
)
def test_what_needs_classes_is_refused_by_name(run, write, model, arguments):
    write(as_csv(TABLE))
    assert re.search(rf"{arguments[-2]}.* is about classes", run(*arguments, status=2).err)


@pytest.mark.parametrize("lang", ["python", "sql", "c"])
def test_verify_sees_the_last_digit(run, write, lang):
    save(number_tree(1, numbers=[0.25, 7.0]), "m.json")
    code = run("compile", "m.json", "--lang", lang).out
    path = write(
        code.replace("0.25", "0.2500000000000001"), f"wrong.{lang[:2] if lang == 'python' else lang}"
    )
    assert "FAILED" in run("verify", "m.json", "--code", path, status=1).out


@pytest.mark.parametrize("form", ["select", "table"])
@pytest.mark.parametrize("outputs", ["label", "label,rule"])
@pytest.mark.parametrize(
    ("numbers", "unit", "said"),
    [("int8", 1, "#define DATA_SCALE 10\n"), ("int", 1e9, "int64_t"), ("float", 0.001, "float")],
)
def test_c_in_narrow_types_is_exact(monkeypatch, numbers, unit, said, outputs, form):
    monkeypatch.setenv("CC", f"{program('cc')} -Wall -Wextra -Werror -pedantic")
    model = id3gen.train(TABLE | {"price": TABLE["price"] * unit}, unseen="abstain", folds=0)
    options = {"numbers": numbers, "outputs": outputs, "form": form}
    code = id3gen.compile(model, "c", **options)
    assert said in code and "double" not in code and id3gen.verify(model, "c", **options).passed


def test_scaled_c_shows_the_real_number(model):
    code = id3gen.compile(model, "c", numbers="int")
    for rule in model.rules():
        assert f"return {round(rule.label * 10)}; /* {rule.label:g}: {rule.rows} rows" in code


def test_diff_says_how_it_counts_rows_without_an_answer(model):
    abstaining = id3gen.train(TABLE, unseen="abstain", folds=0)
    said = str(id3gen.diff(model, abstaining, TABLE | {"zone": ["new"] * len(TABLE["zone"])}))
    assert "as if it had the training mean" in said and "on average" not in said


def test_c_refuses_a_type_that_would_change_the_number():
    model = id3gen.train(TABLE | {"price": TABLE["price"] + 1e15}, folds=0)
    for numbers in ("float", "int"):
        with pytest.raises(id3gen.InputError, match="cannot be exact"):
            id3gen.compile(model, "c", numbers=numbers)


@pytest.mark.parametrize(
    "edit",
    [
        lambda file: file["tree"]["nodes"][1].update(value={"label": "a", "probability": 1}),
        lambda file: file["tree"]["nodes"][1].update(value=1e200),
        lambda file: file["tree"]["nodes"][1]["evidence"].pop("moments"),
        lambda file: file["schema"].update(labels=["a"]),
        lambda file: file["schema"].pop("target_column"),
        lambda file: file["provenance"]["held_out"].pop("errors"),
    ],
)
def test_a_damaged_file_is_refused(write, model, edit):
    assert id3gen.load("m.json").to_json() == model.to_json()
    file = json.loads(model.to_json())
    edit(file)
    with pytest.raises(id3gen.InputError, match="is damaged"):
        id3gen.load(write(json.dumps(file), "bad.json"))
