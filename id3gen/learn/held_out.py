"""Measuring the learner on rows that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from id3gen.data.infer.kinds import Profile
from id3gen.data.prepare import TrainingSchema
from id3gen.learn import tuning
from id3gen.learn.graph import TrainingNode
from id3gen.learn.histogram import Fold, RowCounter, Together
from id3gen.learn.objective import Objective
from id3gen.learn.repeats import repeats_if_copies
from id3gen.learn.retrain import replay
from id3gen.model.bare import BareModel
from id3gen.model.measures import Segment, measure_risks
from id3gen.model.probabilities import risk
from id3gen.model.provenance import HeldOut
from id3gen.options import LearnOptions

Fit = Callable[[RowCounter, TrainingNode, str], BareModel]
"""Learns a model from a counter and its root. The text names the stage, for progress."""


def _last_training_time(times: Profile, folds: int) -> float:
    """The rows after it are as near to one fold's share as whole days or values allow."""
    later_shares = 1 - times.counts[1:-1].cumsum() / times.counts[1:].sum()
    return float(times.values[np.argmin(np.abs(later_shares - 1 / folds))])


@dataclass
class _Results:
    """Sums over the folds that have been run."""

    schema: TrainingSchema
    objective: Objective
    rows: float = 0
    weight: float = 0
    correct: float = 0
    guessed: float = 0
    """The weight that always guessing the commonest class gets right."""
    segments: list[list[Segment]] = field(default_factory=list)

    def add(self, model: BareModel, training: TrainingNode, held: RowCounter) -> None:
        places, labels = replay(model, held, model.tree.abstains), self.schema.labels
        positive, segments = model.schema.positive, []
        for node, index in places.items():
            if node.chosen:
                continue
            weights, label = self.objective.class_weights(node.stats), model.tree.label(index)
            if label is not None:
                self.correct += weights[labels.index(label)]
            if positive is not None:
                # As in `evaluate`, a row without an answer has the risk of any row.
                value = model.tree.nodes[0 if index is None else index].value
                positives = float(weights[labels.index(positive)])
                negatives = float(weights.sum()) - positives
                segments.append(Segment(risk(model.schema, value), label == positive, positives, negatives))
        if segments:
            self.segments.append(segments)
        root = next(iter(places))
        weights = self.objective.class_weights(root.stats)
        self.weight += weights.sum()
        # The commonest class of the whole table: that of a fold's rest is biased against the fold.
        self.guessed += weights[(weights + self.objective.class_weights(training.stats)).argmax()]
        unweighted = held.totals([root], weighted=False)[0] if self.schema.weights else root.stats
        self.rows += float(self.objective.weight(unweighted))


def estimate(
    schema: TrainingSchema, counter: RowCounter, objective: Objective, options: LearnOptions, fit: Fit
) -> HeldOut | None:
    folds = min(tuning.FOLDS if options.folds is None else options.folds, schema.rows)
    if folds < 2:
        return None
    after = _last_training_time(schema.time, folds) if schema.time else None
    together, has_copies = Together.NOTHING, False
    if schema.group is not None:
        together = Together.GROUPS
    elif schema.time:
        folds = 1
    elif copies := repeats_if_copies(schema, counter):
        together, has_copies = Together.COPIES, copies.distinct_inputs < copies.rows
    # Groups can be few and unlike each other, however many rows they have.
    is_one_enough = (
        options.folds is None and schema.rows >= tuning.FEWEST_ONE_FOLD_ROWS and schema.group is None
    )
    folds_run = 1 if is_one_enough else folds
    results = _Results(schema, objective)
    for number in range(folds_run):
        training, held = counter.fold(Fold(number, folds, together, after))
        root = training.root()
        if root.has_rows:
            results.add(
                fit(training, root, f"Held-out estimate, fold {number + 1} of {folds_run}"), root, held
            )
    if not results.weight:
        return None
    return HeldOut(
        rows=int(results.rows),
        accuracy=float(results.correct / results.weight),
        baseline=float(results.guessed / results.weight),
        folds=folds,
        folds_run=folds_run,
        risk=measure_risks(results.segments, options.cost) if results.segments else None,
        group=schema.group,
        time=schema.time.column.name if schema.time else None,
        has_copies=has_copies,
    )
