"""The inputs on which two models give different answers."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.columns import NUMBER, Column, Kind, Value
from id3gen.model.conditions import Among, Condition, Range, Region, is_empty, is_everything
from id3gen.model.simplify import Decision, label_of, meetings, simplify
from id3gen.model.tree import Tree


@dataclass
class Change:
    region: Region
    old: str | None
    new: str | None
    rows: int
    """At most this many training rows lie here or, once data is counted, exactly this many of its rows."""
    old_leaves: set[int | None]

    def holds(self, values: Mapping[str, Value]) -> bool:
        return all(values[column] in condition for column, condition in self.region.items())


def shared_columns(old: Tree, new: Tree) -> dict[str, Column]:
    """One reading of each column that tells apart whatever either model does."""
    columns = old.column | new.column
    for name in old.column.keys() & new.column.keys():
        first, second = old.column[name], new.column[name]
        missing = tuple(marker for marker in second.missing if marker in first.missing)
        if first.kind is second.kind and (first.kind.ordered or first.kind is Kind.BOOLEAN):
            columns[name] = replace(second, missing=missing if first.kind is Kind.NUMBER else second.missing)
        elif not first.kind.ordered and not second.kind.ordered:
            known = {
                *first.categories,
                *second.categories,
                *filter(str.strip, {*first.missing} ^ {*second.missing}),
            }
            spellings = {
                text: each
                for text, each in {**first.spellings, **second.spellings}.items()
                if text not in known
            }
            columns[name] = Column(name, Kind.CATEGORY, "", missing, tuple(sorted(known)), spellings)
        else:
            number, codes = (first, second) if first.kind is Kind.NUMBER else (second, first)
            if (
                number.kind is not Kind.NUMBER
                or codes.kind is not Kind.CATEGORY
                or not all(map(NUMBER.fullmatch, codes.categories))
            ):
                raise InputError(
                    f"Column {quoted(name)} is a {first.kind} in the old model and a {second.kind} in "
                    "the new one, so their regions cannot be compared. "
                    f"Train both with the same {option('categorical')} or {option('numeric')}."
                )
            columns[name] = replace(number, missing=missing)
    return columns


def _with_points(condition: Range, points: Mapping[float, bool]) -> list[Condition]:
    """The range with single numbers put in or taken out, as ranges that do not overlap."""
    name = condition.column
    pieces: list[Condition] = [Range(name, present=False, missing=condition.missing)]
    previous = None
    for point in sorted(points):
        before = math.nextafter(point, -math.inf)
        pieces += [condition & Range(name, previous, before), *[Range(name, before, point)] * points[point]]
        previous = point
    return [piece for piece in [*pieces, condition & Range(name, previous)] if not is_empty(piece)]


def _restated(condition: Condition, own: Column, shared: Column) -> list[Condition]:
    if isinstance(condition, Range):
        sentinels = dict.fromkeys(set(own.sentinels) - set(shared.sentinels), condition.missing)
        return _with_points(condition, sentinels) if sentinels and own.kind is Kind.NUMBER else [condition]
    if shared.kind is Kind.NUMBER:
        rest = Range(own.name, present=condition.negated, missing=condition.missing)
        return _with_points(rest, {float(code): code in condition for code in own.categories})
    values = frozenset(
        each for each in shared.categories if (own.read(each) in condition) != condition.negated
    )
    return [Among(own.name, values, condition.negated, condition.missing)]


def _decisions(tree: Tree, columns: Mapping[str, Column]) -> Decision:
    decisions = simplify(tree, tree.label)
    for decision in decisions:
        if decision.arms and (own := tree.column[decision.arms[0][0].column]) != columns[own.name]:
            decision.arms = [
                (piece, child)
                for condition, child in decision.arms
                for piece in _restated(condition, own, columns[own.name])
            ]
    return decisions[0]


def find_changes(old: Tree, new: Tree) -> list[Change]:
    """Regions that do not overlap, and together hold exactly the inputs whose answer changed."""
    columns = shared_columns(old, new)
    changes = []
    for before, after, region in meetings(_decisions(old, columns), _decisions(new, columns), {}):
        if label_of(before, old) != label_of(after, new):
            sizes = [
                sum(tree.nodes[i].rows for i in end.leaves)
                for end, tree in ((before, old), (after, new))
                if end.leaves
            ]
            leaves: set[int | None] = set(before.leaves) or {None}
            changes.append(Change(region, label_of(before, old), label_of(after, new), min(sizes), leaves))
    while True:
        count = len(changes)
        for column in columns:
            changes = _joined(changes, column)
        if len(changes) == count:
            return changes


def _joined(changes: Iterable[Change], column: str) -> list[Change]:
    """Neighbours that differ only in one column become one region."""
    groups: dict[object, list[Change]] = {}
    for change in changes:
        change.region = {name: each for name, each in change.region.items() if not is_everything(each)}
        others = frozenset(each for name, each in change.region.items() if name != column)
        group = groups.setdefault((change.old, change.new, others), [])
        for earlier in group if column in change.region else ():
            if column in earlier.region and (united := earlier.region[column].union(change.region[column])):
                earlier.region = {**earlier.region, column: united}
                earlier.rows += change.rows
                earlier.old_leaves = earlier.old_leaves | change.old_leaves
                break
        else:
            group.append(change)
    return [change for group in groups.values() for change in group]
