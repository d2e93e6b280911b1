"""How the time of each command and function grows with the size of its job.

    python benchmarks/growth.py [--commands] [AXIS ...] [OPERATION ...]

Each axis has a generated table at a usual size and at ten times that. By default the functions are timed, so
that start-up hides no growth. With --commands, whole processes are.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from timing import ID3GEN, once

import id3gen

MOST_GROWTH = 13
NOTICEABLE_SECONDS = 0.7
"""A shorter call is repeated, and its best time counts."""


def planted(rng, rows, columns=10, classes=3, categories=8, noise=0.1):
    """Half of the columns hold categories. The label follows the first of those and two numbers."""
    codes = rng.integers(categories, size=(columns // 2, rows))
    numbers = rng.gamma(4, 10, size=(columns // 2, rows)).round(1)
    label = (codes[0] % 3 + (numbers[0] > 35) + (numbers[1] * classes / 90).astype(int)) % classes
    label = np.where(rng.random(rows) < noise, rng.integers(classes, size=rows), label)
    table = {f"kind{place}": "k" + pl.Series(each).cast(str) for place, each in enumerate(codes)}
    table |= {f"size{place}": each for place, each in enumerate(numbers)}
    return pl.DataFrame(table | {"label": "c" + pl.Series(label).cast(str)})


def staircase(rng, steps):
    """The label flips at every step, so ID3 peels off one at a time."""
    position = np.arange(steps + 1)
    size = (position * 10 + rng.uniform(0, 6, len(position))).round(1)
    return pl.DataFrame({"size": size, "label": np.array(["even", "odd"])[position % 2]})


class Axis(NamedTuple):
    usual: int
    table: Callable[[np.random.Generator, int], pl.DataFrame]
    algorithm: str = "compact"


AXES = {
    "rows": Axis(100_000, planted),
    "columns": Axis(200, lambda rng, size: planted(rng, 10_000, columns=size)),
    "classes": Axis(100, lambda rng, size: planted(rng, 20_000, classes=size)),
    "categories": Axis(300, lambda rng, size: planted(rng, 300_000, categories=size)),
    "leaves": Axis(900, lambda rng, size: planted(rng, size * 5 // 2, categories=2, noise=1), "id3"),
    "depth": Axis(300, staircase, "id3"),
}


class Job(NamedTuple):
    """Two samples of one population, and the model of each."""

    data: Path
    model: Path
    new_data: Path
    new_model: Path
    algorithm: str


def ranked(job):
    """A table of many columns is over the limit on nodes, and the time to refuse it counts too."""
    try:
        return id3gen.train(job.data, algorithm="ranked", folds=0).to_json()
    except id3gen.InputError:
        return ""


def compiling(lang):
    return (lambda job: id3gen.compile(job.model, lang=lang), f"compile {{model}} --lang {lang}")


OPERATIONS = {
    "train": (
        lambda job: id3gen.train(job.data, algorithm=job.algorithm).to_json(),
        "train {data} --algorithm {algorithm}",
    ),
    "retrain": (
        lambda job: id3gen.train(job.new_data, previous=job.model, folds=0).to_json(),
        "train {new_data} --from {model} --folds 0",
    ),
    "ranked": (ranked, "train {data} --algorithm ranked --folds 0"),
    "gains": (lambda job: str(id3gen.gains(job.data)), "gains {data}"),
    "predict": (lambda job: id3gen.predict(job.model, job.new_data).csv(), "predict {model} {new_data}"),
    "explain": (lambda job: str(id3gen.explain(job.model, job.new_data)), "explain {model} {new_data}"),
    "evaluate": (lambda job: str(id3gen.evaluate(job.model, job.new_data)), "evaluate {model} {new_data}"),
    "drift": (lambda job: str(id3gen.drift(job.model, job.new_data)), "drift {model} {new_data}"),
    "rules": (lambda job: "".join(map(str, id3gen.rules(job.model))), "rules {model}"),
    "diff": (lambda job: str(id3gen.diff(job.model, job.new_model).fields()), "diff {model} {new_model}"),
    "verify": (lambda job: str(id3gen.verify(job.model)), "verify {model}"),
    "verify-data": (
        lambda job: str(id3gen.verify(job.model, data=job.new_data)),
        "verify {model} --data {new_data}",
    ),
    "report": (lambda job: id3gen.report(job.model), "report {model}"),
    "build": (lambda job: str(id3gen.build(job.data.with_name("id3gen.toml"))), "build --config {project}"),
    **{lang: compiling(lang) for lang in ("python", "sql", "c", "typescript", "java", "go", "rust")},
}
PROJECT = """
[models.sample]
data = "0.csv"
model = "0.json"
algorithm = "{}"
folds = 0
code = [{{ file = "sample.sql" }}]
"""


def prepared(axis, size, folder):
    folder.mkdir()
    paths = []
    for seed in range(2):
        data, model = folder / f"{seed}.csv", folder / f"{seed}.json"
        axis.table(np.random.default_rng(seed), size).write_csv(data)
        id3gen.train(data, algorithm=axis.algorithm, folds=0).save(model)
        paths += [data, model]
    (folder / "id3gen.toml").write_text(PROJECT.format(axis.algorithm))
    return Job(*paths, axis.algorithm)


def call(name, job):
    """Seconds, and the characters of the output."""
    times = []
    while sum(times) < NOTICEABLE_SECONDS:
        start = time.perf_counter()
        output = OPERATIONS[name][0](job)
        times.append(time.perf_counter() - start)
    return min(times), len(output)


def command(name, job):
    """Seconds. The output is not kept."""
    paths = job._asdict() | {"project": job.data.with_name("id3gen.toml")}
    words = [word.format(**paths) for word in OPERATIONS[name][1].split()]
    return once(*ID3GEN, *words, may_fail=name in ("drift", "diff", "ranked"))[0], 0


def main(folder, words):
    for title in [word for word in words if word in AXES] or AXES:
        axis = AXES[title]
        sizes = (axis.usual, 10 * axis.usual)
        jobs = [prepared(axis, size, folder / f"{title}-{size}") for size in sizes]
        rules = [len(id3gen.rules(job.model)) for job in jobs]
        print(f"{sizes[0]:,} and {sizes[1]:,} {title}, with {rules[0]:,} and {rules[1]:,} rules", flush=True)
        for name in [word for word in words if word in OPERATIONS] or OPERATIONS:
            measure = command if "--commands" in words else call
            (usual, usual_size), (large, large_size) = (measure(name, job) for job in jobs)
            line = f"  {name:12} {usual:7.3f} s {large:8.3f} s {large / usual:6.1f} times"
            if large / usual > MOST_GROWTH and usual_size:
                line += f", with {large_size / usual_size:.1f} times the output"
            print(line, flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", id3gen.DataWarning)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:])
