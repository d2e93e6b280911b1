"""Generated SQL beside the bare nested CASE, for 32 rules on a million typed rows: sql.py [POSTGRES_URL]"""

import sqlite3
import sys
import time

import duckdb
import numpy as np
import polars as pl

import id3gen

ROWS, RULES, RUNS = 1_000_000, 32, 7
TYPES = {pl.Float64: "FLOAT8", pl.Int64: "BIGINT", pl.Boolean: "BOOLEAN", pl.String: "TEXT"}


def numbers(rng):
    """Ten columns around 0, so that half of the thresholds are negative. 2% of the cells are NULL."""
    matrix = np.round(rng.normal(0, 15, (ROWS, 10)), 2)
    gapped = np.where(rng.random(matrix.shape) < 0.02, np.nan, matrix)
    frame = pl.DataFrame(gapped, [f"x{index}" for index in range(10)]).fill_nan(None)
    return frame, np.digitize(matrix.sum(axis=1), [-20, 20])


def mixed(rng):
    """Two columns each of fractions, whole numbers, words and booleans."""
    columns, score = {}, np.zeros(ROWS)
    for side in "ab":
        size, count = np.round(rng.normal(50, 15, ROWS), 2), rng.integers(0, 100, ROWS)
        town, flag = rng.integers(0, 8, ROWS), rng.random(ROWS) < 0.5
        columns |= {f"size_{side}": size, f"count_{side}": count, f"flag_{side}": flag}
        columns[f"town_{side}"] = np.char.add("town ", town.astype(str))
        score += size / 15 + count / 30 + town % 3 + 2 * flag
    return pl.DataFrame(columns), np.digitize(score, np.quantile(score, [0.33, 0.67]))


def bare_case(model, index=0):
    """What one would write by hand from the tree, with no thought for NaN or text."""
    node = model.tree.nodes[index]
    if not (split := node.split):
        return f"'{node.value.label}'"
    arms, children = [], model.tree.children[index]
    for branch, group in enumerate(split.groups):
        if branch == split.missing:
            continue
        if split.threshold is not None:
            test = f"{split.column} {group[0]} {split.threshold}"
        elif model.schema.column[split.column].kind == "boolean":
            test = f"{split.column} = {group[0]}"
        else:
            test = f"{split.column} IN ({', '.join(map(repr, group))})"
        arms.append(f"WHEN {test} THEN {bare_case(model, children[branch])}")
    return f"CASE {' '.join(arms)} ELSE {bare_case(model, children[split.missing])} END"


def loaded(frame):
    columns = ", ".join(f"{name} {TYPES[kind]}" for name, kind in frame.schema.items())
    create = f"CREATE TEMPORARY TABLE data ({columns})"
    engines = {"sqlite": sqlite3.connect(":memory:"), "duckdb": duckdb.connect()}
    engines["sqlite"].execute(create)
    engines["sqlite"].executemany(
        f"INSERT INTO data VALUES ({', '.join('?' * frame.width)})", frame.iter_rows()
    )
    engines["duckdb"].execute("CREATE TABLE data AS FROM frame")
    if sys.argv[1:]:
        import psycopg

        engines["postgres"] = psycopg.connect(sys.argv[1], prepare_threshold=None)
        with engines["postgres"].execute(create).copy("COPY data FROM STDIN CSV HEADER") as copy:
            copy.write(frame.write_csv())
        engines["postgres"].execute("ANALYZE data")
    return engines


def compare(engine, connection, model):
    queries = {
        "bare": f"SELECT *, {bare_case(model)} AS prediction FROM data",
        "default": id3gen.compile(model, "sql"),
        "typed": id3gen.compile(model, "sql", inputs="typed"),
        "dialect": id3gen.compile(model, "sql", dialect=engine),
        "three outputs": id3gen.compile(model, "sql", outputs="label,probability,rule"),
        "dialect, text": id3gen.compile(model, "sql", dialect=engine, inputs="text"),
    }
    best, totals = dict.fromkeys(queries, float("inf")), set()
    # They take turns, so that drift touches all alike. An aggregate without GROUP BY hides the least.
    for _ in range(RUNS):
        for name, query in queries.items():
            start = time.perf_counter()
            totals.add(
                connection.execute(f"SELECT SUM(LENGTH(prediction)) FROM ({query}) AS scored").fetchone()
            )
            best[name] = min(best[name], time.perf_counter() - start)
    assert len(totals) == 1
    ratios = "; ".join(f"{name} {best[name] / best['bare']:.2f}" for name in list(queries)[1:])
    print(f"  {engine}: bare {best['bare']:.3f} s; {ratios}", flush=True)


if __name__ == "__main__":
    for table in (numbers, mixed):
        frame, classes = table(np.random.default_rng(0))
        labels = np.array(["low", "middle", "high"])[classes]
        model = id3gen.train(frame.with_columns(y=labels).head(50_000), max_rules=RULES, folds=0)
        print(f"{table.__name__}: {len(model.tree.leaves)} rules on {len(model.schema.columns)} columns")
        for engine, connection in loaded(frame).items():
            compare(engine, connection, model)
