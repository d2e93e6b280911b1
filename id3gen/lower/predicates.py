"""A condition as a predicate, with the guards that a target's missing value needs and no others."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from msgspec import structs

from id3gen.lower.program import And, Between, Compare, In, IsMissing, Not, OrMissing, Predicate, conjuncts
from id3gen.model.columns import Column
from id3gen.model.conditions import Among, Condition, Range, everything


class Missing(Enum):
    """What a target's own tests do with its missing value."""

    FAILS = auto()
    """It fails every comparison and every In, negated or not, as NULL does. It fits any kind of column."""
    NAN = auto()
    """It fails every comparison, and so passes a negated one, which is cheaper than asking for it."""
    SMALLEST = auto()
    """It compares as less than any value. The target also keeps a copy of the column in which it is more."""
    RAISES = auto()
    """It must not be compared, like Python's None. It meets no In that is negated, and fails any other."""
    MEMBER = auto()
    """For categories: it is a value like any other, which an In can list."""


class Lowered(NamedTuple):
    predicate: Predicate
    hides_missing: bool = False
    """Missing values pass, although the predicate does not mention them."""


def all_of(predicates: Sequence[Predicate]) -> Predicate:
    operands = [operand for predicate in predicates for operand in conjuncts(predicate)]
    return operands[0] if len(operands) == 1 else And(tuple(operands))


def lower_condition(
    column: Column, condition: Condition, known: Condition | None, missing: Missing
) -> Lowered:
    """Earlier tests have left only the `known` values. The condition holds some of those, but not all."""
    known = known or everything(condition)
    if condition.no_value:
        return Lowered(IsMissing(condition.column))
    if structs.replace(condition, missing=known.missing) == known:
        return Lowered(IsMissing(condition.column, negated=True))
    if isinstance(condition, Among):
        assert isinstance(known, Among)
        return _among(column, condition, known, missing)
    assert isinstance(known, Range)
    return _range(condition, known, missing)


def _among(column: Column, condition: Among, known: Among, missing: Missing) -> Lowered:
    others = known & ~condition
    negated = condition.negated or (not others.negated and len(others.values) < len(condition.values))
    values: list[str | None] = [*column.in_order(others.values if negated else condition.values)]
    unseen_passes = negated
    tells_apart = known.missing and condition.missing != unseen_passes
    if missing is Missing.MEMBER and tells_apart:
        values.append(None)
    test = In(condition.column, tuple(values), negated, tells_apart)
    if missing is not Missing.MEMBER and condition.missing:
        return Lowered(OrMissing(test))
    if missing is Missing.RAISES and negated and known.missing:
        return Lowered(And((IsMissing(condition.column, negated=True), test)))
    return Lowered(test, hides_missing=condition.missing and negated)


def _range(condition: Range, known: Range, missing: Missing) -> Lowered:
    column, bounds = condition.column, []
    if condition.above is not None and condition.above != known.above:
        bounds.append(Compare(column, ">", condition.above, is_present=not known.missing))
    if condition.at_most is not None and condition.at_most != known.at_most:
        bounds.append(Compare(column, "<=", condition.at_most, is_present=not known.missing))
    if known.missing and missing is Missing.SMALLEST:
        # The first bound settles a missing value: it passes an upper one that follows, or never gets there.
        passes_as_smallest = bounds[0].operator == "<="
        bounds[0] = replace(bounds[0], missing_is_largest=passes_as_smallest != condition.missing)
    test = Between(*bounds) if len(bounds) == 2 else bounds[0]
    if not known.missing:
        return Lowered(test)
    if not condition.missing:
        return Lowered(And((IsMissing(column, negated=True), test)) if missing is Missing.RAISES else test)
    if missing is Missing.SMALLEST:
        return Lowered(test, hides_missing=True)
    if missing is Missing.NAN:
        return Lowered(all_of([Not(bound.opposite) for bound in bounds]), hides_missing=True)
    return Lowered(OrMissing(test))
