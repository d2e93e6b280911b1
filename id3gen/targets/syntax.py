"""What a language has to say about itself for a program's steps to be spelled in it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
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
    StepKind,
)
from id3gen.model.outputs import Output
from id3gen.targets.code import INDENTATION, Code
from id3gen.text import visible


class SpelledStep(NamedTuple):
    """A step as a template gets it. A part that the step lacks is empty."""

    kind: StepKind
    indent: Code
    answer_indent: Code
    """One level deeper in a `rule`."""
    test: Code
    answer: Code
    comment: Code
    test_comment: Code
    heading: Code
    """A comment for the line above, which names an override."""


class Syntax(ABC):
    """Each method spells a test as the language does, with no thought for missing values.

    `depth` is the indentation of the line, for a test or an answer that needs several.
    """

    and_operator: str
    or_operator: str
    not_operator = "!"
    indentation = INDENTATION

    @abstractmethod
    def compare(self, test: Compare) -> str: ...

    @abstractmethod
    def is_in(self, test: In, depth: int) -> str: ...

    @abstractmethod
    def is_missing(self, test: IsMissing) -> str: ...

    @abstractmethod
    def answer(self, outputs: Mapping[str, Output] | None, depth: int) -> str:
        """None abstains."""

    @abstractmethod
    def comment(self, line: str) -> str:
        """Users' text without control characters, made safe for the inside of a comment."""

    def between(self, test: Between, depth: int) -> str:
        return self.conjunction([self.compare(test.above), self.compare(test.at_most)], depth)

    def or_missing(self, test: OrMissing, depth: int) -> str:
        is_missing = self.is_missing(IsMissing(test.column))
        return f"{is_missing} {self.or_operator} {self._operand(test.operand, depth, is_in_or=True)}"

    def needs_brackets(self, operand: Predicate, is_in_or: bool) -> bool:
        """Inside an And or an OrMissing. Add an In if the language spells it as a chain of comparisons."""
        return isinstance(operand, Between if is_in_or else OrMissing)

    def conjunction(self, operands: list[str], depth: int) -> str:
        return f" {self.and_operator} ".join(operands)

    def test(self, predicate: Predicate, depth: int) -> str:
        match predicate:
            case Compare():
                return self.compare(predicate)
            case Between():
                return self.between(predicate, depth)
            case In():
                return self.is_in(predicate, depth)
            case IsMissing():
                return self.is_missing(predicate)
            case Not(operand):
                return f"{self.not_operator}({self.compare(operand)})"
            case And(operands):
                return self.conjunction(
                    [self._operand(each, depth, is_in_or=False) for each in operands], depth
                )
            case OrMissing():
                return self.or_missing(predicate, depth)

    def _operand(self, predicate: Predicate, depth: int, *, is_in_or: bool) -> str:
        text = self.test(predicate, depth)
        return f"({text})" if self.needs_brackets(predicate, is_in_or) else text

    def steps(self, program: Program, depth: int) -> list[SpelledStep]:
        """`depth` is the indentation of the outermost steps."""
        return [self.step(step, depth + step.depth) for step in program.steps]

    def heading(self, step: Step) -> str:
        return "" if step.override is None else self.comment(f"Override: {visible(step.override).strip()}")

    def step(self, step: Step, depth: int) -> SpelledStep:
        answer_depth = depth + 1 if step.kind == "rule" else depth
        has_answer = step.kind in ("rule", "otherwise")
        return SpelledStep(
            kind=step.kind,
            indent=Code(self.indentation * depth),
            answer_indent=Code(self.indentation * answer_depth),
            test=Code(self.test(step.test, depth) if step.test else ""),
            answer=Code(self.answer(step.answer, answer_depth) if has_answer else ""),
            comment=Code(step.comment),
            test_comment=Code(step.test_comment),
            heading=Code(self.heading(step)),
        )
