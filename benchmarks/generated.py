"""The speed of generated code, beside peers, for a tree of 200 leaves: generated.py [POSTGRES_URL]"""

import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import m2cgen
import numpy as np
import polars as pl
from sklearn.tree import DecisionTreeClassifier

import id3gen

ROWS, NAMES = 500_000, [f"x{index}" for index in range(10)]
LOOP = """#include <stdio.h>
#include <time.h>
#include "ours.h"
void score(double *input, double *output);
static union { ours_row row; double numbers[10]; } rows[%d];
int main(void) {
    const size_t count = fread(rows, sizeof *rows, sizeof rows / sizeof *rows, stdin);
    for (int peer = 0; peer < 2; peer++) {
        double best = 1e9, sum = 0, shares[3];
        for (int run = 0; run < 15; run++) {
            const clock_t start = clock();
            for (size_t i = 0; i < count; i++) {
                if (peer) score(rows[i].numbers, shares);
                sum += peer ? shares[0] : ours_predict(&rows[i].row);
            }
            if (clock() - start < best) best = clock() - start;
        }
        printf("C, %%s: %%.1f ns a row\\n", peer ? "m2cgen" : "id3gen", best * 1e9 / CLOCKS_PER_SEC / count);
        if (sum < 0) return 1;
    }
}
"""


def best_of(runs, work):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def c_speed(model, peer, matrix):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model.save(folder / "model.json")
        subprocess.run(
            [sys.executable, "-m", "id3gen", "compile", "model.json", "-o", "ours.c", "--name", "ours"],
            cwd=folder,
            check=True,
        )
        (folder / "peer.c").write_text(m2cgen.export_to_c(peer))
        (folder / "loop.c").write_text(LOOP % ROWS)
        subprocess.run(["cc", "-O2", "loop.c", "ours.c", "peer.c", "-o", "loop"], cwd=folder, check=True)
        subprocess.run([folder / "loop"], input=matrix.tobytes(), check=True)


def python_speed(model, peer, matrix):
    module = {}
    exec(id3gen.compile(model), module)
    rows, arrays = [dict(zip(NAMES, row, strict=True)) for row in matrix[:5000].tolist()], matrix[:5000, None]
    for name, predict, inputs in (
        ("id3gen", module["predict"], rows),
        ("scikit-learn", peer.predict, arrays),
    ):
        seconds = best_of(5, lambda p=predict, i=inputs: list(map(p, i)))
        print(f"Python, {name}: {seconds / len(inputs) * 1e6:.2f} µs a row")


def flat(model):
    """One WHEN for each rule, on the bare columns: it does none of the cleaning that ours does."""

    def test(each):
        bounds = [
            f"{each.column} {sign} {bound}"
            for sign, bound in ((">", each.above), ("<=", each.at_most))
            if bound is not None
        ]
        present = " AND ".join(bounds) or (f"{each.column} IS NOT NULL" if each.present else "1 = 0")
        return f"({each.column} IS NULL OR {present})" if each.missing else present

    arms = " ".join(
        f"WHEN {' AND '.join(map(test, rule.conditions))} THEN '{rule.label}'" for rule in model.rules()
    )
    return f"SELECT *, CASE {arms} END AS prediction FROM data"


def sql_speed(model, frame):
    create = f"CREATE TEMPORARY TABLE data ({', '.join(f'{name} DOUBLE PRECISION' for name in NAMES)})"
    engines = {"sqlite": sqlite3.connect(":memory:"), "duckdb": duckdb.connect()}
    engines["sqlite"].execute(create)
    engines["sqlite"].executemany(
        f"INSERT INTO data VALUES ({', '.join('?' * len(NAMES))})", frame.iter_rows()
    )
    engines["duckdb"].execute("CREATE TABLE data AS FROM frame")
    if sys.argv[1:]:
        import psycopg

        engines["postgres"] = psycopg.connect(sys.argv[1])
        with engines["postgres"].execute(create).copy("COPY data FROM STDIN CSV HEADER") as copy:
            copy.write(frame.write_csv())
        engines["postgres"].execute("ANALYZE data")
    for engine, connection in engines.items():
        forms = {
            "--dialect": id3gen.compile(model, "sql", dialect=engine),
            "default": id3gen.compile(model, "sql"),
            "flat": flat(model),
        }
        totals = []
        for form, query in forms.items():
            counting = f"SELECT prediction, COUNT(*) FROM ({query}) AS scored GROUP BY 1"
            seconds = best_of(
                2, lambda c=connection, q=counting, t=totals: t.append(sorted(c.execute(q).fetchall()))
            )
            print(f"SQL, {engine}, {form}: {seconds:.2f} s", flush=True)
        assert all(each == totals[0] for each in totals)


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    matrix = np.round(rng.normal(50, 15, (ROWS, len(NAMES))), 2)
    labels = np.digitize(matrix.sum(axis=1), [480, 520])
    gapped = pl.DataFrame(np.where(rng.random(matrix.shape) < 0.02, np.nan, matrix), NAMES).fill_nan(None)
    model = id3gen.train(gapped.with_columns(y=labels).head(50_000), max_rules=200, folds=0)
    peer = DecisionTreeClassifier(
        max_leaf_nodes=len(model.tree.leaves), criterion="entropy", random_state=0
    ).fit(matrix[:50_000], labels[:50_000])
    print(
        f"{len(model.tree.leaves)} and {peer.get_n_leaves()} leaves, {len(model.schema.columns)} columns",
        flush=True,
    )
    c_speed(model, peer, matrix)
    python_speed(model, peer, matrix)
    sql_speed(model, gapped)
