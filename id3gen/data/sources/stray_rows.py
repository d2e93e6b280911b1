"""Rows of a file that are not data: a repeated header, further header rows, a row of totals.

A file that exceeds memory comes in parts, which are loaded on demand. So each rule looks at other parts
only once a row is suspect.
"""

import math
import re
from collections.abc import Container, Iterator, Sequence
from itertools import islice

import numpy as np
import polars as pl

from id3gen.arrays import Array
from id3gen.data.raw import RawColumn, RawTable
from id3gen.model.columns import MARKERS

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|summe|gesamt|合计|总计|合計)\W*", re.IGNORECASE
)
_BRACKETED = re.compile(r"[(\[].*[)\]]")
_FIGURE = re.compile(r"\W?\d")
_LETTER = re.compile(r"[^\W\d]")
_MOST_HEADER_ROWS = 10
_NUMBERED_QUESTION = re.compile(r"\d+[.):] +[^\W\d]")
_SURPRISE, _COINCIDENCE = 0.2, 0.02
"""The largest chance, in one column and in all together, that a header's cells were data."""
_TOP_ROWS = 30
_LAST_ROWS = 3
_BLOCK_ROWS = 10_000
"""Rows that are parsed at once. This affects only speed."""
_COLUMNS_SUMMED = 50
_LARGEST_SUMMED = 1e290
_ROUNDING = 1e-4
"""How far, relatively, a printed sum may be from that of the printed numbers."""
_FEWEST_NUMBERS = 4
"""With fewer, a word above numbers or a sum below them could be chance."""


def _cells(part: RawTable, row: int) -> list[str]:
    return [column.cell(row).strip() for column in part.columns]


def _line(part: RawTable, row: int) -> int:
    assert part.lines is not None
    return int(part.lines[row])


def _occurs_once(parts: Sequence[RawTable], position: int, text: str) -> bool:
    count = 0
    for part in parts:
        column = part.columns[position]
        count += int(np.count_nonzero((column.texts == text).to_numpy()[column.codes]))
        if count > 1:
            return False
    return True


def repeated_header_lines(part: RawTable) -> list[int]:
    """Each repeat, then any title that stands just above one."""
    named = [column for column in part.columns if column.header.strip()]
    is_repeat = np.full(part.rows, len(named) > 1)
    for column in named:
        texts = column.texts.str.strip_chars(" \t\ufeff").str.to_lowercase()
        is_header = (texts == column.header.strip().lower()).to_numpy()
        if not is_header.any():
            return []
        is_repeat &= is_header[column.codes]
    repeats = np.flatnonzero(is_repeat).tolist()
    titles = []
    if len(named) > 2:
        titles = [row - 1 for row in repeats if row and sum(map(bool, _cells(part, row - 1))) == 1]
    return [_line(part, row) for row in repeats + titles]


def _is_figure(text: str) -> bool:
    return bool(_FIGURE.match(text)) and not _NUMBERED_QUESTION.match(text)


def _has_numbers_below(column: RawColumn, row: int) -> bool:
    rows = range(row + 1, min(len(column.codes), row + _TOP_ROWS))
    values = [cell for cell in (column.cell(each).strip() for each in rows) if cell not in MARKERS]
    return len(values) >= _FEWEST_NUMBERS and all(map(_FIGURE.match, values))


def _chance_of_its_own_value(column: RawColumn, row: int) -> float:
    """For a row of data, going by the rows below this one."""
    codes = column.codes[row + 1 :]
    return (int(np.count_nonzero(np.bincount(codes) == 1)) + 1) / (len(codes) + 1)


def _is_header_like(top: RawTable, row: int, words: dict[int, str], follows_another: bool) -> bool:
    """For a row whose cells never come again."""
    above_numbers = {position for position in words if _has_numbers_below(top.columns[position], row)}
    for position, word in words.items():
        if _is_figure(word) and (position in above_numbers or not _LETTER.search(word)):
            return False
    has_blanks = len(words) < len(top.columns)
    if all(map(_BRACKETED.fullmatch, words.values())) or (above_numbers and has_blanks):
        return True
    chances = [
        0.0 if each in above_numbers else _chance_of_its_own_value(top.columns[each], row) for each in words
    ]
    surprises = [chance for chance in chances if chance <= _SURPRISE]
    return (
        bool(surprises) if follows_another else len(surprises) >= 2 and math.prod(surprises) <= _COINCIDENCE
    )


def extra_header_lines(parts: Sequence[RawTable], known: Container[str]) -> range:
    """Units, questions or notes above the data: the first rows, up to the last that is like a header.

    `known` texts are those of a model's categories, and so are data.
    """
    top, lines = parts[0], range(0)
    for row in range(min(top.rows - 1, _MOST_HEADER_ROWS) if top.origin.has_header else 0):
        cells = enumerate(_cells(top, row))
        words = {position: cell for position, cell in cells if cell.strip("-") not in MARKERS}
        if 2 * sum(map(_is_figure, words.values())) > len(words) or any(
            each in known for each in words.values()
        ):
            break
        if not all(_occurs_once(parts, position, top.columns[position].cell(row)) for position in words):
            break
        if words and _is_header_like(top, row, words, follows_another=bool(lines)):
            lines = range(_line(top, 0), _line(top, row) + _lines_spanned(top, row))
    return lines


def _lines_spanned(part: RawTable, row: int) -> int:
    """A cell of a text file may hold line ends, and a sheet's row is one line whatever it holds."""
    line_ends = sum(column.cell(row).count("\n") for column in part.columns)
    return min(1 + line_ends, _line(part, row + 1) - _line(part, row))


def _numbers(column: RawColumn, start: int, stop: int) -> Array:
    texts = column.texts.gather(column.codes[start:stop])
    return texts.str.strip_chars().cast(pl.Float64, strict=False).to_numpy()


def _numbers_above(parts: Sequence[RawTable], last: int, row: int, position: int) -> Iterator[Array]:
    """In blocks, nearest first. One block nearly always shows that a cell is no sum."""
    for number in range(last, -1, -1):
        part = parts[number]
        for stop in range(row if number == last else part.rows, 0, -_BLOCK_ROWS):
            yield _numbers(part.columns[position], max(stop - _BLOCK_ROWS, 0), stop)


def _is_sum(parts: Sequence[RawTable], last: int, row: int, position: int) -> bool:
    """Whether a cell in the part numbered `last` is the sum of all the numbers above it."""
    column = parts[last].columns[position]
    if not _FIGURE.match(column.cell(row).strip()):
        return False
    (total,) = _numbers(column, row, row + 1)
    sum_above, count = 0.0, 0
    for block in _numbers_above(parts, last, row, position):
        above = block[np.abs(block) < _LARGEST_SUMMED]
        if not total > above.max(initial=-np.inf):
            return False
        sum_above += above.sum()
        count += int(np.count_nonzero(above))
    return count >= _FEWEST_NUMBERS and bool(np.isclose(sum_above, total, rtol=_ROUNDING))


def _rows_from_the_end(parts: Sequence[RawTable]) -> Iterator[tuple[int, int]]:
    """The part and row of each row that is not blank, but for the first two, which can sum nothing."""
    for number in reversed(range(len(parts))):
        for row in np.flatnonzero(~parts[number].blank_rows())[::-1]:
            if number or row > 1:
                yield number, int(row)


def totals_line(parts: Sequence[RawTable]) -> int | None:
    """A last row with two signs of totals: a word such as Total, a blank, or sums."""
    for number, row in islice(_rows_from_the_end(parts), _LAST_ROWS):
        part = parts[number]
        cells = _cells(part, row)
        has_blank = not all(cells)
        says_total = any(
            _TOTAL.fullmatch(cell) and _occurs_once(parts, position, part.columns[position].cell(row))
            for position, cell in enumerate(cells)
        )
        if says_total and has_blank:
            return _line(part, row)
        if says_total or has_blank:
            sums = sum(
                _is_sum(parts, number, row, position) for position in range(len(cells))[:_COLUMNS_SUMMED]
            )
            if sums >= (1 if says_total else 2):
                return _line(part, row)
    return None
