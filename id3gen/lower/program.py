"""A model as a flat list of steps. Everything is decided here, and a target only has to spell it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from id3gen.model.columns import Column
from id3gen.model.outputs import Output
from id3gen.model.schema import Schema
from id3gen.model.values import Threshold


@dataclass(frozen=True)
class Compare:
    column: str
    operator: Literal["<=", ">"]
    bound: Threshold
    is_present: bool = False
    """Whether earlier tests have ruled out a missing value."""
    missing_is_largest: bool = False
    """Only for a target whose missing value is SMALLEST: here it has to count as more than any value."""

    @property
    def opposite(self) -> "Compare":
        """The test that every other value passes, unless it is missing."""
        return replace(self, operator=">" if self.operator == "<=" else "<=")


@dataclass(frozen=True)
class Between:
    """Both bounds of one column."""

    above: Compare
    at_most: Compare

    @property
    def column(self) -> str:
        return self.above.column


@dataclass(frozen=True)
class In:
    column: str
    values: tuple[str | None, ...]
    """Never empty. None is the missing value, and is listed only for a target in which that is a MEMBER."""
    negated: bool = False
    tells_missing_from_unseen: bool = False
    """Where this is false, a marker such as `NA` need not be recognised: it goes as unseen texts do."""


@dataclass(frozen=True)
class IsMissing:
    column: str
    negated: bool = False

    @property
    def as_in(self) -> In:
        """The same test, for a category whose missing value is a MEMBER."""
        return In(self.column, (None,), self.negated)


@dataclass(frozen=True)
class Not:
    """Only for a target whose missing value is NAN."""

    operand: Compare


@dataclass(frozen=True)
class And:
    operands: tuple["Predicate", ...]


@dataclass(frozen=True)
class OrMissing:
    operand: Compare | Between | In

    @property
    def column(self) -> str:
        return self.operand.column


Predicate = Compare | Between | In | IsMissing | Not | And | OrMissing
StepKind = Literal["open", "rule", "otherwise", "close"]


@dataclass(frozen=True)
class Step:
    """`open` starts a block under a test, and `close` ends it. `rule` answers if its test holds.

    Every block, and the program itself, ends with an `otherwise`, which answers for whatever is left.
    So no row leaves a block without an answer, and nothing needs an `else`.
    """

    kind: StepKind
    depth: int
    test: Predicate | None = None
    answer: Mapping[str, Output] | None = None
    """By output. None in a `rule` or an `otherwise` abstains."""
    comment: str = ""
    """The evidence for the answer, where the model has any."""
    test_comment: str = ""
    """Says where missing values go, if training had some and the test does not show it."""
    override: str | None = None
    """The name of the override that this step is. It is the user's text."""
    calls: int | None = None
    """Only in a program that was cut into routines: the place of the one that gives the answer."""


@dataclass(frozen=True)
class Input:
    column: Column
    thresholds: tuple[Threshold, ...]
    """Those that it is compared with, in order."""
    asks_if_missing: bool
    """Whether some step has an IsMissing for it."""
    needs_missing_as_largest: bool
    """Whether some Compare says so."""
    tells_missing_from_unseen: bool
    """For a category: whether any of its tests does."""


@dataclass(frozen=True)
class Program:
    outputs: tuple[str, ...]
    inputs: tuple[Input, ...]
    """The columns that the steps test."""
    steps: tuple[Step, ...]
    can_abstain: bool
    comments_count: str
    """What the steps' comments say. It completes "how many of the training rows that end there"."""

    @property
    def columns(self) -> list[Column]:
        return [each.column for each in self.inputs]


def columns_tested(schema: Schema, programs: Sequence[Program]) -> list[Column]:
    """Those that any of the programs reads, in the schema's order."""
    tested = {column.name for program in programs for column in program.columns}
    return [column for column in schema.columns if column.name in tested]


def conjuncts(predicate: Predicate) -> tuple[Predicate, ...]:
    """The parts that must all hold. Each is about one column."""
    return predicate.operands if isinstance(predicate, And) else (predicate,)


def single_bounds(predicate: Predicate) -> tuple[Predicate, ...]:
    """As `conjuncts`, with each Between as its two comparisons."""
    operands: list[Predicate] = []
    for each in conjuncts(predicate):
        operands += [each.above, each.at_most] if isinstance(each, Between) else [each]
    return tuple(operands)


def simple_tests(predicate: Predicate) -> Iterator[Compare | In | IsMissing]:
    match predicate:
        case And(operands):
            for operand in operands:
                yield from simple_tests(operand)
        case OrMissing(operand):
            yield IsMissing(operand.column)
            yield from simple_tests(operand)
        case Between(above, at_most):
            yield from (above, at_most)
        case Not(operand):
            yield operand
        case _:
            yield predicate
