"""The tree as SVG: an overview in which width is rows, and an outline with a line for every node."""

import html
import math

from id3gen.errors import counted
from id3gen.model.rules import rules
from id3gen.model.tree import Tree
from id3gen.review.blocks import shortened
from id3gen.review.diagrams import outline
from id3gen.targets.code import Code, render
from id3gen.text import percent, visible, width

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c", "#c9b700")
_LINE, _INDENT, _LETTER, _MARGIN = 24, 20, 8, 150
_OVERVIEW_WIDTH, _OVERVIEW_LINE, _OVERVIEW_DEPTH = 1000, 24, 8


def text(value: object) -> Code:
    return Code(html.escape(visible(str(value))))


def colours(tree: Tree) -> dict[str, Code]:
    return {
        label: Code(_COLOURS[index] if index < len(_COLOURS) else f"hsl({index * 137 % 360} 55% 45%)")
        for index, label in enumerate(tree.labels)
    }


def tree_svg(tree: Tree, *, linked: bool = False) -> Code:
    """With `linked`, leaves point to the rules of the report around the drawing."""
    colour, ids, total = colours(tree), rules(tree), max(tree.nodes[0].rows, 1)
    lines, widest = [], 0
    for branch in outline(tree):
        node = tree.nodes[branch.index]
        x, y = _MARGIN + branch.depth * _INDENT, branch.index * _LINE + 16
        condition = shortened(branch.condition or "all rows", 90)
        answer = "" if node.split else shortened(visible(node.label), 60)
        evidence = (
            "" if node.split else f"{percent(node.correct, node.rows)} correct · {ids[branch.index].id}"
        )
        widest = max(widest, x + _LETTER * width(f"{condition} → {answer}  {evidence}") + 40)
        lines.append(
            {
                "index": Code(branch.index),
                "x": Code(x),
                "y": Code(y),
                "elbow": None
                if branch.parent is None
                else Code(f"M{x - _INDENT} {branch.parent * _LINE + 21}V{y}h{_INDENT - 5}"),
                "bar": Code(f"{max(1, 70 * math.sqrt(node.rows / total)):.1f}"),
                "rows": Code(f"{node.rows:,}"),
                "colour": colour[node.label],
                "condition": text(condition),
                "title": text(branch.condition),
                "answer": text(answer),
                "evidence": text(evidence),
                "rule": Code(ids[branch.index].id) if linked and not node.split else None,
            }
        )
    return Code(
        render(
            "tree.jinja", lines=lines, linked=linked, width=Code(widest), height=Code(len(lines) * _LINE + 8)
        )
    )


def overview(tree: Tree) -> dict[str, object]:
    colour, scale = colours(tree), _OVERVIEW_WIDTH / max(tree.nodes[0].rows, 1)
    next_x: dict[int | None, float] = {None: 0.0}
    boxes, deepest = [], 0
    for branch in outline(tree):
        node = tree.nodes[branch.index]
        x, size = next_x[branch.parent], node.rows * scale
        next_x[branch.index], next_x[branch.parent] = x, x + size
        if branch.depth <= _OVERVIEW_DEPTH and size >= 1:
            deepest = max(deepest, branch.depth)
            caption = branch.condition or "all rows"
            room = int((size - 8) / 7.3 * len(caption) / width(caption))
            boxes.append(
                {
                    "index": Code(branch.index),
                    "x": Code(f"{x:.1f}"),
                    "y": Code(branch.depth * _OVERVIEW_LINE),
                    "width": Code(f"{size:.1f}"),
                    "colour": colour[node.label],
                    "opacity": Code(f"{0.1 + 0.5 * node.probability**3:.2f}"),
                    "caption": text(shortened(caption, room) if room > 4 else ""),
                    "title": text(
                        f"{shortened(caption, 300)}: {counted(node.rows, 'row')}, mostly {node.label}"
                    ),
                }
            )
    return {"boxes": boxes, "height": Code((deepest + 1) * _OVERVIEW_LINE)}
