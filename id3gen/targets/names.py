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


def words(text: str, *, ascii_only: bool) -> str:
    """Lower-case words joined by underscores. It may be empty, or start with a digit."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text[:200]).replace("'", "")
    text = re.sub(r"<=|>=|[<>=+%&#]", lambda sign: f" {_SIGNS[sign[0]]} ", text)
    text = re.sub(r"^-(?=\d)|-$", " minus ", text)
    letters = []
    for letter in unicodedata.normalize("NFKD" if ascii_only else "NFKC", text.casefold()).lower():
        if letter.isascii() or not (ascii_only and letter.isalpha()):
            usable = (
                letter.isalnum() and ("_" + letter).isidentifier() and (letter.isascii() or letter.isalpha())
            )
            letters.append(letter if usable else "" if unicodedata.combining(letter) else " ")
        else:
            letters.append(f" u{ord(letter):04x} ")
    name = unicodedata.normalize("NFKC", "_".join("".join(letters).split()))
    return name.encode()[:_LONGEST].decode(errors="ignore").rstrip("_")


class Names:
    """One namespace: every name that it hands out is different."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._reserved = frozenset(reserved)
        self._uses: dict[str, int] = {}

    def new(self, wanted: str) -> str:
        name = wanted = wanted + "_" * (wanted in self._reserved)
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted.rstrip('_')}_{self._uses[wanted]}"
        self._uses[name] = 1
        return name

    def variable(self, text: str, *, ascii_only: bool = False) -> str:
        name = words(text, ascii_only=ascii_only)
        return self.new(name if name.isidentifier() else f"column_{name}".rstrip("_"))
