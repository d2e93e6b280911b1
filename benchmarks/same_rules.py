"""Checks that a change leaves the learned rules as they were, for every algorithm.

    python benchmarks/same_rules.py DATA [--record]

DATA holds tables/NAME.csv, each with its label last. The record, same_rules.txt, has a digest of each
model's rules, counts, probabilities, gains and held-out estimate. Renew it with --record only when the rules
are meant to change.
"""

import difflib
import hashlib
import sys
from pathlib import Path

import id3gen

RECORD = Path(__file__).with_suffix(".txt")
VARIANTS = {
    "compact": {},
    "id3": {"algorithm": "id3", "folds": 0},
    "ranked": {"algorithm": "ranked", "folds": 0},
    "compact-8-balanced": {"max_rules": 8, "balance": True, "folds": 0},
}


def recorded_line(path, variant):
    model = id3gen.train(path, **VARIANTS[variant])
    rules = [(rule.id, rule.label, rule.rows, rule.correct, rule.probability) for rule in model.rules()]
    gains = [(column["name"], round(column["gain"], 9)) for column in id3gen.gains(path)["columns"]]
    digest = hashlib.sha256(repr((rules, gains, str(model.held_out))).encode()).hexdigest()
    return f"{path.stem} {variant} {len(rules)} {digest[:16]}\n"


def main():
    tables = sorted(Path(sys.argv[1], "tables").glob("*.csv"))
    lines = [recorded_line(path, variant) for path in tables for variant in VARIANTS]
    if "--record" in sys.argv:
        RECORD.write_text("".join(lines))
        return
    differences = list(difflib.unified_diff(RECORD.read_text().splitlines(True), lines, "record", "now", n=0))
    if differences:
        sys.exit("".join(differences))
    print(f"All {len(lines)} models are as recorded.")


if __name__ == "__main__":
    main()
