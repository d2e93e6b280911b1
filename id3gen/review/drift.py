"""How new rows, which need no labels, differ from those that a model was trained on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from id3gen.errors import InputError, counted, quoted
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.distributions import Distribution
from id3gen.model.rules import Rule, rules
from id3gen.model.values import Prediction
from id3gen.review.blocks import LONGEST_SHOWN, MOST_SHOWN, Block, Findings, Grid, answer_text
from id3gen.review.evaluation import row_counts
from id3gen.review.stability import stability_index
from id3gen.text import approximate, decimals, joined, percent, plain_number, shortened

if TYPE_CHECKING:
    from id3gen.arrays import Array
    from id3gen.score.table import ScoringTable
    from id3gen.score.values import TypedColumn

USUAL_LIMIT = 0.25
"""By convention, a greater index is a major shift."""
_FEWEST_ROWS = 20


class Shares(NamedTuple):
    """Of all rows."""

    training: float
    now: float

    def cells(self) -> tuple[str, str]:
        return percent(self.training), percent(self.now)


class ColumnDrift(NamedTuple):
    """What the model has not stored is None."""

    name: str
    psi: float | None
    missing_in_training: float | None
    missing_now: float
    unseen_now: float | None
    """None too where values are ordered. No value was unseen in training."""


def _column_drift(
    column: Column, trained: Distribution | None, values: "TypedColumn", counts: "Array | None", rows: int
) -> ColumnDrift:
    from id3gen.score.counts import count_in_bins, count_missing, count_unseen

    missing, unseen = count_missing(values, counts) / rows, None
    if not column.kind.ordered and not column.is_partial:
        unseen = count_unseen(values, column, counts) / rows
    if trained is None:
        return ColumnDrift(column.name, None, None if column.had_gaps else 0.0, missing, unseen)
    before = [trained.missing, *trained.counts]
    psi = stability_index(before, count_in_bins(values, trained, column.kind.ordered, counts))
    return ColumnDrift(column.name, psi, trained.missing / (sum(before) or 1), missing, unseen)


def _shares(before: Sequence[int], now: Sequence[int]) -> list[Shares]:
    rows_before, rows_now = sum(before) or 1, sum(now)
    return [Shares(was / rows_before, new / rows_now) for was, new in zip(before, now, strict=True)]


def _sums(
    rows: Sequence[int], labels: Sequence[Prediction | None], wanted: Sequence[Prediction | None]
) -> list[int]:
    """The rows that have each of the wanted labels."""
    totals: Counter[Prediction | None] = Counter()
    for label, count in zip(labels, rows, strict=True):
        totals[label] += count
    return [totals[label] for label in wanted]


class Drift(Findings):
    def __init__(self, model: BareModel, table: "ScoringTable", leaves: "Array", fail_above: float) -> None:
        from id3gen.score.counts import count_by_leaf

        counts, self.rows, notes = row_counts(model, table)
        if not self.rows:
            raise InputError("The data has no rows.")
        self._model, self.fail_above = model, fail_above
        self.columns = [
            _column_drift(
                column,
                model.provenance.distributions.get(column.name),
                table.values(column),
                counts,
                self.rows,
            )
            for column in model.schema.columns
        ]
        self.notes = [*table.notes, *notes]
        # The next four stay empty unless the model has the training rows of every rule.
        self.rules: list[tuple[Rule, Shares]] = []
        self.answers: dict[Prediction | None, Shares] = {}
        self.rules_psi: float | None = None
        self.answers_psi: float | None = None
        if model.evidence_of(model.leaves):
            self._compare_leaves(count_by_leaf(leaves, counts))
        elif any(column.psi is not None for column in self.columns):
            self.notes.append("The model lacks the counts of some rules, so only its columns are compared.")
        else:
            raise InputError("The model has no counts of training rows to compare with. Train it again.")
        if self.rows < _FEWEST_ROWS:
            self.notes.append(f"With only {counted(self.rows, 'row')}, even a large drift may not show.")

    def _compare_leaves(self, rows_now: Mapping[int | None, int]) -> None:
        model, rule_of = self._model, rules(self._model)
        leaves = [*rule_of, None]
        before = [*(rule.rows or 0 for rule in rule_of.values()), 0]
        now = [rows_now.get(leaf, 0) for leaf in leaves]
        self.rules = list(zip(rule_of.values(), _shares(before, now), strict=False))
        self.rules_psi = stability_index(before, now)
        labels = list(map(model.label, leaves))
        answers: list[Prediction | None] = [*sorted({rule.label for rule in rule_of.values()})]
        answers += [None] if rows_now.get(None) else []
        before, now = _sums(before, labels, answers), _sums(now, labels, answers)
        self.answers = dict(zip(answers, _shares(before, now), strict=True))
        self.answers_psi = stability_index(before, now)

    def _indexes(self) -> list[tuple[str, float]]:
        """Each with what it is of, the largest first."""
        named = [("the answers", self.answers_psi), ("the rules", self.rules_psi)]
        named += [(f"column {quoted(column.name)}", column.psi) for column in self.columns]
        return sorted(((name, psi) for name, psi in named if psi is not None), key=lambda each: -each[1])

    @property
    def psi(self) -> float:
        """The largest index."""
        return self._indexes()[0][1]

    @property
    def passed(self) -> bool:
        return self.psi <= self.fail_above

    def fields(self) -> dict[str, object]:
        return {
            "rows": self.rows,
            "psi": self.psi,
            "fail_above": self.fail_above,
            "passed": self.passed,
            "answers_psi": self.answers_psi,
            "rules_psi": self.rules_psi,
            "answers": [{"label": label, **shares._asdict()} for label, shares in self.answers.items()],
            "columns": [column._asdict() for column in self.columns],
            "rules": [{"id": rule.id, "text": str(rule), **shares._asdict()} for rule, shares in self.rules],
        }

    def blocks(self) -> list[Block]:
        return [
            self._verdict(),
            *self._silent_rules(),
            *self._answer_blocks(),
            *self._column_blocks(),
            *self._rule_blocks(),
        ]

    def _verdict(self) -> str:
        rows, limit = counted(self.rows, "row"), plain_number(self.fail_above)
        index = "population stability index (PSI)"
        if self.passed:
            return f"No drift in {rows}: the largest {index} is {self.psi:.3f}, and the limit is {limit}."
        past = [f"{name} ({psi:.3f})" for name, psi in self._indexes() if psi > self.fail_above]
        return f"Drift in {rows}: the {index} is over {limit} for {joined(past, 'and')}."

    def _silent_rules(self) -> list[Block]:
        """One small rule hardly moves an index, yet a respelled category may have switched it off."""
        silent = [
            rule
            for rule, shares in self.rules
            if not shares.now and shares.training * self.rows >= _FEWEST_ROWS
        ]
        return [
            f"This rule no longer takes any row: {shortened(str(rule), LONGEST_SHOWN)}."
            for rule in silent[:MOST_SHOWN]
        ]

    def _answer_blocks(self) -> list[Block]:
        if self.answers_psi is None:
            return []
        title = f"The answers have a PSI of {self.answers_psi:.3f}."
        if not self._model.schema.predicts_numbers:
            rows = [(answer_text(label), *shares.cells()) for label, shares in self.answers.items()]
            return [title, Grid(("answer", "in training", "now"), rows)]
        numbers = {label: shares for label, shares in self.answers.items() if isinstance(label, float)}
        was = _mean({number: shares.training for number, shares in numbers.items()})
        now = _mean({number: shares.now for number, shares in numbers.items()})
        return [f"{title} Their mean was {was} in training, and is now {now}."]

    def _column_blocks(self) -> list[Block]:
        rows = [
            (name, decimals(psi), *map(percent, rates))
            for name, psi, *rates in sorted(self.columns, key=lambda column: -(column.psi or 0))
        ]
        return (
            [Grid(("column", "PSI", "missing in training", "missing now", "unseen now"), rows)]
            if rows
            else []
        )

    def _rule_blocks(self) -> list[Block]:
        if self.rules_psi is None:
            return []
        moved = sorted(self.rules, key=lambda each: -abs(each[1].now - each[1].training))[:MOST_SHOWN]
        rows = [
            (rule.short_id, *shares.cells(), shortened(str(rule), LONGEST_SHOWN)) for rule, shares in moved
        ]
        return [
            f"The rules have a PSI of {self.rules_psi:.3f}. "
            f"By how far their shares moved ({len(moved)} of {len(self.rules):,}):",
            Grid(("id", "in training", "now", "rule"), rows),
        ]


def _mean(share_of: Mapping[float, float]) -> str:
    whole = sum(share_of.values())
    return approximate(sum(number * share for number, share in share_of.items()) / whole) if whole else "-"
