"""Generated Python under ruff's default rules, strict mypy and Python 3.8, and with each kind of row."""

import json
import sqlite3
import subprocess
import sys
from collections import namedtuple
from dataclasses import make_dataclass
from datetime import UTC, datetime
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from typing import get_args

import pytest
from conftest import EXAMPLES, module, need, program
from samples import random_tree, time_tree

import id3gen
from id3gen.options import OUTPUTS
from id3gen.verification.probes import probe_rows
from id3gen.verification.rows import Rows
from id3gen.verification.spellings import as_text


@pytest.fixture
def modules(write):
    """Writes m0.py, m1.py and so on, which between them have every helper. Gives their models."""
    models = [random_tree(seed, splits=seed % 12) for seed in range(24)]
    models += [
        id3gen.load(Path(__file__).parent / "models" / f"version-1{end}.json") for end in ("", "-formats")
    ]
    days = "l,isnan,day,y / 1.5,1.5,25/12/23,a / ,1.5,25/12/23,b / 1.5,,25/12/23,c / 1.5,1.5,25/12/99,d"
    models.append(id3gen.train(write(days), algorithm="id3", dates="dmy"))
    models.append(
        id3gen.train({"at": [datetime(2024, 1, day, tzinfo=UTC) for day in (1, 5)], "y": [True, False]})
    )
    models += [time_tree(seed, splits) for seed in range(6) for splits in (1, 14)]
    models += [id3gen.train(EXAMPLES / f"{name}.csv", folds=0) for name in ("loan", "penguins")]
    lists = ["label", "label,probability,rule", "probability", "risk", "probabilities", ",".join(OUTPUTS)]
    for number, model in enumerate(models):
        write(
            id3gen.compile(model, outputs=lists[number % len(lists)] if number < 24 else "label"),
            f"m{number}.py",
        )
        write(id3gen.compile(model, inputs="typed"), f"typed{number}.py")
    return models


def test_it_passes_ruff_and_mypy(tmp_path, modules):
    module("ruff"), module("mypy")
    for command in (["ruff", "check", "--isolated"], ["mypy", "--strict"]):
        ran = subprocess.run(
            [sys.executable, "-m", *command, "."], cwd=tmp_path, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stdout


def test_it_answers_the_same_on_python_3_8(tmp_path, modules):
    # A version manager may have the command without the version.
    need("python3.8", subprocess.run([program("python3.8"), "-V"], capture_output=True).returncode == 0)
    rows = [list(Rows.of(model.schema, probe_rows(model)).converted(as_text)) for model in modules]
    script = (
        "import json, sys\n"
        "for number, rows in enumerate(json.load(sys.stdin)):\n"
        "    __import__(f'typed{number}')\n"
        "    print(ascii(list(map(__import__(f'm{number}').predict, rows))))"
    )
    old, new = (
        subprocess.check_output([python, "-c", script], input=json.dumps(rows), text=True, cwd=tmp_path)
        for python in (program("python3.8"), sys.executable)
    )
    assert old == new and len(old.splitlines()) == len(modules)


def generated(model, **options):
    names = {}
    exec(id3gen.compile(model, **options), names)
    return names


@pytest.mark.parametrize("inputs", ["auto", "typed"])
def test_a_row_is_a_mapping_or_has_attributes(inputs):
    table = {"Body Mass (g)": [1.5, 1.5, 9.5], "class": list("uvv"), "y": list("abc")}
    names = generated(id3gen.train(table, algorithm="id3"), inputs=inputs)
    assert names["COLUMNS"] == ("Body Mass (g)", "class") and get_args(names["Label"]) == ("a", "b", "c")
    cells, fields = {"Body Mass (g)": 1.5, "class": "v"}, ["body_mass_g", "class_"]
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    rows = [
        MappingProxyType(cells),
        SimpleNamespace(**cells),
        make_dataclass("Row", fields, slots=True)(1.5, "v"),
        namedtuple("Row", fields)(1.5, "v"),
        connection.execute("""SELECT 1.5 AS "Body Mass (g)", 'v' AS class""").fetchone(),
    ]
    assert [names["predict"](row) for row in rows] == ["b"] * len(rows)
    with pytest.raises(AttributeError, match="class_"):
        names["predict"](SimpleNamespace(body_mass_g=1.5))


def test_the_loan_module_is_mostly_its_rules():
    code = id3gen.compile(id3gen.train(EXAMPLES / "loan.csv"))
    predict, helpers = code.split("def predict")[1].split("\n\n\n", 1)
    assert len(helpers.replace("\n\n", "").splitlines()) < len(predict.splitlines())


@pytest.mark.parametrize("word", ["None", "<NA>"])
def test_a_null_is_not_the_category_that_it_prints_as(word):
    model = id3gen.train({"c": [word, "u", "u"], "y": list("abb")})
    predict = generated(model)["predict"]
    assert [predict({"c": cell}) for cell in (word, None, module("pandas").NA)] == list("abb")


def test_typed_code_takes_codes_and_booleans_as_numbers_too():
    model = id3gen.train(
        {"code": list("1122"), "flag": ["no", "yes"] * 2, "y": list("abcc")}, algorithm="id3"
    )
    predict = generated(model, inputs="typed")["predict"]
    assert [
        predict({"code": code, "flag": flag}) for code, flag in [(1, False), (1.0, True), (2, None)]
    ] == list("abc")


def test_typed_code_takes_nan_for_a_missing_category():
    model = id3gen.train({"c": ["u", "u", "v", None], "y": list("aabc")}, algorithm="id3")
    assert generated(model, inputs="typed")["predict"]({"c": float("nan")}) == "c"


@pytest.mark.parametrize("cells", [["u", "v"], ["u", None]])
def test_a_method_is_no_cell(cells):
    predict = generated(id3gen.train({"count": cells, "y": list("ab")}))["predict"]
    with pytest.raises(ValueError, match="'count'"):
        predict(namedtuple("Row", "other")(1))


def test_a_name_adds_an_alias(write):
    names = generated(id3gen.train(write("c,y / u,a / v,b")), name="shop")
    assert names["shop_predict"]({"c": "v"}) == names["predict"]({"c": "v"}) == "b"
