"""Writing CSV."""

import re
from collections.abc import Iterable

from id3gen.model.values import Label, label_text

NEEDS_QUOTES = re.compile('[",\r\n]')
# East Asian spreadsheets also act on the full-width signs. Apostrophes count, so that ours can be told apart.
_FORMULA_START = re.compile(r"['\s]*[-+=@－＋＝＠]")
_SIGNED_NUMBER_OR_SIGNS = re.compile(r"[-+][0-9.,]+([eE][-+]?[0-9]+)?%?|[-+]+")


def inert(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would otherwise take it for a formula."""
    if _FORMULA_START.match(text) and not _SIGNED_NUMBER_OR_SIGNS.fullmatch(text):
        return "'" + text
    return text


def answer_cells(answer: Iterable[Label | float | None]) -> list[str]:
    """A model's outputs for one row. None, where it abstains, is an empty cell."""
    cells = []
    for output in answer:
        if output is None:
            cells.append("")
        else:
            cells.append(str(output) if isinstance(output, float) else inert(label_text(output)))
    return cells


def cell(text: str) -> str:
    # The csv module leaves a lone carriage return unquoted when lines end in a line feed.
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def line(texts: Iterable[str]) -> str:
    return line_of_cells(map(cell, texts))


def line_of_cells(cells: Iterable[str]) -> str:
    """A row of one empty cell is quoted, so that it is not a blank line."""
    return (",".join(cells) or '""') + "\n"
