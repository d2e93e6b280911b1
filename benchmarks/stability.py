"""Rule ids that `--from` keeps after 1% of the rows are dropped: stability.py DATA

On each fold of each table of 500 rows or more: train, drop a random 1%, then train again with and
without the first model, and score both on the held-out fold.
"""

import sys
from pathlib import Path
from statistics import mean

from accuracy import correct, folds_of

import id3gen


def kept(old, new):
    return len({rule.id for rule in old.rules()} & {rule.id for rule in new.rules()}) / len(old.rules())


def measure(train, test, seed):
    old = id3gen.train(train, folds=0)
    fewer = train.sample(fraction=0.99, seed=seed)
    models = id3gen.train(fewer, previous=old, folds=0), id3gen.train(fewer, folds=0)
    return [*(kept(old, model) for model in models), *(correct(model, test) / len(test) for model in models)]


def show(name, results):
    means = [mean(column) for column in zip(*results, strict=True)]
    print(
        "{:16} ids kept {:7.2%} (fresh {:7.2%})  accuracy {:.2%} (fresh {:.2%})".format(name, *means),
        flush=True,
    )
    return means


if __name__ == "__main__":
    data, tables = Path(sys.argv[1]), []
    for path in sorted((data / "tables").glob("*.csv")):
        folds = folds_of(data, path.stem)
        if sum(map(len, folds[0])) >= 500:
            tables.append(show(path.stem, [measure(*fold, seed) for seed, fold in enumerate(folds)]))
    show(f"ALL {len(tables)} tables", tables)
