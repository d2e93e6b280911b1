"""JavaScript, TypeScript, Java, Go and Rust are clean under their own strictest checks and formatters."""

import os
import subprocess
from pathlib import Path

import pytest
from conftest import program, sample
from samples import balanced, number_tree, one_rule_each, random_tree, staircase, time_tree

import id3gen
from id3gen.options import OUTPUTS

OUTPUT_LISTS = [("label",), OUTPUTS, ("rule",), ("probabilities",), ("label", "risk"), ("probability",)]
INPUTS = ("auto", "typed", "text", "auto")


@pytest.fixture(scope="module")
def cases():
    """Each is a model and its options. One run of a tool checks them all."""
    many_classes = one_rule_each(
        [{f"k{n}": 1 + n * side for n in range(30)} for side in (0, 1)], abstain=True
    )
    return [
        *(
            (random_tree(seed), {"outputs": OUTPUT_LISTS[seed % 6], "inputs": INPUTS[seed % 4]})
            for seed in sample(range(60), 12)
        ),
        *((time_tree(seed), {"inputs": INPUTS[seed // 6]}) for seed in sample(range(12), 6)),
        *((number_tree(seed, 8 * seed), {"outputs": ("label", "rule")[: 1 + seed % 2]}) for seed in range(3)),
        (random_tree(0, splits=0), {}),
        (many_classes, {"outputs": "probabilities"}),
        (many_classes, {"outputs": "label,probabilities"}),
        (staircase(300), {}),
        *sample([(balanced(700), {}), (balanced(5000), {})], 1),
    ]


def written(cases, folder, pattern):
    paths = []
    for number, (model, options) in enumerate(cases):
        ((path, text),) = id3gen.compile_files(model, folder / pattern.format(number), **options).items()
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        paths.append(path)
    return paths


def complaints(tool, *arguments, **settings):
    ran = subprocess.run([program(tool), *arguments], capture_output=True, text=True, check=False, **settings)
    return (ran.stdout + ran.stderr)[:3000] or ran.returncode


def test_typescript(cases, tmp_path):
    stricter = [
        "--noUnusedLocals",
        "--noUnusedParameters",
        "--noUncheckedIndexedAccess",
        "--noImplicitReturns",
    ]
    files = written(cases, tmp_path, "m{}.ts")
    assert not complaints("tsc", "--strict", "--noEmit", "--skipLibCheck", *stricter, *files, cwd=tmp_path)


def test_the_types_in_the_comments_of_javascript(cases, tmp_path):
    checks = ["--allowJs", "--checkJs", "--strictNullChecks", "--lib", "es2020", "--target", "es2020"]
    files = written(cases, tmp_path, "m{}.js")
    assert not complaints("tsc", *checks, "--noEmit", "--skipLibCheck", *files, cwd=tmp_path)


def test_java_even_where_the_default_encoding_is_ascii(cases, tmp_path):
    files = written(cases, tmp_path, "M{}.java")
    assert not complaints("javac", "-Xlint:all", "-Werror", *files, env={**os.environ, "LC_ALL": "C"})


def test_go(cases, tmp_path):
    written(cases, tmp_path, "m{}/model.go")
    (tmp_path / "go.mod").write_text("module scratch\n\ngo 1.18\n")
    assert not complaints("gofmt", "-d", tmp_path)
    assert not complaints("go", "vet", "./...", cwd=tmp_path)


def test_rust(cases, tmp_path):
    files = written(cases, tmp_path, "m{}.rs")
    assert not complaints("rustfmt", "--check", "--color", "never", *files)
    # As private modules of a program that only calls `predict`, where unused items would be reported.
    calls = "".join(f"let _ = {path.stem}::predict(&Default::default());" for path in files)
    main = tmp_path / "main.rs"
    main.write_text("".join(f"mod {path.stem};" for path in files) + f"fn main() {{ {calls} }}")
    assert not complaints(
        "rustc", "-D", "warnings", "--edition", "2021", "--emit", "metadata", main, cwd=tmp_path
    )
    # A reason is often longer than a line.
    codes = [code for code in map(Path.read_text, files) if "reason:" not in code]
    assert sum("rustfmt::skip" in code for code in codes) <= len(codes) / 6
