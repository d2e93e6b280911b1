"""SQL that tells which of the learner's open nodes a row is in, written by the product's own emitter."""

from collections.abc import Mapping, Sequence

from id3gen.data.infer.numbers import LARGEST
from id3gen.learn.graph import Cut, TrainingNode
from id3gen.lower.steps import Plan
from id3gen.model import tree as model
from id3gen.model.columns import Column, Kind
from id3gen.targets.sql.values import Speller

_NOWHERE = "NULL"
Layer = dict[TrainingNode, Cut | int]
"""One tree: the cut that each node on the way takes, or the number of the open node that it is."""


def layers(nodes: Sequence[TrainingNode]) -> tuple[TrainingNode, list[Layer]]:
    """The root, and trees that together reach the nodes. Rival cuts overlap, so each needs its own."""
    result: list[Layer] = []
    for number, node in enumerate(nodes):
        path: Layer = {node: number}
        while node.parent and node.via:
            path[node.parent], node = node.via, node.parent
        fitting = (
            layer for layer in result if all(layer.get(step, way) == way for step, way in path.items())
        )
        if layer := next(fitting, None):
            layer.update(path)
        else:
            result.append(path)
    return node, result


def _split(cut: Cut, code_of_text: Mapping[str, int]) -> model.Split:
    groups: list[list[str]] = [[] for _ in cut.children]
    missing, threshold = max(cut.missing, 0), None
    if cut.branch_of_code is not None:
        for text, code in code_of_text.items():
            if cut.branch_of_code[code] >= 0:
                groups[cut.branch_of_code[code]].append(text)
        # The engine's text is never NULL, and the largest group needs no list.
        missing = max(range(len(groups)), key=lambda branch: len(groups[branch]))
    else:
        groups[cut.sides[0]].append(model.AT_MOST)
        if cut.low < LARGEST:
            threshold = float(cut.low)
            groups[cut.sides[1]].append(model.ABOVE)
    return model.Split(f"f{cut.feature.index}", tuple(map(tuple, groups)), missing, missing, threshold)


def route(
    root: TrainingNode, layer: Layer, code_of_text: Sequence[Mapping[str, int]], speller: Speller
) -> str:
    """A CASE that gives the open node's number, or NULL."""
    nodes, columns, stack = [], {}, [root]
    while stack:
        way = layer.get(stack.pop(), _NOWHERE)
        if not isinstance(way, Cut):
            nodes.append(model.Node(str(way), 0, 0, 0))
            continue
        stack += reversed(way.children)
        if len(way.children) > 1:
            split = _split(way, code_of_text[way.feature.index])
            columns[split.column] = Column(
                split.column, Kind.NUMBER if way.feature.ordered else Kind.CATEGORY
            )
            nodes.append(model.Node(_NOWHERE, 0, 0, 0, split))
    parts = []
    plan = Plan(model.Tree("", "", (), tuple(columns.values()), tuple(nodes)), ["label"])
    for step in plan.steps(speller.dialect.max_nesting):
        test = " AND ".join(speller.test(each, each.column, enclosed=True) for each in step.conditions)
        answer = step.answer["label"] if step.answer else _NOWHERE
        if not plan.tests:
            return str(answer)
        words = {
            "open": f"WHEN {test} THEN CASE",
            "rule": f"WHEN {test} THEN {answer}",
            "otherwise": f"ELSE {answer}",
        }
        parts.append(words.get(step.kind, "END"))
    return f"CASE {' '.join(parts)} END"
