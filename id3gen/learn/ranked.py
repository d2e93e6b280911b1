"""A decision table: columns are ranked once by gain, and every path tests them all in that order."""

from dataclasses import replace

import numpy as np

from id3gen.learn.counts import count_level
from id3gen.learn.gain import TIE, bits
from id3gen.learn.graph import Cut, Node
from id3gen.learn.grow import Grower
from id3gen.learn.scan import Scan


def root_gains(grower: Grower, root: Node) -> tuple[float, list[tuple[int, float]], Scan | None]:
    """The entropy in bits, and each feature's number and textbook gain, best first."""
    weighted = grower.scale.rows(root.counts[:, None])
    entropy = max(float(bits(weighted)[0] / weighted.sum()), 0.0)
    features = grower.counter.features
    if not features:
        return entropy, [], None
    (counts,) = count_level(grower.counter, [root], grower.scale.unit, keep=True)
    scan = Scan(counts, features, grower.scale, textbook=True)
    gains = np.maximum(scan.scores()[0], 0)
    left = gains.copy()
    ranking = []
    for _ in features:
        ranking.append(int(np.argmax(left >= left.max() - TIE)))
        left[ranking[-1]] = -np.inf
    return entropy, [(index, float(gains[index])) for index in ranking], scan


def grow_ranked(grower: Grower, root: Node) -> None:
    _, ranking, scan = root_gains(grower, root)
    features, level = grower.counter.features, [root]
    for index, _ in ranking[: grower.max_depth]:
        assert scan
        feature = features[index]
        grower.progress(f"depth {level[0].depth + 1}, {grower.nodes:,} nodes")
        if feature.ordered and scan.surplus[0, index] == -np.inf:
            continue
        template = scan.cut(0, feature, root.counts)[0] if feature.ordered else None
        following, cuts = [], []
        for counts in grower.counter.count(level):
            for node, (slots, table) in counts.each():
                own = features.feature_of_slot[slots] == index
                bins, table = slots[own] - features.first_slot[index], table[:, own]
                if template:
                    cut = replace(template)
                    right = np.where(bins == 0, cut.missing == 1, feature.edges[bins - 1] > cut.low)
                    branches = [table[:, ~right].sum(axis=1), table[:, right].sum(axis=1)]
                else:
                    branch_of_code = np.full(feature.bins, -1, np.int32)
                    branch_of_code[bins] = np.arange(len(bins))
                    cut = Cut(feature, int(branch_of_code[0]), branch_of_code=branch_of_code)
                    branches = list(table.T)
                if all(each.sum() >= grower.scale.least for each in branches if each.any()):
                    node.chosen = node.add(cut, branches)
                    cuts.append(cut)
                else:
                    following.append(node)
        level = following + [child for child in grower.children_of(cuts) if child.counts.any()]
