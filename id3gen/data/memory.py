"""A training table in memory."""

from collections.abc import Mapping, Sequence

import numpy as np

from id3gen.arrays import Array, look_up, narrow
from id3gen.cores import on_all_cores
from id3gen.data.grid import Grid, on_grid
from id3gen.data.infer.groups_and_times import has_group
from id3gen.data.raw import RawTable
from id3gen.data.table import Profiled, Sums
from id3gen.data.tally import Tally
from id3gen.model.conditions import Region
from id3gen.options import FileOptions

_FEWEST_ROWS_FOR_THREADS = 100_000


def total_weights(counts: Array | None, weights: Array | None) -> Array | None:
    """Of all the rows that each stands for. None is 1."""
    if counts is None:
        return weights
    result: Array = counts * (1.0 if weights is None else weights)
    return result


class MemoryTable:
    def __init__(self, raw: RawTable) -> None:
        if raw.lines is not None:
            raw.drop_blank_rows()
        self._raw, self.origin, self.names = raw, raw.origin, raw.names
        self._is_large = raw.rows > _FEWEST_ROWS_FOR_THREADS
        self.labels: Array = np.zeros(raw.rows, np.uint8)
        """Each row's class, from 0. Numbers to predict have such codes too, in their order."""
        self.targets: Array | None = None
        """Each row's number to predict."""
        self._value_of_label: Array = np.empty(0)
        self.counts: Array | None = None
        self.weights: Array | None = None
        """Whole numbers, so that their sums do not depend on row order."""
        self.overrides: Array | None = None
        """The number of each row's override, or 0."""

    def tallies(self, positions: Sequence[int]) -> list[Tally]:
        def tally(position: int) -> Tally:
            return self._raw.columns[position].tally(self._raw.lines)

        return list(on_all_cores(tally, positions, self._is_large))

    def _codes(self, column: Profiled) -> Array:
        code_of_text = narrow(column.profile.code_of_text, len(column.profile.counts))
        return look_up(code_of_text, self._raw.columns[column.position].codes)

    def codes(self, columns: Sequence[Profiled]) -> list[Array]:
        """For each column, each row's code as its profile defines them."""
        return list(on_all_cores(self._codes, columns, self._is_large))

    def _keep(self, rows: Array) -> None:
        self._raw.keep(rows)
        self.labels = self.labels[rows]
        if self.targets is not None:
            self.targets = self.targets[rows]

    def keep_labelled(self, target: Profiled) -> None:
        codes = self._codes(target)
        self.labels = codes - 1
        if target.profile.counts[0]:
            self._keep(codes > 0)
        if target.profile.column.kind.ordered:
            self._value_of_label = target.profile.values
            self.targets = self._value_of_label.take(self.labels)

    def numbers(self, column: Profiled) -> Array:
        """NaN where one is missing."""
        return np.append(np.nan, column.profile.values).take(self._codes(column))

    def groups(self, position: int, options: FileOptions) -> Array:
        """Each row's group, numbered from 1 in the order of their texts. 0 is none."""
        (tally,) = self.tallies([position])
        numbers = np.where(has_group(tally, options), tally.unpadded.rank("dense").to_numpy(), 0)
        return look_up(numbers, self._raw.columns[position].codes)

    def keep_positive(self, numbers: Profiled) -> None:
        self._keep(self.numbers(numbers) > 0)

    def set_counts(self, counts: Profiled) -> None:
        self.counts = self.numbers(counts).astype(np.int64)

    def set_weights(self, weights: Profiled, scale: float) -> None:
        self.weights = np.ceil(self.numbers(weights) * scale)

    def set_overrides(self, regions: Sequence[Region], columns: Mapping[str, Profiled]) -> int:
        codes = dict(zip(columns, self.codes(list(columns.values())), strict=True))
        self.overrides = np.zeros(len(self.labels), np.min_scalar_type(len(regions)))
        for number, region in enumerate(regions, 1):
            is_taken = self.overrides == 0
            for name, condition in region.items():
                is_taken &= look_up(columns[name].profile.codes_meeting(condition), codes[name])
            self.overrides[is_taken] = number
        return int(np.count_nonzero(self.overrides == 0))

    @property
    def _counts_left(self) -> Array | None:
        """How many of the rows that each stands for are left to the tree. None is 1."""
        if self.overrides is None:
            return self.counts
        result: Array = (self.overrides == 0) * (1 if self.counts is None else self.counts)
        return result

    def sums(self) -> Sums:
        left = self._counts_left
        if left is None and self.weights is None:
            rows = len(self.labels)
            return Sums(rows=rows, weights=rows, squared_weights=rows, lines=rows)
        counts = np.ones(len(self.labels)) if left is None else left.astype(float)
        weights = np.ones(len(counts)) if self.weights is None else self.weights
        lines = int(np.count_nonzero(counts))
        return Sums(float(counts.sum()), float(counts @ weights), float(counts @ weights**2), lines)

    def rank_targets(self) -> None:
        is_present = np.bincount(self.labels, minlength=len(self._value_of_label)) > 0
        self._value_of_label = is_present.cumsum() - 1.0

    def cap_targets(self, low: float, high: float) -> None:
        self._value_of_label = self._value_of_label.clip(low, high)

    def seen_targets(self) -> Array | None:
        """What the learner sees of each row's number."""
        return None if self.targets is None else self._value_of_label.take(self.labels)

    def targets_at(self, places: Sequence[int]) -> list[float]:
        rows_up_to = np.bincount(self.labels, self._counts_left).cumsum()
        result: list[float] = self._value_of_label[rows_up_to.searchsorted(places, "right")].tolist()
        return result

    def target_sums(self, grid: Grid) -> tuple[float, float]:
        weights = total_weights(self._counts_left, self.weights)
        offsets, squares = on_grid(self._value_of_label.take(self.labels), weights, grid)
        return float(offsets.sum()), float(squares.sum())

    def counts_by_code(self, column: Profiled) -> Array:
        return np.bincount(self._codes(column), self.counts, len(column.profile.counts))
