"""The risk, and the probability of each class: their values, names and comments, wherever they are given."""

import csv
import io
import re
import subprocess
from itertools import product
from pathlib import Path

import pytest
from conftest import SQL_TARGETS, TOOLCHAINS, WITH_COMMENTS, database, module, program, run_script, toolchain
from msgspec.structs import replace
from samples import TEXTS, checked, node_of, one_rule_each, save

import id3gen
from id3gen.model.bare import BareModel
from id3gen.model.outputs import output_names
from id3gen.model.provenance import Provenance
from id3gen.options import OUTPUTS
from id3gen.targets import TARGETS, USUAL_LANGUAGES

EVERY_OUTPUT = ",".join(OUTPUTS)
LOANS = one_rule_each(
    [{"bad": 0, "good": 8}, ({"bad": 1, "good": 3}, "bad"), {"bad": 2, "good": 6}], "bad", abstain=True
)
GRADES = one_rule_each([{0: 1, 5: 3, 7: 0}, {0: 2, 5: 1, 7: 5}], positive=0)


def predictor(model, outputs):
    generated = {}
    exec(id3gen.compile(model, outputs=outputs), generated)
    return generated["predict"]


def words_of(code):
    return " ".join(word for word in code.split() if word not in ("--", "*", "//"))


def test_python_gives_a_risk_whatever_the_label():
    predict = predictor(LOANS, "risk")
    risks = [predict({"x": x}) for x in ("c0", "c1", "c2", "new")]
    assert risks == [0, 0.25, 0.25, None] and type(risks[0]) is float


def test_python_gives_the_outputs_in_one_order_and_classes_in_their_type():
    answer = predictor(GRADES, ",".join(reversed(OUTPUTS)))({"x": "c0"})
    assert answer._fields == ("label", "probability", "rule", "risk", "probabilities", "reason")
    assert answer.reason == id3gen.rules(GRADES)[0].when
    assert (answer.risk, answer.probabilities) == (0.25, {0: 0.25, 5: 0.75, 7: 0})
    flags = predictor(one_rule_each([{False: 1, True: 3}] * 2), "probabilities")({})
    assert repr(flags) == "{False: 0.25, True: 0.75}"


def test_predict(run, write):
    data = write("x,Risk,PROBABILITY_BAD / c0,, / c1,, / c1,, / new,,")
    result = id3gen.predict(LOANS, data, outputs="probabilities,risk")
    assert result["risk"] == [0, 0.25, 0.25, None]
    dicts = result["probabilities"]
    assert dicts == [{"bad": 0, "good": 1}, *[{"bad": 0.25, "good": 0.75}] * 2, None]
    assert type(dicts[1]) is dict and dicts[1] is not dicts[2]
    save(LOANS, "m.json")
    assert run("predict", "m.json", data, "--outputs", "probabilities,risk,label").out.splitlines() == [
        "x,Risk,PROBABILITY_BAD,prediction,risk_2,probability_bad_2,probability_good",
        "c0,,,good,0.0,0.0,1.0",
        *["c1,,,bad,0.25,0.25,0.75"] * 2,
        "new,,,,,,",
    ]


@pytest.mark.parametrize(
    "command", ["compile m.json --lang sql", "predict m.json data.csv", "verify m.json"], ids=str
)
def test_an_output_that_the_model_lacks_is_refused(run, write, command):
    write("x / c0")
    save(checked([node_of("a")], [], "abc"), "m.json")
    assert "--positive" in run(*command.split(), "--outputs", "risk", status=2).err
    assert "Train it again" in run(*command.split(), "--outputs", "probabilities", status=2).err


def test_a_changed_name_never_takes_that_of_another_class():
    schema = replace(LOANS.schema, labels=("2", "A", "a", "a\nb", "a_2", "a_b"))
    assert output_names(schema, ["probability", "probabilities"], ["Probability"]) == [
        f"probability_{ending}" for ending in ("3", "2", "A", "a_3", "a_b_2", "a_2", "a_b")
    ]


def with_awkward_classes():
    labels = [*TEXTS, "天" * 30 + "a", "天" * 30 + "b", "x" * 70, "=1+1", "É", "é", "e"]
    return one_rule_each([dict.fromkeys(labels, 1), {label: n for n, label in enumerate(labels)}])


@pytest.mark.parametrize(
    ("dialect", "engine"), [target for target in SQL_TARGETS if target[1] not in ("spark", "bigquery")]
)
def test_every_engine_holds_the_names_that_predict_writes(dialect, engine):
    model = with_awkward_classes()
    long_input = "probability_" + "x" * 51
    model = BareModel(replace(model.schema, table_columns=("x", long_input)), model.tree)
    written = id3gen.predict(model, {"x": ["c1"], long_input: [1]}, outputs="probabilities").csv()
    names, cells = csv.reader(io.StringIO(written, newline=""))
    options = {"dialect": dialect, "form": "view", "table": "classes", "outputs": "probabilities"}
    with database(engine) as opened:
        opened.execute(f"CREATE TABLE classes AS SELECT 'c1' AS x, 1 AS {long_input}")
        try:
            run_script(opened, id3gen.compile(model, "sql", **options))
            (row,) = opened.rows("SELECT * FROM classes_scored")
            assert [name for name, _ in opened.description] == names
            assert list(map(float, row[2:])) == pytest.approx(list(map(float, cells[2:])), abs=1e-15)
        finally:
            opened.execute("DROP VIEW IF EXISTS classes_scored")
            opened.execute("DROP TABLE classes")


@pytest.mark.parametrize("dialect", ["sqlserver", "bigquery", "snowflake"])
def test_dialects_without_a_server_here_parse_with_a_column_for_each_class(dialect):
    model = with_awkward_classes()
    code = id3gen.compile(model, "sql", dialect=dialect, outputs="probabilities")
    _, *columns = module("sqlglot").parse_one(code, read=dialect.replace("sqlserver", "tsql")).selects
    assert len({column.output_name.casefold() for column in columns}) == len(model.schema.labels)


def test_probes_have_a_column_for_each_class(run):
    save(GRADES, "m.json")
    run("verify", "m.json", "--outputs", "risk,probabilities", "--probes", "probes.csv")
    header, *lines = Path("probes.csv").read_text().splitlines()
    assert header == "x,expected_risk,expected_probability_0,expected_probability_5,expected_probability_7"
    assert {"c0,0.25,0.25,0.75,0.0", "c1,0.25,0.25,0.125,0.625"} <= set(lines)


@pytest.mark.parametrize(
    ("lang", "outputs"),
    [
        *product(USUAL_LANGUAGES, ["risk", "probabilities", EVERY_OUTPUT]),
        *product(TOOLCHAINS, [EVERY_OUTPUT]),
    ],
)
@pytest.mark.sampled
def test_verify_catches_a_wrong_probability_in_a_file(run, lang, outputs):
    toolchain(lang)
    save(LOANS, "m.json")
    code = Path(f"model{TARGETS[lang].suffixes[0]}")
    run("compile", "m.json", "-o", code, "--outputs", outputs)
    assert "passed" in run("verify", "m.json", "--code", code, "--outputs", outputs).out
    code.write_text(code.read_text().replace("0.25", "0.250001"))
    shown = run("verify", "m.json", "--code", code, "--outputs", outputs, status=1).out
    assert re.search(r"the code gives .*0\.25000.* but the model gives .*0\.25\b", shown)


@pytest.mark.parametrize("suffix", [".py", ".sql", ".c"])
def test_verify_fails_a_file_of_other_outputs(run, suffix):
    save(LOANS, "m.json")
    run("compile", "m.json", "-o", f"model{suffix}")
    assert "FAILED" in run("verify", "m.json", "--code", f"model{suffix}", "--outputs", "risk", status=1).out


@pytest.mark.parametrize("lang", WITH_COMMENTS)
def test_code_is_simplified_for_its_outputs_and_its_comments_are_true(lang):
    def comments(outputs, model=LOANS):
        code = id3gen.compile(model, lang, outputs=outputs)
        return sorted(re.findall(r"(?:#|--|/\*|//) (\d[\d +]* (?:of \d+ )?rows(?: positive)?)", code))

    assert comments("label") == ["1 of 4 rows", "14 of 16 rows"]
    # The two rules of one risk have different labels.
    assert comments("risk") == ["0 of 8 rows positive", "3 of 12 rows positive"]
    assert comments("risk", GRADES) == ["3 of 12 rows positive"]
    assert comments("probabilities") == ["0 + 8 of 8 rows", "3 + 9 of 12 rows"]
    weighted = BareModel(GRADES.schema, GRADES.tree, Provenance(options={"weight": "w"}))
    assert comments("risk", weighted) == ["12 rows"]
    header = words_of(id3gen.compile(LOANS, lang, outputs="risk"))
    assert "the positive class, bad." in header and "that end there were positive." in header
    assert "had their rule's label." in words_of(id3gen.compile(LOANS, lang, outputs="probability"))


def test_a_bare_case_says_what_the_comments_of_each_column_count():
    header = words_of(id3gen.compile(LOANS, "sql", outputs="label,risk", form="case"))
    assert "had that label (for label) or were positive (for risk)." in header


@pytest.mark.parametrize("outputs", ["risk", "probabilities", "probability,risk", EVERY_OUTPUT])
@pytest.mark.parametrize("numbers", ["float", "int"])
def test_narrow_numbers_in_c(monkeypatch, numbers, outputs):
    monkeypatch.setenv("CC", f"{program('cc')} -Wall -Wextra -Werror -pedantic")
    model = one_rule_each([{"a": 3, "b": 0}, {"a": 1, "b": 2}, {"a": 10**7, "b": 1}], "b", abstain=True)
    result = id3gen.verify(model, "c", numbers=numbers, outputs=outputs)
    assert result.passed, result


def test_c_indexes_probabilities_by_label_and_marks_no_answer(run, write):
    save(LOANS, "m.json")
    run("compile", "m.json", "-o", "m.c", "--name", "m", "--outputs", "risk,probabilities")
    write(
        '#include <stdio.h>\n#include "m.c"\n'
        "int main(void) { m_row safe = {M_X_C0}, odd = {M_X_UNSEEN}; m_result r = m_predict(&safe);\n"
        'return printf("%g %g %d %d", r.risk, r.probabilities[M_LABEL_GOOD], M_CLASSES,\n'
        "m_predict(&odd).risk == M_UNKNOWN) < 0; }\n",
        "use.c",
    )
    subprocess.run([program("cc"), "use.c", "-o", "use"], check=True)
    assert subprocess.check_output(["./use"]) == b"0 1 2 1"


def test_c_refuses_a_lone_probability_that_would_look_like_abstaining():
    model = one_rule_each([{"a": 3, "b": 0}, ({"a": 2, "b": 0}, "b")], abstain=True)
    with pytest.raises(id3gen.InputError, match="outputs='label,probability'"):
        id3gen.compile(model, "c", outputs="probability")


@pytest.mark.parametrize("lang", TARGETS)
@pytest.mark.sampled
def test_hundreds_of_classes(lang):
    toolchain(lang)
    model = one_rule_each([{f"k{n}": 1 + n * side for n in range(300)} for side in (0, 1)])
    result = id3gen.verify(model, lang, outputs="probabilities")
    assert result.passed, result
