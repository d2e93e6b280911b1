"""From CSV to tree and back to scores, as whole processes, beside the peers: speed.py GENERATOR

GENERATOR is a script that takes OUT.csv ROWS CATEGORY_COLUMNS NUMBER_COLUMNS.
"""

import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from timing import ID3GEN, once, side_by_side

HERE = Path(__file__).parent
PEER = [sys.executable, HERE / "peers.py"]


def made(folder, rows, categories, numbers):
    path = folder / f"{rows}-{categories}-{numbers}.csv"
    once(sys.executable, sys.argv[1], path, rows, categories, numbers)
    return path


def held_out_accuracy(table, folder):
    """The first 800,000 rows train, and the rest test."""
    train, test, model = folder / "train.csv", folder / "test.csv", folder / "model.json"
    with table.open() as lines, train.open("w") as first, test.open("w") as second:
        second.write(header := next(lines))
        first.write(header)
        first.writelines(islice(lines, 800_000))
        second.writelines(lines)
    print("  " + once(*ID3GEN, "train", train, "--folds", 0, "-o", model)[2].strip())
    print("  id3gen", subprocess.check_output([*ID3GEN, "evaluate", model, test], text=True).split(" on ")[0])
    for peer in ("scikit-learn", "ydf"):
        print(
            f"  {peer} accuracy: {float(subprocess.check_output([*PEER, peer, train, test])):.1%}", flush=True
        )


def scoring(table, shape, folder):
    model, fewer_rows = folder / "model.json", made(folder, 100_000, *shape)
    once(*ID3GEN, "train", table, "--folds", 0, "-o", model)
    commands = {
        "train": [*ID3GEN, "train", table],
        "train --folds 0": [*ID3GEN, "train", table, "--folds", 0],
        "predict": [*ID3GEN, "predict", model, table],
        "evaluate": [*ID3GEN, "evaluate", model, table],
        "verify --data, 100,000 rows": [*ID3GEN, "verify", model, "--data", fewer_rows],
    }
    side_by_side(commands, 3)


def main(folder):
    for shape in ((20, 0), (10, 10)):
        print("1,000,000 rows, {} category and {} number columns".format(*shape))
        table = made(folder, 10**6, *shape)
        ours = {
            "id3gen --folds 0": [*ID3GEN, "train", table, "--folds", 0],
            "id3gen": [*ID3GEN, "train", table],
        }
        side_by_side(ours | {"lightgbm": [*PEER, "lightgbm", table]}, 7)
        side_by_side({peer: [*PEER, peer, table] for peer in ("scikit-learn", "ydf")}, 1)
        held_out_accuracy(table, folder)
        scoring(table, shape, folder)
    print("Other sizes, with --folds 0")
    sizes = ((10**7, 10, 10), (10_000, 1000, 1000))
    side_by_side({str(size): [*ID3GEN, "train", made(folder, *size), "--folds", 0] for size in sizes}, 1)
    print("Start-up")
    loan = [*ID3GEN, "compile", HERE.parent / "examples" / "loan.csv", "--lang", "sql"]
    side_by_side(
        {"compile loan.csv": loan, "import sklearn.tree": [sys.executable, "-c", "import sklearn.tree"]}, 7
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
