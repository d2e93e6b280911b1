"""The records below a header as a table, with every row held to its width."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import polars as pl

from id3gen.data.names import column_names
from id3gen.data.raw import Origin, RawColumn, RawTable
from id3gen.data.sources.dictionary import encode
from id3gen.data.sources.header import Layout
from id3gen.data.sources.records import Record
from id3gen.errors import InputError, counted
from id3gen.interface import option

_BATCH_CELLS = 1_000_000


def _fitted(records: Iterable[Record], layout: Layout) -> Iterator[Record]:
    width = len(layout.headers)
    named = max((number for number, header in enumerate(layout.headers, 1) if header.strip()), default=width)
    for record in records:
        cells = record.cells
        if record.line < layout.first_line or not cells:
            continue
        if len(cells) == width:
            yield record
        elif record.filled:
            if len(cells) < named or record.filled[-1] >= width:
                raise InputError(
                    f"Ragged rows: line {record.line} has {counted(len(cells), 'cell')}, but the table has "
                    f"{counted(named, 'column')}. Mend that line, leave it out with "
                    f"{option('skip_lines', str(record.line))}, or set {option('separator')}."
                )
            yield Record(record.line, (cells + [""] * width)[:width])


def table_from(origin: Origin, layout: Layout, records: Iterable[Record]) -> RawTable:
    names = column_names(layout.headers)
    lines: list[int] = []
    pieces = [[pl.Series([], dtype=pl.String)] for _ in names]
    rows = _fitted(records, layout)
    while batch := list(islice(rows, max(1, _BATCH_CELLS // len(names)))):
        lines += [record.line for record in batch]
        for piece, cells in zip(pieces, zip(*(record.cells for record in batch), strict=True), strict=True):
            piece.append(pl.Series(cells, dtype=pl.String))
    columns = [
        RawColumn(name, header, *encode(pl.concat(piece)))
        for name, header, piece in zip(names, layout.headers, pieces, strict=True)
    ]
    return RawTable(origin, columns, np.array(lines, int))
