"""The tree as Mermaid and as Graphviz DOT."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from id3gen.interface import option
from id3gen.model.bare import BareModel
from id3gen.model.branches import branches
from id3gen.model.mentions import mentions
from id3gen.model.sentences import describe, spoken
from id3gen.model.values import label_text
from id3gen.review.colours import colours
from id3gen.text import shortened, visible

_MERMAID_CHARACTERS, _MERMAID_ARROWS = 50_000, 500
_LONGEST_TEXT = 200
_MERMAID_MARKUP = re.compile(r"[^\w ,.()=+-]|(?<!\w)_|_(?!\w)|^[-+]|(?<=\d)[.)](?= )")


@dataclass(frozen=True)
class Branch:
    """A node, with the way to it."""

    index: int
    parent: int | None
    depth: int
    condition: str


def outline(model: BareModel) -> Iterator[Branch]:
    stack, mentioned = [Branch(0, None, 0, "")], mentions(model)
    while stack:
        here = stack.pop()
        yield here
        if model.tree.nodes[here.index].split:
            for condition, child in reversed(branches(model, here.index)):
                if child is not None:
                    text = describe(condition, model.schema.column[condition.column], mentioned)
                    stack.append(Branch(child, here.index, here.depth + 1, text))


def _box_lines(model: BareModel, branch: Branch) -> list[str]:
    node = model.tree.nodes[branch.index]
    if node.split:
        lines = [node.split.column]
    elif node.evidence:
        lines = [label_text(node.label), str(node.evidence)]
    else:
        lines = [label_text(node.label)]
    return [shortened(visible(line), _LONGEST_TEXT) for line in lines]


def _arrow_text(model: BareModel, branch: Branch) -> str:
    """The condition without its column, which the box above shows."""
    split = model.tree.nodes[branch.parent or 0].split
    assert split
    return shortened(branch.condition.removeprefix(spoken(split.column) + " "), _LONGEST_TEXT)


def _leaf_colours(model: BareModel) -> dict[int, str]:
    """Only numbers get one, since they are harder to compare at a glance than labels are."""
    if not model.schema.predicts_numbers:
        return {}
    colour_of = colours(model)
    return {leaf: colour_of[model.tree.nodes[leaf].label] for leaf in model.tree.leaves}


def _mermaid_text(lines: list[str]) -> str:
    coded = (_MERMAID_MARKUP.sub(lambda found: f"#{ord(found[0])};", line) for line in lines)
    return '"' + "<br>".join(coded) + '"'


def mermaid(model: BareModel) -> str:
    result = ["flowchart TD"]
    for branch in outline(model):
        text = _mermaid_text(_box_lines(model, branch))
        box = (
            f"n{branch.index}[{text}]"
            if model.tree.nodes[branch.index].split
            else f"n{branch.index}([{text}])"
        )
        if branch.parent is not None:
            box = f"n{branch.parent} -->|{_mermaid_text([_arrow_text(model, branch)])}| {box}"
        result.append(f"    {box}")
    result += [f"    style n{leaf} fill:{colour},color:#000" for leaf, colour in _leaf_colours(model).items()]
    return "\n".join(result) + "\n"


def mermaid_note(diagram: str) -> str:
    """Says so if Mermaid, with its usual settings, would refuse to draw it."""
    if len(diagram) <= _MERMAID_CHARACTERS and diagram.count(" -->|") <= _MERMAID_ARROWS:
        return ""
    return (
        f"Mermaid draws at most {_MERMAID_CHARACTERS:,} characters and {_MERMAID_ARROWS} arrows, and this "
        f"tree has more. Use {option('format', 'dot')}, or train with {option('max_rules')}."
    )


def _dot_text(lines: list[str]) -> str:
    # Graphviz decodes HTML entities even in plain labels.
    escaped = (re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def dot(model: BareModel) -> str:
    result = ["digraph tree {", "    node [shape=box];"]
    fills = _leaf_colours(model)
    for branch in outline(model):
        style = "" if model.tree.nodes[branch.index].split else ", style=rounded"
        if branch.index in fills:
            style = f', style="rounded,filled", fillcolor="{fills[branch.index]}"'
        result.append(f"    n{branch.index} [label={_dot_text(_box_lines(model, branch))}{style}];")
        if branch.parent is not None:
            result.append(
                f"    n{branch.parent} -> n{branch.index} [label={_dot_text([_arrow_text(model, branch)])}];"
            )
    return "\n".join([*result, "}"]) + "\n"
