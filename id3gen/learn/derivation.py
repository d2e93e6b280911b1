"""ID3 as a textbook works it: at each node, what every column would gain, and the choice."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.candidates import Candidates
from id3gen.learn.classes.shrinkage import leading_classes
from id3gen.learn.graph import NO_BRANCH, Cut, TrainingNode
from id3gen.learn.grow import Grower
from id3gen.learn.objective import x_log_x
from id3gen.learn.splits import to_split
from id3gen.learn.splitters.segments import Candidate
from id3gen.model.columns import Column
from id3gen.model.conditions import Among, Condition, Range
from id3gen.model.sentences import describe
from id3gen.model.steps import BranchStep, ColumnStep, Step
from id3gen.model.tree import ABOVE, AT_MOST, Split
from id3gen.model.values import label_text


def _entropy(weights: Array) -> float:
    return max(float(-x_log_x(weights / weights.sum()).sum()), 0.0) + 0.0


def _condition(column: Column, split: Split, group: tuple[str, ...], has_blanks: bool) -> Condition:
    """Only what the node's rows hold, with no thought for the values of new rows."""
    if not column.kind.ordered:
        return Among(column.name, frozenset(group), missing=has_blanks)
    if ABOVE in group:
        return Range(column.name, above=split.threshold, missing=has_blanks)
    if AT_MOST in group:
        return Range(column.name, at_most=split.threshold, missing=has_blanks)
    return Range(column.name, present=False, missing=True)


class _Derivation:
    def __init__(self, grower: Grower, schema: TrainingSchema, root: TrainingNode) -> None:
        self._grower, self._schema, self._root = grower, schema, root
        self._texts = list(map(label_text, schema.labels))

    def _classes(self, node: TrainingNode) -> dict[str, float]:
        weights, units = self._grower.objective.class_weights(node.stats), self._schema.weights
        counts = weights / units.mean if units else weights.astype(int)
        return dict(zip(self._texts, counts.tolist(), strict=True))

    def _entropy(self, node: TrainingNode) -> float:
        return _entropy(self._grower.objective.class_weights(node.stats))

    def _branches(self, node: TrainingNode, cut: Cut) -> tuple[Split, dict[TrainingNode, str]]:
        """The split, and each child with its condition in words."""
        split, children = to_split(node, cut, self._grower.objective)
        column, words = cut.feature.profile.column, {}
        with_blanks = None if cut.missing == NO_BRANCH else cut.children[cut.missing]
        for group, child in zip(split.groups, children, strict=True):
            words[child] = describe(_condition(column, split, group, child is with_blanks), column)
        return split, words

    def _column(self, node: TrainingNode, candidate: Candidate) -> ColumnStep:
        # A copy takes the cut, since the node itself must keep only the one that was chosen.
        trial = replace(node, cuts=[])
        split, words = self._branches(trial, trial.add(*candidate))
        sizes = np.array([self._grower.objective.weight(child.stats) for child in words])
        entropies = [self._entropy(child) for child in words]
        remainder, split_entropy = float(sizes @ entropies / sizes.sum()), _entropy(sizes)
        gain = max(self._entropy(node) - remainder, 0.0)
        return ColumnStep(
            name=split.column,
            gain=gain,
            gain_ratio=gain / split_entropy,
            entropy_after=remainder,
            split_entropy=split_entropy,
            threshold=split.threshold,
            branches=[
                BranchStep(text=text, classes=self._classes(child), entropy=entropy)
                for (child, text), entropy in zip(words.items(), entropies, strict=True)
            ],
        )

    def _columns_by_node(self) -> Iterator[tuple[TrainingNode, list[ColumnStep]]]:
        grower, features = self._grower, self._grower.counter.features
        level = [self._root]
        while level := [node for node in level if node.chosen]:
            for histograms in grower.counter.count(level):
                candidates = Candidates(histograms, features, grower.objective, grower.criterion)
                can_cut = np.isfinite(candidates.net_gain)
                for place, node in enumerate(histograms.nodes):
                    usable = np.flatnonzero(can_cut[place]).tolist()
                    cuts = candidates.cuts([place] * len(usable), usable)
                    yield node, [self._column(node, candidate) for candidate in cuts]
            level = [child for node in level if node.chosen for child in node.chosen.children]

    def _label(self, node: TrainingNode) -> str:
        objective = self._grower.objective
        (number,) = leading_classes(
            objective.class_weights(node.stats)[:, None], objective.class_weights(self._root.stats)
        )
        return self._texts[int(number)]

    def steps(self) -> Iterator[Step]:
        columns_of: Mapping[TrainingNode, list[ColumnStep]] = dict(self._columns_by_node())
        stack: list[tuple[TrainingNode, list[str]]] = [(self._root, [])]
        while stack:
            node, path = stack.pop()
            yield Step(
                path=path,
                classes=self._classes(node),
                entropy=self._entropy(node),
                label=self._label(node),
                columns=columns_of.get(node, []),
                choice=node.chosen.feature.profile.column.name if node.chosen else None,
            )
            if node.chosen:
                _, words = self._branches(node, node.chosen)
                stack += [(child, [*path, text]) for child, text in reversed(words.items())]


def derive(grower: Grower, schema: TrainingSchema, root: TrainingNode) -> list[Step]:
    """For a root that ID3 has grown. Its nodes come in preorder."""
    return list(_Derivation(grower, schema, root).steps())
