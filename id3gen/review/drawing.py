"""The tree as SVG: an overview in which width is rows, and an outline with a line for every node."""

import html
import math
from typing import NamedTuple

from id3gen.errors import counted
from id3gen.model.bare import BareModel
from id3gen.model.rules import Rule, rules
from id3gen.model.tree import Classification, Tree
from id3gen.model.values import label_text
from id3gen.review.blocks import figure
from id3gen.review.colours import colours
from id3gen.review.diagrams import Branch, outline
from id3gen.review.listings import fit_text
from id3gen.targets.code import Code, render
from id3gen.text import percent, shortened, visible, width

_OPACITY_OF_NUMBERS = 0.65
# Sizes are in pixels.
_LINE, _INDENT, _LETTER, _MARGIN, _LONGEST_BAR = 24, 20, 8, 150, 70
_OVERVIEW_WIDTH, _OVERVIEW_LETTER, _OVERVIEW_DEPTH = 1000, 7.3, 8


class _Line(NamedTuple):
    node: Code
    x: Code
    y: Code
    elbow: Code | None
    bar: Code
    rows: Code
    colour: Code
    condition: Code
    title: Code
    answer: Code
    evidence: Code
    rule: Code | None
    right_edge: int


class _Box(NamedTuple):
    node: Code
    x: Code
    y: Code
    width: Code
    colour: Code
    opacity: Code
    caption: Code
    title: Code


class Overview(NamedTuple):
    boxes: list[_Box]
    height: Code


def text(value: object) -> Code:
    return Code(html.escape(visible(str(value))))


def _share_of_rows(tree: Tree, index: int) -> float:
    """0 where it is not known."""
    own, whole = tree.nodes[index].evidence, tree.nodes[0].evidence
    return own.rows / whole.rows if own and whole and whole.rows else 0


def _fit_in_words(rule: Rule) -> str:
    if rule.typical_error is None:
        return f"{fit_text(rule)} correct"
    return f"typically within {fit_text(rule)}" if rule.typical_error else "exact"


def _line(tree: Tree, branch: Branch, rule: Rule | None, colour: Code) -> _Line:
    evidence = tree.nodes[branch.index].evidence
    x, y = _MARGIN + branch.depth * _INDENT, branch.index * _LINE + 16
    condition, answer, remark = shortened(branch.condition or "all rows", 90), "", ""
    if rule:
        answer = shortened(visible(label_text(rule.label)), 60)
        remark = f"{_fit_in_words(rule)} · {rule.id}" if evidence else rule.id
    elbow = None
    if branch.parent is not None:
        elbow = Code(f"M{x - _INDENT} {branch.parent * _LINE + 21}V{y}h{_INDENT - 5}")
    return _Line(
        node=Code(branch.index),
        x=Code(x),
        y=Code(y),
        elbow=elbow,
        bar=Code(f"{max(1, _LONGEST_BAR * math.sqrt(_share_of_rows(tree, branch.index))):.1f}"),
        rows=Code(figure(evidence.rows if evidence else None)),
        colour=colour,
        condition=text(condition),
        title=text(branch.condition),
        answer=text(answer),
        evidence=text(remark),
        rule=Code(rule.id) if rule else None,
        right_edge=x + _LETTER * width(f"{condition} → {answer}  {remark}") + 40,
    )


def tree_svg(model: BareModel, *, linked: bool = False) -> Code:
    """With `linked`, leaves point to the rules of the report around the drawing."""
    tree, colour_of, rule_of = model.tree, colours(model), rules(model)
    lines = [
        _line(tree, branch, rule_of.get(branch.index), colour_of[tree.nodes[branch.index].label])
        for branch in outline(model)
    ]
    size = {"width": Code(max(line.right_edge for line in lines)), "height": Code(len(lines) * _LINE + 8)}
    return Code(render("tree.jinja", lines=lines, linked=linked, **size))


def overview(model: BareModel) -> Overview:
    """Nodes without evidence have no width, and so no box."""
    colour_of, boxes, deepest = colours(model), [], 0
    next_x: dict[int | None, float] = {None: 0.0}
    for branch in outline(model):
        node = model.tree.nodes[branch.index]
        x, size = next_x[branch.parent], _OVERVIEW_WIDTH * _share_of_rows(model.tree, branch.index)
        next_x[branch.index], next_x[branch.parent] = x, x + size
        if branch.depth > _OVERVIEW_DEPTH or size < 1 or not node.evidence:
            continue
        deepest = max(deepest, branch.depth)
        caption, label = branch.condition or "all rows", node.label
        letters = int((size - 8) / _OVERVIEW_LETTER * len(caption) / width(caption))
        answer, opacity = label_text(label), _OPACITY_OF_NUMBERS
        if isinstance(node.value, Classification):
            # A cost can give a node the label of a few of its rows, so the title does not say "mostly".
            answer += f" with probability {percent(node.value.probability)}"
            opacity = 0.2 + 0.4 * node.value.probability**2
        title = f"{shortened(caption, 300)}: {counted(node.evidence.rows, 'row')}, {answer}"
        boxes.append(
            _Box(
                node=Code(branch.index),
                x=Code(f"{x:.1f}"),
                y=Code(branch.depth * _LINE),
                width=Code(f"{size:.1f}"),
                colour=colour_of[label],
                opacity=Code(f"{opacity:.2f}"),
                caption=text(shortened(caption, letters) if letters > 4 else ""),
                title=text(title),
            )
        )
    return Overview(boxes, Code((deepest + 1) * _LINE))
