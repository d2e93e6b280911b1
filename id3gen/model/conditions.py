"""Sets of values of one column: what a branch takes, and what a whole path leaves open."""

import math
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from id3gen.model.values import Threshold, Value, as_number


class Range(Struct, frozen=True, cache_hash=True):
    """Ordered values with `above < value <= at_most`; None is no bound."""

    column: str
    above: Threshold | None = None
    at_most: Threshold | None = None
    present: bool = True
    """False when no value at all belongs."""
    missing: bool = False

    def __and__(self, other: "Condition") -> "Range":
        assert isinstance(other, Range)
        above, at_most = self.above, self.at_most
        if other.above is not None:
            above = other.above if above is None else max(above, other.above)
        if other.at_most is not None:
            at_most = other.at_most if at_most is None else min(at_most, other.at_most)
        missing = self.missing and other.missing
        crossed = above is not None and at_most is not None and as_number(above) >= as_number(at_most)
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

    def hull(self, other: "Condition") -> "Range":
        """The union, with any gap filled."""
        assert isinstance(other, Range)
        missing = self.missing or other.missing
        if not (self.present and other.present):
            return replace(self if self.present else other, missing=missing)
        above = None if self.above is None or other.above is None else min(self.above, other.above)
        at_most = None if self.at_most is None or other.at_most is None else max(self.at_most, other.at_most)
        return Range(self.column, above, at_most, missing=missing)

    def __contains__(self, value: Value) -> bool:
        if value is None:
            return self.missing
        assert not isinstance(value, str)
        is_high_enough = self.above is None or as_number(value) > as_number(self.above)
        is_low_enough = self.at_most is None or as_number(value) <= as_number(self.at_most)
        return self.present and is_high_enough and is_low_enough

    @property
    def any_value(self) -> bool:
        return self.present and self.above is None and self.at_most is None

    @property
    def no_value(self) -> bool:
        return not self.present

    def fields(self) -> dict[str, object]:
        """The condition in JSON. Rule ids are hashes of this, so it must not change."""
        fields: dict[str, object] = {"column": self.column}
        for key, bound in (("above", self.above), ("at_most", self.at_most)):
            if bound is not None:
                fields[key] = bound.isoformat() if isinstance(bound, date) else bound
        if not self.present:
            fields["present"] = False
        return fields | {"missing": self.missing}


class Among(Struct, frozen=True, cache_hash=True):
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

    hull = union

    def __contains__(self, value: Value) -> bool:
        return self.missing if value is None else (value in self.values) != self.negated

    @property
    def any_value(self) -> bool:
        return self.negated and not self.values

    @property
    def no_value(self) -> bool:
        return not self.negated and not self.values

    def fields(self) -> dict[str, object]:
        key = "not_in" if self.negated else "in"
        return {"column": self.column, key: sorted(self.values), "missing": self.missing}


Condition = Range | Among
Region = dict[str, Condition]
"""Inputs that meet one condition for each column named."""


def everything(like: Condition) -> Condition:
    """Every value of that condition's column."""
    if isinstance(like, Range):
        return Range(like.column, missing=True)
    return Among(like.column, negated=True, missing=True)


def is_empty(condition: Condition) -> bool:
    return condition.no_value and not condition.missing


def is_everything(condition: Condition) -> bool:
    return condition.any_value and condition.missing


def narrowed(region: Region, condition: Condition) -> Region:
    earlier = region.get(condition.column)
    return {**region, condition.column: earlier & condition if earlier else condition}


def lower_bound(condition: Condition) -> tuple[bool, float]:
    """A key that sorts a column's ranges from the lowest up, after any that holds no value."""
    if isinstance(condition, Among) or condition.above is None:
        return not condition.no_value, -math.inf
    return True, as_number(condition.above)
