"""SQL that tells which of the learner's open nodes a row is in, lowered and spelled as generated code is."""

from collections.abc import Mapping, Sequence

from id3gen.arrays import LARGEST
from id3gen.learn.graph import NO_BRANCH, Cut, TrainingNode
from id3gen.lower.layout import lower
from id3gen.model.bare import BareModel
from id3gen.model.columns import Column, Kind
from id3gen.model.schema import Schema
from id3gen.model.tree import ABOVE, AT_MOST, Classification, Node, Split, Tree
from id3gen.targets.sql.comparisons import ColumnTests
from id3gen.targets.sql.spelling import Speller, on_one_line
from id3gen.targets.sql.syntax import SqlSyntax, arm, semantics

NOWHERE = -1
"""The number that a row gets if it is in none of the open nodes."""
Layer = dict[TrainingNode, Cut | int]
"""One tree: the cut that each node on the way takes, or the number of the open node that it is."""


def _path_to(node: TrainingNode, number: int) -> Layer:
    path: Layer = {node: number}
    while node.parent and node.via:
        path[node.parent] = node.via
        node = node.parent
    return path


def layers(nodes: Sequence[TrainingNode]) -> list[Layer]:
    """Trees that together reach the nodes. Rival cuts overlap, so each needs its own."""
    result: list[Layer] = []
    for number, node in enumerate(nodes):
        path = _path_to(node, number)
        for layer in result:
            if all(layer.get(step, way) == way for step, way in path.items()):
                layer.update(path)
                break
        else:
            result.append(path)
    return result


def _split(cut: Cut, code_of_text: Mapping[str, int]) -> Split:
    groups: list[list[str]] = [[] for _ in cut.children]
    missing, threshold = max(cut.missing, 0), None
    if cut.branch_of_code is not None:
        for text, code in code_of_text.items():
            if cut.branch_of_code[code] != NO_BRANCH:
                groups[cut.branch_of_code[code]].append(text)
        # The engine's text is never NULL, and the largest group needs no list.
        missing = max(range(len(groups)), key=lambda branch: len(groups[branch]))
    else:
        groups[cut.sides[0]].append(AT_MOST)
        if cut.low < LARGEST:
            threshold = float(cut.low)
            groups[cut.sides[1]].append(ABOVE)
    return Split(f"f{cut.feature.index}", tuple(map(tuple, groups)), missing, missing, threshold)


def _as_model(layer: Layer, code_of_text: Sequence[Mapping[str, int]]) -> BareModel:
    """A model whose labels are the numbers of the open nodes."""
    nodes, columns = [], {}
    stack = [node for node in layer if node.parent is None]
    while stack:
        way = layer.get(stack.pop(), NOWHERE)
        if not isinstance(way, Cut):
            nodes.append(Node(value=Classification(way, 1.0)))
            continue
        stack += reversed(way.children)
        if len(way.children) > 1:
            split = _split(way, code_of_text[way.feature.index])
            columns[split.column] = Column(
                split.column, Kind.NUMBER if way.feature.ordered else Kind.CATEGORY
            )
            nodes.append(Node(split=split, value=Classification(NOWHERE, 1.0)))
    schema = Schema(name="", target="", labels=(), table_columns=(), columns=tuple(columns.values()))
    return BareModel(schema, Tree(nodes=tuple(nodes)))


def route(layer: Layer, code_of_text: Sequence[Mapping[str, int]], speller: Speller) -> str:
    """An expression that gives the open node's number, or NOWHERE."""
    program = lower(_as_model(layer, code_of_text), ["label"], semantics(speller.dialect.max_nesting))
    steps = SqlSyntax(speller, lambda name: ColumnTests(speller, name)).steps(program, depth=0)
    if not program.inputs:
        return steps[0].answer
    return on_one_line(f"CASE {' '.join(map(arm, steps))} END")
