"""Joining a diff's regions: neighbours with the same answers that differ only in one column become one."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import compress

import numpy as np

from id3gen.model.conditions import is_everything, lower_bound
from id3gen.review.comparing import Change


class _Joiner:
    """Two large trees give millions of regions, and few of those join. Sums of hashes find the few."""

    def __init__(self, changes: list[Change], columns: Sequence[str]) -> None:
        self._changes, self._columns = changes, columns
        self.is_kept = np.ones(len(changes), bool)
        for change in changes:
            change.region = {name: each for name, each in change.region.items() if not is_everything(each)}
        row_type = np.dtype((np.int64, 1 + len(columns)))
        self._hashes = np.fromiter(map(self._hashes_of, changes), row_type, len(changes))
        self._sums = self._hashes.sum(axis=1)

    def _hashes_of(self, change: Change) -> list[int]:
        """That of its condition on each column, and last that of its answers."""
        return [*map(hash, map(change.region.get, self._columns)), hash((change.old, change.new))]

    def _groups_along(self, position: int) -> Iterable[list[int]]:
        """Groups of changes that differ only in one column."""
        column, kept = self._columns[position], np.flatnonzero(self.is_kept)
        keys = (self._sums - self._hashes[:, position])[kept]
        _, key_of_change, uses = np.unique(keys, return_inverse=True, return_counts=True)
        groups: dict[Hashable, list[int]] = {}
        for place in kept[uses[key_of_change] > 1].tolist():
            change = self._changes[place]
            if column in change.region:
                others = frozenset(change.region.values()) - {change.region[column]}
                groups.setdefault((change.old, change.new, others), []).append(place)
        return groups.values()

    def join_along(self, position: int) -> bool:
        """Whether any were joined."""
        column, has_joined = self._columns[position], False
        for group in self._groups_along(position):
            earlier, *others = sorted(
                group, key=lambda place: lower_bound(self._changes[place].region[column])
            )
            for place in others:
                if _absorb(self._changes[earlier], self._changes[place], column):
                    self._hashes[earlier] = self._hashes_of(self._changes[earlier])
                    self._sums[earlier] = self._hashes[earlier].sum()
                    self.is_kept[place], has_joined = False, True
                else:
                    earlier = place
        return has_joined


def _absorb(earlier: Change, change: Change, column: str) -> bool:
    united = earlier.region[column].union(change.region[column])
    if united is None:
        return False
    earlier.region[column] = united
    if is_everything(united):
        del earlier.region[column]
    earlier.rows = None if earlier.rows is None or change.rows is None else earlier.rows + change.rows
    earlier.old_leaves |= change.old_leaves
    return True


def joined(changes: list[Change], columns: Sequence[str]) -> list[Change]:
    joiner, position, columns_unchanged = _Joiner(changes, columns), 0, 0
    while columns_unchanged < len(columns):
        if joiner.join_along(position):
            columns_unchanged = 0
        else:
            columns_unchanged += 1
        position = (position + 1) % len(columns)
    return list(compress(changes, joiner.is_kept.tolist()))
