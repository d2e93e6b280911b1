"""Damaged tables and model files end in a result or a clear error."""

import json
import random
from collections import Counter

import pytest
from conftest import EXAMPLES
from samples import TEXTS, as_csv, random_table, random_tree, time_tree

import id3gen
from id3gen.data.sources import delimited
from id3gen.model import file as model_file
from id3gen.model.rules import rules
from id3gen.targets import TARGETS
from id3gen.verification.probes import probe_rows

SCRAPS = [
    *(
        text.encode()
        for text in [
            *TEXTS,
            *',;\t"\n\r ',
            "1e999",
            "NaN",
            "1,5",
            "31/02/2024",
            "Total",
            "\ufeff",
            "−",
            "9" * 400,
        ]
    ),
    b"\0",
    b"\xff",
]
VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2**70,
    10**400,
    0.5,
    "",
    "<=",
    "\ud800",
    "number",
    "date",
    "a\0",
    [],
    [[]],
    [""],
    {},
    {"a": 1},
]


def damaged(rng, content):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 0, 1, 5, 40, 10_000])
        content = content[:start] + rng.choice([b"", *SCRAPS]) + content[stop:]
    return content


def compile_everywhere(model):
    for lang in TARGETS:
        try:
            code = id3gen.compile(model, lang)
        except id3gen.InputError as error:
            # The one thing that a valid model may hold and a language cannot.
            assert lang != "python" and "NUL" in str(error) and "\\u0000" in model_file.dumps(model)
            continue
        if lang == "python":
            compile(code, "generated.py", "exec")


@pytest.mark.parametrize("seed", range(4))
def test_tables(seed, write, monkeypatch):
    monkeypatch.setattr(delimited, "BULK_CHARACTERS", [0, 10**9][seed % 2])
    rng, endings = random.Random(seed), Counter()
    samples = [
        as_csv(random_table(seed, 14)).encode(),
        (EXAMPLES / "loan.csv").read_bytes(),
        b"x;y\n1,5;a\n2;b\n",
    ]
    for _ in range(100):
        path = write(damaged(rng, rng.choice(samples)))
        try:
            model = id3gen.train(
                path, algorithm=rng.choice(["compact", "id3", "ranked"]), folds=rng.choice([0, 2])
            )
        except id3gen.InputError:
            endings["refused"] += 1
            continue
        assert model_file.loads(model_file.dumps(model)).tree.nodes == model.tree.nodes
        compile_everywhere(model)
        endings["learned"] += 1
    assert min(endings["refused"], endings["learned"]) > 10


def mutate(rng, document):
    while True:
        key = rng.choice(list(document) if isinstance(document, dict) else range(len(document)))
        if not (document[key] and isinstance(document[key], dict | list) and rng.random() < 0.85):
            break
        document = document[key]
    if rng.random() < 0.2:
        del document[key]
    else:
        document[key] = rng.choice(VALUES)


@pytest.mark.parametrize("seed", range(8))
def test_model_files(seed):
    rng, endings = random.Random(seed), Counter()
    text = model_file.dumps(time_tree(seed, splits=6) if seed > 3 else random_tree(seed, splits=6))
    for _ in range(500):
        document = json.loads(text)
        mutate(rng, document)
        try:
            tree = model_file.loads(
                json.dumps(document) if rng.random() < 0.8 else damaged(rng, text.encode())
            )
        except id3gen.InputError:
            endings["refused"] += 1
            continue
        assert len(rules(tree)) == len(tree.tree.leaves)
        assert {tree.predict(row) for row in probe_rows(tree)} <= {None, *tree.schema.labels}
        compile_everywhere(tree)
        endings["opened"] += 1
    assert min(endings["refused"], endings["opened"]) > 10
