"""A program's tests as C expressions."""

from collections.abc import Mapping
from typing import NamedTuple

from id3gen.lower.program import Compare, In, IsMissing, Predicate
from id3gen.model.outputs import Output
from id3gen.targets.c import text as c_text
from id3gen.targets.c.fields import Field
from id3gen.targets.c.results import Results
from id3gen.targets.c.symbols import Symbols
from id3gen.targets.code import LINE_WIDTH, Code, chained, indent
from id3gen.targets.syntax import Syntax

_LONGEST_CHAIN = 4
"""More categories than this read better, and compile faster, as a switch."""


class Switch(NamedTuple):
    """A function that says whether a value is one of some categories."""

    name: Code
    type: Code
    cases: list[Code]


class CSyntax(Syntax):
    and_operator, or_operator = "&&", "||"

    def __init__(self, fields: Mapping[str, Field], results: Results, symbols: Symbols) -> None:
        self._fields, self._results, self._symbols = fields, results, symbols
        self.switches: dict[tuple[Code, ...], Switch] = {}

    def compare(self, test: Compare) -> str:
        field = self._fields[test.column]
        value = field.or_max if test.missing_is_largest else field.value
        operator, bound = field.column.as_written(test.operator, test.bound)
        return f"{value} {operator} {field.literal(bound)}"

    def is_in(self, test: In, depth: int) -> str:
        field = self._fields[test.column]
        members = tuple(field.member(value).symbol for value in test.values)
        if len(members) <= _LONGEST_CHAIN:
            operator, joiner = ("!=", "&&") if test.negated else ("==", "||")
            return chained((f"{field.value} {operator} {each}" for each in members), joiner, depth + 1)
        if members not in self.switches:
            number = 1 + sum(each.type == field.type for each in self.switches.values())
            name = self._symbols.lower(f"{field.name.rstrip('_')}_is_in_set_{number}")
            self.switches[members] = Switch(name, field.type, list(members))
        return f"{'!' if test.negated else ''}{self.switches[members].name}({field.value})"

    def is_missing(self, test: IsMissing) -> str:
        field = self._fields[test.column]
        if field.is_floating:
            return f"{'!' if test.negated else ''}{self._symbols.own['is_missing']}({field.value})"
        return f"{field.value} {'!=' if test.negated else '=='} {field.missing}"

    def needs_brackets(self, operand: Predicate, is_in_or: bool) -> bool:
        if isinstance(operand, In):
            return 1 < len(operand.values) <= _LONGEST_CHAIN and not operand.negated
        return super().needs_brackets(operand, is_in_or)

    def conjunction(self, operands: list[str], depth: int) -> str:
        line = " && ".join(operands)
        return line if len(indent(depth) + line) <= LINE_WIDTH else f" &&\n{indent(depth + 1)}".join(operands)

    def comment(self, line: str) -> str:
        return c_text.comment(line)

    def answer(self, outputs: Mapping[str, Output] | None, depth: int) -> str:
        return self._results.answer(outputs)
