"""Finding the header in a grid of cells, and holding every row to its width."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl

from id3gen.data.raw import RawColumn, RawTable, column_names
from id3gen.data.sources.dictionary import encode
from id3gen.errors import InputError, counted
from id3gen.interface import option
from id3gen.model.columns import MARKERS
from id3gen.options import FileOptions
from id3gen.text import tidy

HEAD_ROWS = 120
_LONGEST_PREAMBLE = 40
_YEAR = re.compile(r"(19|20)\d\d")
_FIGURE = re.compile(r"[-+−$€£]?[\d.,]*\d[\d.,:/ T-]*([eE][-+]?\d+)?%?")


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell.strip()]


@dataclass(frozen=True)
class Layout:
    headers: list[str]
    first_line: int
    """Rows start at or after this line."""
    has_header: bool
    notes: list[str]


def skipped_lines(options: FileOptions) -> Callable[[int], bool]:
    spans = []
    for part in options.skip_lines.split(",") if options.skip_lines else ():
        found = re.fullmatch(r" *([0-9]{1,18})(?:-([0-9]{1,18}))? *", part)
        if not found:
            raise InputError(f"{option('skip_lines')} takes line numbers and ranges, such as 2,40-42.")
        spans.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return lambda line: any(line in span for span in spans)


def common_width(records: Sequence[Record]) -> tuple[int, float]:
    """The commonest number of cells, the larger on a tie, and the share of records that have it."""
    widths = Counter(len(record.cells) for record in records)
    width = max(widths, key=lambda each: (widths[each], each))
    return width, widths[width] / len(records)


def _votes(record: Record, below: Sequence[Record]) -> tuple[int, int]:
    """How many cells resemble their column, and how many stand out from it as a name would."""
    alike = apart = 0
    for index in record.filled[:200]:
        cell = record.cells[index].strip()
        column = [row.cells[index].strip() for row in below if index < len(row.cells)]
        column = [text for text in column if text not in MARKERS]
        if not column or cell in MARKERS:
            continue
        if sum(bool(_FIGURE.fullmatch(text)) for text in column) >= 0.8 * len(column):
            lone_year = _YEAR.fullmatch(cell) and not any(map(_YEAR.fullmatch, column))
            figure = bool(_FIGURE.fullmatch(cell)) and not lone_year
            alike, apart = alike + 2 * figure, apart + 2 * (not figure)
        elif cell in column:
            alike += 1
        elif len(set(column)) <= len(column) / 2:
            apart += 1
    return alike, apart


def _surely_names(head: Sequence[Record], index: int) -> bool:
    if index + 1 >= len(head):
        return False
    alike, apart = _votes(head[index], head[index + 1 :])
    return apart >= 2 and not alike


def _header_index(head: Sequence[Record], width: int) -> int:
    """The first record that can be the header; titles and notes stand above it."""
    used = sorted({i for record in head[len(head) // 2 :] for i in record.filled}) or [0]
    for index, record in enumerate(head[:_LONGEST_PREAMBLE]):
        filled = record.filled
        if len(filled) < 2 and len(used) > 1 and filled[-1] < used[-1]:
            continue
        complete = len(record.cells) >= width and filled[-1] >= used[-1] and len(filled) > len(used) / 2
        if complete and len(record.cells) <= width + 1 and not record.cells[0].startswith("#"):
            return _after_notes(head, index)
        following = range(index + 1, min(len(head), _LONGEST_PREAMBLE))
        if not any(len(head[later].cells) >= width - 1 and _surely_names(head, later) for later in following):
            return index
    return 0


def _after_notes(head: Sequence[Record], start: int) -> int:
    """Notes as wide as a narrow table look like its top, until a blank line and the real header."""
    for index in range(start + 1, min(len(head), start + 12)):
        if head[index].line > head[index - 1].line + 1:
            foreign = all(_votes(note, head[index:])[0] <= 2 for note in head[start:index])
            repeated = head[index].cells == head[start].cells
            narrow = len(head[index].filled) <= 3 and index - start < len(head) - index
            return index if narrow and foreign and not repeated and _surely_names(head, index) else start
    return start


def find_layout(
    head: Sequence[Record], options: FileOptions, expected: Sequence[str], row_names: bool
) -> Layout:
    """`head` is the first records with any content; `expected` are names that the header must have.

    `row_names` says that the file is in a style in which R writes them.
    """
    width = common_width(head)[0]
    if options.no_header:
        is_title = [len(record.cells) == 1 < width for record in head]
        index = is_title.index(False)
        return Layout([""] * width, head[index].line, False, _skipped_note(head, index))
    wanted = {name.casefold() for name in expected}
    known = [i for i, r in enumerate(head) if wanted and wanted <= {tidy(c).casefold() for c in r.cells}]
    index = known[0] if known else 0 if options.header else _header_index(head, width)
    header, below = head[index], head[index + 1 :]
    headers = list(header.cells)
    one_longer = below and all(len(r.cells) == len(headers) + 1 and r.cells[-1] for r in below[:3])
    if row_names and one_longer and len({record.cells[0] for record in below}) == len(below):
        headers.insert(0, "")  # R writes no name over its row names.
    alike, apart = _votes(Record(0, headers), below)
    numbered = [cell for cell in headers if cell] == list(map(str, range(len(header.filled))))
    if alike > max(apart, 1) and not (options.header or known or (numbered and len(headers) > 2)):
        raise InputError(
            f"There seems to be no header: line {header.line} looks like data. "
            f"Add {option('no_header', True)} to name the "
            f"columns column_1, column_2, ..., or {option('header', True)} if that line does hold the names."
        )
    return Layout(headers, header.line + 1, True, _skipped_note(head, index))


def _skipped_note(head: Sequence[Record], index: int) -> list[str]:
    return [f"Skipped the title or notes above line {head[index].line}."] if index else []


def head_of(records: Iterable[Record]) -> list[Record]:
    return list(islice((record for record in records if record.filled), HEAD_ROWS))


def _fitted(records: Iterable[Record], layout: Layout) -> Iterator[Record]:
    width = len(layout.headers)
    named = max((number for number, header in enumerate(layout.headers, 1) if header.strip()), default=width)
    for record in records:
        cells = record.cells
        if record.line < layout.first_line or not cells:
            continue
        if len(cells) != width:
            if not record.filled:
                continue
            if len(cells) < named or record.filled[-1] >= width:
                raise InputError(
                    f"Ragged rows: line {record.line} has {counted(len(cells), 'cell')}, but the table has "
                    f"{counted(named, 'column')}. Mend that line, leave it out with "
                    f"{option('skip_lines', str(record.line))}, or set {option('separator')}."
                )
            record = Record(record.line, (cells + [""] * width)[:width])
        yield record


def table_from(name: str, layout: Layout, records: Iterable[Record]) -> RawTable:
    names = column_names(layout.headers)
    lines: list[int] = []
    pieces = [[pl.Series([], dtype=pl.String)] for _ in names]
    rows = _fitted(records, layout)
    while batch := list(islice(rows, max(1, 1_000_000 // len(names)))):
        lines += [record.line for record in batch]
        for piece, cells in zip(pieces, zip(*(record.cells for record in batch), strict=True), strict=True):
            piece.append(pl.Series(cells, dtype=pl.String))
    columns = [
        RawColumn(name, header, *encode(pl.concat(piece)))
        for name, header, piece in zip(names, layout.headers, pieces, strict=True)
    ]
    return RawTable(name, columns, np.array(lines, int), has_header=layout.has_header, notes=layout.notes)
