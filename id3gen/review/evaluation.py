"""How well a model does on labelled rows."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from id3gen.errors import InputError, counted, quoted
from id3gen.model.columns import Value
from id3gen.model.rules import Rule, rules
from id3gen.model.tree import Tree
from id3gen.review.blocks import Block, Grid, shortened
from id3gen.review.diff import answer_text
from id3gen.text import percent

_SHOWN = 15


class Evaluation:
    def __init__(self, tree: Tree, leaves: Sequence[int | None], truths: Sequence[Value]) -> None:
        ends = Counter(
            (leaf, str(truth)) for leaf, truth in zip(leaves, truths, strict=True) if truth is not None
        )
        self.rows, self.unlabelled = ends.total(), len(leaves) - ends.total()
        if not self.rows:
            raise InputError(f"No row has a label in {quoted(tree.target)}.")
        self.confusion: Counter[tuple[str, str | None]] = Counter()
        self.actual: Counter[str] = Counter()
        self.predicted: Counter[str | None] = Counter()
        reached: Counter[int | None] = Counter()
        for (leaf, truth), rows in ends.items():
            self.confusion[truth, tree.label(leaf)] += rows
            self.actual[truth] += rows
            self.predicted[tree.label(leaf)] += rows
            reached[leaf] += rows
        self.labels = sorted({*tree.labels, *self.actual})
        self.correct = sum(self.confusion[label, label] for label in self.labels)
        self.commonest = max(self.labels, key=lambda label: self.actual[label])
        results = [(rule, reached[leaf], ends[leaf, rule.label]) for leaf, rule in rules(tree).items()]
        self.worse: list[tuple[Rule, int, int]] = sorted(
            (
                (rule, rows, correct)
                for rule, rows, correct in results
                if correct * rule.rows < rule.correct * rows
            ),
            key=lambda item: item[2] - item[1] * item[0].correct / item[0].rows,
        )
        """Rules that do worse than in training, those with the most extra errors first."""

    def fields(self) -> dict[str, Any]:
        def share(part: int, whole: int) -> float | None:
            return part / whole if whole else None

        return {
            "rows": self.rows,
            "unlabelled": self.unlabelled,
            "abstained": self.predicted[None],
            "accuracy": self.correct / self.rows,
            "baseline": self.actual[self.commonest] / self.rows,
            "classes": [
                {
                    "label": label,
                    "rows": self.actual[label],
                    "precision": share(self.confusion[label, label], self.predicted[label]),
                    "recall": share(self.confusion[label, label], self.actual[label]),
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
                    "training_accuracy": rule.correct / rule.rows,
                }
                for rule, rows, correct in self.worse
            ],
        }

    def _confusion_grid(self) -> Grid:
        answers: list[str | None] = [*self.labels, *[None] * bool(self.predicted[None])]
        if len(answers) <= _SHOWN:
            rows = [
                (truth, *(f"{self.confusion[truth, each]:,}" for each in answers)) for truth in self.labels
            ]
            return Grid(("actual, then predicted", *map(answer_text, answers)), rows)
        wrong = [(pair, rows) for pair, rows in self.confusion.most_common() if pair[0] != pair[1]][:_SHOWN]
        return Grid(
            ("rows", "actual", "most often mistaken for"),
            [(f"{rows:,}", *map(answer_text, pair)) for pair, rows in wrong],
        )

    def blocks(self) -> list[Block]:
        line = (
            f"Accuracy: {percent(self.correct, self.rows)} on {counted(self.rows, 'row')}. Baseline, always "
            f"guessing {answer_text(self.commonest)}: {percent(self.actual[self.commonest], self.rows)}."
        )
        line += f" No answer, counted as wrong: {counted(self.predicted[None], 'row')}." * bool(
            self.predicted[None]
        )
        line += f" Left out for having no label: {counted(self.unlabelled, 'row')}." * bool(self.unlabelled)
        classes = [
            (
                label,
                f"{self.actual[label]:,}",
                *(
                    percent(self.confusion[label, label], whole[label])
                    for whole in (self.predicted, self.actual)
                ),
            )
            for label in self.labels
        ]
        blocks: list[Block] = [
            line,
            Grid(("class", "rows", "precision", "recall"), classes),
            self._confusion_grid(),
        ]
        if not self.worse:
            return [*blocks, "No rule does worse than in training."]
        worse = [
            (
                rule.id,
                f"{rows:,}",
                percent(correct, rows),
                percent(rule.correct, rule.rows),
                shortened(str(rule), 600),
            )
            for rule, rows, correct in self.worse[:_SHOWN]
        ]
        title = (
            f"Rules that do worse than in training, by extra errors ({len(worse)} of {len(self.worse):,}):"
        )
        return [*blocks, title, Grid(("id", "rows", "correct", "in training", "rule"), worse)]
