"""The tree as indented text, as Mermaid and as Graphviz DOT."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from id3gen.errors import counted
from id3gen.model.bare import BareModel
from id3gen.review.colours import colours
from id3gen.review.outline import Box, Outliner, folded_rules, largest_that_fits
from id3gen.text import shortened, visible

_MERMAID_CHARACTERS, _MERMAID_ARROWS = 50_000, 500
"""Its settings `maxTextSize` and `maxEdges`, which a diagram cannot change."""
_LONGEST_TEXT = 200
_MERMAID_MARKUP = re.compile(r"[^\w ,.()=+-]|(?<!\w)_|_(?!\w)|^[-+]|(?<=\d)[.)](?= )")


def indented(model: BareModel) -> str:
    boxes = Outliner(model).boxes()
    last_child = {box.parent: place for place, box in enumerate(boxes)}
    lines: list[str] = []
    margins: list[str] = []
    for place, box in enumerate(boxes):
        is_last = last_child[box.parent] == place
        text = (box.condition or "all rows") + (f" → {box.title}" if box.leaves else "")
        if box.details:
            text += f" ({'; '.join(box.details)})"
        if box.parent is None:
            lines.append(visible(text))
            margins.append("")
        else:
            lines.append(margins[box.parent] + ("└── " if is_last else "├── ") + visible(text))
            margins.append(margins[box.parent] + ("    " if is_last else "│   "))
    return "\n".join(lines) + "\n"


def _short(*lines: str) -> list[str]:
    return [shortened(visible(line), _LONGEST_TEXT) for line in lines]


def _fills(model: BareModel, boxes: Sequence[Box]) -> dict[int, str]:
    """By place. Only numbers get one, since they are harder to compare at a glance than labels are."""
    if not model.schema.predicts_numbers:
        return {}
    colour_of = colours(model)
    return {place: colour_of[box.leaves[0]] for place, box in enumerate(boxes) if len(box.leaves) == 1}


def _mermaid_text(*lines: str) -> str:
    coded = (_MERMAID_MARKUP.sub(lambda found: f"#{ord(found[0])};", line) for line in _short(*lines))
    return '"' + "<br>".join(coded) + '"'


class Mermaid(NamedTuple):
    text: str
    note: str
    """What was folded, if anything was. The text has it as a comment."""


def _mermaid(model: BareModel, boxes: Sequence[Box]) -> Mermaid:
    lines, note = ["flowchart TD"], ""
    if folded := folded_rules(boxes):
        note = (
            f"Mermaid draws at most {_MERMAID_ARROWS} arrows and {_MERMAID_CHARACTERS:,} characters, so "
            f"{folded:,} of the {counted(len(model.leaves), 'rule')}, in the smallest branches, are folded "
            "into boxes that count them. The formats dot, svg and tree show every rule."
        )
        lines.append(f"    %% {note}")
    for place, box in enumerate(boxes):
        text = _mermaid_text(box.title, *box.details)
        line = f"n{place}([{text}])" if len(box.leaves) == 1 else f"n{place}[{text}]"
        if box.parent is not None:
            line = f"n{box.parent} -->|{_mermaid_text(box.arrow)}| {line}"
        lines.append(f"    {line}")
    lines += [f"    style n{place} fill:{fill},color:#000" for place, fill in _fills(model, boxes).items()]
    return Mermaid("\n".join(lines) + "\n", note)


def mermaid(model: BareModel) -> Mermaid:
    def fits(boxes: list[Box]) -> bool:
        # JavaScript counts a text in units of 16 bits.
        characters = len(_mermaid(model, boxes).text.encode("utf-16-le")) // 2
        return len(boxes) - 1 <= _MERMAID_ARROWS and characters <= _MERMAID_CHARACTERS

    return _mermaid(model, largest_that_fits(Outliner(model), _MERMAID_ARROWS + 1, fits))


def _dot_text(*lines: str) -> str:
    # Graphviz decodes HTML entities even in plain labels.
    escaped = (re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") for line in _short(*lines))
    return '"' + "\\n".join(escaped) + '"'


def dot(model: BareModel) -> str:
    lines, boxes = ["digraph tree {", "    node [shape=box];"], Outliner(model).boxes()
    fills = _fills(model, boxes)
    for place, box in enumerate(boxes):
        style = ", style=rounded" if box.leaves else ""
        if place in fills:
            style = f', style="rounded,filled", fillcolor="{fills[place]}"'
        lines.append(f"    n{place} [label={_dot_text(box.title, *box.details)}{style}];")
        if box.parent is not None:
            lines.append(f"    n{box.parent} -> n{place} [label={_dot_text(box.arrow)}];")
    return "\n".join([*lines, "}"]) + "\n"
