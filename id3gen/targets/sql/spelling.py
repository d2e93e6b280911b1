"""Names, literals and tests in one dialect."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date

from id3gen.errors import InputError, quoted
from id3gen.lower.layout import Semantics
from id3gen.lower.predicates import Missing
from id3gen.lower.program import Compare, In, IsMissing
from id3gen.model.columns import Kind
from id3gen.model.decimals import reads_alike_everywhere
from id3gen.model.outputs import Output, Probabilities, Scalar
from id3gen.targets.code import bracketed, indent
from id3gen.targets.sql.dialects import Dialect
from id3gen.targets.syntax import Syntax
from id3gen.text import plain_number

BREAK = "\0"
"""A place where a line may end. No literal or name can hold this character, unlike a line feed."""


def semantics(max_nesting: int) -> Semantics:
    return Semantics(dict.fromkeys(Kind, Missing.FAILS), max_nesting)


def number(value: float) -> str:
    return plain_number(value) if reads_alike_everywhere(value) else f"{value:.16e}"


def case(arms: Sequence[str]) -> str:
    indented = (f"{BREAK}{arm}".replace(BREAK, BREAK + "    ") for arm in arms)
    return f"CASE{''.join(indented)}{BREAK}END"


def on_one_line(sql: str) -> str:
    return re.sub(f"{BREAK} *", " ", sql)


def table_parts(table: str) -> list[str]:
    """`schema.table` split at its dots; a part in double quotes may hold dots of its own."""
    part = r'"(?:[^"]|"")+"|[^."][^.]*'
    if not re.fullmatch(rf"(?:{part})(?:\.(?:{part}))*", table):
        return [table]
    parts = re.findall(rf"({part})\.?", table)
    return [each[1:-1].replace('""', '"') if each.startswith('"') else each for each in parts]


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {quoted(text)}.")
    return text


class Speller:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def string(self, text: str) -> str:
        return self.dialect.string(_without_nul(text))

    def name(self, text: str) -> str:
        return self.dialect.name(_without_nul(text))

    def dotted_name(self, parts: Iterable[str]) -> str:
        return ".".join(map(self.name, parts))

    def key(self, text: str) -> str:
        """A literal to compare with text that `dialect.exact` has wrapped."""
        return self.string(text + self.dialect.exact_suffix)

    def concatenation(self, parts: Iterable[str]) -> str:
        opening, joiner, closing = self.dialect.concat
        return opening + joiner.join(parts) + closing

    def literal(self, value: Scalar) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, str):
            return self.string(value)
        if isinstance(value, bool):
            return self.dialect.booleans[value]
        # Without an exponent, most engines would make a decimal of a fraction.
        return f"{value!r}e0" if isinstance(value, float) and "e" not in repr(value) else repr(value)


class SqlSyntax(Syntax):
    and_operator, or_operator = "AND", "OR"

    def __init__(self, speller: Speller, value_of: Callable[[str], str]) -> None:
        """`value_of` gives the expression for a column's typed value."""
        self.speller, self.value_of = speller, value_of

    def compare(self, test: Compare) -> str:
        bound = test.bound
        literal = self.speller.string(bound.isoformat()) if isinstance(bound, date) else number(bound)
        return f"{self.value_of(test.column)} {test.operator} {literal}"

    def is_in(self, test: In, depth: int) -> str:
        value = self.value_of(test.column)
        keys = [self.speller.key(text) for text in test.values if text is not None]
        if len(keys) == 1:
            return f"{value} {'<>' if test.negated else '='} {keys[0]}"
        return bracketed(f"{value} {'NOT IN' if test.negated else 'IN'} (", keys, ")", depth)

    def is_missing(self, test: IsMissing) -> str:
        return f"{self.value_of(test.column)} {'IS NOT NULL' if test.negated else 'IS NULL'}"

    def conjunction(self, operands: list[str], depth: int) -> str:
        return f"\n{indent(depth + 1)}AND ".join(operands)

    def answer(self, outputs: Mapping[str, Output] | None) -> str:
        """A CASE gives one output column."""
        (value,) = outputs.values() if outputs else [None]
        assert not isinstance(value, Probabilities)
        return self.speller.literal(value)
