"""A table whose cells are still text, with each distinct text stored once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from id3gen.errors import InputError, quoted, unknown
from id3gen.interface import option
from id3gen.limits import MAX_CELL_CHARACTERS, MAX_COLUMNS
from id3gen.text import tidy

Array = NDArray[Any]
_CHUNK_ROWS = 65_536
"""NumPy widens codes to 64 bits before it uses them; this many stay in the cache."""


def narrow(codes: Array, count: int) -> Array:
    """Codes below `count` in the smallest type that holds them."""
    return codes.astype(np.min_scalar_type(count), copy=False)


def look_up(table: Array, codes: Array) -> Array:
    result = np.empty(len(codes), table.dtype)
    for start in range(0, len(codes), _CHUNK_ROWS):
        table.take(codes[start : start + _CHUNK_ROWS], out=result[start : start + _CHUNK_ROWS], mode="clip")
    return result


@dataclass
class Tally:
    """The texts of a column, and how many rows hold each. Only precise measurements may be listed twice."""

    name: str
    header: str
    texts: pl.Series
    counts: Array
    typed: bool = False
    """The source had real numbers here, so there is no spelling to work out."""
    categorical: bool = False
    """The source's type says that this is text, however much it looks like numbers."""
    place: Callable[[int], str] = lambda text: ""
    """Where a text first stands, such as `line 12`, or empty if that is unknown."""

    def example(self, index: int) -> str:
        place = self.place(index)
        return quoted(self.texts[index]) + (f" ({place})" if place else "")


@dataclass
class RawColumn:
    name: str
    header: str
    texts: pl.Series
    codes: Array
    typed: bool = False
    categorical: bool = False

    def cell(self, row: int) -> str:
        return str(self.texts[int(self.codes[row])])

    def blank_texts(self) -> Array:
        return (self.texts.str.strip_chars() == "").to_numpy()


@dataclass
class RawTable:
    name: str
    columns: list[RawColumn]
    lines: Array | None = None
    """Each row's line in its file, for sources that have lines."""
    separator: str = ""
    has_header: bool = True
    notes: list[str] = field(default_factory=list)
    keep_numbers: bool = False

    @property
    def rows(self) -> int:
        return len(self.columns[0].codes)

    def place(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"

    def keep(self, rows: Array) -> None:
        for column in self.columns:
            column.codes = column.codes[rows]
        if self.lines is not None:
            self.lines = self.lines[rows]

    def blank_rows(self) -> Array:
        blank = np.ones(self.rows, bool)
        for column in self.columns:
            blank &= look_up(column.blank_texts(), column.codes)
            if not blank.any():
                break
        return blank

    def tally(self, column: RawColumn) -> Tally:
        """Also drops the column's texts that no row holds any more."""
        counts = np.zeros(len(column.texts), int)
        for start in range(0, len(column.codes), _CHUNK_ROWS + len(counts)):
            counts += np.bincount(
                column.codes[start : start + _CHUNK_ROWS + len(counts)], minlength=len(counts)
            )
        if not counts.all():
            column.codes = narrow(np.cumsum(counts > 0) - 1, len(counts)).take(column.codes)
            column.texts, counts = column.texts.filter(counts > 0), counts[counts > 0]

        def place(text: int) -> str:
            return self.place(int(np.argmax(column.codes == text)))

        return Tally(
            column.name, column.header, column.texts, counts, column.typed, column.categorical, place
        )


def tally_of(name: str, header: str, pairs: Sequence[tuple[str, int]]) -> Tally:
    texts = pl.Series([text for text, _ in pairs], dtype=pl.String)
    return Tally(name, header, texts, np.array([count for _, count in pairs], int))


def column_names(headers: Sequence[str]) -> list[str]:
    if len(headers) > MAX_COLUMNS:
        raise InputError(f"The table has {len(headers):,} columns; the limit is {MAX_COLUMNS:,}.")
    places: dict[str, int] = {}
    for number, header in enumerate(headers, 1):
        name = tidy(header) or f"column_{number}"
        if name in places:
            raise InputError(
                f"Duplicate column name: columns {places[name]} and {number} are both {quoted(name)}. "
                f"Rename one, or go by position with {option('no_header', True)} and {option('skip_lines')} "
                "for the header's line."
            )
        places[name] = number
    return list(places)


def check_cell_lengths(table: RawTable) -> None:
    for column in table.columns:
        lengths = column.texts.str.len_chars().to_numpy()
        if len(lengths) and lengths.max() > MAX_CELL_CHARACTERS:
            place = table.place(int(np.argmax(lengths[column.codes])))
            raise InputError(
                f"Column {quoted(column.name)} has a cell ({place}) over the limit of "
                f"{MAX_CELL_CHARACTERS:,} characters."
            )


def find_column(wanted: str, names: Sequence[str]) -> int:
    """The column that a name means: the exact one, else the only one that differs just in case."""
    wanted = tidy(wanted)
    if wanted in names:
        return names.index(wanted)
    alike = [index for index, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(alike) != 1:
        raise unknown("column", wanted, names)
    return alike[0]


def find_columns(wanted: Sequence[str], names: Sequence[str]) -> set[int]:
    parts = (part for text in wanted for part in ([text] if tidy(text) in names else text.split(",")))
    return {find_column(part, names) for part in parts}
