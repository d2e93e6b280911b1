"""How well the default tree ranks a rare class: rare.py FOLDER

FOLDER has CSV files whose last column has two labels. Each is shuffled with seed 0 and dealt into five folds.
Scores are means over folds and tables, and rules are the geometric mean over tables. The cost is that of
`--cost 10`, beside scikit-learn's tree of 8 leaves with the same class weights.
"""

import random
import sys
from pathlib import Path
from statistics import geometric_mean, mean

import numpy as np
import pandas as pd
import polars as pl
from sklearn.tree import DecisionTreeClassifier

import id3gen

MISS_COST = 10
FEW_ROWS = 5


def shuffled_folds(rows):
    order = list(range(rows))
    random.Random(0).shuffle(order)
    folds = np.empty(rows, int)
    folds[order] = np.arange(rows) % 5
    return folds


def measure(path):
    """For each fold: the risk measures, and the training rows of each rule."""
    table = pl.read_csv(path, infer_schema=False)
    folds, results = shuffled_folds(len(table)), []
    for fold in range(5):
        # The cost moves only labels, so the same tree serves every measure.
        model = id3gen.train(table.filter(folds != fold), cost=MISS_COST, folds=0)
        measures = id3gen.evaluate(model, table.filter(folds == fold)).risk
        results.append((measures, [rule.rows for rule in model.rules()]))
    return results


def peer_cost(path):
    table = pd.read_csv(path)
    labels = table.pop(table.columns[-1])
    is_positive = (labels == labels.value_counts().idxmin()).to_numpy()
    inputs, folds, costs = pd.get_dummies(table).to_numpy(float), shuffled_folds(len(table)), []
    for fold in range(5):
        tree = DecisionTreeClassifier(max_leaf_nodes=8, class_weight={True: MISS_COST}, random_state=0)
        tree.fit(inputs[folds != fold], is_positive[folds != fold])
        flagged, truth = tree.predict(inputs[folds == fold]), is_positive[folds == fold]
        costs.append(np.mean(MISS_COST * (truth & ~flagged) + (flagged & ~truth)))
    return mean(costs)


def summary(tables):
    folds = [fold for table in tables for fold in table]
    rules = geometric_mean([mean(len(sizes) for _, sizes in table) for table in tables])
    few_rows = np.mean([size <= FEW_ROWS for _, sizes in folds for size in sizes])
    auc, log_loss, cost = (
        mean(getattr(each, name) for each, _ in folds) for name in ("auc", "log_loss", "cost")
    )
    return (
        f"AUC {auc:.4f}, log loss {log_loss:.4f}, {rules:4.1f} rules ({few_rows:5.1%} tiny), cost {cost:.3f}"
    )


def main(paths):
    tables, peer_costs = [], []
    for path in paths:
        tables.append(measure(path))
        peer_costs.append(peer_cost(path))
        print(f"{path.stem:20} {summary(tables[-1:])} (scikit-learn {peer_costs[-1]:.3f})", flush=True)
    print(f"ALL {len(tables):<16} {summary(tables)} (scikit-learn {mean(peer_costs):.3f})")


if __name__ == "__main__":
    main(sorted(Path(sys.argv[1]).glob("*.csv")))
