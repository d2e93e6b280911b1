"""Rows of a file that are not data: a repeated header, a row of units, a row of totals."""

import re

import numpy as np
import polars as pl

from id3gen.data.raw import RawColumn, RawTable
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.model.columns import MARKERS

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|summe|gesamt|合计|总计|合計)\W*", re.IGNORECASE
)
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_DIGIT = re.compile(r"\W?\d")


def refuse_stray_rows(table: RawTable) -> None:
    assert table.lines is not None
    if table.rows < 3:
        return
    cause, rows = "a repeated header", _repeated_headers(table)
    if not rows and table.has_header and _is_units(table):
        cause, rows = "a row of units, or a second header row", [0]
    if not rows:
        cause, rows = "a row of totals", _totals(table)
    if rows:
        lines = ",".join(str(table.lines[row]) for row in sorted(rows))
        raise InputError(
            f"Line {table.lines[rows[0]]} is {cause}, not data. "
            f"Leave it out with {option('skip_lines', lines)}."
        )


def _cells(table: RawTable, row: int) -> list[str]:
    return [column.cell(row).strip() for column in table.columns]


def _repeated_headers(table: RawTable) -> list[int]:
    """Each repeat, then any title that stands just above one."""
    named = [column for column in table.columns if column.header.strip()]
    repeats = np.full(table.rows, len(named) > 1)
    for column in named:
        same = (column.texts.str.strip_chars(" \t\ufeff") == column.header.strip()).to_numpy()
        if not same.any():
            return []
        repeats &= same[column.codes]
    rows = np.flatnonzero(repeats).tolist()
    titles = [
        row - 1 for row in rows if row and len(named) > 2 and sum(map(bool, _cells(table, row - 1))) == 1
    ]
    return rows + titles


def _is_units(table: RawTable) -> bool:
    """Whether the first row has no number in any of the columns that otherwise hold numbers."""
    first = [
        (cell, column)
        for cell, column in zip(_cells(table, 0), table.columns, strict=True)
        if cell.strip("-") not in MARKERS
    ]
    if not first or any(_DIGIT.match(cell) for cell, _ in first):
        return False
    lone = [
        (cell, column) for cell, column in first if np.count_nonzero(column.codes == column.codes[0]) == 1
    ]
    if len(lone) < len(first):
        return False
    if all(_BRACKETED.fullmatch(cell) for cell, _ in lone):
        return True
    over_numbers = 0
    for _, column in lone:
        below = [
            text for row in range(1, min(table.rows, 30)) if (text := column.cell(row).strip()) not in MARKERS
        ]
        over_numbers += len(below) > 3 and all(map(_DIGIT.match, below))
    return over_numbers > 1 or (over_numbers == 1 and len(first) < len(table.columns))


def _is_sum(column: RawColumn, row: int) -> bool:
    if not _DIGIT.match(column.cell(row).strip()):
        return False
    values = column.texts.str.strip_chars().cast(pl.Float64, strict=False).to_numpy()
    above = values[column.codes[:row]]
    above = above[np.abs(above) < 1e290]
    total = values[column.codes[row]]
    return bool(
        np.count_nonzero(above) > 3 and total > above.max() and np.isclose(above.sum(), total, rtol=1e-4)
    )


def _totals(table: RawTable) -> list[int]:
    for row in range(table.rows - 1, max(1, table.rows - 4), -1):
        cells = _cells(table, row)
        named = any(
            _TOTAL.fullmatch(cell) and np.count_nonzero(column.codes == column.codes[row]) == 1
            for cell, column in zip(cells, table.columns, strict=True)
        )
        if named and not all(cells):
            return [row]
        if named or not all(cells):
            sums = sum(_is_sum(column, row) for column in table.columns[:50])
            if sums >= 2 - named:
                return [row]
    return []
