"""What may be written, and how: no input is lost, and a stream is never replaced."""

import csv
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest
from conftest import EXAMPLES, module

import id3gen
from id3gen import csv_text

LOAN = EXAMPLES / "loan.csv"


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def shell(line):
    """Runs a command line that has redirections."""
    command = f"{shlex.quote(sys.executable)} -m id3gen {line}"
    return subprocess.run(command, shell=True, capture_output=True, text=True, check=False)


@pytest.fixture
def inputs(run, write):
    """The loan table in several forms and under several names, and its model."""
    write(LOAN.read_bytes())
    run("train", "data.csv", "-o", "m.json")
    run("compile", "m.json", "-o", "m.c")
    Path("link.csv").symlink_to("data.csv")
    os.link("data.csv", "hard.csv")
    for part in ("parts/a.parquet", "parts/deep/b.parquet", "outside.parquet", "hive.pq/000000_0"):
        Path(part).parent.mkdir(exist_ok=True)
        pl.read_csv(LOAN).write_parquet(part)
    Path("parts/linked.parquet").symlink_to("../outside.parquet")
    with closing(sqlite3.connect("z.db")) as connection:
        connection.execute("CREATE TABLE t (x)")


@pytest.mark.parametrize(
    "line",
    [
        "train data.csv -o data.csv",
        "train data.csv -o link.csv",
        "train link.csv -o hard.csv",
        "train data.csv -o new/../data.csv",
        "compile data.csv --lang sql -o data.csv",
        "gains data.csv -o data.csv",
        "rules m.json -o m.json",
        "evaluate m.json data.csv -o data.csv",
        "diff m.json m.json --data data.csv -o data.csv",
        "report m.json --data data.csv -o data.csv",
        "predict m.json parts -o parts/a.parquet",
        "predict m.json parts -o parts/deep/b.parquet",
        "predict m.json parts -o parts/deep/new.parquet",
        "predict m.json parts -o outside.parquet",
        "predict m.json hive.pq -o hive.pq/000000_0",
        "verify m.json --db sqlite:///z.db --probes z.db",
        "verify m.json --db sqlite:///z.db --probes z.db-wal",
        "verify m.json --code m.c --probes m.h",
    ],
)
def test_an_input_is_never_written(run, inputs, line):
    before = contents()
    assert "would overwrite an input" in run(*line.split(), status=2).err
    assert contents() == before


@pytest.mark.parametrize("command", ["train", "gains", "compile --lang sql"])
def test_the_training_database_is_never_written(run, command):
    with module("duckdb").connect("s.duckdb") as connection:
        connection.execute("CREATE TABLE p AS FROM read_csv(?)", [str(LOAN)])
    before, words = contents(), [*command.split(), "--db", "duckdb:///s.duckdb", "--table", "p", "-o"]
    assert "would overwrite an input" in run(*words, "s.duckdb", status=2).err
    assert contents() == before
    run(*words, "elsewhere")


@pytest.mark.parametrize("table", ["data.csv", '"data.csv"', '"d*.csv"'])
def test_a_file_that_duckdb_reads_as_a_table_is_never_written(run, write, table):
    module("duckdb")
    write(LOAN.read_bytes())
    words = ["train", "--db", "duckdb://", "--table", table, "-o"]
    run(*words, "m.json")
    assert "would overwrite an input" in run(*words, "data.csv", status=2).err


@pytest.mark.parametrize(
    "line",
    [
        "train - -o data.csv < data.csv",
        "train /dev/stdin -o data.csv < data.csv",
        "predict m.json data.csv >> data.csv",
        "train data.csv --from m.json >> m.json",
        "predict m.json data.csv -o /dev/stdout >> data.csv",
    ],
)
def test_a_redirection_hides_no_input(inputs, line):
    before, ran = contents(), shell(line)
    assert ran.returncode == 2 and "would overwrite an input" in ran.stderr
    assert contents() == before


def test_what_loses_nothing_is_allowed(run, inputs):
    for _ in range(2):
        run("train", "parts", "-o", "parts/model.json")
        run("compile", "m.json", "-o", "m.c")
    run("train", "data.csv", "--from", "m.json", "-o", "m.json")
    assert len(id3gen.load("m.json").rules()) == len(id3gen.load("parts/model.json").rules()) == 3


def test_a_model_is_not_saved_over_its_training_data(inputs, monkeypatch):
    model = id3gen.train("data.csv")
    monkeypatch.chdir("parts")
    with pytest.raises(id3gen.InputError, match="would overwrite an input"):
        model.save("../link.csv")
    model.save("data.json")
    assert id3gen.load("data.json") == model


@pytest.mark.parametrize(
    "change",
    [
        lambda generated: "int mine;",
        lambda generated: "/* Wraps the code that id3gen generated; do not edit. */\nint mine;",
        lambda generated: "/* Predicts loans, with id3gen. */\nint mine;",
        lambda generated: "int mine;\n" + generated,
    ],
)
def test_someone_elses_header_is_kept(run, inputs, change):
    Path("m.h").write_text(change(Path("m.h").read_text()))
    before = contents()
    assert "m.h exists and was not generated" in run("compile", "m.json", "-o", "m.c", status=2).err
    assert contents() == before


def test_our_header_is_known_after_git_and_a_formatter(run, inputs):
    generated = Path("m.h").read_text()
    Path("m.h").write_text(generated.replace("Do not edit;", "Do not\n * edit;"), newline="\r\n")
    run("compile", "m.json", "-o", "m.c")
    assert Path("m.h").read_bytes() == generated.encode()


@pytest.mark.parametrize(
    "ending", ["-o /dev/stdout >> log", "-o /dev/fd/3 3>> log", "-o shortcut >> log", "-o - >> log"]
)
def test_a_descriptor_is_appended_to(run, inputs, write, ending):
    log = write(b"earlier\n", "log")
    Path("shortcut").symlink_to("/dev/stdout")
    names = set(os.listdir())
    assert shell(f"compile m.json --lang c {ending}").returncode == 0
    assert log.read_text() == "earlier\n" + run("compile", "m.json", "--lang", "c").out
    assert set(os.listdir()) == names


def test_a_pipe_gets_all_of_the_code_and_no_companion(run):
    os.mkfifo("pipe.c")
    with open(os.open("pipe.c", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        run("compile", LOAN, "-o", "pipe.c")
        assert pipe.read() == run("compile", LOAN, "--lang", "c").out
    assert os.listdir() == ["pipe.c"] and Path("pipe.c").is_fifo()


def test_missing_folders_are_made_only_for_a_result(run):
    run("compile", LOAN, "-o", "a/b/loan.c", "--target", "absent", status=2)
    assert not os.listdir()
    run("compile", LOAN, "-o", "a/b/loan.c")
    assert sorted(os.listdir("a/b")) == ["loan.c", "loan.h"]


@pytest.mark.parametrize("output", ["parts", "new/", ".", "data.csv/m", "loop", "x" * 300])
def test_a_path_that_cannot_be_a_file(run, inputs, output):
    Path("loop").symlink_to("loop")
    before = contents()
    assert "Cannot write" in run("compile", "m.json", "--lang", "sql", "-o", output, status=2).err
    assert contents() == before


def test_a_read_only_file_is_kept(run, write, monkeypatch):
    kept = write(b"precious", "loan.py")
    kept.chmod(0o444)
    # Root may write anything, so answer as the system does for any other owner.
    monkeypatch.setattr(os, "access", lambda path, mode: os.stat(path).st_mode >> 6 & mode == mode)
    assert "read-only" in run("compile", LOAN, "-o", kept, status=2).err
    assert kept.read_bytes() == b"precious"


def test_an_interrupted_write_leaves_the_old_file(run, write, monkeypatch):
    kept = write(b"precious", "loan.py")

    def interrupted(path, content):
        path.open("wb").close()
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    run("compile", LOAN, "-o", kept, status=130)
    assert os.listdir() == ["loan.py"] and kept.read_bytes() == b"precious"


FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "＝1+1", "'=1"]
HARMLESS = ["-5", "+1.5e3", "-2,5%", "+", "--", "a=b", "'tis"]


@pytest.fixture
def markup(run, write):
    """A model whose column name, categories and labels start as formulas do."""
    rows = [["=name()", "y"], *([f"={index}", label] for index, label in enumerate(FORMULAS + HARMLESS))]
    write("".join(map(csv_text.line, rows)))
    run("train", "data.csv", "--categorical", "=name()", "--algorithm", "id3", "-o", "m.json")


def test_predict_adds_no_formula_and_changes_no_cell(run, markup):
    written = list(csv.reader(run("predict", "m.json", "data.csv").out.splitlines()))
    assert [row[:2] for row in written] == list(csv.reader(Path("data.csv").read_text().splitlines()))
    assert [row[2] for row in written[1:]] == ["'" + label for label in FORMULAS] + HARMLESS


def test_probes_hold_no_formula_and_can_be_read_back(run, markup):
    run("verify", "m.json", "--lang", "python", "--probes", "probes.csv")
    written = list(csv.reader(Path("probes.csv").read_text().splitlines()))
    assert {cell for row in written for cell in row if cell.startswith(tuple("=+-@＝"))} <= set(HARMLESS)
    (name, _), *rows = ([re.sub("^'(?=[' ]*[-+=@＝])", "", cell) for cell in row] for row in written)
    model = id3gen.load("m.json")
    assert [model.predict({name: cell}) for cell, _ in rows] == [label for _, label in rows]
    assert {label for _, label in rows} == {*FORMULAS, *HARMLESS}
