"""What a language has to say about itself for a program's steps to be spelled in it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from id3gen.lower.program import And, Compare, In, IsMissing, Not, Or, Predicate, Program, StepKind
from id3gen.model.outputs import Output
from id3gen.targets.code import Code, indent


class SpelledStep(NamedTuple):
    """A step as a template gets it. A part that the step lacks is empty."""

    kind: StepKind
    indent: Code
    test: Code
    answer: Code
    comment: Code
    test_comment: Code


class Syntax(ABC):
    """Each method spells a test as the language does, with no thought for missing values.

    `depth` is the indentation of the line, for a test that needs several.
    """

    and_operator: str
    or_operator: str
    not_operator = "!"

    @abstractmethod
    def compare(self, test: Compare) -> str: ...

    @abstractmethod
    def is_in(self, test: In, depth: int) -> str: ...

    @abstractmethod
    def is_missing(self, test: IsMissing) -> str: ...

    @abstractmethod
    def answer(self, outputs: Mapping[str, Output] | None) -> str:
        """None abstains."""

    def needs_brackets(self, operand: Predicate) -> bool:
        """Inside an And or an Or. Add an In here if the language spells it as a chain of comparisons."""
        return isinstance(operand, And | Or)

    def conjunction(self, operands: list[str], depth: int) -> str:
        return f" {self.and_operator} ".join(operands)

    def test(self, predicate: Predicate, depth: int) -> str:
        match predicate:
            case Compare():
                return self.compare(predicate)
            case In():
                return self.is_in(predicate, depth)
            case IsMissing():
                return self.is_missing(predicate)
            case Not(operand):
                return f"{self.not_operator}({self.compare(operand)})"
            case And(operands):
                return self.conjunction([self._operand(each, depth) for each in operands], depth)
            case Or(operands):
                return f" {self.or_operator} ".join(self._operand(each, depth) for each in operands)

    def _operand(self, predicate: Predicate, depth: int) -> str:
        text = self.test(predicate, depth)
        return f"({text})" if self.needs_brackets(predicate) else text

    def steps(self, program: Program, depth: int) -> list[SpelledStep]:
        """`depth` is the indentation of the outermost steps."""
        return [
            SpelledStep(
                kind=step.kind,
                indent=indent(depth + step.depth),
                test=Code(self.test(step.test, depth + step.depth) if step.test else ""),
                answer=Code(self.answer(step.answer) if step.kind in ("rule", "otherwise") else ""),
                comment=Code(step.comment),
                test_comment=Code(step.test_comment),
            )
            for step in program.steps
        ]
