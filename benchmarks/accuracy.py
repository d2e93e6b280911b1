"""Accuracy and rules of the default learner on fixed folds: accuracy.py DATA [PLOT.svg]

DATA has tables/NAME.csv, folds/NAME.txt (each row's fold, 0 to 4) and perhaps peers.csv (dataset,
peer, accuracy, leaves). Accuracy is correct held-out rows over all rows, averaged over tables. Rules are the
mean over the five trees, and the geometric mean over tables.
"""

import sys
from pathlib import Path
from statistics import geometric_mean, mean
from typing import NamedTuple

import polars as pl

import id3gen
from id3gen.model.simplify import simplify


def folds_of(folder, name):
    table = pl.read_csv(folder / "tables" / f"{name}.csv", infer_schema=False)
    folds = pl.Series((folder / "folds" / f"{name}.txt").read_text().split())
    return [(table.filter(folds != fold), table.filter(folds == fold)) for fold in sorted(set(folds))]


def correct(model, test):
    return int((pl.Series(model.predict_table(test)) == test[:, -1]).sum())


class Result(NamedTuple):
    accuracy: float
    rules: float
    label_rules: float | None = None
    """What is left of the rules in code that returns only the label."""


def count_label_rules(model):
    return sum(not decision.arms for decision in simplify(model, model.label))


def measure(folder, name, **options):
    pairs = [(id3gen.train(train, folds=0, **options), test) for train, test in folds_of(folder, name)]
    return Result(
        accuracy=sum(correct(*pair) for pair in pairs) / sum(len(test) for _, test in pairs),
        rules=mean(len(model.rules()) for model, _ in pairs),
        label_rules=mean(count_label_rules(model) for model, _ in pairs),
    )


def overall(results):
    return 100 * mean(each.accuracy for each in results), geometric_mean([each.rules for each in results])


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


def peers(data, names):
    """Each peer's stored results on the named tables."""
    if not (data / "peers.csv").exists():
        return {}
    stored = pl.read_csv(data / "peers.csv").filter(pl.col("dataset").is_in(names))
    groups = stored.group_by("peer", maintain_order=True)
    return {
        peer: overall([Result(*row) for row in rows["accuracy", "leaves"].rows()]) for (peer,), rows in groups
    }


def main(data, plot_path=None):
    names, ours = sorted(path.stem for path in (data / "tables").glob("*.csv")), []
    for name in names:
        ours.append(measure(data, name))
        print(f"{name:20} {ours[-1].accuracy:7.2%} {ours[-1].rules:7.1f} rules", flush=True)
    points = {"id3gen": overall(ours)} | peers(data, names)
    limits = (6, 12, 24) if plot_path else ()
    curve = {most: overall([measure(data, name, max_rules=most) for name in names]) for most in limits}
    limited = {f"--max-rules {most}": point for most, point in curve.items()}
    for name, (accuracy, rules) in (points | limited).items():
        print(f"ALL {name:16} {accuracy:6.2f}% {rules:7.1f} rules")
    print(f"ALL id3gen's label-only code has {geometric_mean([each.label_rules for each in ours]):.1f} rules")
    if plot_path:
        plot(plot_path, points, curve)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
