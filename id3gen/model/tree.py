"""The tree as a flat table of nodes, and the reference definition of where a row goes."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cached_property

from msgspec import field

from id3gen.errors import counted
from id3gen.model.stored import Count, Finite, Share, Size, Stored
from id3gen.model.values import Label, Prediction, Value, as_number
from id3gen.text import approximate

AT_MOST, ABOVE = "<=", ">"
ERROR_DIGITS = 2


class Split(Stored, frozen=True):
    """A question about one column.

    Each group lists what its branch takes: categories or, for an ordered column, the sides
    AT_MOST and ABOVE. With no threshold, every value that is present counts as AT_MOST.
    """

    column: str
    groups: tuple[tuple[str, ...], ...] = field(name="branches")
    missing: int
    """The branch of missing values."""
    fallback: int
    """The branch of whatever no group lists, unless the tree abstains."""
    threshold: Finite | date | None = None

    @cached_property
    def branch_of(self) -> dict[str, int]:
        return {key: branch for branch, group in enumerate(self.groups) for key in group}

    @cached_property
    def limit(self) -> float:
        """The largest number, or day number, that is AT_MOST."""
        return math.inf if self.threshold is None else as_number(self.threshold)

    def key(self, value: str | float | date) -> str:
        """What the groups call a value."""
        if isinstance(value, str):
            return value
        return AT_MOST if as_number(value) <= self.limit else ABOVE

    def branch(self, key: str | None, abstains: bool) -> int | None:
        """The branch of a key. Under None, that of any key which no group lists. None is abstaining."""
        if key is not None and key in self.branch_of:
            return self.branch_of[key]
        return None if abstains else self.fallback


class Classification(Stored, frozen=True):
    label: Label
    probability: Share
    others: dict[str, Share] | None = None
    """With over two classes, the probabilities of the others, by their texts. Those of 0 are left out."""


class Moments(Stored, frozen=True):
    """Of the numbers that a node's training rows had. Both are weighted."""

    mean: Finite
    error: Size
    """Their root mean squared distance from the node's value."""
    weight: Size | None = None
    """In average rows. None if every row weighs 1."""


class Evidence(Stored, frozen=True):
    """The training rows that reached a node. It has `correct` for a class, and `moments` for a number."""

    rows: Count
    correct: Count | None = None
    """Those of them that had the node's label."""
    weights: dict[str, Count | Finite] | None = None
    """Each class that occurred, by its text, with its weight in average rows."""
    moments: Moments | None = None
    seal: str | None = None
    """Only in a file: see `seals.py`."""

    @property
    def weight(self) -> float:
        """For a number: in average rows."""
        return self.rows if self.moments is None or self.moments.weight is None else self.moments.weight

    @property
    def is_exact(self) -> bool:
        """Whether the node's answer is right for every row."""
        return self.moments.error == 0 if self.moments else self.correct == self.rows

    def __str__(self) -> str:
        rows = counted(self.rows, "row")
        if not self.moments:
            return f"{self.correct:,} of {rows}"
        if self.is_exact:
            # One row cannot disagree with itself.
            return rows if self.rows <= 1 else f"{rows}, exact"
        return f"{rows}, typically within {approximate(self.moments.error, ERROR_DIGITS)}"


def together(parts: Sequence[Evidence]) -> Evidence:
    rows = sum(part.rows for part in parts)
    weighted = [(part.weight, part.moments) for part in parts if part.moments]
    if not weighted:
        return Evidence(rows, sum(part.correct or 0 for part in parts))
    weight = sum(each for each, _ in weighted)
    shares = [(each / weight if weight else 0.0, moments) for each, moments in weighted]
    mean = sum(share * moments.mean for share, moments in shares)
    error = math.hypot(*(math.sqrt(share) * moments.error for share, moments in shares))
    return Evidence(rows, moments=Moments(mean, error, weight))


class Node(Stored, frozen=True, kw_only=True):
    split: Split | None = None
    value: Classification | Finite
    """What it answers if it is a leaf."""
    evidence: Evidence | None = None

    @property
    def label(self) -> Prediction:
        return self.value.label if isinstance(self.value, Classification) else self.value

    @property
    def classification(self) -> Classification:
        assert isinstance(self.value, Classification)
        return self.value

    @property
    def number(self) -> float:
        assert not isinstance(self.value, Classification)
        return self.value


class Tree(Stored, frozen=True, kw_only=True):
    abstains: bool = False
    """Whether a value that a split does not list gets no answer."""
    nodes: tuple[Node, ...]
    """In preorder: each split is followed by its branches, one whole subtree after another."""

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.nodes]
        waiting: list[int] = []
        for index, node in enumerate(self.nodes):
            if index:
                children[waiting.pop()].append(index)
            if node.split:
                waiting += [index] * len(node.split.groups)
        return children

    @cached_property
    def leaves(self) -> list[int]:
        return [index for index, node in enumerate(self.nodes) if not node.split]

    @cached_property
    def columns(self) -> list[str]:
        """Those that it splits on. A model may read others, for its overrides."""
        return list(dict.fromkeys(node.split.column for node in self.nodes if node.split))

    def leaf(self, values: Mapping[str, Value]) -> int | None:
        """The leaf that a row's typed values reach. None where the tree abstains."""
        index = 0
        while split := self.nodes[index].split:
            value = values[split.column]
            branch = split.missing if value is None else split.branch(split.key(value), self.abstains)
            if branch is None:
                return None
            index = self.children[index][branch]
        return index
