"""The command line's promises: streams, exit statuses, and files that are never half written."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES, need

import id3gen
from id3gen import limits
from id3gen.cli.app import COMMANDS
from id3gen.model import validation
from id3gen.targets.code import Code, render

LOAN = EXAMPLES / "loan.csv"


def test_code_goes_to_standard_output_and_the_summary_to_standard_error(run):
    ran = run("compile", LOAN, "--lang", "sql")
    assert ran.out.startswith("-- Predicts approve") and str(EXAMPLES) not in ran.out
    assert re.match(r"Target 'approve': 15 rows, 3 rules.\nHeld-out accuracy .* gives 60.0%.\n", ran.err)
    assert "accuracy" not in run("compile", LOAN, "--lang", "sql", "--folds", 0).err


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, [], "No such file"),
        (b"", [], "is empty"),
        (b" \n,,\n", [], "is empty"),
        ("x,y", [], "no rows"),
        ("x / 1 / 2", [], "only 'x'"),
        ("x,label / 1,a", ["--target", "lable"], "Did you mean 'label'?"),
        ("x,y / 1,a", ["--ignore", "z"], "No column named 'z'"),
        ("x,z,y / 1,2,a / 3,b", [], "line 3 has 2 cells"),
        ("x,y / 1,a,9 / 3,b,9", [], "Ragged"),
        ("x,y / a,1.5 / b,2.25 / c,0.1", ["--balance"], "--balance is about classes"),
        ("x,y / 1,a", ["--max-depth", "-1"], "--max-depth"),
        ("x,y / 1,a", ["--algorithm", "c45"], "compact, id3, ranked"),
        ("x,y / 1,a", ["--dialect", "postgress"], "Did you mean 'postgres'?"),
        ("x,y / 1,a", ["--main"], "--main is for --lang c"),
        ("x,y / 1,a", ["--lang", "c"], "extension"),
        ("x,y / 1,a", ["--nonsense"], "--nonsense"),
        ("w,x,y / -1,1,a", ["--weight", "w"], "0 or more"),
    ],
)
def test_bad_input_gets_one_message_and_loses_nothing(run, write, content, options, cause):
    if content is not None:
        write(content)
    kept = write(b"precious", "out.sql")
    ran = run("compile", "data.csv", "-o", kept, *options, status=2)
    assert cause in ran.err and ran.err.count("\n") == 1 and not ran.out
    assert kept.read_bytes() == b"precious" and len(os.listdir()) <= 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: "{}", "not an id3gen model"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer"),
        (lambda text: text.replace('"missing": 0', '"missing": 5'), "points to no branch"),
    ],
)
def test_a_bad_model_file(run, write, change, cause):
    path = write(change(run("train", LOAN).out).encode(), "m.json")
    assert cause in run("compile", path, "--lang", "c", status=2).err


def test_limits_on_models(run, monkeypatch):
    run("train", LOAN, "-o", "m.json")
    monkeypatch.setattr(validation, "MAX_NODES", 4)
    assert "limit of 4 nodes" in run("rules", "m.json", status=2).err
    os.truncate("m.json", limits.MAX_MODEL_BYTES + 1)
    assert "256 MB" in run("rules", "m.json", status=2).err


def test_a_saved_model_gives_the_same_code(run):
    run("train", LOAN, "-o", "loan.json")
    from_data, from_model = (run("compile", source, "--lang", "python").out for source in (LOAN, "loan.json"))
    assert from_data.replace("loan.csv", "loan.json") == from_model
    assert "saved model" in run("compile", "loan.json", "--lang", "c", "--max-depth", 1, status=2).err


def test_check(run):
    run("compile", LOAN, "-o", "loan.c", "--check", status=1)
    assert not os.listdir()
    run("compile", LOAN, "-o", "loan.c")
    assert run("compile", LOAN, "-o", "loan.c", "--check").out == ""
    edited = Path("loan.h").read_text().replace("LOAN_LABEL_NO = 0,", "LOAN_LABEL_NEVER = 0,")
    Path("loan.h").write_text(edited)
    assert (
        "-    LOAN_LABEL_NEVER = 0,\n+    LOAN_LABEL_NO = 0,\n"
        in run("compile", LOAN, "-o", "loan.c", "--check", status=1).out
    )
    assert Path("loan.h").read_text() == edited


def test_a_saved_model_needs_neither_numpy_nor_polars(run):
    run("train", LOAN, "-o", "m.json")
    script = (
        "import sys, id3gen.cli.app as cli\n"
        "compiling = [f'compile m.json --lang {lang}' for lang in ('python', 'sql', 'c')]\n"
        "for words in ['--help', 'rules m.json', *compiling]:\n"
        "    assert cli.run(words.split()) == 0\n"
        "print({'numpy', 'polars'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def options_by_heading(help_text):
    sections = re.findall(r"^(\w[\w ]*):\n((?:  .*\n)+)", help_text, re.MULTILINE)
    return {
        heading: re.findall(r"^  (?:-\w, )?(--[a-z-]+)", rows, re.MULTILINE) for heading, rows in sections
    }


def test_help_groups_the_options_under_headings(run):
    listed = options_by_heading(run("compile", "--help").out)
    assert ", ".join(listed) == "Arguments, Options, Code, SQL, C, Reading, Columns, Learning, Large data"
    assert listed["Options"] == ["--lang", "--output", "--check", "--db", "--help"]
    assert listed["SQL"] == ["--dialect", "--table", "--rename"]
    assert listed["C"] == ["--main", "--numbers"]
    assert "--max-rules" in listed["Learning"]
    assert list(options_by_heading(run("predict", "--help").out)) == ["Arguments", "Options", "Reading"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_plain_text_within_80_columns(run, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "200")
    text = run(command, "--help").out
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 80


def test_the_list_of_commands_has_each_summary_in_full(run):
    text = " ".join(run("--help").out.split())
    for name, command in COMMANDS.items():
        assert f"{name} {command.function.__doc__}" in text


def test_help_does_not_load_rich():
    script = "import sys, id3gen.cli.app as cli\ncli.run(['compile', '--help'])\nprint('rich' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("False\n")


def test_an_absent_extra_gives_the_install_command(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    assert 'pip install ".[duckdb]"' in run("train", LOAN, "--engine", "duckdb", status=2).err


def test_templates_refuse_text_that_was_not_spelled():
    assert "// ok" in render("typed_opening.jinja", source={"banner": [], "header": [Code("// ok")]})
    with pytest.raises(TypeError, match="not spelled"):
        render("typed_opening.jinja", source={"banner": [], "header": ["// ok"]})


def on_a_terminal(*arguments, interrupt_at=None):
    need("a pseudo-terminal", hasattr(os, "openpty"))
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "id3gen", *map(str, arguments)]
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm"},
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, process:
        try:
            while chunk := terminal.read(4096):
                shown += chunk
                if interrupt_at and interrupt_at in shown:
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
        except OSError:  # Linux's way to say that the other side has closed
            pass
    return process.returncode, shown


def test_slow_work_shows_progress_and_can_be_interrupted(tmp_path):
    status, shown = on_a_terminal("train", "-", "-o", tmp_path / "m.json", interrupt_at=b"Reading")
    assert status == 130 and b"Traceback" not in shown and not os.listdir(tmp_path)


def test_control_characters_never_reach_the_terminal(run, write):
    data = write("c\x07,y / \x1b]0;x,\x9b1 / u,b")
    run("train", data, "-o", "m.json")
    for words in (
        "rules",
        "rules --format json",
        "rules --format markdown",
        "rules --format dot",
        "gains",
        "train",
        "compile --lang python",
        "compile --lang c",
        "rules --target z",
    ):
        ran = run(*words.split(), data, status=None)
        assert not re.search("[\x07\x1b\x9b]", ran.out + ran.err)
    assert "\x1b]0;x" in run("predict", "m.json", data).out
    for arguments in (["predict", "m.json", data], ["compile", "m.json", "--lang", "sql"]):
        assert not re.search(b"\x07|\x1b]|\xc2\x9b", on_a_terminal(*arguments)[1])


def test_a_message_names_the_flag_or_the_keyword(run, write):
    """Columns of many values are judged on other threads, which must word their errors alike."""
    path = write("x,y\n" + "".join(f"{n}.5,a\n" for n in range(60_000)) + "ask Jo,b\n")
    assert "--missing 'ask Jo'" in run("train", path, status=2).err
    with pytest.raises(id3gen.InputError, match="missing='ask Jo'") as caught:
        id3gen.train(path)
    assert "--" not in str(caught.value)


@pytest.mark.parametrize(
    ("redirection", "source", "status", "message"),
    [
        (">&-", "loan.csv", 2, "error: Cannot write to standard output: it is closed.\n"),
        ("<&-", "-", 2, "error: Cannot read standard input: it is closed.\n"),
        ("2>&-", "loan.csv", 0, ""),
    ],
)
def test_closed_standard_streams(redirection, source, status, message):
    command = f"{sys.executable} -m id3gen rules {source} {redirection}"
    ran = subprocess.run(command, shell=True, cwd=EXAMPLES, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (status, message) and "Target" not in ran.stdout


@pytest.mark.parametrize("ending", [".csv", ".parquet", ".xlsx", ""])
@pytest.mark.parametrize("engine", ["memory", "duckdb"])
def test_a_file_name_that_is_too_long(run, ending, engine):
    assert "error: " in run("rules", "a" * 300 + ending, "--engine", engine, status=2).err


@pytest.mark.parametrize("library", ["typer", "polars"])
def test_ctrl_c_while_a_library_loads(library):
    script = f"""
import signal, sys
class Finder:
    def find_spec(self, name, *_):
        if name == {library!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("the library's own words") from None
sys.meta_path.insert(0, Finder())
signal.signal(signal.SIGINT, signal.default_int_handler)
from id3gen.cli import main
main()
"""
    arguments = [sys.executable, "-c", script, "rules", EXAMPLES / "loan.csv"]
    ran = subprocess.run(arguments, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (130, "")
