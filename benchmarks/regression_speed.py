"""From CSV to regression tree, as whole processes, beside the peers: regression_speed.py

The tables are generated, with a million rows and 20 inputs. R² is on 200,000 further rows.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from timing import ID3GEN, once, side_by_side

import id3gen

PEER = [sys.executable, Path(__file__).parent / "peers.py"]
ROWS, TEST_ROWS, COLUMNS = 1_000_000, 200_000, 20


def made(categories, places):
    """The number is a smooth function of six inputs, plus noise. It has so many decimal places."""
    rng, rows = np.random.default_rng(0), ROWS + TEST_ROWS
    columns, effects = {}, []
    for column in range(COLUMNS):
        if column % 2 < categories / 10:
            codes = rng.integers(0, 2 + column, rows)
            columns[f"c{column}"] = pl.Series([f"kind_{code}" for code in range(2 + column)]).gather(codes)
            effects.append(rng.normal(0, 1, 2 + column)[codes])
        else:
            columns[f"x{column}"] = values = rng.normal(50, 15, rows).round(column % 3)
            effects.append((values - 50) / 15)
    a, b, c, d, e, f = effects[:6]
    number = 100 + 20 * a + 10 * b * c + 15 * np.sin(2 * d) + 5 * np.abs(e) + 3 * f + rng.normal(0, 10, rows)
    return pl.DataFrame(columns | {"label": number.round(places)})


def main(folder):
    train, test, model = folder / "train.csv", folder / "test.csv", folder / "model.json"
    for categories, places in ((20, 2), (10, 2), (0, 2), (10, 12)):
        print(f"{categories} category columns, and a target with {places} decimal places")
        table = made(categories, places)
        table.head(ROWS).write_csv(train)
        table.tail(TEST_ROWS).write_csv(test)
        ours = {
            "id3gen --folds 0": [*ID3GEN, "train", train, "--folds", 0],
            "id3gen": [*ID3GEN, "train", train],
        }
        side_by_side(ours | {"lightgbm": [*PEER, "lightgbm", train]}, 7)
        side_by_side({"scikit-learn": [*PEER, "scikit-learn", train]}, 1)
        once(*ID3GEN, "train", train, "--folds", 0, "-o", model)
        print(f"  id3gen R² {id3gen.evaluate(model, test).r2:.3f}, {len(id3gen.rules(model))} rules")
        print(f"  scikit-learn R² {float(subprocess.check_output([*PEER, 'scikit-learn', train, test])):.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
