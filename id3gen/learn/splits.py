"""Between the learner's cuts, which speak of bins, and the model's splits, which speak of values."""

import numpy as np

from id3gen.learn.features import Feature
from id3gen.learn.graph import NO_BRANCH, Cut, TrainingNode
from id3gen.learn.objective import Objective
from id3gen.learn.thresholds import threshold_between
from id3gen.model.tree import ABOVE, AT_MOST, Split


def _groups(cut: Cut) -> list[tuple[str, ...]]:
    """What each of the cut's branches takes."""
    if cut.branch_of_code is None:
        return [(AT_MOST,), (ABOVE,) if cut.low < np.inf else ()]
    groups: list[list[str]] = [[] for _ in cut.children]
    categories = cut.feature.profile.column.categories
    for category, branch in zip(categories, cut.branch_of_code[1:].tolist(), strict=True):
        if branch != NO_BRANCH:
            groups[branch].append(category)
    return list(map(tuple, groups))


def _rare_branch(cut: Cut) -> int:
    if cut.branch_of_code is None or cut.feature.pool is None:
        return NO_BRANCH
    return int(cut.branch_of_code[np.argmax(cut.feature.bin_of_category == cut.feature.pool)])


def to_split(node: TrainingNode, cut: Cut, objective: Objective) -> tuple[Split, list[TrainingNode]]:
    """The split, and the child of each of its branches. Branches without rows are left out."""
    column, groups = cut.feature.profile.column, _groups(cut)
    weights = [objective.class_weights(child.stats).tolist() for child in cut.children]
    live = [branch for branch, by_class in enumerate(weights) if any(by_class)]
    if not cut.feature.ordered:
        live.sort(key=lambda branch: (not groups[branch], groups[branch]))
    commonest_class = objective.class_weights(node.stats).argmax()

    def likelihood(branch: int) -> tuple[bool, float, bool]:
        agrees_with_parent = weights[branch][commonest_class] == max(weights[branch])
        return bool(groups[branch]), sum(weights[branch]), agrees_with_parent

    likeliest = max(live, key=likelihood)
    # A category never seen is most like those that were hardly seen.
    rare = _rare_branch(cut)
    split = Split(
        column=column.name,
        groups=tuple(groups[branch] for branch in live),
        missing=live.index(cut.missing if cut.missing in live else likeliest),
        fallback=live.index(rare if rare in live else likeliest),
        threshold=threshold_between(column, cut.low, cut.high) if cut.low < np.inf else None,
    )
    return split, [cut.children[branch] for branch in live]


def to_cut(split: Split, feature: Feature, abstains: bool) -> Cut:
    """A cut that sends every row where the split does. Abstaining is one more branch, the last."""

    def branch(key: str) -> int:
        found = split.branch(key, abstains)
        return len(split.groups) if found is None else found

    if feature.ordered:
        return Cut(
            feature,
            split.missing,
            split.limit,
            split.limit,
            sides=(branch(AT_MOST), branch(ABOVE)),
            kept=split,
        )
    branches = map(branch, feature.profile.column.categories)
    return Cut(feature, split.missing, branch_of_code=np.array([split.missing, *branches]), kept=split)
