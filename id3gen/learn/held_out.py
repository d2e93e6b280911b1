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
from id3gen.learn.repeats import are_copies
from id3gen.learn.retrain import replay
from id3gen.model.bare import BareModel
from id3gen.model.measures import Segment, measure_risks
from id3gen.model.probabilities import segment_at
from id3gen.model.provenance import HeldOut
from id3gen.options import LearnOptions

_NEGLIGIBLE_SHARE = 0.01
"""So few repeated rows cannot move an estimate, and keeping them together is quicker in an engine."""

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
                positives = float(weights[labels.index(positive)])
                segments.append(
                    segment_at(model, index, positive, positives, float(weights.sum()) - positives)
                )
        if segments:
            self.segments.append(segments)
        root = next(iter(places))
        weights = self.objective.class_weights(root.stats)
        self.weight += weights.sum()
        # The commonest class of the whole table: that of a fold's rest is biased against the fold.
        self.guessed += weights[(weights + self.objective.class_weights(training.stats)).argmax()]
        unweighted = held.totals([root], weighted=False)[0] if self.schema.weights else root.stats
        self.rows += float(self.objective.weight(unweighted))


def _what_goes_together(schema: TrainingSchema, counter: RowCounter) -> tuple[Together, bool]:
    """Which rows are held out together, and whether that is because they are copies."""
    grouping = schema.grouping
    # The sizes of a grouping are in lines, so under counts they cannot be compared with repeated rows.
    if grouping and (grouping.is_named or schema.has_counts):
        return Together.GROUPS, False
    if schema.time or not schema.inputs:
        return Together.NOTHING, False
    repeats = counter.repeats(may_sample=True)
    share_repeated = repeats.repeated_rows / max(repeats.rows, 1)
    has_copies = share_repeated > _NEGLIGIBLE_SHARE and are_copies(repeats, schema)
    if grouping and not (has_copies and share_repeated > (grouping.rows - grouping.groups) / schema.rows):
        return Together.GROUPS, False
    if has_copies or share_repeated <= _NEGLIGIBLE_SHARE:
        return Together.SAME_INPUTS, has_copies
    return Together.NOTHING, False


def estimate(
    schema: TrainingSchema, counter: RowCounter, objective: Objective, options: LearnOptions, fit: Fit
) -> HeldOut | None:
    folds = min(tuning.FOLDS if options.folds is None else options.folds, schema.rows)
    if folds < 2:
        return None
    after = _last_training_time(schema.time, folds) if schema.time else None
    together, has_copies = _what_goes_together(schema, counter)
    grouping = schema.grouping if together is Together.GROUPS else None
    if grouping:
        folds = min(folds, grouping.groups)
    elif schema.time:
        # The latest rows are the only fold.
        folds = 1
    # Groups can be few and unlike each other, however many rows they have.
    is_one_enough = options.folds is None and schema.rows >= tuning.FEWEST_ONE_FOLD_ROWS and not grouping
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
        group=grouping.column if grouping else None,
        time=schema.time.column.name if schema.time else None,
        has_copies=has_copies,
    )
