"""A condition as a predicate, with the guards that a target's missing value needs and no others."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from id3gen.lower.program import And, Compare, In, IsMissing, Not, Or, Predicate
from id3gen.model.conditions import Among, Condition, Range


class Missing(Enum):
    """What a target's own tests do with its missing value."""

    FAILS = auto()
    """It fails every comparison and every In, negated or not, as NULL does. It fits any kind of column."""
    NAN = auto()
    """It fails every comparison, and so passes a negated one, which is cheaper than asking for it."""
    SMALLEST = auto()
    """It compares as less than any value."""
    RAISES = auto()
    """It must not be compared, like Python's None."""
    MEMBER = auto()
    """For categories: it is a value like any other, which an In can list."""


class Lowered(NamedTuple):
    predicate: Predicate
    hides_missing: bool = False
    """Missing values pass, although the predicate does not mention them."""


def all_of(predicates: Sequence[Predicate]) -> Predicate:
    operands: list[Predicate] = []
    for predicate in predicates:
        operands += predicate.operands if isinstance(predicate, And) else [predicate]
    return operands[0] if len(operands) == 1 else And(tuple(operands))


def lower_condition(condition: Condition, missing: Missing) -> Lowered:
    """The condition must let some inputs through, and stop some."""
    if condition.no_value or condition.any_value:
        return Lowered(IsMissing(condition.column, negated=condition.any_value))
    if isinstance(condition, Among):
        return Lowered(_among(condition, missing))
    return _range(condition, missing)


def _among(condition: Among, missing: Missing) -> Predicate:
    values: list[str | None] = [*sorted(condition.values)]
    if missing is Missing.MEMBER and condition.tells_missing_from_unseen:
        values.append(None)
    test = In(condition.column, tuple(values), condition.negated)
    if missing is not Missing.MEMBER and condition.missing:
        return Or((IsMissing(condition.column), test))
    return test


def _negated_opposite(test: Compare) -> Not:
    return Not(Compare(test.column, ">" if test.operator == "<=" else "<=", test.bound))


def _range(condition: Range, missing: Missing) -> Lowered:
    column, bounds = condition.column, []
    if condition.above is not None:
        bounds.append(Compare(column, ">", condition.above))
    if condition.at_most is not None:
        bounds.append(Compare(column, "<=", condition.at_most))
    passes_anyway = missing is Missing.SMALLEST and condition.above is None
    if not condition.missing:
        needs_guard = passes_anyway or missing is Missing.RAISES
        return Lowered(all_of([IsMissing(column, negated=True), *bounds] if needs_guard else bounds))
    if passes_anyway:
        return Lowered(all_of(bounds), hides_missing=True)
    if missing is Missing.NAN:
        return Lowered(all_of([_negated_opposite(bound) for bound in bounds]), hides_missing=True)
    return Lowered(Or((IsMissing(column), all_of(bounds))))
