"""What changed between two models, for a reviewer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from id3gen.errors import InputError, counted, quoted
from id3gen.model.columns import Value
from id3gen.model.conditions import describe_all
from id3gen.model.rules import rules
from id3gen.model.tree import Tree
from id3gen.review.blocks import Block, Grid, shortened
from id3gen.review.changes import Change, find_changes, shared_columns
from id3gen.text import percent

if TYPE_CHECKING:
    from id3gen.score.table import ScoringTable

_SHOWN = 15
_LONGEST_REGION = 600


def answer_text(label: str | None) -> str:
    return "(no answer)" if label is None else shortened(label, 60)


def _correct(truths: Sequence[Value], labels: Sequence[str | None]) -> int:
    return sum(truth is not None and truth == label for truth, label in zip(truths, labels, strict=True))


@dataclass
class Diff:
    old: Tree
    new: Tree
    changes: list[Change] = field(init=False)
    rows: int | None = None
    flips: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    labelled: int = 0
    correct: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        if self.old.target != self.new.target:
            raise InputError(
                f"One model predicts {quoted(self.old.target)} and the other {quoted(self.new.target)}."
            )
        self.columns = shared_columns(self.old, self.new)
        self.changes = sorted(find_changes(self.old, self.new), key=lambda change: -change.rows)

    @property
    def equal(self) -> bool:
        return not self.changes and not self.flips

    def count(self, table: "ScoringTable") -> None:
        by_leaf = defaultdict(list)
        for change in self.changes:
            change.rows = 0
            for leaf in change.old_leaves:
                by_leaf[leaf].append(change)
        leaves = table.leaves(self.old)
        before, after = list(map(self.old.label, leaves)), list(map(self.new.label, table.leaves(self.new)))
        for leaf, old, new, row in zip(
            leaves, before, after, table.rows(list(self.columns.values())), strict=True
        ):
            if old != new:
                self.flips[old, new] += 1
                values = dict(zip(self.columns, row, strict=True))
                for change in by_leaf[leaf]:
                    change.rows += change.new == new and change.holds(values)
        self.rows = len(leaves)
        self.changes.sort(key=lambda change: -change.rows)
        if table.has(self.new.target):
            old_truths, new_truths = table.labels(self.old), table.labels(self.new)
            self.correct = _correct(old_truths, before), _correct(new_truths, after)
            self.labelled = sum(truth is not None for truth in new_truths)

    def _where(self, change: Change) -> str:
        return describe_all(change.region.values(), self.columns)

    def _rule_counts(self) -> dict[str, int]:
        before, after = (
            {(rule.id, rule.label) for rule in rules(tree).values()} for tree in (self.old, self.new)
        )
        return {"before": len(before), "after": len(after), "kept": len(before & after)}

    def fields(self) -> dict[str, Any]:
        result: dict[str, Any] = {"equal": self.equal, "rules": self._rule_counts()}
        if self.rows is not None:
            result |= {"rows": self.rows, "rows_changed": self.flips.total()}
            result["flips"] = [
                {"old": old, "new": new, "rows": rows} for (old, new), rows in self.flips.most_common()
            ]
        if self.labelled:
            result["accuracy_before"], result["accuracy_after"] = (
                each / self.labelled for each in self.correct
            )
        result["regions"] = [
            {
                "conditions": [condition.fields() for condition in change.region.values()],
                "text": self._where(change),
                "old": change.old,
                "new": change.new,
                "rows" if self.rows is not None else "rows_at_most": change.rows,
            }
            for change in self.changes
        ]
        return result

    def blocks(self) -> list[Block]:
        verdict = f"The answer changes in {counted(len(self.changes), 'region')}."
        if not self.changes:
            verdict = (
                "The models are equal: they always agree."
                if self.equal
                else "The models read the data differently."
            )
        counts = "{before:,} before, {after:,} after, {kept:,} kept".format(**self._rule_counts())
        blocks: list[Block] = [f"{verdict} Rules: {counts}."]
        if self.rows is not None:
            changed = self.flips.total()
            share = percent(changed, self.rows)
            line = f"On the data, {changed:,} of {counted(self.rows, 'row')} change ({share})."
            if self.labelled:
                line += " Accuracy: {} before, {} after.".format(
                    *(percent(each, self.labelled) for each in self.correct)
                )
            blocks.append(line)
        if self.flips:
            flips = [(f"{rows:,}", *map(answer_text, pair)) for pair, rows in self.flips.most_common(_SHOWN)]
            blocks.append(Grid(("rows", "from", "to"), flips))
        if self.changes:
            shown = [
                (
                    f"{each.rows:,}",
                    answer_text(each.old),
                    answer_text(each.new),
                    shortened(self._where(each), _LONGEST_REGION),
                )
                for each in self.changes[:_SHOWN]
            ]
            blocks.append(
                Grid(("rows" if self.rows is not None else "rows, at most", "from", "to", "where"), shown)
            )
        if len(self.changes) > _SHOWN:
            blocks.append(
                f"{counted(len(self.changes) - _SHOWN, 'smaller region')} not shown; --format json has all."
            )
        return blocks
