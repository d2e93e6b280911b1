"""`verify` can fail, and is honest about what it did not run."""

import csv
import json
import re
import sqlite3
from pathlib import Path

import pytest
from conftest import EXAMPLES, module, url_of
from samples import as_csv, job_for, random_table

import id3gen
from id3gen.options import CodeOptions
from id3gen.verification.check import check
from id3gen.verification.probes import probe_rows

TABLE = "x,z,y / " + " / ".join(["1.5,u,a", "1.5,v,a", ",u,a", ",v,a", "3.5,u,b", "3.5,v,c"] * 3)
FAULTS = {
    "flipped comparison": {
        "py": ("x <= 2.5", "x >= 2.5"),
        "sql": ("> 2.5", "< 2.5"),
        "c": ("> 2.5", "< 2.5"),
    },
    "strict comparison": {
        "py": ("x <= 2.5", "x < 2.5"),
        "sql": ("> 2.5", ">= 2.5"),
        "c": ("> 2.5", ">= 2.5"),
    },
    "shifted threshold": dict.fromkeys(("py", "sql", "c"), (" 2.5", " 2.5000000000000004")),
    "dropped missing branch": {
        "py": ("isnan(x) or ", ""),
        "sql": ("IS NOT TRUE", "IS FALSE"),
        "c": ("!(row->x > 2.5)", "row->x <= 2.5"),
    },
    "wrong label": {
        "py": ('return "a"', 'return "b"'),
        "sql": ("THEN 'a'", "THEN 'b'"),
        "c": ("return DATA_LABEL_A;", "return DATA_LABEL_B;"),
    },
}


@pytest.mark.parametrize("suffix", ["py", "sql", "c"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_and_its_row_shown(run, write, fault, suffix):
    run("train", write(TABLE), "-o", "m.json")
    code = Path(f"model.{suffix}")
    run("compile", "m.json", "-o", code)
    assert "passed" in run("verify", "m.json", "--code", code).out
    right, wrong = FAULTS[fault][suffix]
    assert right in code.read_text()
    code.write_text(code.read_text().replace(right, wrong))
    shown = run("verify", "m.json", "--code", code, status=1).out
    assert re.search(r"FAILED.*for \{'x': .*\} the code gives '.', but the model gives '.'", shown, re.DOTALL)


def test_every_threshold_that_matters_is_guarded(write):
    model = id3gen.train(write(as_csv(random_table(0, 150, noise=0.3))), algorithm="id3", folds=0)
    code, rows = id3gen.compile(model), probe_rows(model)
    tests = list(re.finditer(r"body_mass_g (<=|>) ", code))
    assert len(tests) > 10
    for found in tests:
        faulty = code[: found.start(1)] + {"<=": "<", ">": ">="}[found[1]] + code[found.end(1) :]
        assert (
            check(
                job_for(model, CodeOptions(), rows, code_file=write(faulty, "faulty.py")), "python", ""
            ).status
            == "FAILED"
        )


def test_by_default_it_runs_python_sql_and_c(run):
    results = json.loads(
        run("verify", EXAMPLES / "loan.csv", "--data", EXAMPLES / "loan.csv", "--format", "json").out
    )
    outcomes = {each["target"]: (each["status"], each["leaves_reached"]) for each in results}
    assert len(outcomes) == 3
    assert {outcomes[target] for target in ("python", "sql (portable, on sqlite)", "c")} == {("passed", 3)}


def test_an_absent_target_is_never_a_pass(run, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    loan = EXAMPLES / "loan.csv"
    assert re.search(r"\nc +not run", run("verify", loan).out)
    for options in (["--lang", "c"], ["--dialect", "postgres"], ["--dialect", "snowflake"]):
        assert "not run" in run("verify", loan, *options, status=2).out


def test_probes_as_csv(run):
    run("verify", EXAMPLES / "penguins.csv", "--lang", "python", "--probes", "probes.csv")
    model = id3gen.train(EXAMPLES / "penguins.csv")
    rows = list(csv.DictReader(Path("probes.csv").read_text().splitlines()))
    assert [model.predict(row) for row in rows] == [row["expected_prediction"] for row in rows]
    assert {model.leaf(row) for row in rows} == set(model.tree.leaves)


@pytest.mark.parametrize("engine", ["sqlite", "duckdb"])
def test_the_users_own_table(run, write, tmp_path, engine):
    run("train", write("zip,y / 007,a / 012,b / 012,b / 500,b"), "-o", "m.json")
    path = tmp_path / "shop.db"
    connection = (sqlite3 if engine == "sqlite" else module("duckdb")).connect(str(path))
    for name, kind in (("good", "TEXT"), ("bad", "INTEGER")):
        connection.execute(f"CREATE TABLE {name} (zip {kind})")
        connection.execute(f"INSERT INTO {name} VALUES ('007'), ('012'), ('500')")
    connection.commit()
    connection.close()
    before, url = path.read_bytes(), f"{engine}:///{path}"
    assert re.search(r"passed +3 +2 of 2", run("verify", "m.json", "--db", url, "--table", "good").out)
    assert (
        "but the model needs the text '0"
        in run("verify", "m.json", "--db", url, "--table", "bad", status=1).out
    )
    assert "absent" in run("verify", "m.json", "--db", url, "--table", "absent", status=1).out
    assert path.read_bytes() == before


@pytest.mark.parametrize("password", ["hunter2", "hun@ter/2", "hunter%402"])
@pytest.mark.parametrize("engine", ["postgres", "mariadb"])
def test_a_password_is_never_printed(run, engine, password):
    url = re.sub(r"://\w+@", lambda _: f"://nobody:{password}@", url_of(engine))
    for arguments in (
        ["verify", EXAMPLES / "loan.csv", "--db", url],
        ["train", "--db", url, "--table", "t"],
        ["train", url],
        ["diff", "a", "b", url],
    ):
        ran = run(*arguments, status=2)
        assert "hun" not in ran.out + ran.err and "ter/2" not in ran.err
