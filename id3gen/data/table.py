"""The seam between the reading rules and the rows, wherever those are."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from id3gen.arrays import Array
from id3gen.data.grid import Grid
from id3gen.data.infer.kinds import Profile
from id3gen.data.raw import Origin
from id3gen.data.tally import Tally
from id3gen.model.conditions import Region


class Profiled(NamedTuple):
    """A column, with how its texts are read."""

    position: int
    tally: Tally
    profile: Profile


class Sums(NamedTuple):
    """Over all rows, each as often as its count says."""

    rows: float
    weights: float
    squared_weights: float
    lines: float
    """Here each counts once."""


class Table(Protocol):
    """Rows in memory or in an engine. Once some are dropped, every later answer is about the rest."""

    origin: Origin
    names: list[str]

    def tallies(self, positions: Sequence[int]) -> list[Tally]:
        """These count the table's own rows, whatever their counts say."""

    def keep_labelled(self, target: Profiled) -> None:
        """Drop the rows whose label, or number to predict, is missing."""

    def keep_positive(self, numbers: Profiled) -> None:
        """Drop the rows in which the column is 0."""

    def set_counts(self, counts: Profiled) -> None:
        """Let each row stand for so many."""

    def set_weights(self, weights: Profiled, scale: float) -> None:
        """Give each row its weight times `scale`, rounded up."""

    def set_overrides(self, regions: Sequence[Region], columns: Mapping[str, Profiled]) -> int:
        """Give each row the number, from 1, of the first region that it is in. Counts the lines that get 0.

        From then on `sums`, `targets_at` and `target_sums` are about those lines, which the tree learns from.
        """

    def sums(self) -> Sums: ...

    def rank_targets(self) -> None:
        """Let the learner, and `targets_at` and `target_sums`, see each number's rank in its place."""

    def cap_targets(self, low: float, high: float) -> None:
        """Let them see these bounds in place of the numbers beyond."""

    def targets_at(self, places: Sequence[int]) -> list[float]:
        """The numbers at these places from 0, if they are sorted and each stands as often as its count."""

    def target_sums(self, grid: Grid) -> tuple[float, float]:
        """Of the weighted offsets, and of their squares."""

    def counts_by_code(self, column: Profiled) -> Array:
        """The sum of the counts for each code."""
