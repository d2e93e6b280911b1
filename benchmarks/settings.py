"""What each of the learner's settings buys, by switching it off: settings.py DATA [NAME ...]

DATA is as for accuracy.py, and also has the folder rare/, as for rare.py.
"""

import math
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import accuracy
import rare

from id3gen.learn import tuning

SWITCHED_OFF = {
    "MOST_UNBINNED_ROWS": 0,
    "MOST_UNPOOLED_CATEGORIES": 0,
    "FEWEST_CATEGORY_ROWS": 0,
    "DESCRIPTION_RATE": 0,
    "MOST_GAIN_RATIO_ROWS": 0,
    "WEAK_CUTS_IN_A_ROW": 1,
    "LARGE_NODE_ROWS": math.inf,
    "INTERACTION_DEPTH": 0,
    "CUT_BITS": 0,
    "EXTRA_CLASS_RATE": 0,
    "SMALL_BRANCH_BITS": 0,
    "BITS_FOR_AN_ERROR": 0,
    "EXACT_CUT_BITS": 0,
    "EXACT_ALLOWANCE_BITS": 0,
    "SEARCH_WORK": 0,
    "NODE_WORK": 0,
    "TABLE_CELLS_FOR_ONE_WORK": 10**12,
    "LEVEL_SHARE": 1,
    "RIVALS": 1,
    "RIVALS_WHEN_STUCK": tuning.RIVALS,
    "LEAST_PULL": 0,
    "PULL_IN_PURE_NOISE": 0,
}


def measure(data, name):
    """In a process of its own, since the learner reads some settings when it is imported."""
    if name:
        setattr(tuning, name, SWITCHED_OFF[name])
    start = time.perf_counter()
    results = [accuracy.measure(data, path.stem) for path in (data / "tables").glob("*.csv")]
    ranking = rare.summary([rare.measure(path) for path in (data / "rare").glob("*.csv")])
    percent, rules = accuracy.overall(results)
    seconds = time.perf_counter() - start
    return f"{name or 'none':26} {percent:.2f}%, {rules:.1f} rules; {ranking}; {seconds:.0f} s"


if __name__ == "__main__":
    names = sys.argv[2:] or ["", *SWITCHED_OFF]
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        for line in pool.map(measure, [Path(sys.argv[1])] * len(names), names):
            print(line, flush=True)
