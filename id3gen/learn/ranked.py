"""A decision table: columns are ranked once by gain, and every path tests them all in that order."""

from dataclasses import replace

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import MISSING_BIN, Feature
from id3gen.learn.gains import rank_columns
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.grow import Grower
from id3gen.learn.splitters.multiway import branch_for_each
from id3gen.learn.splitters.segments import Candidate


def grow_table(grower: Grower, root: TrainingNode) -> None:
    ranking, level = rank_columns(grower, root), [root]
    for feature in list(ranking.gains)[: grower.max_depth]:
        assert ranking.candidates
        grower.report(level)
        if not feature.ordered:
            level = _cut_level(grower, level, feature, None)
        elif ranking.candidates.net_gain[0, feature.index] > -np.inf:
            ((root_cut, _),) = ranking.candidates.cuts([0], [feature.index])
            level = _cut_level(grower, level, feature, root_cut)


def _same_threshold(root_cut: Cut, bins: Array, stats: Array) -> Candidate:
    is_above = root_cut.feature.edges[bins - 1] > root_cut.low
    goes_right = np.where(bins == MISSING_BIN, root_cut.missing == 1, is_above)
    return replace(root_cut), [stats[:, ~goes_right].sum(axis=1), stats[:, goes_right].sum(axis=1)]


def _cut_level(
    grower: Grower, level: list[TrainingNode], feature: Feature, root_cut: Cut | None
) -> list[TrainingNode]:
    """Cut each node on the feature, an ordered one where the root's cut is. Returns the next level."""
    features, objective = grower.counter.features, grower.objective
    uncut, cuts = [], []
    for histograms in grower.counter.count(level):
        for node, histogram in histograms.each():
            own = features.feature_of_slot[histogram.slots] == feature.index
            bins, stats = features.bin_of_slot[histogram.slots[own]], histogram.stats[:, own]
            if root_cut:
                cut, branches = _same_threshold(root_cut, bins, stats)
            else:
                cut, branches = branch_for_each(feature, bins, stats)
            if any(branch.any() and not objective.has_rows_for(branch) for branch in branches):
                uncut.append(node)
            else:
                cuts.append(node.add(cut, branches))
    return uncut + [child for child in grower.children_of(cuts) if child.has_rows]
