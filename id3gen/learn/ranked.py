"""A decision table: columns are ranked once by gain, and every path tests them all in that order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from id3gen.arrays import Array
from id3gen.learn.features import MISSING_BIN, Feature, Features
from id3gen.learn.gains import rank_columns
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.grow import Grower
from id3gen.learn.histogram import Histograms
from id3gen.learn.objective import Objective
from id3gen.learn.runs import Runs
from id3gen.learn.splitters.multiway import branch_for_each
from id3gen.learn.splitters.segments import Candidate


def grow_table(grower: Grower, root: TrainingNode) -> None:
    steps, level = list(_steps(grower, root)), [root]
    for done, (feature, root_cut) in enumerate(steps):
        grower.report(level)
        if grower.objective.min_rows == 1:
            # Every node is then cut at every step, so no later level is smaller than this one.
            grower.check_room_for(len(level) * (len(steps) - done))
        level = _cut_level(grower, level, feature, root_cut)


def _steps(grower: Grower, root: TrainingNode) -> Iterator[tuple[Feature, Cut | None]]:
    """The features to test, from the best down. An ordered one comes with its cut at the root."""
    ranking = rank_columns(grower, root)
    for feature in list(ranking.gains)[: grower.max_depth]:
        assert ranking.candidates
        if not feature.ordered:
            yield feature, None
        elif ranking.candidates.net_gain[0, feature.index] > -np.inf:
            ((root_cut, _),) = ranking.candidates.cuts([0], [feature.index])
            yield feature, root_cut


def _same_threshold(root_cut: Cut, histograms: Histograms, features: Features) -> Iterator[Candidate]:
    bins = features.bin_of_slot.take(histograms.slots)
    is_above = root_cut.feature.edges[bins - 1] > root_cut.low
    goes_right = np.where(bins == MISSING_BIN, root_cut.missing == 1, is_above)
    right = Runs(histograms.sizes).sums(histograms.stats * goes_right)
    for sides in zip((histograms.totals - right).T, right.T, strict=True):
        yield replace(root_cut), sides


def _every_category(feature: Feature, histograms: Histograms, features: Features) -> Iterator[Candidate]:
    for _, (slots, stats) in histograms.each():
        yield branch_for_each(feature, features.bin_of_slot.take(slots), stats)


def _has_too_small_a_branch(branches: Sequence[Array], objective: Objective) -> bool:
    if objective.min_rows == 1:  # This is only quicker.
        return False
    return any(branch.any() and not objective.has_rows_for(branch) for branch in branches)


def _cut_level(
    grower: Grower, level: list[TrainingNode], feature: Feature, root_cut: Cut | None
) -> list[TrainingNode]:
    """Cut each node on the feature, an ordered one where the root's cut is. Returns the next level."""
    features, objective = grower.counter.features, grower.objective
    uncut, cuts = [], []
    for histograms in grower.counter.count(level, only=feature):
        if root_cut:
            candidates = _same_threshold(root_cut, histograms, features)
        else:
            candidates = _every_category(feature, histograms, features)
        for node, (cut, branches) in zip(histograms.nodes, candidates, strict=True):
            if _has_too_small_a_branch(branches, objective):
                uncut.append(node)
            else:
                cuts.append(node.add(cut, branches))
    return uncut + [child for child in grower.children_of(cuts) if child.has_rows]
