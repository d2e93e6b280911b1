"""Writing a table's rows as CSV, each with an ending."""

import io
from collections.abc import Sequence

import polars as pl

from id3gen import csv_text
from id3gen.arrays import Array
from id3gen.cores import on_all_cores
from id3gen.data.raw import RawTable

_BLOCK_CELLS = 1_000_000
_FEWEST_BLOCK_ROWS = 4000
"""Each column of a block takes a call, which costs as much as a few thousand cells."""


def _as_cells(texts: pl.Series) -> pl.Series:
    needs_quotes = texts.str.contains(csv_text.NEEDS_QUOTES.pattern)
    if not needs_quotes.any():
        return texts
    return texts.clone().scatter(
        needs_quotes.arg_true(), list(map(csv_text.cell, texts.filter(needs_quotes)))
    )


def csv_lines(table: RawTable, endings: Sequence[str], ending_of_row: Array) -> list[bytes]:
    """Blocks of UTF-8. An ending is further cells, ready to be written. The place -1 is that of the last."""
    columns = [(_as_cells(column.texts), column.codes) for column in table.columns]
    columns.append((pl.Series(endings, dtype=pl.String), ending_of_row))
    block_rows = max(_BLOCK_CELLS // len(columns), _FEWEST_BLOCK_ROWS)

    def block(start: int) -> bytes:
        rows, lines = slice(start, start + block_rows), io.BytesIO()
        cells = {str(place): texts.gather(codes[rows]) for place, (texts, codes) in enumerate(columns)}
        pl.DataFrame(cells).write_csv(lines, include_header=False, quote_style="never")
        return lines.getvalue()

    return list(on_all_cores(block, range(0, table.rows, block_rows), large=table.rows > block_rows))
