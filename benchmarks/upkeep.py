"""How often `drift` is wrong, and how near the report's score for N rules is to that of `--max-rules N`.

python benchmarks/upkeep.py DATA, where DATA has the folders tables, rare and regression.
"""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import id3gen
from id3gen.model.columns import Kind

SHUFFLES = 3
SIZES = (2, 4, 8)
MOST_CELLS = 40_000


def spoiled(model: id3gen.Model, rows: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    for name, column in model.schema.cells.items():
        yield "blank", rows.with_columns(pl.lit(None, pl.String).alias(name))
        if column.cell_kind is Kind.NUMBER:
            yield "times 60", rows.with_columns(pl.col(name).cast(float, strict=False) * 60)


def drift(data: Path) -> None:
    failures: dict[str, list[bool]] = {"fresh": [], "blank": [], "times 60": []}
    for folder in ("tables", "rare", "regression"):
        for path in sorted((data / folder).glob("*.csv")):
            table = pl.read_csv(path, infer_schema=False)
            numeric = table.columns[-1] if folder == "regression" else None
            for seed in range(SHUFFLES):
                rows, cut = table.sample(fraction=1, shuffle=True, seed=seed), len(table) * 2 // 3
                model = id3gen.train(rows[:cut], numeric=numeric, folds=0)
                samples = [("fresh", rows[cut:]), *(spoiled(model, rows[cut:]) if seed == 0 else ())]
                for kind, sample in samples:
                    failures[kind].append(not id3gen.drift(model, sample).passed)
    for kind, failed in failures.items():
        print(f"{kind}: drift fails on {sum(failed)} of {len(failed)}")


def sizes(data: Path) -> None:
    gaps = []
    for path in sorted((data / "tables").glob("*.csv")):
        if np.prod(pl.read_csv(path, infer_schema=False).shape) > MOST_CELLS:
            continue
        estimate = id3gen.train(path).held_out
        for each in estimate.by_size if estimate else ():
            if each.rules in SIZES:
                gaps.append(
                    100 * abs(id3gen.train(path, max_rules=each.rules).held_out.accuracy - each.score)
                )
    median, most = np.median(gaps), max(gaps)
    print(f"{len(gaps)} sizes: median gap {median:.1f} points, mean {np.mean(gaps):.1f}, largest {most:.1f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", id3gen.DataWarning)
    drift(Path(sys.argv[1]))
    sizes(Path(sys.argv[1]))
