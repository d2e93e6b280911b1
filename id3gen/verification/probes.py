"""Rows that reach every leaf, and that tell any wrong test from the right one."""

import math
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, islice
from typing import Any

from id3gen.model.columns import FALSE_WORDS, TRUE_WORDS, Column, Kind, Value
from id3gen.model.conditions import Among, Condition, Range, Region, is_empty, narrowed
from id3gen.model.simplify import Decision, label_of, meetings, simplify
from id3gen.model.tree import Tree

Row = dict[str, Any]
_PAIRS_TRIED = 50
_VALUES_A_BRANCH = 12


def _neighbours(column: Column, bound: Any) -> list[Any]:
    """The bound, and the nearest values on each side of it."""
    if isinstance(bound, str):
        day = date.fromisoformat(bound).toordinal()
        return [
            date.fromordinal(each).isoformat()
            for each in (day, day + 1, day - 1)
            if 0 < each <= date.max.toordinal()
        ]
    whole = [float(math.floor(bound) + step) for step in (0, 1, -1)] * column.whole
    near = [*whole, bound, math.nextafter(bound, math.inf), math.nextafter(bound, -math.inf)]
    return [each for each in near if math.isfinite(each) and each not in column.sentinels]


def _unseen(column: Column) -> list[str]:
    """New texts: one that is like no category, and near misses that a lax collation would match."""
    if column.kind.ordered:
        return []
    first = next(iter(column.categories), "")
    texts = ("never seen", first + " ", first.swapcase(), max(column.categories, key=len, default="") + "!")
    return [text for text in texts if column.read(text) == text and text not in column.categories][:3]


def _example(column: Column, condition: Condition | None) -> Value:
    candidates: list[Any]
    if isinstance(condition, Range):
        bounds = [bound for bound in (condition.at_most, condition.above) if bound is not None]
        candidates = [each for bound in bounds for each in _neighbours(column, bound)]
    else:
        candidates = sorted(condition.values)[:1] if condition and not condition.negated else []
    usual: dict[Kind, Sequence[Value]] = {Kind.NUMBER: [0.0, 1.0, -7.0], Kind.DATE: ["2000-01-01"]}
    values: list[Value] = [*candidates, *usual.get(column.kind, column.categories)]
    fitting = (each for each in chain(values, _unseen(column)) if condition is None or each in condition)
    return next((each for each in fitting if column.read(each) == each), None)


def _telling_values(column: Column, arms: list[tuple[Condition, Decision]]) -> Iterator[Value]:
    yield None
    yield from _unseen(column)
    for condition, _ in arms:
        yield _example(column, condition)
        if isinstance(condition, Among):
            yield from sorted(condition.values)[:_VALUES_A_BRANCH]
        elif condition.at_most is not None:
            yield from _neighbours(column, condition.at_most)


def _only(column: Column, value: Value) -> Condition:
    if not column.kind.ordered:
        return Among(column.name, frozenset([] if value is None else [str(value)]), missing=value is None)
    if value is None:
        return Range(column.name, present=False, missing=True)
    earlier = (each for each in _neighbours(column, value) if each < value)
    return Range(column.name, max(earlier, default=None), value)


class _Prober:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._examples: dict[tuple[str, Condition | None], Value] = {}

    def row(self, region: Region) -> Row:
        row = {}
        for column in self.tree.columns:
            key = column.name, region.get(column.name)
            if key not in self._examples:
                self._examples[key] = _example(column, key[1])
            row[column.name] = self._examples[key]
        return row

    def at_split(self, decision: Decision, region: Region) -> Iterator[Row]:
        """Each telling value, in a row whose label would change if the value took another branch."""
        column = self.tree.column[decision.arms[0][0].column]
        for value in dict.fromkeys(_telling_values(column, decision.arms)):
            pinned = narrowed(region, _only(column, value))
            if is_empty(pinned[column.name]):
                continue
            right = next(child for condition, child in decision.arms if value in condition)
            wrong = sorted(
                (arm for arm in decision.arms if arm[1] is not right), key=lambda arm: not arm[0].missing
            )
            pairs = (pair for _, child in wrong for pair in meetings(right, child, pinned))
            telling = (
                inside
                for first, second, inside in islice(pairs, _PAIRS_TRIED)
                if label_of(first, self.tree) != label_of(second, self.tree)
            )
            yield self.row(next(telling, pinned)) | {column.name: value}

    def spelled(self, column: Column, region: Region) -> Iterator[Row]:
        """Every marker and other spelling, and the infinities."""
        values: list[Any] = [*column.missing, *column.spellings]
        values += [math.inf, -math.inf, sys.float_info.max, math.nan] * (column.kind is Kind.NUMBER)
        values += [True, False, *map(str.upper, TRUE_WORDS + FALSE_WORDS)] * (column.kind is Kind.BOOLEAN)
        return (self.row(region) | {column.name: value} for value in values)


def probe_rows(tree: Tree) -> list[Row]:
    prober, spelled = _Prober(tree), set()
    rows: list[Row] = []
    stack: list[tuple[Decision, Region]] = [(simplify(tree, lambda leaf: leaf)[0], {})]
    while stack:
        decision, region = stack.pop()
        if not decision.arms:
            rows.append(prober.row(region))
            continue
        name = decision.arms[0][0].column
        rows += prober.at_split(decision, region)
        if name not in spelled:
            spelled.add(name)
            rows += prober.spelled(tree.column[name], region)
        for condition, child in reversed(decision.arms):
            inside = narrowed(region, condition)
            if not is_empty(inside[name]):
                stack.append((child, inside))
    return list({tuple(row.values()): row for row in rows}.values())


def as_text(column: Column, value: Any) -> str:
    """The value as the training file would have spelled it."""
    if isinstance(value, float):
        return (
            repr(value).replace(".", ",")
            if (",", ".") in column.replacements
            else repr(value).removesuffix(".0")
        )
    return "" if value is None else str(value)
