"""Times ID3Classifier.predict beside scikit-learn's tree with as many leaves: predict.py DATA

DATA/tables has letter.csv, of numbers, and adult.csv, which also has text. Their rows are drawn at random up
to a million. Each time is a median, of runs that are taken in turn.
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

from id3gen.estimator import ID3Classifier

RUNS_FOR_ROWS = {1_000_000: 7, 1: 501}


def seconds(predict, rows):
    start = time.perf_counter()
    predict(rows)
    return time.perf_counter() - start


def compare(title, inputs, labels, texts=()):
    ours = ID3Classifier().fit(inputs, labels)
    peer = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=ours.get_n_leaves(), random_state=0)
    if texts:
        peer = make_pipeline(
            make_column_transformer((OrdinalEncoder(), texts), remainder="passthrough"), peer
        )
    peer.fit(inputs, labels)
    for count, runs in RUNS_FOR_ROWS.items():
        rows = inputs.take(np.random.default_rng(0).integers(len(inputs), size=count), axis=0)
        times = [(seconds(ours.predict, rows), seconds(peer.predict, rows)) for _ in range(runs)]
        our_time, peer_time = (1000 * statistics.median(each) for each in zip(*times, strict=True))
        print(
            f"{title}, {ours.get_n_leaves()} leaves, {count:,} rows: "
            f"id3gen {our_time:.3f} ms, scikit-learn {peer_time:.3f} ms"
        )


def inputs_and_labels(name):
    table = pd.read_csv(Path(sys.argv[1], "tables", name))
    return table.iloc[:, :-1], table.iloc[:, -1]


def main():
    frame, labels = inputs_and_labels("letter.csv")
    compare("array", np.ascontiguousarray(frame, float), labels)
    compare("frame of numbers", frame, labels)
    frame, labels = inputs_and_labels("adult.csv")
    texts = list(frame.select_dtypes(exclude="number"))
    compare("frame with Arrow's texts", frame.astype(dict.fromkeys(texts, "str")), labels, texts)
    compare("frame with Python's texts", frame.astype(dict.fromkeys(texts, object)), labels, texts)


if __name__ == "__main__":
    main()
