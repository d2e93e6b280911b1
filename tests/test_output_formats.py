"""An output's extension that names a format gets that format, or a refusal."""

import gzip
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import EXAMPLES

import id3gen

LOAN = EXAMPLES / "loan.csv"


@pytest.mark.parametrize(
    ("name", "style"),
    [("t.dot", "dot"), ("t.MD", "markdown"), ("t.json", "json"), ("t.mmd", "mermaid"), ("t.v2", "text")],
)
def test_the_extension_implies_the_format(run, name, style):
    run("rules", LOAN, "-o", name)
    assert Path(name).read_text() == run("rules", LOAN, "--format", style).out


def test_svg_json_and_gzip_open_as_such(run):
    run("train", LOAN, "-o", "m.json")
    run("rules", "m.json", "-o", "tree.svg")
    assert "owns_house" in "".join(ElementTree.parse("tree.svg").getroot().itertext())
    run("evaluate", "m.json", LOAN, "-o", "e.json")
    assert json.loads(Path("e.json").read_text())["accuracy"] == 1
    run("predict", "m.json", LOAN, "-o", "out.csv.gz")
    assert gzip.decompress(Path("out.csv.gz").read_bytes()).decode() == run("predict", "m.json", LOAN).out


def test_mermaid_in_markdown_is_fenced(run):
    run("rules", LOAN, "--format", "mermaid", "-o", "tree.md")
    assert Path("tree.md").read_text() == f"```mermaid\n{run('rules', LOAN, '--format', 'mermaid').out}```\n"


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("predict m.json loan.csv -o out.parquet", ".csv or .csv.gz"),
        ("predict m.json loan.csv -o out.xlsx", ".csv or .csv.gz"),
        ("predict m.json loan.csv -o out.tsv.gz", ".csv or .csv.gz"),
        ("rules m.json -o out.png", ".svg"),
        ("rules m.json --format dot -o out.svg", "--format dot does not fit"),
        ("train loan.csv -o out.pkl", ".json"),
        ("gains loan.csv -o out.csv", ".txt, .md or .json"),
        ("report m.json -o out.pdf", ".html"),
        ("compile m.json --lang sql -o out.json", ".sql"),
        ("verify m.json --probes out.xlsx", ".csv"),
    ],
)
def test_a_format_that_the_command_lacks_is_refused(run, write, words, advice):
    run("train", write(LOAN.read_bytes(), "loan.csv"), "-o", "m.json")
    assert advice in run(*words.split(), status=2).err
    assert not list(Path().glob("out*"))


def test_a_model_is_saved_only_as_json(tmp_path):
    with pytest.raises(id3gen.InputError, match="End the name in .json"):
        id3gen.train(LOAN).save(tmp_path / "model.pkl")
