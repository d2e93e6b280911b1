"""The names that a model's C declares, all under one prefix."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.model.provenance import Order
from id3gen.model.sentences import spoken
from id3gen.targets.c import text as c_text
from id3gen.targets.code import Code
from id3gen.targets.names import Names, words

_PUBLIC_NAMES = ("row", "label", "rule", "result", "predict", "label_text", "rule_text")
_PUBLIC_MACROS = ("H", "MISSING", "NO_DATE", "NO_TIME", "HMS", "UNKNOWN", "CLASSES", "SCALE", "ROW_INIT")
_PRIVATE_NAMES = (
    *("find", "truth", "is_missing", "answer", "is_gap", "node", "nodes", "answers", "sets", "has"),
    *("cell", "read_cell", "fail", "replace", "tidy", "is_grouped", "read_number", "whole", "narrow"),
    *("month_name", "read_month", "read_date", "put_text", "put_number"),
    *("days_in", "read_digits", "read_time", "with_time", "weekday", "read_amount", "read_sixtieths"),
    *("read_minutes", "read_clock", "read_units", "read_duration"),
)
_PRIVATE_MACROS = ("HELPER", "FLASH", "LOAD", "ANSWER", "SMALL")
LONGEST_NOTE = 200


@dataclass(frozen=True)
class Member:
    """An enumerator."""

    symbol: Code
    number: int
    text: Code
    note: Code | None
    """The text again, where the symbol does not show it."""

    @property
    def value(self) -> Code:
        return Code(self.number)


class Enumeration(NamedTuple):
    members: dict[str, Member]
    others: Member
    """UNKNOWN for an output, and UNSEEN for a category."""
    size: int
    """One more than the largest value."""

    def in_order(self, with_others: bool = True) -> list[Member]:
        members = [*self.members.values(), self.others] if with_others else self.members.values()
        return sorted(members, key=lambda member: member.number)


def _member(text: str, symbol: Code, number: int) -> Member:
    shows_the_text = symbol.endswith("_" + text.upper().replace(" ", "_").replace("-", "_"))
    note = None if shows_the_text else c_text.comment(spoken(text)[:LONGEST_NOTE])
    return Member(symbol, number, c_text.string(text), note)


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
        self.own: dict[str, Code] = {}
        """The names that the templates declare. A column never displaces a public one."""
        self._add_own(_PUBLIC_NAMES, _PUBLIC_MACROS)

    def _add_own(self, names: Iterable[str], macros: Iterable[str]) -> None:
        self.own |= {name: self.lower(name) for name in names} | {name: self.upper(name) for name in macros}

    def add_private_names(self) -> None:
        """After the columns have their names, so that these never displace one."""
        self._add_own(_PRIVATE_NAMES, _PRIVATE_MACROS)

    def lower(self, name: str) -> Code:
        return Code(self._names.new(f"{self._prefix}_{name}"))

    def upper(self, name: str) -> Code:
        return Code(self._names.new(f"{self._prefix}_{name}".upper()))

    def field(self, text: str) -> Code:
        return Code(self._names.variable(text, ascii_only=True))

    def enumeration(
        self, group: str, texts: Iterable[str], order: Order, rest: str, first: int = 0
    ) -> Enumeration:
        """The texts are numbered by their places in the order, from `first`. `rest` names its None."""
        others = Member(self.upper(f"{group}_{rest}"), first + order.index(None), Code('""'), None)
        # Names go out in the order too, so that a new text never takes an old one's, even a retired one's.
        named = {
            text: (self.upper(f"{group}_{words(text, ascii_only=True) or 'value'}"), number)
            for number, text in enumerate(order, first)
            if text is not None
        }
        return Enumeration({text: _member(text, *named[text]) for text in texts}, others, first + len(order))
