"""Results as plain text or Markdown, with users' text kept as text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from id3gen.model.values import Prediction, label_text
from id3gen.text import shortened, visible, width

MOST_SHOWN = 15
"""Rows of a list that could be long. The JSON form has them all."""
LONGEST_SHOWN = 600
"""Characters of a rule or region in such a list."""
_FIGURE = re.compile(r"[-+]?[\d,.]*(e[-+]\d+)?%?")
# GitHub turns these into mentions, links and emoji even when they are escaped, but never inside code.
_LINKED = re.compile(r"([^\s`\\]*(?:@\w|#\d|://|www\.|:\w+:)[^\s`\\]*)")


@dataclass(frozen=True)
class Grid:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def figures(self) -> list[bool]:
        """Which columns hold figures, and so align to the right."""
        return [all(_FIGURE.fullmatch(row[index]) for row in self.rows) for index in range(len(self.headers))]


Block = str | Grid


class Findings(ABC):
    """A result that prints as text, and that also has Markdown and JSON forms."""

    @abstractmethod
    def blocks(self) -> list[Block]: ...

    @abstractmethod
    def fields(self) -> object:
        """What the JSON form holds."""

    def markdown(self) -> str:
        return lay_out(self.blocks(), "markdown")

    def __repr__(self) -> str:
        return lay_out(self.blocks(), "text").rstrip("\n")


def figure(count: int | None) -> str:
    return "-" if count is None else f"{count:,}"


def answer_text(label: Prediction | None) -> str:
    return "(no answer)" if label is None else shortened(label_text(label), 60)


def markdown(text: str) -> str:
    parts = _LINKED.split(visible(text))
    for index, part in enumerate(parts):
        if index % 2:
            parts[index] = "`" + part.replace("|", "\\|") + "`"
        else:
            part = re.sub(r"[\\`*\[\]|~$&]|(?<![^\W_])_|_(?![^\W_])|(?<! )>|>(?! )", r"\\\g<0>", part)
            parts[index] = re.sub(r"<(?!=? )", "&lt;", part)
    return "".join(parts)


def _text_grid(grid: Grid) -> str:
    rows = [[visible(cell) for cell in row] for row in (grid.headers, *grid.rows)]
    widths = [max(width(row[index]) for row in rows) for index in range(len(grid.headers))]
    figures = grid.figures

    def padded(cell: str, index: int) -> str:
        padding = " " * (widths[index] - width(cell))
        return padding + cell if figures[index] else cell + padding

    return "\n".join(
        "  ".join(padded(cell, index) for index, cell in enumerate(row)).rstrip(" ") for row in rows
    )


def _markdown_grid(grid: Grid) -> str:
    rows = [list(map(markdown, row)) for row in (grid.headers, *grid.rows)]
    rows.insert(1, ["---:" if figure else "---" for figure in grid.figures])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def lay_out(blocks: Sequence[Block], style: str) -> str:
    paragraph, grid = (markdown, _markdown_grid) if style == "markdown" else (visible, _text_grid)
    return "\n\n".join(paragraph(block) if isinstance(block, str) else grid(block) for block in blocks) + "\n"
