"""Accuracy and rules of the default learner on fixed folds: accuracy.py DATA [PLOT.svg]

DATA has tables/NAME.csv, folds/NAME.txt (each row's fold, 0 to 4) and peers.csv (dataset, peer,
accuracy, leaves). Accuracy is correct held-out rows over all rows, averaged over tables. Rules are the
mean over the five trees, and the geometric mean over tables.
"""

import sys
from pathlib import Path
from statistics import geometric_mean, mean

import polars as pl

import id3gen


def folds_of(folder, name):
    table = pl.read_csv(folder / "tables" / f"{name}.csv", infer_schema=False)
    folds = pl.Series((folder / "folds" / f"{name}.txt").read_text().split())
    return [(table.filter(folds != fold), table.filter(folds == fold)) for fold in sorted(set(folds))]


def correct(model, test):
    return int((pl.Series(model.predict_table(test)) == test[:, -1]).sum())


def measure(folder, name, **options):
    pairs = [(id3gen.train(train, folds=0, **options), test) for train, test in folds_of(folder, name)]
    accuracy = sum(correct(*pair) for pair in pairs) / sum(len(test) for _, test in pairs)
    return accuracy, mean(len(model.rules()) for model, _ in pairs)


def overall(results):
    return 100 * mean(accuracy for accuracy, _ in results), geometric_mean([rules for _, rules in results])


def plot(path, points, curve):
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "id3gen"}
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    accuracies, rules = zip(*curve.values(), points["id3gen"], strict=True)
    axes.plot(rules, accuracies, ".-", color="#0072b2")
    labelled = points | {f"--max-rules {most}": point for most, point in curve.items()}
    for name, (accuracy, size) in labelled.items():
        axes.annotate(
            name, (size, accuracy), (5, -10 if name == "c50" else 4), textcoords="offset points", fontsize=8
        )
        if name in points:
            axes.plot(size, accuracy, "o", color="#0072b2" if name == "id3gen" else "#777")
    axes.set(xscale="log", xlabel="rules (geometric mean)", ylabel="held-out accuracy, %", xlim=(4, 70))
    axes.set_xticks([5, 10, 20, 50], ["5", "10", "20", "50"])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    data = Path(sys.argv[1])
    ours = {}
    for name in sorted(path.stem for path in (data / "tables").glob("*.csv")):
        ours[name] = measure(data, name)
        print(f"{name:20} {100 * ours[name][0]:6.2f}% {ours[name][1]:7.1f} rules", flush=True)
    points = {"id3gen": overall(ours.values())}
    for (peer,), rows in (
        pl.read_csv(data / "peers.csv")
        .filter(pl.col("dataset").is_in(list(ours)))
        .group_by("peer", maintain_order=True)
    ):
        points[peer] = overall(rows.select("accuracy", "leaves").rows())
    curve = {
        most: overall([measure(data, name, max_rules=most) for name in ours])
        for most in (6, 12, 24)
        if sys.argv[2:]
    }
    for name, (accuracy, rules) in (
        points | {f"--max-rules {most}": each for most, each in curve.items()}
    ).items():
        print(f"ALL {name:16} {accuracy:6.2f}% {rules:7.1f} rules")
    if curve:
        plot(sys.argv[2], points, curve)
