"""From CSV to tree, as whole processes, beside the peers: speed.py DATA GENERATOR

DATA has tables/NAME.csv. GENERATOR is a script that takes OUT.csv ROWS CATEGORY_COLUMNS NUMBER_COLUMNS.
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
    once(sys.executable, sys.argv[2], path, rows, categories, numbers)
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
    print("Other sizes, with --folds 0")
    sizes = ((10**7, 10, 10), (10_000, 1000, 1000))
    side_by_side({str(size): [*ID3GEN, "train", made(folder, *size), "--folds", 0] for size in sizes}, 1)
    print("Start-up")
    loan = [*ID3GEN, "compile", HERE.parent / "examples" / "loan.csv", "--lang", "sql"]
    side_by_side(
        {"compile loan.csv": loan, "import sklearn.tree": [sys.executable, "-c", "import sklearn.tree"]}, 7
    )
    small = [
        path for path in Path(sys.argv[1], "tables").glob("*.csv") if path.read_bytes().count(b"\n") <= 5000
    ]
    times = sorted((round(once(*ID3GEN, "train", path)[0], 2), path.stem) for path in small)
    print(f"Slowest of {len(small)} tables below 5,000 rows, with the held-out estimate:", times[-4:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
