"""Training on a folder of Parquet through DuckDB, at 3 and 30 million rows: large.py FOLDER

It writes about 1 GB into FOLDER: 10 category and 10 number columns, whose label follows a hidden tree
of 64 leaves, with 10% of the labels redrawn.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from timing import once

PART_ROWS = 1_000_000


def write_part(path, seed):
    import numpy as np
    import polars as pl

    rng, shape = np.random.default_rng(seed + 1), np.random.default_rng(0)
    sizes = (2, 3, 4, 6, 8, 12, 20, 5, 3, 7)
    codes = [rng.integers(0, size, PART_ROWS) for size in sizes]
    numbers = [np.round(rng.normal(50, 15, PART_ROWS), index % 4) for index in range(10)]
    node = np.zeros(PART_ROWS, int)
    for depth in range(6):
        right = np.zeros(PART_ROWS, bool)
        for each in range(2**depth):
            rows, column = np.flatnonzero(node == each), shape.integers(20)
            if column < 10:
                right[rows] = (shape.permutation(sizes[column]) < sizes[column] // 2)[codes[column][rows]]
            else:
                right[rows] = numbers[column - 10][rows] > round(shape.normal(50, 7), 1)
        node = 2 * node + right
    label = np.where(
        rng.random(PART_ROWS) < 0.1, rng.integers(0, 3, PART_ROWS), shape.integers(0, 3, 64)[node]
    )
    table = {
        f"c{i}": pl.Series([f"v{v}" for v in range(size)]).gather(codes[i]) for i, size in enumerate(sizes)
    }
    table |= {f"x{index}": values for index, values in enumerate(numbers)}
    pl.DataFrame(table | {"label": pl.Series(["low", "mid", "high"]).gather(label)}).write_parquet(path)


def train(data):
    """Also counts what comes back, as the bytes of CSV text; the time that takes is left out."""
    import id3gen
    from id3gen.engines.databases import Database

    batches, sizes, overhead = Database.batches, Counter(), []

    def measured(database, sql):
        for batch in batches(database, sql):
            start = time.perf_counter()
            size = sum(len(str(value)) + 1 if value is not None else 1 for row in batch for value in row)
            sizes["counts" if "GROUP BY" in sql else "fetched rows"] += size / 1e6
            overhead.append(time.perf_counter() - start)
            yield batch

    Database.batches, start = measured, time.perf_counter()
    model = id3gen.train(data, engine="duckdb", folds=0)
    seconds = time.perf_counter() - start - sum(overhead)
    returned = ", ".join(f"{size:.1f} MB of {kind}" for kind, size in sizes.items())
    print(f"{seconds:.0f} s, {returned}\n{model.summary()}", file=sys.stderr)


if __name__ == "__main__":
    # Each step has a process of its own, so that the peak memory is the training's alone.
    match sys.argv[1:]:
        case [path, "write", seed]:
            write_part(path, int(seed))
        case [path, "train"]:
            train(path)
        case [path]:
            for parts in (3, 30):
                data = Path(path, f"{parts}-million")
                data.mkdir(parents=True, exist_ok=True)
                for part in range(parts):
                    once(sys.executable, __file__, data / f"{part}.parquet", "write", part)
                _, megabytes, summary = once(sys.executable, __file__, data, "train")
                print(f"{parts} million rows: peak {megabytes:.0f} MB, {summary}", flush=True)
