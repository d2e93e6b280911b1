"""The names that a model's C declares, all under one prefix."""

import re
from dataclasses import dataclass

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.sentences import spoken
from id3gen.targets.c import text as c_text
from id3gen.targets.code import Code
from id3gen.targets.names import Names, words

_OWN_NAMES = (
    *("row", "label", "rule", "result", "predict", "label_text", "rule_text"),
    *("same", "means", "is_missing", "answer", "is_gap"),
    *("cell", "read_cell", "fail", "replace", "tidy", "is_grouped", "read_number", "narrow"),
    *("month_name", "read_month", "read_date", "put_text"),
)
_OWN_MACROS = ("H", "MISSING", "NO_DATE", "HELPER", "UNKNOWN", "CLASSES")
LONGEST_NOTE = 200


@dataclass(frozen=True)
class Member:
    """An enumerator."""

    symbol: Code
    text: Code
    note: Code | None
    """The text again, where the symbol does not show it."""


def prefix_for(table_name: str, given: str | None) -> str:
    if given is None:
        name = words(table_name, ascii_only=True)
        return name if name[:1].isalpha() else f"model_{name}".rstrip("_")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", given):
        raise InputError(
            f"{quoted(given)} is no C name. In {option('name')}, use letters, digits and underscores."
        )
    return given


class Symbols:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._names = Names(c_text.RESERVED)
        self.own = {name: self.lower(name) for name in _OWN_NAMES} | {
            name: self.upper(name) for name in _OWN_MACROS
        }
        """The names that the templates declare. They are taken first, so a column never displaces one."""

    def lower(self, name: str) -> Code:
        return Code(self._names.new(f"{self._prefix}_{name}"))

    def upper(self, name: str) -> Code:
        return Code(self._names.new(f"{self._prefix}_{name}".upper()))

    def field(self, text: str) -> Code:
        return Code(self._names.variable(text, ascii_only=True))

    def member(self, group: str, text: str) -> Member:
        symbol = self.upper(f"{group}_{words(text, ascii_only=True) or 'value'}")
        shows_the_text = symbol.endswith("_" + text.upper().replace(" ", "_").replace("-", "_"))
        note = None if shows_the_text else c_text.comment(spoken(text)[:LONGEST_NOTE])
        return Member(symbol, c_text.string(text), note)
