"""The rule ids that `--from` keeps, and the accuracy that it gives up: stability.py DATA

On each fold, an old model is retrained, a fresh one is trained on the same new rows, and both are scored on
the held-out fold. DATA is as for accuracy.py.
"""

import sys
from pathlib import Path
from statistics import mean

from accuracy import correct, folds_of

import id3gen


def one_percent_fewer(train, seed):
    return train, train.sample(fraction=0.99, seed=seed)


def two_halves(train, seed):
    shuffled = train.sample(fraction=1, shuffle=True, seed=seed)
    return shuffled[: len(train) // 2], shuffled[len(train) // 2 :]


TRIALS = [(one_percent_fewer, 500, None), (two_halves, 2000, 8)]
"""The old and the new rows, the fewest rows of a table, and the limit on rules."""


def kept(old, new):
    return len({rule.id for rule in old.rules()} & {rule.id for rule in new.rules()}) / len(old.rules())


def measure(old_rows, new_rows, test, max_rules):
    old, fresh = (id3gen.train(rows, max_rules=max_rules, folds=0) for rows in (old_rows, new_rows))
    models = id3gen.train(new_rows, previous=old, folds=0), fresh
    return [*(kept(old, model) for model in models), *(correct(model, test) / len(test) for model in models)]


def show(name, results):
    means = [mean(column) for column in zip(*results, strict=True)]
    print(
        "{:16} ids kept {:7.2%} (fresh {:7.2%})  accuracy {:.2%} (fresh {:.2%})".format(name, *means),
        flush=True,
    )
    return means


def run(data, divide, fewest_rows, max_rules):
    print(divide.__name__.replace("_", " "))
    tables = []
    for path in sorted((data / "tables").glob("*.csv")):
        folds = folds_of(data, path.stem)
        if sum(map(len, folds[0])) >= fewest_rows:
            results = [
                measure(*divide(train, seed), test, max_rules) for seed, (train, test) in enumerate(folds)
            ]
            tables.append(show(path.stem, results))
    show(f"ALL {len(tables)} tables", tables)


if __name__ == "__main__":
    for trial in TRIALS:
        run(Path(sys.argv[1]), *trial)
