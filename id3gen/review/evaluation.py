"""How well a model does on labelled rows."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from id3gen.errors import InputError, counted, quoted
from id3gen.model.bare import BareModel
from id3gen.model.rules import Rule, rules
from id3gen.model.values import label_text
from id3gen.review.blocks import LONGEST_SHOWN, MOST_SHOWN, Block, Findings, Grid, answer_text
from id3gen.review.confusion import confusion_grid
from id3gen.review.risks import Stakes, measure
from id3gen.text import percent, shortened

if TYPE_CHECKING:
    from id3gen.arrays import Array
    from id3gen.score.table import ScoringTable
    from id3gen.score.values import TypedColumn


class WorseRule(NamedTuple):
    rule: Rule
    rows: int
    correct: int
    training_accuracy: float

    @property
    def extra_errors(self) -> float:
        return self.rows * self.training_accuracy - self.correct


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


class Evaluation(Findings):
    """Classes are named by their texts, since the data may hold some that the model lacks."""

    r2 = rmse = mae = None
    """These are about numbers."""

    def __init__(
        self,
        model: BareModel,
        leaf_label_counts: Counter[tuple[int | None, str]],
        all_rows: int,
        notes: Sequence[str],
        stakes: Stakes | None = None,
    ) -> None:
        """`leaf_label_counts` counts the labelled rows by the leaf that they reach and their true label."""
        self.rows = leaf_label_counts.total()
        self.unlabelled = all_rows - self.rows
        self.notes = notes
        if not self.rows:
            raise InputError(f"No row has a label in {quoted(model.schema.target)}.")
        self.confusion: Counter[tuple[str, str | None]] = Counter()
        """Rows by their true label and the model's, which is None where it abstains."""
        self._actual: Counter[str] = Counter()
        self._predicted: Counter[str | None] = Counter()
        for (leaf, truth), rows in leaf_label_counts.items():
            label = model.label(leaf)
            answer = None if label is None else label_text(label)
            self.confusion[truth, answer] += rows
            self._actual[truth] += rows
            self._predicted[answer] += rows
        self.labels = sorted({*map(label_text, model.schema.labels), *self._actual})
        self._commonest = max(self.labels, key=lambda label: self._actual[label])
        self.accuracy = sum(self.confusion[label, label] for label in self.labels) / self.rows
        self.baseline = self._actual[self._commonest] / self.rows
        """The accuracy of always guessing the commonest class."""
        self.abstained = self._predicted[None]
        self._model, self._leaf_label_counts = model, leaf_label_counts
        self.positive = label_text(stakes.positive) if stakes else None
        self.risk = measure(model, leaf_label_counts, stakes) if stakes else None
        """Every measure of the positive class. Without such a class, it and those below are None."""
        self.auc = self.risk.auc if self.risk else None
        self.log_loss = self.risk.log_loss if self.risk else None
        self.lift = self.risk.lift if self.risk else None
        self.cost = self.risk.cost if self.risk else None

    @cached_property
    def worse_rules(self) -> list[WorseRule]:
        """Rules that do worse than in training, those with the most extra errors first."""
        return _worse_rules(self._model, self._leaf_label_counts)

    def precision(self, label: str) -> float | None:
        return _share(self.confusion[label, label], self._predicted[label])

    def recall(self, label: str) -> float | None:
        return _share(self.confusion[label, label], self._actual[label])

    def fields(self) -> dict[str, object]:
        return {
            "rows": self.rows,
            "unlabelled": self.unlabelled,
            "abstained": self.abstained,
            "accuracy": self.accuracy,
            "baseline": self.baseline,
            **self._risk_fields(),
            "classes": [
                {
                    "label": label,
                    "rows": self._actual[label],
                    "precision": self.precision(label),
                    "recall": self.recall(label),
                }
                for label in self.labels
            ],
            "confusion": {
                truth: {label: self.confusion[truth, label] for label in self.labels} for truth in self.labels
            },
            "worse_rules": [
                {
                    "id": rule.id,
                    "text": str(rule),
                    "rows": rows,
                    "correct": correct,
                    "training_accuracy": training,
                }
                for rule, rows, correct, training in self.worse_rules
            ],
        }

    def _risk_fields(self) -> dict[str, object]:
        return {"positive": self.positive, **msgspec.structs.asdict(self.risk)} if self.risk else {}

    def blocks(self) -> list[Block]:
        classes = [
            (label, f"{self._actual[label]:,}", percent(self.precision(label)), percent(self.recall(label)))
            for label in self.labels
        ]
        class_grid = Grid(("class", "rows", "precision", "recall"), classes)
        return [
            self._headline(),
            *self._risk_blocks(),
            class_grid,
            confusion_grid(self.confusion, self.labels),
            *self._worse_blocks(),
        ]

    def _headline(self) -> str:
        line = (
            f"Accuracy: {percent(self.accuracy)} on {counted(self.rows, 'row')}. "
            f"Baseline, always guessing {answer_text(self._commonest)}: {percent(self.baseline)}."
        )
        if self.abstained:
            line += f" No answer, counted as wrong: {counted(self.abstained, 'row')}."
        if self.unlabelled:
            line += f" Left out for having no label: {counted(self.unlabelled, 'row')}."
        return line

    def _risk_blocks(self) -> list[Block]:
        if not self.risk:
            return []
        line = f"For the positive class, {answer_text(self.positive)}: {self.risk}."
        if self.abstained:
            line += (
                " A row with no answer counts as not flagged, and has the risk of an average row of the tree."
            )
        return [line]

    def _worse_blocks(self) -> list[Block]:
        shown = [
            (
                rule.short_id,
                f"{rows:,}",
                percent(correct / rows),
                percent(training),
                shortened(str(rule), LONGEST_SHOWN),
            )
            for rule, rows, correct, training in self.worse_rules[:MOST_SHOWN]
        ]
        grid = Grid(("id", "rows", "correct", "in training", "rule"), shown)
        return worse_blocks(grid, len(self.worse_rules), "worse", "extra errors")


def worse_blocks(shown: Grid, all_rules: int, worse: str, order: str) -> list[Block]:
    if not all_rules:
        return [f"No rule does {worse} than in training."]
    return [
        f"Rules that do {worse} than in training, by {order} ({len(shown.rows)} of {all_rules:,}):",
        shown,
    ]


def row_counts(model: BareModel, table: "ScoringTable") -> tuple["Array | None", int, list[str]]:
    """The model's column of counts, if the table has it; how many rows there are in all; and notes."""
    count = model.provenance.options.get("count")
    if not (isinstance(count, str) and table.has(count)):
        return None, table.rows, []
    counts = table.counts(count)
    return (
        counts,
        int(counts.sum()),
        [f"Each line counts for as many rows as {quoted(count)} says, as in training."],
    )


def weight_notes(model: BareModel, table: "ScoringTable") -> list[str]:
    weight = model.provenance.options.get("weight")
    if not (isinstance(weight, str) and table.has(weight)):
        return []
    return [f"Unlike the held-out figures, these are not weighted by {quoted(weight)}."]


def evaluation_of(
    model: BareModel,
    leaves: "Array",
    labels: "TypedColumn",
    table: "ScoringTable",
    stakes: Stakes | None = None,
) -> Evaluation:
    from id3gen.score.counts import count_by_leaf_and_label

    counts, all_rows, notes = row_counts(model, table)
    leaf_label_counts = count_by_leaf_and_label(leaves, labels, counts)
    return Evaluation(
        model, leaf_label_counts, all_rows, [*table.notes, *notes, *weight_notes(model, table)], stakes
    )


def _worse_rules(model: BareModel, leaf_label_counts: Counter[tuple[int | None, str]]) -> list[WorseRule]:
    reached: Counter[int | None] = Counter()
    for (leaf, _), rows in leaf_label_counts.items():
        reached[leaf] += rows
    worse = []
    for leaf, rule in rules(model).items():
        rows, correct = reached[leaf], leaf_label_counts[leaf, label_text(rule.label)]
        training = rule.training_accuracy
        if rows and training is not None and correct / rows < training:
            worse.append(WorseRule(rule, rows, correct, training))
    return sorted(worse, key=lambda each: -each.extra_errors)
