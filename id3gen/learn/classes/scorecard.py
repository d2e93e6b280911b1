"""Accuracy and the measures of risk, over the held-out folds."""

from dataclasses import dataclass, field

import numpy as np

from id3gen.data.prepare import TrainingSchema
from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import RowCounter
from id3gen.learn.objective import Objective
from id3gen.learn.replay import arrivals
from id3gen.model.bare import BareModel
from id3gen.model.measures import Segment, measure_risks
from id3gen.model.probabilities import segment_at
from id3gen.model.provenance import HeldOut


@dataclass
class ClassScorecard:
    schema: TrainingSchema
    objective: Objective
    miss_cost: float
    rows: float = 0
    weight: float = 0
    correct: float = 0
    guessed: float = 0
    """The weight that always guessing the commonest class gets right."""
    segments: list[list[Segment]] = field(default_factory=list)

    def add(self, model: BareModel, training: TrainingNode, held: RowCounter) -> None:
        labels, positive, segments = self.schema.labels, model.schema.positive, []
        in_fold = np.zeros(len(labels))
        for counter, nodes, leaves in arrivals(model, held):
            unweighted = (
                counter.totals(nodes, weighted=False)
                if self.schema.weights
                else [each.stats for each in nodes]
            )
            self.rows += float(self.objective.weight(np.sum(unweighted, axis=0)))
            for node, leaf in zip(nodes, leaves, strict=True):
                weights, label = self.objective.class_weights(node.stats), model.label(leaf)
                in_fold += weights
                if label is not None:
                    self.correct += weights[labels.index(label)]
                if positive is not None:
                    positives = float(weights[labels.index(positive)])
                    segments.append(
                        segment_at(model, leaf, positive, positives, float(weights.sum()) - positives)
                    )
        if segments:
            self.segments.append(segments)
        self.weight += in_fold.sum()
        # The commonest class of the whole table: that of a fold's rest is biased against the fold.
        self.guessed += in_fold[(in_fold + self.objective.class_weights(training.stats)).argmax()]

    def measured(self, folds: int, folds_run: int) -> HeldOut:
        return HeldOut(
            rows=int(self.rows),
            accuracy=float(self.correct / self.weight),
            baseline=float(self.guessed / self.weight),
            folds=folds,
            folds_run=folds_run,
            risk=measure_risks(self.segments, self.miss_cost) if self.segments else None,
        )
