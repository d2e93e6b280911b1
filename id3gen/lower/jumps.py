"""A program as a list of simple tests that jump to each other, for code that keeps its tree as data."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from id3gen.lower.program import (
    And,
    Between,
    Compare,
    In,
    IsMissing,
    Not,
    OrMissing,
    Predicate,
    Program,
    Step,
)

Destination = int | Step
"""The place of the next jump, or the step that answers."""


class Jump(NamedTuple):
    test: Compare | In | IsMissing
    """It is never negated."""
    yes: Destination
    no: Destination


class _Jumps(list[Jump]):
    def __init__(self, is_one_by_one: Callable[[In], bool]) -> None:
        self._is_one_by_one = is_one_by_one

    def add(self, test: Predicate, yes: Destination, no: Destination) -> Destination:
        """Gives the place at which the test starts."""
        match test:
            case And(operands):
                for operand in reversed(operands):
                    yes = self.add(operand, yes, no)
                return yes
            case Between(above, at_most):
                return self.add(And((above, at_most)), yes, no)
            case OrMissing(operand):
                return self.add(IsMissing(operand.column), yes, self.add(operand, yes, no))
            case Not(operand):
                return self.add(operand, no, yes)
            case In(negated=True) | IsMissing(negated=True):
                return self.add(replace(test, negated=False), no, yes)
            case In(column, values) if len(values) > 1 and self._is_one_by_one(test):
                for value in reversed(values):
                    no = self.add(In(column, (value,)), yes, no)
                return no
        self.append(Jump(test, yes, no))
        return len(self) - 1


def as_jumps(program: Program, is_one_by_one: Callable[[In], bool]) -> list[Jump]:
    """Rows start at the first, and only ever jump forward. An In may become a jump for each value."""
    jumps = _Jumps(is_one_by_one)
    after_blocks: list[Destination] = []
    following: Destination = program.steps[-1]
    # Backwards, so that every destination is known before it is needed.
    for step in reversed(program.steps):
        if step.kind == "close":
            after_blocks.append(following)
        elif step.test is None:
            following = step
        elif step.kind == "rule":
            following = jumps.add(step.test, step, following)
        else:
            following = jumps.add(step.test, following, after_blocks.pop())

    def forwards(destination: Destination) -> Destination:
        return len(jumps) - 1 - destination if isinstance(destination, int) else destination

    return [Jump(test, forwards(yes), forwards(no)) for test, yes, no in reversed(jumps)]
