"""Fixtures: the command line, and each real engine. An absent engine is skipped by name, or fails in CI."""

import importlib.util
import os
import shutil
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from bigquery import Evaluator

import id3gen
from id3gen.cli import app
from id3gen.engines.connections import connect, local_spark
from id3gen.targets import TARGETS

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SERVERS = ("postgres", "mysql", "mariadb")
SQL_TARGETS = [
    *((None, engine) for engine in ("sqlite", "duckdb", "postgres")),
    *((engine, engine) for engine in ("sqlite", "duckdb", "postgres", "mysql", "spark", "bigquery")),
    ("mysql", "mariadb"),
]
"""A dialect, or None for the default, and an engine that runs it."""


IS_FULL_RUN = bool(os.environ.get("ID3GEN_FULL_RUN"))


def sample(cases, size):
    """All of them in the full run. The quick one takes only the first few of cases that are slow."""
    return cases if IS_FULL_RUN else cases[:size]


def pytest_collection_modifyitems(items):
    """The quick run takes every fifth case of a test that is marked `sampled`, from its first."""
    if IS_FULL_RUN:
        return
    seen, kept = Counter(), []
    for item in items:
        if not item.get_closest_marker("sampled") or seen[item.function] % 5 == 0:
            kept.append(item)
        seen[item.function] += 1
    items[:] = kept


def need(name, present):
    if not present:
        (pytest.fail if os.environ.get("ID3GEN_REQUIRE_ENGINES") else pytest.skip)(f"{name} is absent")
    return present


def program(name):
    return need(name, shutil.which(name))


TOOLCHAINS = {
    "javascript": ["node"],
    "typescript": ["tsc", "node"],
    "java": ["javac", "java"],
    "go": ["go"],
    "rust": ["rustc"],
    "spreadsheet": ["soffice"],
}
WITH_COMMENTS = [lang for lang in TARGETS if lang != "spreadsheet"]


def toolchain(lang):
    for name in TOOLCHAINS.get(lang, ()):
        program(name)


def module(name):
    need(name, importlib.util.find_spec(name))
    return importlib.import_module(name)


def url_of(engine):
    if engine == "duckdb":
        module("duckdb")
    if engine in SERVERS:
        variable = f"ID3GEN_TEST_{engine.upper()}"
        return need(f"{engine} ({variable})", os.environ.get(variable))
    return f"{engine}://"


@contextmanager
def database(engine):
    if engine == "spark":
        module("pyspark")
        program("java")
        yield local_spark()
    elif engine == "bigquery":
        module("zetasql")
        yield Evaluator()
    else:
        with connect(url_of(engine), read_only=False) as opened:
            yield opened


def run_script(opened, sql):
    """SQLite's driver has a method of its own for several statements."""
    (opened.connection.executescript if opened.engine.name == "sqlite" else opened.execute)(sql)


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command line in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        ran = Ran(app.run(list(map(str, arguments))), *capsys.readouterr())
        assert status is None or ran.status == status, ran
        return ran

    return command


@pytest.fixture
def write(tmp_path):
    """Writes a file. In text without a line end, ` / ` stands for one."""

    def file(content, name="data.csv"):
        if isinstance(content, str):
            content = (
                content if "\n" in content or "\r" in content else content.replace(" / ", "\n") + "\n"
            ).encode()
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return file


AWKWARD = [
    "<script>alert(1)</script>",
    "a|b",
    "\"q'",
    "`x`",
    "**b**",
    "[l](u)",
    "&lt;",
    "\\N",
    "@team",
    "#1;",
    "_i_",
]


@pytest.fixture
def awkward(run):
    table = {'<b>|"': AWKWARD, "<i>": [f"{text}!" for text in AWKWARD]}
    id3gen.train(table, algorithm="id3", folds=0, categorical=list(table)).save("m.json")
    return "m.json"
