"""Accuracy and the measures of risk, over the held-out folds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from id3gen.arrays import Array
from id3gen.data.prepare import TrainingSchema
from id3gen.learn.classes.priorities import Priorities
from id3gen.learn.classes.shrinkage import leading_classes, shares
from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.overrides import DividedRows
from id3gen.learn.replay import arrivals
from id3gen.learn.sizes import SmallerTrees, Twins
from id3gen.model.bare import BareModel
from id3gen.model.measures import Segment, auc, bands, measure_risks
from id3gen.model.probabilities import risk_at
from id3gen.model.provenance import NO_ANSWER, HeldOut, SizeScore
from id3gen.model.values import label_text

_PLACES = 4


class _Answer(NamedTuple):
    """What a leaf says, and the weight of each class among the held-out rows that it says that to."""

    label: int | None
    """A class's code. None abstains."""
    chance: float
    """The risk or, without a positive class, the probability of the label."""
    weights: Array


@dataclass
class _Results:
    """Of the trees of one size."""

    correct: float = 0
    segments: list[list[Segment]] = field(default_factory=list)
    """By fold. Without a positive class, a row counts as positive if its label is right."""

    def add(self, answers: Iterable[_Answer], positive: int | None) -> None:
        segments = []
        for label, chance, weights in answers:
            correct = 0.0 if label is None else float(weights[label])
            positives = correct if positive is None else float(weights[positive])
            segments.append(Segment(chance, label == positive, positives, float(weights.sum()) - positives))
            self.correct += correct
        self.segments.append(segments)


@dataclass
class ClassScorecard:
    schema: TrainingSchema
    objective: Objective
    miss_cost: float
    priorities: Priorities
    rows: float = 0
    _weight: float = 0
    _guessed: float = 0
    """The weight that always guessing the commonest class gets right."""
    _whole: _Results = field(default_factory=_Results)
    _by_size: dict[int, _Results] = field(default_factory=lambda: defaultdict(_Results))
    _confusion: dict[tuple[int, str], float] = field(default_factory=lambda: defaultdict(float))
    """By the true class's code, and the answer's text."""

    @property
    def _has_positive(self) -> bool:
        return self.priorities.positive is not None

    def _answer(self, model: BareModel, leaf: int | None, stats: Array) -> _Answer:
        label, positive = model.label(leaf), model.schema.positive
        if positive is not None:
            chance = risk_at(model, leaf, positive)
        else:
            chance = 0.0 if leaf is None else model.nodes[leaf].classification.probability
        code = None if label is None else self.schema.labels.index(label)
        return _Answer(code, chance, self.objective.class_weights(stats))

    def _answers_of(self, leaves: list[Twins], root: TrainingNode) -> Iterator[_Answer]:
        """For a tree that was not finished. Its leaves are large, so their plain shares serve."""
        if not leaves:
            return
        objective, totals = self.objective, self.objective.class_rows(root.stats)
        by_class = shares([leaf.training for leaf in leaves], objective)
        labels = leading_classes(by_class * self.priorities.factors(totals)[:, None], totals).tolist()
        for leaf, label, own in zip(leaves, labels, by_class.T.tolist(), strict=True):
            chance = own[label if self.priorities.positive is None else self.priorities.positive]
            yield _Answer(label, chance, objective.class_weights(leaf.held.stats))

    def _count(self, model: BareModel, held: RowCounter) -> Iterator[tuple[int | None, _Answer]]:
        """Each with its leaf."""
        for counter, nodes, leaves in arrivals(model, held):
            stats = [node.stats for node in nodes]
            unweighted = counter.totals(nodes, weighted=False) if self.schema.weights else stats
            self.rows += float(self.objective.weight(np.sum(unweighted, axis=0)))
            for leaf, each in zip(leaves, stats, strict=True):
                yield leaf, self._answer(model, leaf, each)

    def _add_to_confusion(self, answer: _Answer) -> None:
        text = NO_ANSWER if answer.label is None else label_text(self.schema.labels[answer.label])
        for truth in np.flatnonzero(answer.weights).tolist():
            self._confusion[truth, text] += float(answer.weights[truth])

    def add(self, model: BareModel, training: DividedRows, held: RowCounter, smaller: SmallerTrees) -> None:
        by_leaf, positive = list(self._count(model, held)), self.priorities.positive
        if not by_leaf:
            return
        answers = [answer for _, answer in by_leaf]
        self._whole.add(answers, positive)
        for answer in answers:
            self._add_to_confusion(answer)
        of_overrides = [answer for leaf, answer in by_leaf if leaf in model.override_at]
        for size, twins in smaller.leaves.items():
            self._by_size[size].add([*of_overrides, *self._answers_of(twins, training.root)], positive)
        in_fold = np.sum([answer.weights for answer in answers], axis=0)
        self._weight += float(in_fold.sum())
        # The commonest class of the whole table: that of a fold's rest is biased against the fold.
        in_table = in_fold + self.objective.class_weights(training.whole.stats)
        self._guessed += float(in_fold[in_table.argmax()])

    def _confusion_in_rows(self) -> dict[str, dict[str, int | float]]:
        units = self.schema.weights
        result: dict[str, dict[str, int | float]] = {}
        for (truth, answer), weight in sorted(self._confusion.items()):
            rows = round(weight / units.mean, _PLACES) if units else int(weight)
            result.setdefault(label_text(self.schema.labels[truth]), {})[answer] = rows
        return result

    def _size_score(self, size: int, results: _Results) -> SizeScore:
        ranking = auc(results.segments) if self._has_positive else None
        accuracy = round(results.correct / self._weight, _PLACES)
        return SizeScore(size, accuracy, None if ranking is None else round(ranking, _PLACES))

    def measured(self, folds: int, folds_run: int) -> HeldOut:
        return HeldOut(
            rows=int(self.rows),
            accuracy=self._whole.correct / self._weight,
            baseline=self._guessed / self._weight,
            folds=folds,
            folds_run=folds_run,
            risk=measure_risks(self._whole.segments, self.miss_cost) if self._has_positive else None,
            confusion=self._confusion_in_rows(),
            bands=bands(self._whole.segments),
            by_size=tuple(self._size_score(*each) for each in sorted(self._by_size.items())),
        )
