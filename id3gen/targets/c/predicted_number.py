"""How C returns the number that a regression tree predicts, without changing it."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal

from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.lower.program import Program, Step
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import INTEGER_BITS
from id3gen.targets.code import Code
from id3gen.text import plain_number, significant

_FLOAT_DIGITS = 7
_LARGEST_INT32 = 2**31 - 1
_LARGEST_SCALED = 10**15
"""Up to here, dividing by the scale in doubles gives the number back."""


def _decimal_places(number: float) -> int:
    return max(0, -int(Decimal(repr(number)).normalize().as_tuple().exponent))


def _survives_float(number: float) -> bool:
    """Whether its nearest float is the number, or prints as it."""
    single = c_text.single(number)
    return number in (single, significant(single, _FLOAT_DIGITS))


def _inexact(numbers: str, problem: str) -> InputError:
    return InputError(
        f"{option('numbers', numbers)} cannot be exact: {problem}. Use {option('numbers', 'double')}."
    )


def _with_true_number(step: Step) -> Step:
    number = step.answer["label"] if step.answer else None
    if not isinstance(number, float):
        return step
    return replace(step, comment=f"{plain_number(number)}: {step.comment}".removesuffix(": "))


class PredictedNumber:
    """Without floating point, it is a whole number: the prediction times a power of ten."""

    def __init__(self, values: Collection[float], numbers: str) -> None:
        """`numbers` is the value of `--numbers`."""
        self.type, self.scale, self._places = Code(numbers), None, 0
        if numbers in INTEGER_BITS:
            self._places = max(map(_decimal_places, values), default=0)
            self.scale = Code(10**self._places)
            self.type = self._integer_type(values, numbers)
        if numbers == "float" and (lost := [value for value in values if not _survives_float(value)]):
            raise _inexact(numbers, f"32 bits cannot hold the prediction {plain_number(lost[0])}")

    def _scaled(self, value: float) -> int:
        return int(Decimal(repr(value)).scaleb(self._places))

    def _integer_type(self, values: Collection[float], numbers: str) -> Code:
        largest = max((abs(self._scaled(value)) for value in values), default=0)
        if max(largest, 10**self._places) > _LARGEST_SCALED:
            raise _inexact(numbers, "as whole numbers, the predictions need over 15 digits")
        return Code("int32_t" if largest <= _LARGEST_INT32 else "int64_t")

    def literal(self, value: float) -> str:
        if self.scale:
            return str(self._scaled(value))
        return c_text.float_literal(c_text.single(value)) if self.type == "float" else repr(value)

    def with_true_numbers(self, program: Program) -> Program:
        """Where the code returns a scaled number, its comment starts with the real one."""
        if not self._places:
            return program
        return replace(program, steps=tuple(map(_with_true_number, program.steps)))
