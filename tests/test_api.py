"""The Python API: a function for every command, with keywords that an editor can check."""

import gc
import inspect
import json
import subprocess
import sys
from dataclasses import fields
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from conftest import EXAMPLES, ROOT, module

import id3gen
from id3gen.api import keywords
from id3gen.cli.app import COMMANDS
from id3gen.options import TRAINING_OPTIONS, CodeOptions, declaration

LOAN, PENGUINS = EXAMPLES / "loan.csv", EXAMPLES / "penguins.csv"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_a_function(command):
    assert command in id3gen.__all__ and inspect.isfunction(getattr(id3gen, command))


def test_the_typed_keywords_are_the_options():
    typed = keywords.TrainKeywords.__annotations__ | keywords.CodeKeywords.__annotations__
    declared = [each for group in (*TRAINING_OPTIONS, CodeOptions) for each in fields(group)]
    assert set(typed) == {each.name for each in declared}
    for each in declared:
        assert all(repr(choice) in repr(typed[each.name]) for choice in declaration(each).choices)
    assert inspect.signature(id3gen.train).parameters["min_rows"].default == 1


def test_a_type_checker_finds_a_wrong_keyword_or_value(write, tmp_path):
    module("mypy")
    lines = [
        "import id3gen",
        "model = id3gen.train('a.csv', max_rules=8, ignore=['a'], missing=999, decimal='comma')",
        "accuracy: float | None = id3gen.evaluate(model, {'x': [1]}, sheet='b').accuracy",
        "passed: bool = id3gen.verify('m.json', 'sql', dialect='duckdb').passed",
        "id3gen.train('a.csv', max_rule=8)",
        "id3gen.compile(model, 'c', numbers='half')",
        "model.predict_table('a.csv', header='yes')",
    ]
    command = [
        "mypy",
        "--strict",
        "--follow-imports=silent",
        "--config-file=",
        str(write("\n".join(lines), "use.py")),
    ]
    printed = subprocess.run(
        [sys.executable, "-m", *command], cwd=ROOT, capture_output=True, text=True
    ).stdout
    assert [line.split(":")[1] for line in printed.splitlines() if ": error:" in line] == ["5", "6", "7"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: id3gen.train(LOAN, max_rule=3), "Did you mean 'max_rules'"),
        (lambda: id3gen.train(LOAN, max_rules=0), "`max_rules` needs a whole number"),
        (lambda: id3gen.train(LOAN, balance="false"), "`balance` is True or False"),
        (lambda: id3gen.compile(id3gen.train(LOAN), "sql", main=True), "`main` is for lang='c'"),
        (lambda: id3gen.gains(LOAN, table="loan"), "`table` needs `db`"),
        (
            lambda: id3gen.verify(id3gen.train(LOAN), "python,c", code=EXAMPLES / "loan.py"),
            "only one language",
        ),
        (lambda: id3gen.evaluate(42, LOAN), "int is not a model"),
        (lambda: id3gen.train(LOAN).predict_table({"has_job": "no"}), "is one value"),
    ],
)
def test_errors_name_the_keyword(call, cause):
    with pytest.raises(id3gen.InputError, match=cause):
        call()


def test_commands_print_what_the_functions_return(run):
    id3gen.train(PENGUINS, max_rules=2).save("old.json")
    id3gen.train(PENGUINS).save("new.json")
    results = {
        ("evaluate", "old.json", PENGUINS): id3gen.evaluate("old.json", PENGUINS),
        ("diff", "old.json", "new.json", "--data", PENGUINS): id3gen.diff("old.json", "new.json", PENGUINS),
        ("verify", "new.json", "--lang", "python"): id3gen.verify("new.json", "python"),
    }
    for words, result in results.items():
        assert run(*words, status=None).out == f"{result}\n"
        assert run(*words, "--format", "markdown", status=None).out == result.markdown()
        assert json.loads(run(*words, "--format", "json", status=None).out) == result.fields()
    predictions = id3gen.predict("new.json", PENGUINS, outputs=["rule", "label"])
    assert run("predict", "new.json", PENGUINS, "--outputs", "label,rule").out == predictions.csv()
    assert set(predictions["rule"]) == {rule.id for rule in id3gen.rules("new.json")}
    assert "Baseline, always guessing Adelie" in id3gen.report("new.json", PENGUINS)


def test_compile_files_gives_a_c_file_and_its_header():
    files = id3gen.compile_files(
        id3gen.train(LOAN), EXAMPLES / "loan.c", command="id3gen compile loan.csv --lang c"
    )
    assert files == {EXAMPLES / name: (EXAMPLES / name).read_text() for name in ("loan.c", "loan.h")}


def test_the_types_of_results_are_public():
    model = id3gen.train(LOAN)
    assert isinstance(id3gen.predict(model, LOAN), id3gen.Predictions)
    assert isinstance(id3gen.verify(model, "python"), id3gen.Verification)


def test_verify_has_not_passed_if_a_target_that_was_asked_for_did_not_run():
    result = id3gen.verify(id3gen.train(LOAN), dialect="snowflake")
    assert (result.passed, result.failed, result.not_run) == (False, False, ["sql (snowflake)"])


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([True, False], [True, False]),
        (np.array([30, -1]), [30, -1]),
        (pl.Series([1.0, 0.0]), [1, 0]),
        (["30", "true"], ["30", "true"]),
        ([0.5, 1.0], ["0.5", "1.0"]),
    ],
    ids=str,
)
def test_labels_keep_their_sources_type(labels, expected):
    table, generated = {"x": [1.5, 2.5], "y": labels}, {}
    model = id3gen.train(table)
    exec(id3gen.compile(model), generated)
    for answers in (model.predict_table(table), [generated["predict"]({"x": x}) for x in table["x"]]):
        assert repr(answers) == repr(expected)
    assert id3gen.evaluate(model, table).accuracy == 1 and id3gen.verify(model).passed


def test_a_model_of_typed_labels_equals_one_of_their_texts(write):
    result = id3gen.diff(
        id3gen.train(write("x,y / 1.5,0 / 2.5,1")), id3gen.train({"x": [1.5, 2.5], "y": [0, 1]})
    )
    assert result.equal and "were text, and are now whole numbers" in str(result)


def test_boolean_labels_equal_their_texts_in_any_letter_case(write):
    typed = id3gen.train({"x": [1.5, 2.5], "y": [False, True]})
    result = id3gen.diff(id3gen.train(write("x,y / 1.5,False / 2.5,True")), typed)
    assert result.equal and result.fields()["rules"]["kept"] == 2


def test_boolean_labels_beside_a_column_named_true():
    assert id3gen.verify(id3gen.train({"true": ["u", "v"], "y": [True, False]}), "sql").passed


def test_training_gives_back_the_programs_own_setting_for_garbage():
    before, during = gc.get_threshold(), []
    id3gen.train(LOAN, progress=lambda _: during.append(gc.get_threshold()))
    assert during[-1] > before == gc.get_threshold()


def test_a_row_that_is_no_mapping_is_refused_by_name():
    with pytest.raises(id3gen.InputError, match="takes a mapping .* not a SimpleNamespace"):
        id3gen.train(LOAN).predict(SimpleNamespace(has_job="yes", owns_house="no"))
