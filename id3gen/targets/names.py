"""Identifiers made from users' text."""

import re
import unicodedata
from collections.abc import Iterable

_SIGNS = {
    "<=": "le",
    ">=": "ge",
    "<": "lt",
    ">": "gt",
    "=": "eq",
    "+": "plus",
    "%": "pct",
    "&": "and",
    "#": "no",
}
_LONGEST = 48


def _in_a_name(character: str, ascii_only: bool) -> str:
    """The character itself, its code, nothing for an accent, or a space."""
    if character.isascii():
        return character if character.isalnum() else " "
    if character.isalpha() and ascii_only:
        return f" u{ord(character):04x} "
    if character.isalpha() and ("_" + character).isidentifier():
        return character
    return "" if unicodedata.combining(character) else " "


def words(text: str, *, ascii_only: bool) -> str:
    """Lower-case words joined by underscores. It may be empty, or start with a digit."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text[:200]).replace("'", "")
    text = re.sub(r"<=|>=|[<>=+%&#]", lambda sign: f" {_SIGNS[sign[0]]} ", text)
    text = re.sub(r"^-(?=\d)|-$", " minus ", text)
    text = unicodedata.normalize("NFKD" if ascii_only else "NFKC", text.casefold()).lower()
    text = "".join(_in_a_name(character, ascii_only) for character in text)
    name = unicodedata.normalize("NFKC", "_".join(text.split()))
    return name.encode()[:_LONGEST].decode(errors="ignore").rstrip("_")


class Names:
    """One namespace: every name that it hands out is different."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._reserved = frozenset(reserved)
        self._uses: dict[str, int] = {}

    def new(self, wanted: str) -> str:
        if wanted in self._reserved:
            wanted += "_"
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted.rstrip('_')}_{self._uses[wanted]}"
        self._uses[name] = 1
        return name

    def variable(self, text: str, *, ascii_only: bool = False) -> str:
        name = words(text, ascii_only=ascii_only)
        return self.new(name if name.isidentifier() else f"column_{name}".rstrip("_"))
