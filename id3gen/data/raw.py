"""A table in memory whose cells are still text, with each distinct text stored once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from id3gen.arrays import Array, count_codes, look_up, narrow
from id3gen.data.tally import Tally
from id3gen.errors import InputError, quoted
from id3gen.limits import MAX_CELL_CHARACTERS
from id3gen.model.columns import SourceType


def row_place(lines: Array | None, row: int) -> str:
    return f"row {row + 1}" if lines is None else f"line {lines[row]}"


@dataclass
class RawColumn:
    name: str
    header: str
    texts: pl.Series
    codes: Array
    """Each row's place among the texts."""
    type: SourceType = SourceType.TEXT
    is_enum: bool = False
    has_declared_type: bool = False
    defect: str = ""
    """Why its cells cannot be trusted. That is an error only if the column is used."""

    def cell(self, row: int) -> str:
        return str(self.texts[int(self.codes[row])])

    def blank_texts(self) -> Array:
        return (self.texts.str.strip_chars() == "").to_numpy()

    def tally(self, lines: Array | None) -> Tally:
        """Also drops the texts that no row holds any more."""
        if self.defect:
            raise InputError(self.defect)
        counts = count_codes(self.codes, len(self.texts))
        is_held = counts > 0
        if not is_held.all():
            self.codes = narrow(np.cumsum(is_held) - 1, len(counts)).take(self.codes)
            self.texts, counts = self.texts.filter(is_held), counts[is_held]

        def place(text: int) -> str:
            return row_place(lines, int(np.argmax(self.codes == text)))

        tally = Tally(self.name, self.header, self.texts, counts, self.type, self.is_enum, place)
        tally.has_declared_type = self.has_declared_type
        return tally

    def check_lengths(self, lines: Array | None) -> None:
        lengths = self.texts.str.len_chars().to_numpy()
        if len(lengths) and lengths.max() > MAX_CELL_CHARACTERS:
            place = row_place(lines, int(np.argmax(lengths[self.codes])))
            raise InputError(
                f"Column {quoted(self.name)} has a cell ({place}) over the limit of "
                f"{MAX_CELL_CHARACTERS:,} characters."
            )


@dataclass
class Origin:
    """What is known of a table besides its cells."""

    name: str
    separator: str = ""
    has_header: bool = True
    notes: Sequence[str] = ()
    categorical: frozenset[str] = frozenset()
    """The headers of columns that the source declares to be categories, whatever their types."""
    partial: frozenset[str] = frozenset()
    """The headers of columns that only some of its parts or records have."""


@dataclass
class RawTable:
    origin: Origin
    columns: list[RawColumn] = field(default_factory=list)
    lines: Array | None = None
    """Each row's line in its file, for sources that have lines."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> int:
        return len(self.columns[0].codes)

    def keep(self, rows: Array) -> None:
        for column in self.columns:
            column.codes = column.codes[rows]
        if self.lines is not None:
            self.lines = self.lines[rows]

    def blank_rows(self) -> Array:
        is_blank = np.ones(self.rows, bool)
        for column in self.columns:
            is_blank &= look_up(column.blank_texts(), column.codes)
            if not is_blank.any():
                break
        return is_blank

    def drop_blank_rows(self) -> None:
        is_blank = self.blank_rows()
        if is_blank.any():
            self.keep(~is_blank)
