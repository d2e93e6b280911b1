"""Writing CSV cells exactly as they are."""

import re
from collections.abc import Iterable

_NEEDS_QUOTES = re.compile('[",\r\n]')


def cell(text: str) -> str:
    # The csv module leaves a lone carriage return unquoted when lines end in a line feed.
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def line(texts: Iterable[str]) -> str:
    """A row of one empty cell is quoted, so that it is not a blank line."""
    return (",".join(map(cell, texts)) or '""') + "\n"
