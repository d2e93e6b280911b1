"""How well a regression tree does on rows whose numbers are known."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from id3gen.errors import counted
from id3gen.model.bare import BareModel
from id3gen.model.rules import Rule, rules
from id3gen.review.blocks import LONGEST_SHOWN, MOST_SHOWN, Block, Findings, Grid
from id3gen.review.evaluation import row_counts, weight_notes, worse_blocks
from id3gen.text import approximate, shortened

if TYPE_CHECKING:
    from id3gen.arrays import Array
    from id3gen.score.errors import Errors
    from id3gen.score.table import ScoringTable

_ROUNDING = 1e-3
"""The model stores a rule's error rounded, so its own training rows could seem to do worse."""
_CHANCE_ERRORS = 3


def _chance_factor(rows: int, training_rows: int) -> float:
    """How much larger an RMSE may be by chance. Its logarithm has a variance of about 1 / (2 * rows)."""
    return math.exp(_ROUNDING + _CHANCE_ERRORS * math.sqrt(1 / (2 * rows) + 1 / (2 * training_rows)))


class WorseRule(NamedTuple):
    rule: Rule
    rows: int
    rmse: float
    training_rmse: float

    @property
    def extra_squared_error(self) -> float:
        return self.rows * (self.rmse**2 - self.training_rmse**2)


class NumberEvaluation(Findings):
    accuracy = baseline = auc = log_loss = lift = cost = None
    """These are about classes."""

    def __init__(self, model: BareModel, errors: "Errors", all_rows: int, notes: Sequence[str]) -> None:
        self._model, self._errors, self.notes = model, errors, notes
        self.rows, self.unlabelled, self.abstained = errors.rows, all_rows - errors.rows, errors.abstained
        measures = errors.measures
        self.r2, self.rmse, self.mae = measures.r2, measures.rmse, measures.mae
        self.baseline_rmse, self.baseline_mae = measures.baseline_rmse, measures.baseline_mae
        """Those of always guessing the mean of these rows."""

    @cached_property
    def worse_rules(self) -> list[WorseRule]:
        """Rules that do clearly worse than in training, those with the most extra squared error first."""
        worse = []
        for leaf, rule in rules(self._model).items():
            found, training = self._errors.by_leaf.get(leaf), rule.typical_error
            if not found or training is None or not rule.rows:
                continue
            if found.rmse > training * _chance_factor(found.rows, rule.rows):
                worse.append(WorseRule(rule, found.rows, found.rmse, training))
        return sorted(worse, key=lambda each: -each.extra_squared_error)

    def fields(self) -> dict[str, object]:
        return {
            "rows": self.rows,
            "unlabelled": self.unlabelled,
            "abstained": self.abstained,
            **msgspec.structs.asdict(self._errors.measures),
            "worse_rules": [
                {"id": rule.id, "text": str(rule), "rows": rows, "rmse": rmse, "training_rmse": training}
                for rule, rows, rmse, training in self.worse_rules
            ],
        }

    def blocks(self) -> list[Block]:
        return [self._headline(), *self._worse_blocks()]

    def _headline(self) -> str:
        line = self._errors.measures.with_method(f" on {counted(self.rows, 'row')}") + "."
        if self.abstained:
            line += f" No answer, counted as the training mean: {counted(self.abstained, 'row')}."
        if self.unlabelled:
            line += f" Left out for having no value: {counted(self.unlabelled, 'row')}."
        return line

    def _worse_blocks(self) -> list[Block]:
        shown = [
            (
                rule.short_id,
                f"{rows:,}",
                approximate(rmse),
                approximate(training),
                shortened(str(rule), LONGEST_SHOWN),
            )
            for rule, rows, rmse, training in self.worse_rules[:MOST_SHOWN]
        ]
        grid = Grid(("id", "rows", "RMSE", "in training", "rule"), shown)
        return worse_blocks(grid, len(self.worse_rules), "clearly worse", "extra squared error")


def number_evaluation_of(model: BareModel, leaves: "Array", table: "ScoringTable") -> NumberEvaluation | None:
    """None if no row has a value to compare with."""
    from id3gen.score.errors import errors_on

    assert model.schema.target_column
    truths = table.targets(model.schema.target_column)
    counts, all_rows, notes = row_counts(model, table)
    errors = errors_on(model, leaves, truths, counts)
    if errors is None:
        return None
    return NumberEvaluation(model, errors, all_rows, [*table.notes, *notes, *weight_notes(model, table)])
