"""The opening comment, in plain words; each language wraps it in its own comment syntax."""

import re
import textwrap
from collections.abc import Sequence

from id3gen.errors import counted
from id3gen.model.columns import Column, Kind
from id3gen.model.conditions import spoken
from id3gen.model.tree import Tree
from id3gen.text import visible

_WIDTH = 80
_OUTPUT_WORDS = {
    "label": "the label",
    "probability": "the label's share of the rule's training rows",
    "rule": "the rule's id",
}


def _some(texts: Sequence[str], most: int) -> str:
    shown = [
        textwrap.shorten(spoken(text), 200) if len(text) > 200 else spoken(text) for text in texts[:most]
    ]
    if len(texts) > most:
        return f"{', '.join(shown)} or {len(texts) - most:,} more"
    return " or ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def takes(column: Column) -> str:
    if column.kind is Kind.DATE:
        return "date, as " + " or ".join(["YYYY-MM-DD", *column.date_formats])
    if column.kind is Kind.NUMBER:
        return "number" + (", with a decimal comma in text" if (",", ".") in column.replacements else "")
    return _some(column.categories, 4)


def outputs_in_words(outputs: Sequence[str]) -> str:
    *first, last = (_OUTPUT_WORDS[output] for output in outputs)
    return f"{', '.join(first)} and {last}" if first else last


def header(tree: Tree, usage: str, columns: Sequence[Column], command: str) -> list[str]:
    def wrapped(text: str) -> list[str]:
        return textwrap.wrap(text, _WIDTH, break_on_hyphens=False)

    lines = wrapped(f"Predicts {spoken(tree.target)}: {_some(tree.labels, 6)}.")
    lines += ["", *wrapped(usage)]
    names = [spoken(column.name) for column in columns]
    widest = min(max(map(len, names), default=0), 30)
    lines += [
        f"    {name:{widest}}  {takes(column)}"[:1000] for name, column in zip(names, columns, strict=True)
    ]
    lines += [
        "",
        f"Learned by id3gen from {counted(tree.nodes[0].rows, 'row')}. Beside each answer: how many of the",
        "training rows that end there had that label. Do not edit; regenerate with:",
        f"    {command or 'id3gen.compile(model, ...)'}",
    ]
    return [visible(line).rstrip() for line in lines]


def is_generated(c_header: str) -> bool:
    """Whether a C header opens with the comment above, even after a formatter has wrapped it anew."""
    comment = c_header.partition("*/")[0]
    words = " ".join(word for word in comment.split() if word != "*")
    return words.startswith("/* Predicts ") and bool(
        re.search(r"Learned by id3gen from .{,200} Do not edit; regenerate with:", words)
    )
