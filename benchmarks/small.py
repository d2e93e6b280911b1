"""Times training on each table of under 5,000 rows in DATA/tables, without start-up: small.py DATA"""

import sys
import time
import warnings
from pathlib import Path

import id3gen

MOST_LINES, RUNS = 5000, 3


def seconds(path, options):
    start = time.perf_counter()
    id3gen.train(path, **options)
    return time.perf_counter() - start


def main():
    tables = sorted(Path(sys.argv[1], "tables").glob("*.csv"))
    small = [path for path in tables if path.read_bytes().count(b"\n") <= MOST_LINES]
    for title, options in (("without the estimate", {"folds": 0}), ("with the estimate", {})):
        times = {path.stem: min(seconds(path, options) for _ in range(RUNS)) for path in small}
        slowest = max(times, key=times.get)
        mean = sum(times.values()) / len(times)
        print(f"{len(times)} tables, {title}: mean {mean:.3f} s, {slowest} {times[slowest]:.3f} s")


if __name__ == "__main__":
    warnings.simplefilter("ignore", id3gen.DataWarning)
    main()
