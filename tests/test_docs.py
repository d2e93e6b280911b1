"""The docs' commands run and print what the docs show, and the examples are current."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES, ROOT, module, program

from id3gen.cli.app import COMMANDS

DOCS = ROOT / "docs"


def blocks(path):
    return re.findall(r"^```(\w+)\n(.*?)^```$", path.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("guide", ["database", "embedding", "review"])
def test_guides(clone, guide):
    if guide == "database":
        program("sqlite3")
    if guide == "embedding":
        program("node")
    printed = ""
    for kind, text in blocks(DOCS / f"guide-{guide}.md"):
        if kind == "sh":
            printed = subprocess.check_output(["bash", "-ec", text], text=True)
        else:
            assert printed == text
    assert os.listdir() != ["examples"]


def test_the_python_in_the_reference(clone):
    module("sklearn"), module("pandas")
    names = {}
    for _, text in blocks(DOCS / "python.md"):
        exec(text, names)
    assert "For PostgreSQL" in names["sql"] and "data_predict" in names["code"]


def test_the_pages_on_importing_templates_and_formulas(clone, run):
    module("sklearn")
    exec(dict(blocks(DOCS / "importing.md"))["python"], {})
    subprocess.run(["bash", "-ec", dict(blocks(DOCS / "templates.md"))["sh"]], check=True)
    assert {"species.json", "penguins.lua", "probes.csv"} <= set(os.listdir())
    formula = run("compile", EXAMPLES / "loan.csv", "--lang", "spreadsheet", "--inputs", "typed").out
    assert dict(blocks(DOCS / "spreadsheet.md"))["text"] == formula


def test_the_regression_page_shows_the_real_output():
    assert dict(blocks(DOCS / "regression.md"))["python"] in (EXAMPLES / "houses.py").read_text()


def test_the_readme_shows_the_real_output(clone, run):
    readme = ROOT / "README.md"
    text = readme.read_text(encoding="utf-8")
    compiling, reporting = re.findall(r"`id3gen (\w+ examples/[^`]*)`", text)
    assert dict(blocks(readme))["sql"] in run(*compiling.split()).out
    run(*reporting.split())
    picture = re.search(r'<img src="([^"]*)"', text)[1]
    assert (ROOT / picture).exists()


NOT_CHECKED_ALONE = (".csv", ".md", ".jinja", ".c", ".toml", "")


@pytest.mark.parametrize(
    "name", [path.name for path in sorted(EXAMPLES.iterdir()) if path.suffix not in NOT_CHECKED_ALONE]
)
def test_examples_are_current(run, monkeypatch, name):
    monkeypatch.chdir(EXAMPLES)
    says_how = Path("README.md" if name.endswith(".formula") else name).read_text()
    command = re.search("id3gen (compile [^`\n]*)", says_how)[1]
    assert run(*shlex.split(command), "-o", name.replace(".h", ".c"), "--check").out == ""


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_and_option_is_documented(run, command):
    text = "".join(path.read_text(encoding="utf-8") for path in DOCS.glob("*.md"))
    assert f"`id3gen {command} " in (DOCS / "commands.md").read_text()
    options = set(re.findall(r"--[a-z-]+", run(command, "--help").out)) - {"--help"}
    assert len(options) > 3 and options <= set(re.findall(r"--[a-z-]+", text))


@pytest.mark.parametrize(
    "page", [DOCS / "architecture.md", ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name
)
def test_the_source_files_that_are_named_exist(page):
    paths = set(
        re.findall(r"`([a-z][a-z0-9_]*/[a-z_/]*(?:\.py|\.jinja)?)`", page.read_text(encoding="utf-8"))
    )
    assert len(paths) > 5
    assert [
        path for path in paths if not (ROOT / path).exists() and not (ROOT / "id3gen" / path).exists()
    ] == []


def test_the_architecture_follows_the_row_to_the_real_code(run):
    page, code = (
        (DOCS / "architecture.md").read_text(),
        run("compile", EXAMPLES / "penguins.csv", "--lang", "sql").out,
    )
    shown = re.findall(r"`((?:CAST|THEN ).*?)`", page)
    assert len(shown) == 2 and all(text in code for text in shown)


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *DOCS.glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            text = (page.parent / (target or page.name)).read_text(encoding="utf-8")
            assert not anchor or anchor in [
                title.lower().replace(" ", "-") for title in re.findall("^#+ (.*)", text, re.MULTILINE)
            ]
