"""Showing users' text to people."""

import json
import unicodedata
from collections.abc import Sequence

import msgspec


def visible(text: str) -> str:
    """The text on one line, with control, bidirectional and invisible characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def width(text: str) -> int:
    """Columns that the text takes in a fixed-width font."""
    if text.isascii():
        return len(text)
    return sum(map(_character_width, text))


def _character_width(character: str) -> int:
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return 2
    return 0 if unicodedata.combining(character) else 1


def tidy(text: str) -> str:
    """The one spelling that padded and decomposed forms of a name or value fold into."""
    return unicodedata.normalize("NFC", text.strip())


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    letters = (letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", "".join(letters))


def plain_number(number: float) -> str:
    """The shortest text that reads back as the same double."""
    return repr(number).removesuffix(".0")


def significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def approximate(number: float, digits: int = 4) -> str:
    """With so many significant digits, and thousands marks."""
    return f"{significant(number, digits):,}".removesuffix(".0")


def decimals(number: float | None, places: int = 3) -> str:
    return "-" if number is None else f"{number:z.{places}f}"


def joined(texts: Sequence[str], conjunction: str) -> str:
    """`a, b or c`."""
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {conjunction} {texts[-1]}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def json_text(value: object, indent: int = 0) -> str:
    """JSON that keeps letters of any script readable, and escapes what a terminal would act on."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else json.dumps(c)[1:-1] for c in text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
