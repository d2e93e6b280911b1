"""A column as its distinct texts: all that the reading rules ever see of it, wherever the rows are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.errors import quoted
from id3gen.model.columns import Column, SourceType

BINS = 64
"""A large table's numbers are counted in this many bins of equal size. That is enough to choose the column,
and the chosen cut is then placed exactly."""


def quantile_ends(counts: Array) -> Array:
    """For the rows of sorted values: whether each value is the last of its bin. An engine finds the same."""
    ranks = np.cumsum(counts.astype(np.int64)) - 1
    bins = ranks * BINS // (ranks[-1] + 1)
    return np.append(bins[1:] != bins[:-1], True)


class Quantiles(NamedTuple):
    """An ordered column, in bins of equal size."""

    edges: Array
    """The largest value in each bin."""
    counts: Array
    """The rows that are missing, and then those in each bin."""
    lowest: float
    distinct: int
    whole: bool


class WholeColumn(Protocol):
    """The way to the whole of a column whose tally is only a sample."""

    def tally(self) -> "Tally": ...

    def quantiles(self, column: Column) -> Quantiles: ...

    def counts(self, part: Column) -> list[tuple[str | float | None, int]]:
        """The rows that have each hour, or each weekday. A missing one is None, or empty."""


def _unknown_place(text: int) -> str:
    return ""


@dataclass
class Tally:
    """The texts of a column, and how many rows hold each. Only precise measurements may be listed twice."""

    name: str
    header: str
    texts: pl.Series
    counts: Array
    type: SourceType = SourceType.TEXT
    is_enum: bool = False
    """The source's type says that these are categories, however much they look like numbers."""
    place: Callable[[int], str] = _unknown_place
    """Where a text first stands, such as `line 12`, or empty if that is unknown."""
    whole_column: WholeColumn | None = None
    has_declared_type: bool = False
    """The source gave the type, as a frame or a table does and a text file does not."""

    @cached_property
    def unpadded(self) -> pl.Series:
        """The texts without the spaces around them, which never count."""
        return self.texts.str.strip_chars(" ")

    def example(self, index: int) -> str:
        text, place = quoted(self.texts[index]), self.place(index)
        return f"{text} ({place})" if place else text


def texts_and_counts(pairs: Sequence[tuple[str, int]]) -> tuple[pl.Series, Array]:
    texts = pl.Series([text for text, _ in pairs], dtype=pl.String)
    return texts, np.array([count for _, count in pairs], int)
