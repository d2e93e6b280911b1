"""A training table in memory."""

from collections.abc import Sequence

import numpy as np

from id3gen.arrays import Array, look_up, narrow
from id3gen.cores import on_two_cores
from id3gen.data.prepare import Profiled
from id3gen.data.raw import RawTable
from id3gen.data.tally import Tally

_FEWEST_ROWS_FOR_THREADS = 100_000


class MemoryTable:
    def __init__(self, raw: RawTable) -> None:
        if raw.lines is not None:
            raw.drop_blank_rows()
        self._raw, self.origin, self.names = raw, raw.origin, raw.names
        self._is_large = raw.rows > _FEWEST_ROWS_FOR_THREADS
        self.labels: Array = np.zeros(raw.rows, np.uint8)
        """Each row's class, from 0."""
        self.weights: Array | None = None
        """Whole numbers, so that their sums do not depend on row order."""

    def tallies(self, positions: Sequence[int]) -> list[Tally]:
        def tally(position: int) -> Tally:
            return self._raw.columns[position].tally(self._raw.lines)

        return list(on_two_cores(tally, positions, self._is_large))

    def _codes(self, column: Profiled) -> Array:
        code_of_text = narrow(column.profile.code_of_text, len(column.profile.counts))
        return look_up(code_of_text, self._raw.columns[column.position].codes)

    def codes(self, columns: Sequence[Profiled]) -> list[Array]:
        """For each column, each row's code as its profile defines them."""
        return list(on_two_cores(self._codes, columns, self._is_large))

    def _keep(self, rows: Array) -> None:
        self._raw.keep(rows)
        self.labels = self.labels[rows]

    def keep_labelled(self, target: Profiled) -> None:
        codes = self._codes(target)
        self.labels = codes - 1
        if target.profile.counts[0]:
            self._keep(codes > 0)

    def _numbers(self, column: Profiled) -> Array:
        return column.profile.values.take(self._codes(column) - 1)

    def keep_positive(self, weights: Profiled) -> None:
        self._keep(self._numbers(weights) > 0)

    def weigh(self, weights: Profiled, scale: float) -> None:
        self.weights = np.ceil(self._numbers(weights) * scale)

    def total_weight(self) -> float:
        assert self.weights is not None
        return float(self.weights.sum())
