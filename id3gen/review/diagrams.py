"""The tree as Mermaid and as Graphviz DOT."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from id3gen.errors import counted
from id3gen.model.conditions import branches, describe, spoken
from id3gen.model.tree import Tree
from id3gen.review.blocks import shortened
from id3gen.text import visible


@dataclass(frozen=True)
class Branch:
    """A node, with the way to it."""

    index: int
    parent: int | None
    depth: int
    condition: str


def outline(tree: Tree) -> Iterator[Branch]:
    stack = [Branch(0, None, 0, "")]
    while stack:
        here = stack.pop()
        yield here
        if tree.nodes[here.index].split:
            for condition, child in reversed(branches(tree, here.index)):
                if child is not None:
                    text = describe(condition, tree.column[condition.column])
                    stack.append(Branch(child, here.index, here.depth + 1, text))


def _parts(tree: Tree) -> Iterator[tuple[Branch, list[str], str]]:
    """Each node with its lines of text, and the text of the arrow that leads to it."""
    for branch in outline(tree):
        node = tree.nodes[branch.index]
        lines = (
            [node.split.column]
            if node.split
            else [node.label, f"{node.correct:,} of {counted(node.rows, 'row')}"]
        )
        above = tree.nodes[branch.parent or 0].split
        arrow = branch.condition.removeprefix(spoken(above.column) + " ") if above else ""
        yield branch, [shortened(visible(line), 200) for line in lines], shortened(arrow, 200)


def mermaid(tree: Tree) -> str:
    def text(lines: list[str]) -> str:
        coded = (
            re.sub(
                r"[^\w ,.()=+-]|(?<!\w)_|_(?!\w)|^[-+]|(?<=\d)[.)](?= )",
                lambda found: f"#{ord(found[0])};",
                line,
            )
            for line in lines
        )
        return '"' + "<br>".join(coded) + '"'

    result = ["flowchart TD"]
    for branch, lines, arrow in _parts(tree):
        node = f"n{branch.index}" + (f"[{text(lines)}]" if len(lines) == 1 else f"([{text(lines)}])")
        result.append(
            f"    {node}" if branch.parent is None else f"    n{branch.parent} -->|{text([arrow])}| {node}"
        )
    return "\n".join(result) + "\n"


def dot(tree: Tree) -> str:
    def text(lines: list[str]) -> str:
        # Graphviz decodes HTML entities even in plain labels.
        return (
            '"' + "\\n".join(re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") for line in lines) + '"'
        )

    result = ["digraph tree {", "    node [shape=box];"]
    for branch, lines, arrow in _parts(tree):
        result.append(f"    n{branch.index} [label={text(lines)}{', style=rounded' * (len(lines) > 1)}];")
        if branch.parent is not None:
            result.append(f"    n{branch.parent} -> n{branch.index} [label={text([arrow])}];")
    return "\n".join([*result, "}"]) + "\n"
