"""`--form table`: the tree as constant data, which one loop walks."""

import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from id3gen.lower.jumps import Destination, Jump, as_jumps
from id3gen.lower.program import Compare, In, IsMissing, Program
from id3gen.model.columns import Kind
from id3gen.targets.c.fields import Field
from id3gen.targets.c.results import Results
from id3gen.targets.c.symbols import Symbols
from id3gen.targets.c.syntax import CSyntax
from id3gen.targets.code import Code, chained

_OPERANDS = {
    Kind.NUMBER: "bound",
    Kind.DURATION: "bound",
    Kind.DATE: "day",
    Kind.TIME: "second",
    Kind.CATEGORY: "categories",
    Kind.BOOLEAN: "categories",
}
_LONGEST_SET_NOTE = 1000
_USUAL_NODE_BYTES = 8
"""For comparing the size of a node for each category with that of a set, which has a bit for them all."""


class Case(NamedTuple):
    """A kind of test. Its expression reads the operand from `node`."""

    symbol: Code
    expression: Code


class Row(NamedTuple):
    place: Code
    values: Code
    comment: Code


def _name_of(test: Compare | In | IsMissing) -> str:
    if isinstance(test, Compare):
        return "at_most" if test.operator == "<=" else "above"
    if isinstance(test, In):
        return "is" if len(test.values) == 1 else "in"
    return "missing"


def _unsigned_type(largest: int) -> Code:
    return Code(next(f"uint{bits}_t" for bits in (8, 16, 32) if largest < 2**bits))


class Table:
    def __init__(
        self,
        program: Program,
        fields: Mapping[str, Field],
        results: Results,
        symbols: Symbols,
        syntax: CSyntax,
    ) -> None:
        self._fields, self._results, self._symbols, self._syntax = fields, results, symbols, syntax
        self._cases: dict[tuple[str, str], Case] = {}
        self._answers: dict[Code, int] = {}
        self._set_starts: dict[In, int] = {}
        self._set_bytes = 0
        self.sets: list[Row] = []
        jumps = as_jumps(program, self._is_smaller_one_by_one)
        kinds = {
            fields[jump.test.column].column.kind for jump in jumps if not isinstance(jump.test, IsMissing)
        }
        self._operands = list(dict.fromkeys(_OPERANDS[kind] for kind in Kind if kind in kinds))
        self.rows = [self._row(place, jump) for place, jump in enumerate(jumps)]
        self.size = Code(len(jumps))

    @property
    def cases(self) -> list[Case]:
        return list(self._cases.values())

    @property
    def answers(self) -> list[tuple[Code, Code]]:
        return [(Code(place), answer) for answer, place in self._answers.items()]

    @property
    def test_type(self) -> Code:
        return _unsigned_type(len(self._cases) - 1)

    @property
    def place_type(self) -> Code:
        return _unsigned_type(len(self.rows) + len(self._answers) - 1)

    @property
    def operands(self) -> list[tuple[Code, Code]]:
        """The type and name of each of a node's fields that its test may read."""
        fields = self._fields.values()
        types = {_OPERANDS[field.column.kind]: field.type for field in fields}
        bits = [self._bits_in_a_set(field) for field in fields if field.categories]
        types["categories"] = _unsigned_type(max([self._set_bytes, *bits]))
        return [(types[name], Code(name)) for name in self._operands]

    def _is_smaller_one_by_one(self, test: In) -> bool:
        return (len(test.values) - 1) * _USUAL_NODE_BYTES < self._bits_in_a_set(self._fields[test.column]) / 8

    def _row(self, place: int, jump: Jump) -> Row:
        test, field = jump.test, self._fields[jump.test.column]
        operands = dict.fromkeys(self._operands, "0")
        if isinstance(test, Compare):
            operands[_OPERANDS[field.column.kind]] = field.literal(test.bound)
        elif isinstance(test, In) and len(test.values) == 1:
            operands["categories"] = field.member(test.values[0]).symbol
        elif isinstance(test, In):
            operands["categories"] = str(self._start_of_set(test, field))
        values = [
            self._case(test, field).symbol,
            *operands.values(),
            *map(self._destination, (jump.yes, jump.no)),
        ]
        ends = {"passed": jump.yes, "failed": jump.no}
        remarks = [f"{way}: {remark}" for way, end in ends.items() if (remark := self._remark(end))]
        return Row(Code(place), Code(", ".join(values)), Code("; ".join(remarks)))

    def _remark(self, destination: Destination) -> str:
        if isinstance(destination, int):
            return ""
        return ", ".join(filter(None, [self._syntax.heading(destination), destination.comment]))

    def _destination(self, destination: Destination) -> str:
        if isinstance(destination, int):
            return str(destination)
        place = self._answers.setdefault(self._results.initializer(destination.answer), len(self._answers))
        return f"{self._symbols.own['ANSWER']} + {place}"

    def _case(self, test: Compare | In | IsMissing, field: Field) -> Case:
        name = _name_of(test)
        if (test.column, name) not in self._cases:
            symbol = self._symbols.upper(f"if_{field.name.rstrip('_')}_{name}")
            self._cases[test.column, name] = Case(symbol, Code(self._expression(test, field)))
        return self._cases[test.column, name]

    def _expression(self, test: Compare | In | IsMissing, field: Field) -> str:
        """A missing value fails both comparisons."""
        if isinstance(test, IsMissing):
            return self._syntax.is_missing(test)
        if isinstance(test, In):
            value = f"(unsigned){field.value}"
            if len(test.values) == 1:
                return f"{value} == node.categories"
            has = f"{self._symbols.own['has']}(node.categories, {value})"
            return f"{value} < {self._bits_in_a_set(field)} && {has}"
        comparison = f"{field.value} {test.operator} node.{_OPERANDS[field.column.kind]}"
        if field.is_floating or test.operator == ">":
            return comparison
        return f"{comparison} && {self._syntax.is_missing(IsMissing(test.column, negated=True))}"

    @staticmethod
    def _bits_in_a_set(field: Field) -> int:
        assert field.categories
        return field.categories.size

    def _start_of_set(self, test: In, field: Field) -> int:
        key = In(test.column, test.values)
        if key not in self._set_starts:
            members = [field.member(value) for value in test.values]
            bits = sum(1 << member.number for member in members)
            content = bits.to_bytes((self._bits_in_a_set(field) + 7) // 8, "little")
            note = textwrap.shorten(
                ", ".join(member.symbol for member in members), _LONGEST_SET_NOTE, placeholder=" ..."
            )
            values = chained((f"0x{byte:02x}" for byte in content), ",", depth=1).replace(" ,", ",")
            self.sets.append(
                Row(Code(self._set_bytes), Code(values), Code("\n     * ".join(textwrap.wrap(note, 80))))
            )
            self._set_starts[key] = self._set_bytes
            self._set_bytes += len(content)
        return self._set_starts[key]
