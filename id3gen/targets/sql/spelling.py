"""Names, literals and short expressions in one dialect."""

import re
from collections.abc import Iterable, Sequence

from id3gen.errors import InputError, quoted
from id3gen.model.columns import Column, Kind
from id3gen.model.decimals import reads_alike_everywhere
from id3gen.model.outputs import Scalar
from id3gen.targets.code import Code
from id3gen.targets.sql.dialect import Dialect
from id3gen.targets.sql.quoting import ExactName
from id3gen.text import plain_number

BREAK = "\0"
"""A place where a line may end. No literal or name can hold this character, unlike a line feed."""
NAN_TEXTS = ("NaN", "nan", "-nan")
"""How engines print NaN."""


def number(value: float) -> str:
    return plain_number(value) if reads_alike_everywhere(value) else f"{value:.16e}"


def without_sentinels(column: Column, value: str) -> str:
    for sentinel in column.sentinels:
        value = f"NULLIF({value}, {number(sentinel)})"
    return value


def case(arms: Sequence[str]) -> str:
    indented = (f"{BREAK}{arm}".replace(BREAK, BREAK + "    ") for arm in arms)
    return f"CASE{''.join(indented)}{BREAK}END"


def on_one_line(sql: str) -> str:
    return re.sub(f"{BREAK} *", " ", sql)


def unquoted(name: str) -> str:
    return ExactName(name[1:-1].replace('""', '"')) if re.fullmatch(r'"(?:[^"]|"")+"', name) else name


def comment(line: str) -> Code:
    """The line must be free of control characters."""
    # In Spark, ${name} is substituted, and a final backslash continues the comment.
    line = line.replace("${", "$ {")
    if line.endswith("\\"):
        line += " ."
    return Code(f"-- {line}".rstrip())


def table_parts(table: str) -> list[str]:
    """`schema.table` split at its dots; a part in double quotes may hold dots of its own."""
    part = r'"(?:[^"]|"")+"|[^."][^.]*'
    if not re.fullmatch(rf"(?:{part})(?:\.(?:{part}))*", table):
        return [table]
    parts = re.findall(rf"({part})\.?", table)
    return list(map(unquoted, parts))


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {quoted(text)}.")
    return text


class Speller:
    def __init__(self, dialect: Dialect, *, exact_answers: bool = False) -> None:
        """Without `exact_answers`, a probability stays short even if an engine reads it one bit off."""
        self.dialect, self._is_exact = dialect, exact_answers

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

    def text_of(self, column: Column, value: str) -> str:
        """The text of a value of any type that could hold the column."""
        own = {
            Kind.DATE: self.dialect.cleaning.date_text,
            Kind.DURATION: self.dialect.times.duration_text,
            Kind.BOOLEAN: self.dialect.boolean_text,
        }
        pattern = self.dialect.cleaning.code_text if column.holds_codes else own.get(column.cell_kind)
        return (pattern or self.dialect.text).format(value)

    def failure(self, column: Column, text: str, needs: str = "") -> str:
        """Raises, since the text is not what the column needs: by default, a value of its kind."""
        message = self.string(f"Column {column.name_in_table} needs {needs or column.needs}, not ")
        return self.dialect.fail.format(message=message, text=text)

    def literal(self, value: Scalar) -> str:
        if value is None:
            return "NULL"
        if isinstance(value, str):
            return self.string(value)
        if isinstance(value, bool):
            return self.dialect.booleans[value]
        if isinstance(value, int):
            return repr(value)
        # Without an exponent, most engines would make a decimal of a fraction.
        text = number(value) if self._is_exact else repr(value)
        return text if "e" in text else f"{text}e0"
