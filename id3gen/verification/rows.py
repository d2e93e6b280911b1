"""The rows to check, held by column, so that a cell that many rows share is converted only once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from id3gen.arrays import Array, look_up_objects
from id3gen.errors import InputError
from id3gen.model.columns import Column
from id3gen.model.schema import Schema

if TYPE_CHECKING:
    from id3gen.score.table import ScoringTable

Row = dict[str, object]
"""A cell for each of the table's columns that the model reads: text, or a typed value."""


class Cells(NamedTuple):
    """One column of the rows."""

    distinct: Sequence[object]
    places: Array
    """Each row's place among those."""

    @classmethod
    def of(cls, cells: Sequence[object]) -> "Cells":
        # Equal cells such as 1 and True can mean different things, so only the same object is shared.
        identities = np.fromiter(map(id, cells), np.intp, len(cells))
        _, firsts, places = np.unique(identities, return_index=True, return_inverse=True)
        return cls([cells[first] for first in firsts.tolist()], places)

    def each(self) -> list[object]:
        return look_up_objects(self.distinct, self.places)

    def where(self, is_kept: Array) -> "Cells":
        used, places = np.unique(self.places[is_kept], return_inverse=True)
        return Cells([self.distinct[place] for place in used.tolist()], places)


@dataclass(frozen=True)
class Rows:
    schema: Schema
    count: int
    columns: Mapping[str, Cells]
    """In the order of `schema.cells`."""

    @classmethod
    def of(cls, schema: Schema, rows: Sequence[Mapping[str, object]]) -> "Rows":
        columns = {name: Cells.of(list(map(itemgetter(name), rows))) for name in schema.cells}
        return cls(schema, len(rows), columns)

    @classmethod
    def from_table(cls, schema: Schema, table: "ScoringTable") -> "Rows":
        columns = {}
        for name, column in schema.cells.items():
            distinct, places = table.cells_for_code(column)
            columns[name] = Cells(distinct, places.astype(np.intp))
        return cls(schema, table.rows, columns)

    def __len__(self) -> int:
        return self.count

    def tuples(self) -> Iterator[tuple[object, ...]]:
        if not self.columns:
            return repeat((), self.count)
        return zip(*(cells.each() for cells in self.columns.values()), strict=True)

    def __iter__(self) -> Iterator[Row]:
        names = list(self.columns)
        return (dict(zip(names, cells, strict=True)) for cells in self.tuples())

    def row(self, place: int) -> Row:
        return {name: cells.distinct[cells.places[place]] for name, cells in self.columns.items()}

    def __add__(self, other: "Rows") -> "Rows":
        columns = {}
        for name, (distinct, places) in self.columns.items():
            more, their_places = other.columns[name]
            columns[name] = Cells([*distinct, *more], np.concatenate([places, their_places + len(distinct)]))
        return Rows(self.schema, self.count + other.count, columns)

    def _where(self, is_kept: Array) -> "Rows":
        if is_kept.all():
            return self
        columns = {name: cells.where(is_kept) for name, cells in self.columns.items()}
        return Rows(self.schema, int(is_kept.sum()), columns)

    def without(self, is_unwanted: Callable[[Column, object], bool]) -> "Rows":
        """The rows that have no such cell."""
        is_kept = np.ones(self.count, bool)
        for name, (distinct, places) in self.columns.items():
            column = self.schema.cells[name]
            is_kept &= ~np.array([is_unwanted(column, cell) for cell in distinct], bool)[places]
        return self._where(is_kept)

    def converted(self, convert: Callable[[Column, object], object]) -> "Rows":
        """A row is left out if `convert` raises InputError for a cell, since `verify` reports junk itself."""
        columns = {}
        for name, (distinct, places) in self.columns.items():
            column = self.schema.cells[name]
            columns[name] = Cells([or_error(convert, column, cell) for cell in distinct], places)
        return replace(self, columns=columns).without(lambda _, cell: isinstance(cell, InputError))

    def without_repeats(self) -> "Rows":
        first_place: dict[tuple[object, ...], int] = {}
        for place, cells in enumerate(self.tuples()):
            first_place.setdefault(cells, place)
        is_kept = np.zeros(self.count, bool)
        is_kept[list(first_place.values())] = True
        return self._where(is_kept)


def or_error(convert: Callable[[Column, object], object], column: Column, cell: object) -> object:
    try:
        return convert(column, cell)
    except InputError as error:
        return error
