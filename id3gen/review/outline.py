"""A model as the boxes that every drawing has, with the smaller branches folded where room is short."""

import heapq
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from id3gen.errors import counted
from id3gen.model.bare import BareModel
from id3gen.model.branches import branches
from id3gen.model.mentions import mentions
from id3gen.model.sentences import Describer, describe, spoken
from id3gen.model.values import label_text
from id3gen.review.captions import Captions

_OVERRIDES = -1
"""It stands for a node above the tree's root, from which the overrides branch off."""


@dataclass(frozen=True)
class Box:
    """Boxes come in preorder."""

    parent: int | None
    """Its place among the boxes."""
    depth: int
    condition: str
    arrow: str
    """The condition without its column, which the box above shows."""
    node: int | None
    """Its place among the model's nodes, if it is one of them."""
    title: str
    details: Sequence[str]
    leaves: Sequence[int] = ()
    """Those that it stands for, if no box follows it. A folded box has several."""


class _Branch(NamedTuple):
    node: int
    condition: str
    arrow: str


class _Pending(NamedTuple):
    branch: _Branch
    parent: int | None
    depth: int


class Outliner:
    def __init__(self, model: BareModel, *, level_by_level: bool = False) -> None:
        """Where room is short, the nodes with the most rows are kept or, `level_by_level`, the highest."""
        self._model, self._mentions, self._level_by_level = model, mentions(model), level_by_level
        self._captions = Captions(model)
        self._top = _OVERRIDES if model.overrides else 0

    @property
    def size(self) -> int:
        """The boxes that there are when nothing is folded."""
        return len(self._model.nodes) + bool(self._model.overrides)

    def _children(self, node: int) -> Sequence[int]:
        if node == _OVERRIDES:
            return [*self._model.override_at, 0]
        return () if node in self._model.override_at else self._model.tree.children[node]

    def _branches(self, node: int) -> Iterator[_Branch]:
        model = self._model
        if node == _OVERRIDES:
            for leaf, override in model.override_at.items():
                text = Describer(model.schema.column).describe_all(override.region.values())
                yield _Branch(leaf, text, text)
            yield _Branch(0, "otherwise", "otherwise")
            return
        for condition, child in branches(model, node):
            if child is not None:
                text = describe(condition, model.schema.column[condition.column], self._mentions)
                yield _Branch(child, text, text.removeprefix(spoken(condition.column) + " "))

    def _rank(self, node: int, depth: int) -> tuple[float, float]:
        """The lowest is shown first."""
        if node == 0:
            return -math.inf, 0
        if node in self._model.override_at:
            # The top of the tree has room for only a few boxes, which overrides must not use up.
            return (math.inf, 0) if self._level_by_level else (0, -math.inf)
        evidence = self._model.nodes[node].evidence
        # Nothing says that a node without counts is small.
        rows = evidence.rows if evidence else math.inf
        return (depth, -rows) if self._level_by_level else (0, -rows)

    def _first_nodes(self, most: int) -> set[int]:
        """So many, each with its parent."""
        shown: set[int] = set()
        waiting = [(self._rank(0, 0), 0, self._top)]
        while waiting and len(shown) < most:
            _, depth, node = heapq.heappop(waiting)
            shown.add(node)
            for child in self._children(node):
                heapq.heappush(waiting, (self._rank(child, depth + 1), depth + 1, child))
        return shown

    def _leaves_below(self, nodes: Sequence[int]) -> list[int]:
        leaves, stack = [], list(nodes)
        while stack:
            node = stack.pop()
            if children := self._children(node):
                stack += children
            else:
                leaves.append(node)
        return leaves

    def _text(self, node: int, is_folded: bool) -> tuple[str, list[str]]:
        """The title, and the details."""
        if node == _OVERRIDES:
            return "overrides, in order", self._captions.rows(self._children(node))
        own = self._model.nodes[node]
        if not own.split:
            return label_text(own.label), self._captions.of_leaf(node)
        title = counted(len(self._leaves_below([node])), "more rule") if is_folded else own.split.column
        return title, self._captions.of_split(node)

    def _others(self, parent: int, depth: int, nodes: Sequence[int]) -> Box:
        leaves, arrow = self._leaves_below(nodes), f"{len(nodes):,} other branches"
        title = counted(len(leaves), "more rule")
        if nodes[0] in self._model.override_at:
            arrow, title = "if one fits", counted(len(leaves), "override")
        return Box(parent, depth, arrow, arrow, None, title, self._captions.rows(nodes), leaves)

    def _below(self, node: int, place: int, depth: int, hidden: Sequence[int]) -> list[_Pending | Box]:
        """One branch that is not shown needs no more room than a box that stands for it."""
        left_out = set(hidden) if len(hidden) > 1 else set()
        items: list[_Pending | Box] = [
            _Pending(each, place, depth) for each in self._branches(node) if each.node not in left_out
        ]
        if left_out and node == _OVERRIDES:
            # The tree comes after every override.
            items.insert(-1, self._others(place, depth, hidden))
        elif left_out:
            items.append(self._others(place, depth, hidden))
        return items

    def boxes(self, most_nodes: int | None = None) -> list[Box]:
        """So many nodes get a box, and so does whatever is left beside them."""
        shown = None if most_nodes is None else self._first_nodes(most_nodes)
        boxes: list[Box] = []
        stack: list[_Pending | Box] = [_Pending(_Branch(self._top, "", ""), None, 0)]
        while stack:
            item = stack.pop()
            if isinstance(item, Box):
                boxes.append(item)
                continue
            (node, condition, arrow), parent, depth = item
            children, place = self._children(node), len(boxes)
            hidden = [child for child in children if shown is not None and child not in shown]
            is_last = len(hidden) == len(children)
            title, details = self._text(node, is_folded=is_last)
            own = None if node == _OVERRIDES else node
            leaves = self._leaves_below([node]) if is_last else []
            boxes.append(Box(parent, depth, condition, arrow, own, title, details, leaves))
            if not is_last:
                stack += reversed(self._below(node, place, depth + 1, hidden))
        return boxes


def folded_rules(boxes: Sequence[Box]) -> int:
    """Those that have no box of their own."""
    return sum(len(box.leaves) for box in boxes if len(box.leaves) > 1)


def largest_that_fits(outliner: Outliner, most_nodes: int, fits: Callable[[list[Box]], bool]) -> list[Box]:
    sizes = range(1, min(outliner.size, most_nodes) + 1)
    fitting = bisect_left(sizes, True, key=lambda size: not fits(outliner.boxes(size)))
    return outliner.boxes(max(fitting, 1))
