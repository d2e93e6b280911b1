"""A model as a flat list of steps. Everything is decided here, and a target only has to spell it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class In:
    column: str
    values: tuple[str | None, ...]
    """Never empty. None is the missing value, and is listed only for a target in which that is a MEMBER."""
    negated: bool = False


@dataclass(frozen=True)
class IsMissing:
    column: str
    negated: bool = False


@dataclass(frozen=True)
class Not:
    """Only for a target whose missing value is NAN."""

    operand: Compare


@dataclass(frozen=True)
class And:
    operands: tuple["Predicate", ...]


@dataclass(frozen=True)
class Or:
    operands: tuple["Predicate", ...]


Predicate = Compare | In | IsMissing | Not | And | Or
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
    """Says so where missing values pass a test that does not mention them."""


@dataclass(frozen=True)
class Input:
    column: Column
    thresholds: tuple[Threshold, ...]
    """Those that it is compared with, in order."""
    asks_if_missing: bool
    """Whether some step has an IsMissing for it."""
    tells_missing_from_unseen: bool
    """Where this is false, a category's markers need not be recognised: they go as unseen texts do."""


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


def simple_tests(predicate: Predicate) -> Iterator[Compare | In | IsMissing]:
    if isinstance(predicate, And | Or):
        for operand in predicate.operands:
            yield from simple_tests(operand)
    elif isinstance(predicate, Not):
        yield predicate.operand
    else:
        yield predicate
