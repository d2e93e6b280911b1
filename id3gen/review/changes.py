"""The inputs on which two models give different answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from id3gen.model.bare import BareModel
from id3gen.model.columns import Column
from id3gen.model.conditions import Region, is_everything
from id3gen.model.simplify import Arm, Decision, overlaps, simplify
from id3gen.model.values import Label, label_text
from id3gen.review.shared_columns import restated


@dataclass
class Change:
    region: Region
    old: Label | None
    new: Label | None
    rows: int | None
    """At most this many training rows lie here, if that is known. Once data is counted, exactly its rows."""
    old_leaves: set[int | None]


def is_same_answer(old: Label | None, new: Label | None) -> bool:
    """By text, so that a model from a file can be compared with one from a typed table."""
    if old is None or new is None:
        return old is new
    if isinstance(old, bool) or isinstance(new, bool):
        return label_text(old).lower() == label_text(new).lower()
    return label_text(old) == label_text(new)


def find_changes(old: BareModel, new: BareModel, columns: Mapping[str, Column]) -> list[Change]:
    """Regions of the shared columns that do not overlap, and hold exactly the inputs whose answer changed."""
    changes = []
    for before, after, region in overlaps(_decisions(old, columns), _decisions(new, columns), {}):
        old_label, new_label = old.tree.label(before.leaf), new.tree.label(after.leaf)
        if not is_same_answer(old_label, new_label):
            sizes = [size for size in (_rows(old, before), _rows(new, after)) if size is not None]
            changes.append(
                Change(region, old_label, new_label, min(sizes, default=None), {*before.leaves} or {None})
            )
    while True:
        count = len(changes)
        for column in columns:
            changes = _joined(changes, column)
        if len(changes) == count:
            return changes


def _rows(model: BareModel, decision: Decision) -> int | None:
    evidence = model.tree.evidence_of(decision.leaves)
    return evidence.rows if evidence and decision.leaves else None


def _decisions(model: BareModel, columns: Mapping[str, Column]) -> Decision:
    decisions = simplify(model, model.tree.label)
    is_read_otherwise = {own.name: own != columns[own.name] for own in model.schema.columns}
    for decision in decisions:
        if decision.arms and is_read_otherwise[name := decision.arms[0].condition.column]:
            decision.arms = [
                Arm(piece, child)
                for condition, child in decision.arms
                for piece in restated(condition, model.schema.column[name], columns[name])
            ]
    return decisions[0]


def _joined(changes: Iterable[Change], column: str) -> list[Change]:
    """Neighbours that differ only in one column become one region."""
    groups: dict[object, list[Change]] = {}
    for change in changes:
        change.region = {name: each for name, each in change.region.items() if not is_everything(each)}
        others = frozenset(each for name, each in change.region.items() if name != column)
        group = groups.setdefault((change.old, change.new, others), [])
        if not any(_absorb(earlier, change, column) for earlier in group):
            group.append(change)
    return [change for group in groups.values() for change in group]


def _absorb(earlier: Change, change: Change, column: str) -> bool:
    if column not in earlier.region or column not in change.region:
        return False
    united = earlier.region[column].union(change.region[column])
    if united is None:
        return False
    earlier.region = {**earlier.region, column: united}
    earlier.rows = None if earlier.rows is None or change.rows is None else earlier.rows + change.rows
    earlier.old_leaves |= change.old_leaves
    return True
