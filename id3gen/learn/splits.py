"""Between the learner's cuts, which speak of bins, and the model's splits, which speak of values."""

from datetime import date

import numpy as np

from id3gen.learn.features import Feature
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.learn.thresholds import threshold_between
from id3gen.model.tree import ABOVE, AT_MOST, Split


def to_split(node: TrainingNode, cut: Cut) -> tuple[Split, list[TrainingNode]]:
    """The split, and the child of each of its branches. Branches without rows are left out."""
    if cut.kept:
        return cut.kept, cut.children[: len(cut.kept.groups)]
    column = cut.feature.profile.column
    threshold = None
    groups: list[list[str]] = [[AT_MOST], []]
    if cut.branch_of_code is not None:
        groups = [[] for _ in cut.children]
        for category, branch in zip(column.categories, cut.branch_of_code[1:].tolist(), strict=True):
            if branch >= 0:
                groups[branch].append(category)
    elif cut.low < np.inf:
        threshold, groups = threshold_between(column, cut.low, cut.high), [[AT_MOST], [ABOVE]]
    counts = [child.stats.tolist() for child in cut.children]
    live = [branch for branch, each in enumerate(counts) if any(each)]
    if not cut.feature.ordered:
        live.sort(key=lambda branch: (not groups[branch], groups[branch]))
    label = node.stats.argmax()

    def likelihood(branch: int) -> tuple[bool, float, bool]:
        return bool(groups[branch]), sum(counts[branch]), counts[branch][label] == max(counts[branch])

    fallback = max(live, key=likelihood)
    missing = cut.missing if cut.missing in live else fallback
    if cut.branch_of_code is not None and cut.feature.pool:
        # A category never seen is most like those that were hardly seen.
        rare = cut.branch_of_code[np.argmax(cut.feature.bin_of_category == cut.feature.pool)]
        fallback = rare if rare in live else fallback
    kept = tuple(tuple(groups[branch]) for branch in live)
    split = Split(column.name, kept, live.index(missing), live.index(fallback), threshold)
    return split, [cut.children[branch] for branch in live]


def to_cut(split: Split, feature: Feature, abstain: bool) -> Cut:
    """A cut that sends every row where the split does. Abstaining is one more branch, the last."""
    unseen = len(split.groups) if abstain else split.fallback
    if not feature.ordered:
        branches = [split.branch_of.get(each, unseen) for each in feature.profile.column.categories]
        return Cut(feature, split.missing, branch_of_code=np.array([split.missing, *branches]), kept=split)
    limit = np.inf if split.threshold is None else split.threshold
    low = float(date.fromisoformat(limit).toordinal()) if isinstance(limit, str) else limit
    sides = split.branch_of.get(AT_MOST, unseen), split.branch_of.get(ABOVE, unseen)
    return Cut(feature, split.missing, low, low, sides=sides, kept=split)
