"""Lowered predicates mean what their conditions mean, however a target represents a missing value."""

import math
import operator
from itertools import product

import pytest
from samples import balanced

from id3gen.lower.layout import Semantics, lower
from id3gen.lower.predicates import Missing, lower_condition
from id3gen.lower.program import And, Compare, In, IsMissing, Not, Or
from id3gen.model.columns import Kind
from id3gen.model.conditions import Among, Range, is_empty, is_everything

STAND_INS = {
    Missing.FAILS: math.nan,
    Missing.NAN: math.nan,
    Missing.SMALLEST: -math.inf,
    Missing.RAISES: None,
}


def holds(predicate, value, missing):
    """Runs a predicate as a target of that kind would."""
    match predicate:
        case And(operands):
            return all(holds(each, value, missing) for each in operands)
        case Or(operands):
            return any(holds(each, value, missing) for each in operands)
        case Not(operand):
            assert missing is Missing.NAN
            return not holds(operand, value, missing)
        case IsMissing(_, negated):
            return (value is None) != negated
        case In(_, values, negated):
            if missing is Missing.FAILS:
                assert None not in values
                return value is not None and (value in values) != negated
            return (value in values) != negated
        case Compare(_, sign, bound):
            return {"<=": operator.le, ">": operator.gt}[sign](
                STAND_INS[missing] if value is None else value, bound
            )


def assert_lowered_faithfully(conditions, values, missing):
    for condition in conditions:
        if not is_empty(condition) and not is_everything(condition):
            predicate = lower_condition(condition, missing).predicate
            assert [holds(predicate, each, missing) for each in values] == [
                each in condition for each in values
            ]


@pytest.mark.parametrize("missing", STAND_INS, ids=lambda each: each.name)
def test_every_shape_of_range(missing):
    shapes = product([None, 1.0], [None, 5.0], [True, False], [True, False])
    assert_lowered_faithfully(
        [Range("x", *shape) for shape in shapes], [None, 0.0, 1.0, 3.0, 5.0, 6.0], missing
    )


@pytest.mark.parametrize("missing", [Missing.FAILS, Missing.MEMBER], ids=lambda each: each.name)
def test_every_shape_of_category_set(missing):
    shapes = product(map(frozenset, ["", "a", "ab"]), [True, False], [True, False])
    assert_lowered_faithfully([Among("x", *shape) for shape in shapes], [None, "a", "b", "c"], missing)


def test_without_blocks_a_rule_has_one_range_for_each_column():
    program = lower(balanced(130), ["label"], Semantics({Kind.NUMBER: Missing.FAILS}, max_nesting=0))
    assert {step.kind for step in program.steps[:-1]} == {"rule"}
    tests = [step.test for step in program.steps if isinstance(step.test, And)]
    assert max(len(test.operands) for test in tests) <= 6
    assert any(
        len({each.column for each in test.operands}) < len(test.operands)
        for test in tests
        if all(isinstance(each, Compare) for each in test.operands)
    )
