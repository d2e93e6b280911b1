"""What changed between two models, for a reviewer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from id3gen.errors import InputError, counted, quoted
from id3gen.garbage import collecting_seldom
from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.probabilities import model_knows_every_class
from id3gen.model.rules import rules
from id3gen.model.sentences import Describer
from id3gen.review.blocks import LONGEST_SHOWN, MOST_SHOWN, Block, Findings, Grid, answer_text, figure
from id3gen.review.changes import ever_differ, find_changes
from id3gen.review.comparing import (
    Answer,
    Change,
    answer_fields,
    answer_of_leaves,
    answer_texts,
    is_same_answer,
)
from id3gen.review.evaluation import evaluation_of
from id3gen.review.moves import Moves, move, move_text
from id3gen.review.number_evaluation import number_evaluation_of
from id3gen.review.overrides import override_changes
from id3gen.review.shared_columns import shared_columns
from id3gen.text import approximate, joined, percent, shortened

if TYPE_CHECKING:
    from id3gen.arrays import Array
    from id3gen.score.table import ScoringTable

_TYPE_WORDS: dict[type, str] = {str: "text", int: "whole numbers", bool: "booleans"}
_OUTPUT_WORDS = {
    "label": "labels",
    "probability": "probabilities of the labels",
    "rule": "rule ids",
    "risk": "risks",
    "probabilities": "probabilities of the classes",
    "reason": "reasons",
}


class Diff(Findings):
    def __init__(self, old: BareModel, new: BareModel, outputs: Sequence[str] = ("label",)) -> None:
        if old.schema.target != new.schema.target:
            raise InputError(
                f"One model predicts {quoted(old.schema.target)} and the other {quoted(new.schema.target)}."
            )
        if old.schema.predicts_numbers != new.schema.predicts_numbers:
            raise InputError(
                f"One model predicts {quoted(old.schema.target)} as a number, and the other as classes. "
                f"Train both with the same {option('categorical')} or {option('numeric')}."
            )
        self._old, self._new = old, new
        self._compares_numbers = new.schema.predicts_numbers and "label" in outputs
        self.outputs = tuple(outputs)
        """Those that are compared."""
        self._old_answers = _answers_of(old, "old", outputs)
        self._new_answers = _answers_of(new, "new", outputs)
        self.columns = shared_columns(old.schema, new.schema)
        self._describer = Describer(self.columns)
        self.changes = find_changes(old, new, self.columns, outputs)
        """Regions of input whose answer changed, largest first."""
        self._sort_changes()
        self.rows: int | None = None
        self.flips: Counter[tuple[Answer, Answer]] = Counter()
        """The data's rows that change, by their old and new answer."""
        self.accuracy_before: float | None = None
        self.accuracy_after: float | None = None
        self.rmse_before: float | None = None
        self.rmse_after: float | None = None
        self.moves: Moves | None = None
        """For regression trees: how far the data's numbers move."""
        self.notes: Sequence[str] = ()

    @property
    def equal(self) -> bool:
        return not self.changes and not self.flips

    def _sort_changes(self) -> None:
        self.changes.sort(key=lambda change: -(change.rows or 0))

    def count(self, table: "ScoringTable") -> None:
        """Count a table's rows, in place of the training rows."""
        from id3gen.score.counts import rows_by_leaves
        from id3gen.score.router import Router
        from id3gen.score.values import rows_in

        old_leaves, new_leaves = table.leaves(Router(self._old)), table.leaves(Router(self._new))
        values = {name: table.coded(column) for name, column in self.columns.items()}
        changes_at: dict[tuple[int | None, Answer], list[Change]] = {}
        for change in self.changes:
            change.rows = 0
            for leaf in change.old_leaves:
                changes_at.setdefault((leaf, change.new), []).append(change)
        for (old_leaf, new_leaf), rows in rows_by_leaves(old_leaves, new_leaves).items():
            old, new = self._old_answers[old_leaf], self._new_answers[new_leaf]
            if not is_same_answer(old, new):
                self.flips[old, new] += len(rows)
                for change in changes_at.get((old_leaf, new), ()):
                    change.rows = (change.rows or 0) + len(rows_in(change.region, values, rows))
        self._sort_changes()
        if self._compares_numbers:
            self.moves = Moves.of(self.flips, table.rows)
        if table.has(self._new.schema.target) and self._new.schema.predicts_numbers:
            self.rmse_before = _rmse(self._old, old_leaves, table)
            self.rmse_after = _rmse(self._new, new_leaves, table)
        elif table.has(self._new.schema.target):
            self.accuracy_before = _accuracy(self._old, old_leaves, table)
            self.accuracy_after = _accuracy(self._new, new_leaves, table)
        self.rows, self.notes = table.rows, table.notes

    def where(self, change: Change) -> str:
        return self._describer.describe_all(change.region.values())

    def _rule_counts(self) -> dict[str, int]:
        before, after = (
            _learned_answers(self._old, self._old_answers),
            _learned_answers(self._new, self._new_answers),
        )
        kept = sum(is_same_answer(before[each], after[each]) for each in before.keys() & after.keys())
        return {"before": len(before), "after": len(after), "kept": kept}

    @collecting_seldom()
    def fields(self) -> dict[str, object]:
        result: dict[str, object] = {"equal": self.equal, "rules": self._rule_counts()}
        if self._old.overrides or self._new.overrides:
            result["overrides"] = override_changes(self._old, self._new)._asdict()
        if self.outputs != ("label",):
            result["outputs"] = list(self.outputs)
        if self.rows is not None:
            result |= {"rows": self.rows, "rows_changed": self.flips.total()}
            result["flips"] = [
                {**self._pair_fields(old, new), "rows": rows} for (old, new), rows in self.flips.most_common()
            ]
        if self.accuracy_after is not None:
            result |= {"accuracy_before": self.accuracy_before, "accuracy_after": self.accuracy_after}
        if self.rmse_after is not None:
            result |= {"rmse_before": self.rmse_before, "rmse_after": self.rmse_after}
        if self.moves:
            result["moves"] = self.moves._asdict()
        result["regions"] = [
            {
                "conditions": [condition.fields() for condition in change.region.values()],
                "text": self.where(change),
                **self._pair_fields(change.old, change.new),
                "rows_at_most" if self.rows is None else "rows": change.rows,
            }
            for change in self.changes
        ]
        return result

    def _pair_fields(self, old: Answer, new: Answer) -> dict[str, object]:
        fields = {"old": answer_fields(old, self.outputs), "new": answer_fields(new, self.outputs)}
        return fields | {"by": move(old, new)} if self._compares_numbers else fields

    @property
    def _pair_headers(self) -> tuple[str, ...]:
        return ("from", "to", "by") if self._compares_numbers else ("from", "to")

    def _pair_cells(self, old: Answer, new: Answer) -> tuple[str, ...]:
        texts = answer_texts(old, new, self.outputs)
        return (*texts, move_text(move(old, new))) if self._compares_numbers else texts

    def blocks(self) -> list[Block]:
        overrides = override_changes(self._old, self._new).sentences()
        return [self._verdict(), *overrides, *self._data_blocks(), *self._region_blocks()]

    def _verdict(self) -> str:
        if self.changes:
            verdict = f"The answer changes in {counted(len(self.changes), 'region')}{self._range_of_moves()}."
        elif self.flips:
            verdict = "The models read the data differently."
        else:
            verdict = self._agreement()
        verdict += " Rules: {before:,} before, {after:,} after, {kept:,} kept.".format(**self._rule_counts())
        if self._new.schema.predicts_numbers:
            return verdict
        was, now = (_TYPE_WORDS[type(model.schema.labels[0])] for model in (self._old, self._new))
        if was != now:
            verdict += f" The labels were {was}, and are now {now}."
        old_positive, new_positive = self._old.schema.positive, self._new.schema.positive
        if "risk" in self.outputs and not is_same_answer(old_positive, new_positive):
            was, now = answer_text(old_positive), answer_text(new_positive)
            verdict += f" The positive class was {was}, and is now {now}."
        return verdict

    def _range_of_moves(self) -> str:
        amounts = [each for change in self.changes if (each := move(change.old, change.new))]
        if not self._compares_numbers or not amounts:
            return ""
        return ", by " + " to ".join(map(move_text, sorted({min(amounts), max(amounts)})))

    def _agreement(self) -> str:
        """Agreeing on the outputs that were compared is not agreeing on all."""
        for output in self._other_outputs():
            if ever_differ(self._old, self._new, self.columns, output):
                compared = joined([_OUTPUT_WORDS[each] for each in self.outputs], "and")
                return (
                    f"The {compared} are equal for every input, but the {_OUTPUT_WORDS[output]} differ. "
                    f"To see where, use {option('outputs', output)}."
                )
        return "The models are equal: they always agree."

    def _other_outputs(self) -> list[str]:
        """Those that both models give. Rule ids are not among them, since they show only the tree's shape."""
        if self._new.schema.predicts_numbers:
            return [] if self._compares_numbers else ["label"]
        models, outputs = (self._old, self._new), ["label", "probability"]
        if all(map(model_knows_every_class, models)):
            if all(model.schema.positive is not None for model in models):
                outputs.append("risk")
            outputs.append("probabilities")
        return [output for output in outputs if output not in self.outputs]

    def _data_blocks(self) -> list[Block]:
        if self.rows is None:
            return []
        changed = self.flips.total()
        share = percent(changed / self.rows if self.rows else None)
        line = f"On the data, {changed:,} of {counted(self.rows, 'row')} change ({share})."
        if self.accuracy_after is not None:
            line += (
                f" Accuracy: {percent(self.accuracy_before)} before, {percent(self.accuracy_after)} after."
            )
        if self.moves and self.moves.largest:
            line += f" {self.moves}"
        if self.rmse_before is not None and self.rmse_after is not None:
            line += f" RMSE: {approximate(self.rmse_before)} before, {approximate(self.rmse_after)} after."
            if any(None in pair for pair in self.flips):
                line += " A row with no answer counts there as if it had the training mean."
        if not self.flips:
            return [line]
        flips = [(f"{rows:,}", *self._pair_cells(*pair)) for pair, rows in self.flips.most_common(MOST_SHOWN)]
        return [line, Grid(("rows", *self._pair_headers), flips)]

    def _region_blocks(self) -> list[Block]:
        if not self.changes:
            return []
        shown = [
            (
                figure(each.rows),
                *self._pair_cells(each.old, each.new),
                shortened(self.where(each), LONGEST_SHOWN),
            )
            for each in self.changes[:MOST_SHOWN]
        ]
        blocks: list[Block] = [
            Grid(("rows, at most" if self.rows is None else "rows", *self._pair_headers, "where"), shown)
        ]
        if hidden := len(self.changes) - len(shown):
            blocks.append(f"{counted(hidden, 'smaller region')} not shown; the JSON form has all.")
        return blocks


def _learned_answers(model: BareModel, answers: Mapping[int | None, Answer]) -> dict[str, Answer]:
    """By the rules' ids."""
    return {rule.id: answers[leaf] for leaf, rule in rules(model).items() if rule.name is None}


def _answers_of(model: BareModel, which: str, outputs: Sequence[str]) -> dict[int | None, Answer]:
    try:
        return answer_of_leaves(model, outputs)
    except InputError as error:
        raise InputError(f"The {which} model cannot be compared. {error}") from None


def _accuracy(model: BareModel, leaves: "Array", table: "ScoringTable") -> float | None:
    labels = table.labels(model.schema)
    return None if labels.is_all_missing else evaluation_of(model, leaves, labels, table).accuracy


def _rmse(model: BareModel, leaves: "Array", table: "ScoringTable") -> float | None:
    evaluation = number_evaluation_of(model, leaves, table)
    return evaluation.rmse if evaluation else None
