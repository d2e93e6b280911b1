"""id3gen.toml, and the command that follows it."""

import json
import re
import shutil
from pathlib import Path

import pytest
from conftest import EXAMPLES, ROOT, module, sample, toolchain

import id3gen
from id3gen.targets import TARGETS

LOYAL = """
[[models.churn.overrides]]
name = "Loyal business customers stay"
when = [{ column = "segment", in = ["business"] }, { column = "months", above = 36 }]
then = "no"
"""


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def append(text):
    Path("id3gen.toml").write_text(Path("id3gen.toml").read_text() + text)


def change(old, new):
    text = Path("id3gen.toml").read_text()
    assert old in text
    Path("id3gen.toml").write_text(text.replace(old, new, 1))


@pytest.fixture
def project(run):
    for name in ("id3gen.toml", "customers.csv"):
        shutil.copy(EXAMPLES / name, name)
    change("max_rules = 8", "max_rules = 8\nfolds = 0")


def test_the_example_is_current(run, project):
    run("build", "--config", EXAMPLES / "id3gen.toml", "--check")
    run("build")
    for name in ("churn/churn.py", "churn/churn.sql"):
        assert Path(name).read_text() == (EXAMPLES / name).read_text()


def with_new_rows():
    """Now every business customer leaves, so only the override can keep the loyal ones."""
    lines = Path("customers.csv").read_text().splitlines()
    lines = [re.sub("no$", "yes", line) if line.startswith("business") else line for line in lines]
    Path("customers.csv").write_text("\n".join(lines) + "\n")


@pytest.mark.parametrize("lang", sample(list(TARGETS), 4))
def test_an_override_holds_in_every_language_after_retraining(run, project, lang):
    toolchain(lang)
    file = "Customers" + TARGETS[lang].suffixes[0]
    append(f'[[models.churn.code]]\nfile = "{file}"\n')
    assert "churn.json is missing" in run("build", "--check", status=1).err
    run("build")
    run("build", "--check")
    append(LOYAL)
    assert "other settings for 'overrides'" in run("build", "--check", status=1).err
    assert "Overrides added: 'Loyal business customers stay'." in run("build").out
    with_new_rows()
    assert re.search(r"no +yes +.*segment is .*business", run("build", "--retrain").out)
    run("build", "--check")
    model = id3gen.load("churn/churn.json")
    row = {"segment": "business", "contract": "monthly", "support_calls": 5, "monthly_fee": 99}
    assert [model.predict(row | {"months": months}) for months in (36, 37)] == ["yes", "no"]
    assert model.rules()[1].correct == 0 and "Loyal business customers stay" in Path(file).read_text()
    run("verify", "churn/churn.json", "--code", file, "--data", "customers.csv")


def test_a_check_writes_nothing_needs_no_rows_and_shows_what_is_stale(run, project):
    run("build")
    Path("customers.csv").unlink()
    run("build", "--check")
    Path("churn/churn.py").write_text(Path("churn/churn.py").read_text().replace("> 3", "> 4"))
    Path("churn/churn.sql").unlink()
    before, ran = files(), run("build", "--check", status=1)
    assert "+    if support_calls > 3:" in ran.out and "churn.sql is missing" in ran.err and files() == before
    assert json.loads(run("build", "--format", "json").out)["written"] == [
        "churn/churn.py",
        "churn/churn.sql",
    ]


def test_new_rows_change_nothing_until_they_are_asked_to(run, project):
    run("build")
    with_new_rows()
    before = files()
    assert "up to date" in run("build").err
    assert "The answer changes" in run("build", "--retrain", "--check", status=1).out and files() == before


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        ("max_rules = 8", "max_rules = 2", lambda model: len(model.tree.leaves) == 2),
        ("cost = 3", 'skip_lines = "2-501"', lambda model: model.rows == 1000),
        ('"customers.csv"', '"./customers.csv"', lambda model: model.rows == 1500),
        ("cost = 3", "", lambda model: "cost" not in model.provenance.options),
        (
            "cost = 3",
            'algorithm = "ranked"\nmax_depth = 1',
            lambda model: model.provenance.algorithm == "ranked",
        ),
        ('then = "no"', 'then = "yes"', lambda model: model.rules()[0].label == "yes"),
        ('["staff"]', '["staff", "vip"]', lambda model: "vip" in model.rules()[0].when),
    ],
)
def test_a_changed_setting_retrains_once(run, project, old, new, holds):
    run("build")
    change(old, new)
    run("build", "--check", status=1)
    assert "so it is retrained" in run("build").err and holds(id3gen.load("churn/churn.json"))
    assert "up to date" in run("build").err


def test_the_last_column_is_the_target_again_once_that_key_is_deleted(run):
    shutil.copy(EXAMPLES / "loan.csv", "loan.csv")
    Path("id3gen.toml").write_text('[models.loan]\ndata = "loan.csv"\nmodel = "m.json"\ntarget = "age"\n')
    run("build")
    change('target = "age"', "")
    assert id3gen.build().models["loan"].target == "approve" and id3gen.build(check=True).passed


def test_a_model_from_train_is_taken_over_as_it_is(run, project):
    change(re.search(r"(?s)\[\[models.churn.overrides.*?\n\n", Path("id3gen.toml").read_text())[0], "")
    run("train", "customers.csv", "--cost", 3, "--max-rules", 8, "-o", "churn/churn.json")
    assert Path("churn/churn.json") not in id3gen.build().written


def test_a_check_refuses_a_file_that_is_listed_twice(run, project):
    run("build")
    append('[[models.churn.code]]\nfile = "churn/churn.py"\n')
    assert "written twice" in run("build", "--check", status=2).err


def test_paths_are_relative_to_the_file(run):
    duckdb = module("duckdb")
    Path("rules").mkdir()
    with duckdb.connect("rules/rows.duckdb") as connection:
        connection.execute("CREATE TABLE loans AS SELECT * FROM read_csv(?)", [str(EXAMPLES / "loan.csv")])
    Path("rules/licence.txt").write_text("Ours.")
    settings = 'db = "duckdb:///rows.duckdb"\ntable = "loans"\nmodel = "m.json"\n'
    settings += 'code = [{ file = "c/m.c", banner = "licence.txt" }]'
    Path("rules/my.toml").write_bytes(f"\ufeff[models.loans]\n{settings}\n".replace("\n", "\r\n").encode())
    assert id3gen.build("rules/my.toml").written == [
        Path("rules", name) for name in ("m.json", "c/m.c", "c/m.h")
    ]
    assert re.search("(?s)Ours.*id3gen build --config my.toml", Path("rules/c/m.h").read_text())


def test_a_model_that_is_made_elsewhere_is_only_compiled(run):
    shutil.copy(ROOT / "tests/models/version-1.json", "m.json")
    Path("id3gen.toml").write_text('[models.old]\nmodel = "m.json"\ncode = [{ file = "m.py" }]\n')
    assert id3gen.build(retrain=True).written == [Path("m.py")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_rules", "max-rules", "models.churn: No key named 'max-rules'. Did you mean 'max_rules'?"),
        ("[models.churn]", "[model.churn]", "No key named 'model'. Did you mean 'models'?"),
        ("dialect", "dailect", "models.churn.code, entry 2: No key named 'dailect'. Did you mean 'dialect'?"),
        ("when", "wehn", "override 'Staff are never flagged': No key named 'wehn'. Did you mean 'when'?"),
        ("max_rules = 8", 'max_rules = "8"', "`max_rules` needs a whole number"),
        ("max_rules = 8", "max_rules = true", "`max_rules` needs a whole number"),
        ('target = "churn"', 'target = ["churn"]', "`target` takes one value"),
        ('target = "churn"', 'target = "chrun"', "Did you mean 'churn'?"),
        ('target = "churn"', "target = churn", "not valid TOML: Invalid value (at line 5"),
        ('model = "churn/churn.json"', "", "The key `model` is missing"),
        ('data = "customers.csv"', "", "needs `data`"),
        ("[[models.churn.overrides]]", "[models.churn.overrides]", "double brackets"),
        ('"segment"', '"segmnet"', "Did you mean 'segment'?"),
        ('then = "no"', 'then = "never"', "has no class 'never'"),
        ('"postgres"', '"postgress"', "entry 2: No dialect named 'postgress'"),
        ('churn/churn.py"', 'churn/churn.py"\nmain = true', '`main` is for `lang = "c"`'),
        ("churn/churn.py", "churn/churn.sql", "would be written twice"),
        ('"churn/churn.py"', '"id3gen.toml"\ntemplate = "customers.csv"', "would overwrite an input"),
        ("churn/churn.py", "-", "needs to name a file"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, project, old, new, message):
    change(old, new)
    before = files()
    assert message in run("build", status=2).err and files() == before


def test_the_hook_runs_the_check(run, project):
    (entry,) = re.findall(
        "^  entry: id3gen (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text(), re.MULTILINE
    )
    run(*entry.split(), status=1)
    run("build")
    run(*entry.split())
