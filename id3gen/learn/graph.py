"""The tree while it is being learned. A node may hold several rival cuts until one is chosen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from id3gen.data.raw import Array
from id3gen.learn.features import Feature
from id3gen.model.tree import Split


@dataclass(eq=False, slots=True)
class Cut:
    feature: Feature
    missing: int
    """The branch of missing values; -1 where the node has none."""
    low: float = float("inf")
    """Ordered columns: values up to this take the first side. Infinity only asks if a value is there."""
    high: float = float("inf")
    """The nearest training value above `low`."""
    branch_of_code: Array | None = None
    """Category columns: -1 for those that the node has no rows of."""
    sides: tuple[int, int] = (0, 1)
    bits: float = 0.0
    """How much it takes to say which cut this is."""
    price: float = 0.0
    """What pruning charges for it, in errors."""
    kept: Split | None = None
    """The split of an earlier model that this cut repeats."""
    children: list["Node"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Node:
    counts: Array
    """The weight of each class."""
    parent: "Node | None" = None
    via: Cut | None = None
    depth: int = 0
    idle: int = 0
    """How many cuts in a row, just above, gained less than they cost."""
    cuts: list[Cut] = field(default_factory=list)
    chosen: Cut | None = None
    leaf_cost: float = 0.0
    cost: float = 0.0
    errors: float = 0.0
    """Training errors of the subtree as it is now pruned."""
    table: tuple[Array, Array] | None = None
    """Slots and counts, held until the children's are known: the largest child's come by subtraction."""
    rows: Any = None
    """Where the counter keeps what it knows of the node's rows."""

    def add(self, cut: Cut, counts: list[Array], idle: int = 0) -> Cut:
        cut.children = [Node(each, self, cut, self.depth + 1, idle) for each in counts]
        self.cuts.append(cut)
        return cut

    def twin(self, any_feature: Feature) -> "Node":
        """A node with the same rows, to grow apart from this one."""
        cut = Cut(any_feature, 0)
        cut.children = [Node(self.counts, self, cut, self.depth)]
        return cut.children[0]


def below(root: Node, *, chosen_only: bool = False) -> Iterator[Node]:
    """The root and its descendants in preorder."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        for cut in ([node.chosen] if node.chosen else []) if chosen_only else node.cuts:
            stack += reversed(cut.children)
