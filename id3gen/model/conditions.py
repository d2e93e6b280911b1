"""Sets of values of one column: what a branch takes, and what a whole path leaves open."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from id3gen.model.columns import Column, Value
from id3gen.model.tree import ABOVE, AT_MOST, Split, Threshold, Tree
from id3gen.text import plain_number, visible

_BARE_WORDS = re.compile(r"[\w<>=+./%$-]+( [\w<>=+./%$-]+)*")
_SENTENCE_WORDS = {"and", "or", "not", "is", "missing", "other", "then"}


def spoken(text: str) -> str:
    """A name or value in a sentence, quoted where it could be taken for part of the sentence."""
    if _BARE_WORDS.fullmatch(text) and _SENTENCE_WORDS.isdisjoint(text.split()):
        return text
    return visible(json.dumps(text, ensure_ascii=False))


@dataclass(frozen=True)
class Range:
    """Numbers or dates with `above < value <= at_most`; None is no bound."""

    column: str
    above: Any = None
    at_most: Any = None
    present: bool = True
    """False when no number or date at all belongs."""
    missing: bool = False

    def __and__(self, other: "Condition") -> "Range":
        assert isinstance(other, Range)
        above = max((x for x in (self.above, other.above) if x is not None), default=None)
        at_most = min((x for x in (self.at_most, other.at_most) if x is not None), default=None)
        missing = self.missing and other.missing
        crossed = above is not None and at_most is not None and above >= at_most
        if crossed or not (self.present and other.present):
            return Range(self.column, present=False, missing=missing)
        return Range(self.column, above, at_most, missing=missing)

    def union(self, other: "Condition") -> "Range | None":
        """None where a gap lies between the two."""
        assert isinstance(other, Range)
        missing = self.missing or other.missing
        for first, second in ((self, other), (other, self)):
            same_bounds = (first.above, first.at_most) == (second.above, second.at_most)
            if not second.present or (first.present and same_bounds):
                return replace(first, missing=missing)
            if first.at_most is not None and first.at_most == second.above:
                return Range(self.column, first.above, second.at_most, missing=missing)
        return None

    def __contains__(self, value: Value) -> bool:
        if value is None:
            return self.missing
        high_enough = self.above is None or value > self.above
        return self.present and high_enough and (self.at_most is None or value <= self.at_most)

    @property
    def any_value(self) -> bool:
        return self.present and self.above is None and self.at_most is None

    @property
    def no_value(self) -> bool:
        return not self.present

    def fields(self) -> dict[str, Any]:
        bounds = {"above": self.above, "at_most": self.at_most, "present": None if self.present else False}
        given = {key: bound for key, bound in bounds.items() if bound is not None}
        return {"column": self.column, **given, "missing": self.missing}

    def clause(self, column: Column) -> str:
        name = spoken(self.column)
        if isinstance(self.at_most, float) and self.above == math.nextafter(self.at_most, -math.inf):
            text = f"{name} = {_bound(self.at_most)}"
        elif self.above is None:
            text = f"{name} <= {_bound(self.at_most)}"
        elif self.at_most is None:
            text = f"{name} > {_bound(self.above)}"
        else:
            text = f"{_bound(self.above)} < {name} <= {_bound(self.at_most)}"
        return text + " (or missing)" * self.missing


@dataclass(frozen=True)
class Among:
    """The categories in `values` or, if `negated`, every other text."""

    column: str
    values: frozenset[str] = frozenset()
    negated: bool = False
    missing: bool = False

    def __invert__(self) -> "Among":
        return Among(self.column, self.values, not self.negated, not self.missing)

    def __and__(self, other: "Condition") -> "Among":
        assert isinstance(other, Among)
        if self.negated:
            values = self.values | other.values if other.negated else other.values - self.values
        else:
            values = self.values - other.values if other.negated else self.values & other.values
        return Among(self.column, values, self.negated and other.negated, self.missing and other.missing)

    def union(self, other: "Condition") -> "Among":
        assert isinstance(other, Among)
        return ~(~self & ~other)

    def __contains__(self, value: Value) -> bool:
        return self.missing if value is None else (value in self.values) != self.negated

    @property
    def any_value(self) -> bool:
        return self.negated and not self.values

    @property
    def no_value(self) -> bool:
        return not self.negated and not self.values

    def fields(self) -> dict[str, Any]:
        key = "not_in" if self.negated else "in"
        return {"column": self.column, key: sorted(self.values), "missing": self.missing}

    def clause(self, column: Column) -> str:
        also = ["missing"] * self.missing
        verb, values = "is", sorted(self.values)
        if self.negated:
            verb = "is not"
            if len(column.categories) <= 2 * len(values):
                rest = sorted(set(column.categories) - self.values)
                if 0 < len(rest) <= len(values):
                    verb, values, also = "is", rest, [*also, "other"]
        *first, last = map(spoken, values)
        text = f"{', '.join(first)} or {last}" if first else last
        return f"{spoken(self.column)} {verb} {text}" + (f" (or {', '.join(also)})" if also else "")


Condition = Range | Among
Region = dict[str, Condition]
"""Inputs that meet one condition for each column named."""


def _bound(threshold: Threshold) -> str:
    return threshold if isinstance(threshold, str) else plain_number(threshold)


def is_empty(condition: Condition) -> bool:
    return condition.no_value and not condition.missing


def is_everything(condition: Condition) -> bool:
    return condition.any_value and condition.missing


def describe(condition: Condition, column: Column) -> str:
    if is_everything(condition) or is_empty(condition):
        return f"{spoken(column.name)} is {'anything' if condition.missing else 'impossible'}"
    if condition.no_value or condition.any_value:
        return f"{spoken(column.name)} is {'missing' if condition.missing else 'not missing'}"
    return condition.clause(column)


def describe_all(conditions: Iterable[Condition], columns: dict[str, Column]) -> str:
    return " and ".join(describe(each, columns[each.column]) for each in conditions) or "always"


def narrowed(region: Region, condition: Condition) -> Region:
    earlier = region.get(condition.column)
    return {**region, condition.column: earlier & condition if earlier else condition}


def branches(tree: Tree, index: int) -> list[tuple[Condition, int | None]]:
    """Conditions that share all inputs out among a node's children; None is abstaining."""
    split = tree.nodes[index].split
    assert split
    make = _range if tree.column[split.column].kind.ordered else _among
    result: list[tuple[Condition, int | None]] = [
        (make(split, group, branch == split.fallback and not tree.abstain, branch == split.missing), child)
        for branch, (group, child) in enumerate(zip(split.groups, tree.children[index], strict=True))
    ]
    if tree.abstain and not is_empty(unseen := make(split, (), True, False)):
        result.append((unseen, None))
    return result


def _among(split: Split, group: tuple[str, ...], takes_unseen: bool, missing: bool) -> Condition:
    values = frozenset(split.branch_of).difference(group) if takes_unseen else frozenset(group)
    return Among(split.column, values, takes_unseen, missing)


def _range(split: Split, group: tuple[str, ...], takes_unseen: bool, missing: bool) -> Condition:
    low, high = (side in group or (takes_unseen and side not in split.branch_of) for side in (AT_MOST, ABOVE))
    if split.threshold is None or low == high:
        return Range(split.column, present=low, missing=missing)
    if low:
        return Range(split.column, at_most=split.threshold, missing=missing)
    return Range(split.column, above=split.threshold, missing=missing)
