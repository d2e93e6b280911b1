"""Generated Python under ruff's default rules and strict mypy."""

import subprocess
import sys
from pathlib import Path

from conftest import module
from samples import random_tree

import id3gen
from id3gen.options import OUTPUTS


def test_it_passes_ruff_and_mypy(tmp_path, write):
    module("ruff"), module("mypy")
    models = [random_tree(seed, splits=seed % 12) for seed in range(24)]
    models.append(id3gen.load(Path(__file__).parent / "models" / "version-1.json"))
    models.append(
        id3gen.train(
            write(
                "l,isnan,day,y / 1.5,1.5,25/12/23,a / ,1.5,25/12/23,b / 1.5,,25/12/23,c / 1.5,1.5,25/12/99,d"
            ),
            algorithm="id3",
            dates="dmy",
        )
    )
    lists = ["label", "label,probability,rule", "probability", "risk", "probabilities", ",".join(OUTPUTS)]
    for number, model in enumerate(models):
        write(id3gen.compile(model, outputs=lists[number % len(lists)]), f"m{number}.py")
    for command in (["ruff", "check", "--isolated"], ["mypy", "--strict"]):
        ran = subprocess.run(
            [sys.executable, "-m", *command, "."], cwd=tmp_path, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stdout


def test_a_name_adds_an_alias(write):
    generated = {}
    exec(id3gen.compile(id3gen.train(write("c,y / u,a / v,b")), name="shop"), generated)
    assert generated["shop_predict"]({"c": "v"}) == generated["predict"]({"c": "v"}) == "b"
