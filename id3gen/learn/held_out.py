"""Measuring the learner on rows that it has not seen."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from id3gen.data.infer.kinds import Profile
from id3gen.data.prepare import TrainingSchema
from id3gen.learn import tuning
from id3gen.learn.histogram import Fold, RowCounter, Together
from id3gen.learn.objective import Objective
from id3gen.learn.overrides import DividedRows
from id3gen.learn.repeats import are_copies
from id3gen.learn.sizes import SmallerTrees, smaller_trees
from id3gen.model.bare import BareModel
from id3gen.model.provenance import HeldOut
from id3gen.options import LearnOptions

_NEGLIGIBLE_SHARE = 0.01
"""So few repeated rows cannot move an estimate, and keeping them together is quicker in an engine."""

Fit = Callable[[DividedRows, str], BareModel]
"""Learns a model from the rows. The text names the stage, for progress."""


def _last_training_time(times: Profile, folds: int) -> float:
    """The rows after it are as near to one fold's share as whole days or values allow."""
    later_shares = 1 - times.counts[1:-1].cumsum() / times.counts[1:].sum()
    return float(times.values[np.argmin(np.abs(later_shares - 1 / folds))])


class Scorecard(Protocol):
    """Sums over the folds that have been run."""

    objective: Objective
    rows: float

    def add(
        self, model: BareModel, training: DividedRows, held: RowCounter, smaller: SmallerTrees
    ) -> None: ...

    def measured(self, folds: int, folds_run: int) -> HeldOut: ...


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
    schema: TrainingSchema,
    counter: RowCounter,
    scorecard: Scorecard,
    options: LearnOptions,
    fit: Fit,
    sizes: Sequence[int],
) -> HeldOut | None:
    """`sizes` are limits on rules that are scored too."""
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
    for number in range(folds_run):
        training, held = counter.fold(Fold(number, folds, together, after))
        rows = DividedRows.of(training)
        if rows.root.has_rows:
            model = fit(rows, f"Held-out estimate, fold {number + 1} of {folds_run}")
            scorecard.add(model, rows, held, smaller_trees(rows.root, scorecard.objective, held, sizes))
    if not scorecard.rows:
        return None
    return replace(
        scorecard.measured(folds, folds_run),
        group=grouping.column if grouping else None,
        time=schema.time.column.name if schema.time else None,
        has_copies=has_copies,
    )
