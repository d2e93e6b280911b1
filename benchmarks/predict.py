"""Times ID3Classifier.predict beside scikit-learn's tree with as many leaves: predict.py TABLE.csv

The table holds numbers, with its label last. Its rows are drawn at random up to a million. Each time is the
median of seven runs, taken in turn.
"""

import statistics
import sys
import time

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from id3gen.estimator import ID3Classifier

ROWS, RUNS = 1_000_000, 7


def seconds(predict, rows):
    start = time.perf_counter()
    predict(rows)
    return time.perf_counter() - start


def main():
    table = pd.read_csv(sys.argv[1])
    frame, labels = table.iloc[:, :-1], table.iloc[:, -1]
    drawn = np.random.default_rng(0).integers(len(frame), size=ROWS)
    forms = {"array": np.ascontiguousarray(frame, float), "frame": frame}
    for form, inputs in forms.items():
        ours = ID3Classifier().fit(inputs, labels)
        leaves = len(ours.model_.rules())
        peer = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=leaves, random_state=0).fit(
            inputs, labels
        )
        rows = inputs.take(drawn, axis=0)
        times = [(seconds(ours.predict, rows), seconds(peer.predict, rows)) for _ in range(RUNS)]
        our_time, peer_time = (statistics.median(each) for each in zip(*times, strict=True))
        print(f"{form}, {leaves} leaves: id3gen {our_time:.3f} s, scikit-learn {peer_time:.3f} s")


if __name__ == "__main__":
    main()
