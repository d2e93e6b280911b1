"""One HTML page about a model, with nothing to fetch and no script."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

from id3gen.model.rules import rules
from id3gen.model.tree import Tree
from id3gen.review.blocks import Block
from id3gen.review.drawing import colours, overview, text, tree_svg
from id3gen.targets.code import Code, render
from id3gen.text import percent, visible


def _block(block: Block) -> dict[str, Any]:
    if isinstance(block, str):
        return {"text": text(block), "rows": None}
    figures = block.figures
    headers, *rows = (list(zip(map(text, row), figures, strict=True)) for row in (block.headers, *block.rows))
    return {"text": None, "headers": headers, "rows": rows}


def report(tree: Tree, code: Mapping[str, str], notes: Sequence[str], evaluation: Sequence[Block]) -> str:
    colour, largest = colours(tree), max((gain for _, gain in tree.gains), default=0) or 1
    return render(
        "report.jinja",
        name=text(tree.name),
        target=text(tree.target),
        algorithm=text(tree.algorithm),
        rows=Code(f"{tree.nodes[0].rows:,}"),
        rule_count=Code(f"{len(tree.leaves):,}"),
        held_out=tree.held_out
        and {
            "accuracy": Code(f"{tree.held_out.accuracy:.1%}"),
            "baseline": Code(f"{tree.held_out.baseline:.1%}"),
            "sentence": text(tree.held_out),
        },
        notes=list(map(text, notes)),
        evaluation=list(map(_block, evaluation)),
        legend=[(text(label), each) for label, each in colour.items()],
        overview=overview(tree),
        drawing=tree_svg(tree, linked=True),
        rules=[
            {
                "id": Code(rule.id),
                "index": Code(index),
                "rows": Code(f"{rule.rows:,}"),
                "correct": Code(percent(rule.correct, rule.rows)),
                "when": text(rule.when),
                "label": text(rule.label),
                "colour": colour[rule.label],
            }
            for index, rule in rules(tree).items()
        ],
        gains=[
            (text(name), Code(f"{gain:.3f}"), Code(f"{100 * gain / largest:.1f}"))
            for name, gain in tree.gains
        ],
        code=[
            (text(lang), Code(html.escape("\n".join(map(visible, source.split("\n"))))))
            for lang, source in code.items()
        ],
    )
