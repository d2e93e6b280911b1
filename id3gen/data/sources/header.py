"""Finding the header in a grid of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from id3gen.data.sources.records import Record
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.columns import MARKERS
from id3gen.options import FileOptions
from id3gen.text import tidy

HEAD_ROWS = 120
_LONGEST_PREAMBLE = 40
_LONGEST_NOTES = 12
_VOTING_COLUMNS = 200
_FIGURE_SHARE = 0.8
"""A column holds figures if this share of its cells are."""
_NARROW_COLUMNS = 3
_DASHES = re.compile(r":?[-=][-=+]*:?")
_YEAR = re.compile(r"(19|20)\d\d")
_FIGURE = re.compile(r"[-+−$€£]?[.,]*+\d[\d.,:/ T-]*+([eE][-+]?\d+)?%?")


@dataclass(frozen=True)
class Layout:
    headers: list[str]
    first_line: int
    """Rows start at or after this line."""
    has_header: bool
    notes: list[str]


class _Votes(NamedTuple):
    """How much a record's cells resemble their columns, and how much they stand out as names would."""

    data: int
    names: int


def common_width(records: Sequence[Record]) -> tuple[int, float]:
    """The commonest number of cells, the larger on a tie, and the share of records that have it."""
    widths = Counter(len(record.cells) for record in records)
    width = max(widths, key=lambda each: (widths[each], each))
    return width, widths[width] / len(records)


def _vote(cell: str, column: list[str]) -> _Votes:
    """A column of figures is the stronger witness."""
    if sum(bool(_FIGURE.fullmatch(text)) for text in column) >= _FIGURE_SHARE * len(column):
        is_lone_year = _YEAR.fullmatch(cell) and not any(map(_YEAR.fullmatch, column))
        return _Votes(2, 0) if _FIGURE.fullmatch(cell) and not is_lone_year else _Votes(0, 2)
    if cell in column:
        return _Votes(1, 0)
    values_repeat = len(set(column)) <= len(column) / 2
    return _Votes(0, 1 if values_repeat else 0)


def _votes(record: Record, below: Sequence[Record]) -> _Votes:
    votes = []
    for index in record.filled[:_VOTING_COLUMNS]:
        cell = record.cells[index].strip()
        column = [row.cells[index].strip() for row in below if index < len(row.cells)]
        column = [text for text in column if text not in MARKERS]
        if column and cell not in MARKERS:
            votes.append(_vote(cell, column))
    return _Votes(sum(vote.data for vote in votes), sum(vote.names for vote in votes))


def _is_surely_names(head: Sequence[Record], index: int) -> bool:
    votes = _votes(head[index], head[index + 1 :])
    return votes.names >= 2 and not votes.data


def has_names_over_figures(head: Sequence[Record], width: int) -> bool:
    """Whether the first record of this width has a word above a column of figures."""
    first, *below = (record for record in head if len(record.cells) == width)
    for index, cell in enumerate(first.cells[:_VOTING_COLUMNS]):
        column = [row.cells[index] for row in below if row.cells[index] not in MARKERS]
        if column and all(map(_FIGURE.fullmatch, column)) and not _FIGURE.fullmatch(cell):
            return True
    return False


def _header_index(head: Sequence[Record], width: int) -> int:
    """The first record that can be the header; titles and notes stand above it."""
    used = sorted({index for record in head[len(head) // 2 :] for index in record.filled}) or [0]
    for index, record in enumerate(head[:_LONGEST_PREAMBLE]):
        filled = record.filled
        is_title = len(filled) < 2 and len(used) > 1 and filled[-1] < used[-1]
        if is_title:
            continue
        spans_the_table = filled[-1] >= used[-1] and len(filled) > len(used) / 2
        if (
            spans_the_table
            and width <= len(record.cells) <= width + 1
            and not record.cells[0].startswith("#")
        ):
            return _after_notes(head, index)
        later = range(index + 1, min(len(head), _LONGEST_PREAMBLE))
        if not any(len(head[each].cells) >= width - 1 and _is_surely_names(head, each) for each in later):
            return index
    return 0


def _after_notes(head: Sequence[Record], start: int) -> int:
    """Notes as wide as a narrow table look like its top, until a blank line and the real header."""
    later = range(start + 1, min(len(head), start + _LONGEST_NOTES))
    index = next((each for each in later if head[each].line > head[each - 1].last_line + 1), None)
    if index is None or head[index].cells == head[start].cells:
        return start
    is_narrow = len(head[index].filled) <= _NARROW_COLUMNS
    is_longer_than_the_notes = index - start < len(head) - index
    notes_are_unlike_it = all(_votes(note, head[index:]).data <= 2 for note in head[start:index])
    if is_narrow and is_longer_than_the_notes and notes_are_unlike_it and _is_surely_names(head, index):
        return index
    return start


def _index_with_names(head: Sequence[Record], expected: Sequence[str]) -> int | None:
    wanted = {name.casefold() for name in expected}
    for index, record in enumerate(head):
        if wanted and wanted <= {tidy(cell).casefold() for cell in record.cells}:
            return index
    return None


def _lacks_a_name_over_row_names(header: Record, below: Sequence[Record]) -> bool:
    rows_are_longer = all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in below[:3])
    return bool(below) and rows_are_longer and len({row.cells[0] for row in below}) == len(below)


def _is_underline(record: Record, header: Record) -> bool:
    """As sqlcmd, psql and Markdown put under the names. Lone dashes under longer names are missing values."""
    dashes, names = ([each.cells[index].strip() for index in each.filled] for each in (record, header))
    is_as_long = list(map(len, dashes)) == list(map(len, names))
    return all(map(_DASHES.fullmatch, dashes)) and (is_as_long or any(len(cell) > 1 for cell in dashes))


def _looks_like_data(headers: list[str], below: Sequence[Record]) -> bool:
    names = [cell for cell in headers if cell]
    if len(headers) > 2 and names == list(map(str, range(len(names)))):
        return False  # pandas numbers the columns that have no names.
    votes = _votes(Record(0, headers), below)
    return votes.data > max(votes.names, 1)


def find_layout(
    head: Sequence[Record], options: FileOptions, expected: Sequence[str], is_from_r: bool
) -> Layout:
    """`head` is the first records with any content; `expected` are names that the header must have.

    `is_from_r` says that the file is in a style in which R writes row names, with no name over them.
    """
    width = common_width(head)[0]
    if options.no_header:
        first = next(index for index, record in enumerate(head) if len(record.cells) > 1 or width == 1)
        return Layout([""] * width, head[first].line, False, _skipped_note(head, first))
    index = _index_with_names(head, expected)
    is_certain = index is not None or options.header
    if index is None:
        index = 0 if options.header else _header_index(head, width)
    header, below = head[index], head[index + 1 :]
    first_line = header.line + 1
    if below and _is_underline(below[0], header):
        first_line, below = below[0].line + 1, below[1:]
    headers = list(header.cells)
    if is_from_r and _lacks_a_name_over_row_names(header, below):
        headers.insert(0, "")
    if not is_certain and _looks_like_data(headers, below):
        raise InputError(
            f"There seems to be no header: line {header.line} looks like data. "
            f"Add {option('no_header', True)} to name the columns column_1, column_2, ..., "
            f"or {option('header', True)} if that line does hold the names."
        )
    return Layout(headers, first_line, True, _skipped_note(head, index))


def _skipped_note(head: Sequence[Record], index: int) -> list[str]:
    return [f"Skipped the title or notes above line {head[index].line}."] if index else []


def head_of(records: Iterable[Record]) -> list[Record]:
    return list(islice((record for record in records if record.filled), HEAD_ROWS))
