"""The steps by which ID3 derives a tree. Entropies and gains are in bits."""

from typing import TypedDict

from id3gen.model.values import Threshold


class BranchStep(TypedDict):
    text: str
    classes: dict[str, float]
    """The rows of each class, by its text. With weights, the mean row counts as 1."""
    entropy: float


class ColumnStep(TypedDict):
    name: str
    gain: float
    gain_ratio: float
    entropy_after: float
    """The mean of the branches' entropies, weighted by their rows."""
    split_entropy: float
    """That of the branches' sizes, by which the gain ratio divides the gain."""
    threshold: Threshold | None
    branches: list[BranchStep]


class Step(TypedDict):
    """A node."""

    path: list[str]
    classes: dict[str, float]
    entropy: float
    label: str
    columns: list[ColumnStep]
    """Those that can divide its rows. A leaf has none."""
    choice: str | None
