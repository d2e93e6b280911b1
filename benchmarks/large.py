"""Training on a folder of Parquet through DuckDB, at 3 and 30 million rows: large.py FOLDER

It writes about 1 GB into FOLDER: 10 category and 10 number columns, whose label follows a hidden tree
of 64 leaves, with 10% of the labels redrawn.
"""

import sys
from pathlib import Path

from timing import ID3GEN, once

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


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if sys.argv[2:]:
        write_part(folder, int(sys.argv[2]))
        sys.exit()
    for parts in (3, 30):
        data = folder / f"{parts}-million"
        data.mkdir(parents=True, exist_ok=True)
        for part in range(parts):
            # In a process of its own: a child's peak memory is never reported below its parent's size.
            if not (data / f"{part}.parquet").exists():
                once(sys.executable, __file__, data / f"{part}.parquet", part)
        seconds, megabytes, summary = once(*ID3GEN, "train", data, "--engine", "duckdb", "--folds", 0)
        print(f"{parts} million rows: {seconds:.0f} s, {megabytes:.0f} MB\n{summary}", flush=True)
