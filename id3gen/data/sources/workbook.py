"""Workbooks: choosing the sheet, and its cells as records."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from id3gen.data.raw import Origin, RawTable
from id3gen.data.sources.frames import cell_text
from id3gen.data.sources.header import Layout, find_layout, head_of
from id3gen.data.sources.records import LineSet, Record
from id3gen.data.sources.rows import table_from
from id3gen.data.sources.sheet_xml import Merge
from id3gen.data.sources.sheets import Sheet, Workbook, load_workbook
from id3gen.errors import InputError, listed, quoted
from id3gen.interface import option
from id3gen.model.columns import SourceType
from id3gen.options import FileOptions
from id3gen.text import plain_number

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_Cells = list[list[object]]


def _texts(row: list[object]) -> list[str]:
    return [plain_number(cell) if isinstance(cell, float) else cell_text(cell) for cell in row]


def _records(rows: _Cells, skipped: LineSet) -> Iterator[Record]:
    return (Record(number, _texts(row)) for number, row in enumerate(rows, 1) if number not in skipped)


def _only_table(path: Path, heads: dict[str, list[Record]], book: Workbook) -> str:
    """The one sheet that holds a table, as opposed to a few words about it."""
    tables = [title for title, head in heads.items() if sum(len(row.filled) > 1 for row in head) > 2]
    if not tables and book.hidden:
        raise InputError(
            f"No visible sheet of {path} holds a table. Name one in {option('sheet')}: it has "
            f"{listed([*book.sheets, *book.hidden], 12)}."
        )
    tables = tables or list(heads)
    if not tables:
        raise InputError(f"{path} is empty.")
    if len(tables) > 1:
        largest = max(tables, key=lambda title: len(book.sheets[title].cells))
        raise InputError(
            f"{path} has several sheets with tables: {listed(tables, 12)}. "
            f"Choose one, for example {option('sheet', largest)}."
        )
    return tables[0]


def _mark_numbers(table: RawTable, rows: _Cells) -> None:
    """Where the cells are real numbers there is no spelling to work out. Words may stand among them."""
    assert table.lines is not None
    body = [rows[line - 1] for line in table.lines.tolist()]
    for column, cells in zip(table.columns, zip(*body, strict=True), strict=False):
        texts = {cell for cell in cells if type(cell) not in (float, int)}
        has_numbers = any(type(cell) in (float, int) for cell in cells)
        if has_numbers and not any(letter.isdigit() for text in texts for letter in str(text)):
            column.type = SourceType.WORKBOOK_NUMBER


def _fill(cells: _Cells, merge: Merge) -> None:
    """Across one row, or else down the first column."""
    for row, column in product(merge.rows, merge.columns if len(merge.rows) == 1 else merge.columns[:1]):
        cells[row][column] = cells[merge.rows[0]][merge.columns[0]]


def _with_stacked_header(sheet: Sheet, layout: Layout) -> Layout:
    """Where a header's cell is merged downwards, the rows beside it are parts of the other names."""
    row = layout.first_line - 2
    stacks = [merge.rows for merge in sheet.merges if row in merge.rows]
    if not layout.has_header or not stacks:
        return layout
    rows = range(min(each.start for each in stacks), max(each.stop for each in stacks))
    for merge in sheet.merges:
        if merge.rows.start in rows and len(rows) > 1:
            _fill(sheet.cells, merge)
    columns = zip(*(_texts(sheet.cells[each]) for each in rows), strict=True)
    headers = [" ".join(dict.fromkeys(filter(None, words))) for words in columns]
    return replace(layout, headers=headers, first_line=rows.stop + 1)


def _fill_merges_in_rows(sheet: Sheet, layout: Layout) -> None:
    """Each row of a merge has its value, unless it is a remark that has those rows to itself."""
    for merge in sheet.merges:
        is_below_the_header = merge.rows.start + 1 >= layout.first_line
        if is_below_the_header and any(cell != "" for row in merge.rows[1:] for cell in sheet.cells[row]):
            _fill(sheet.cells, merge)


def _mark_uncomputed(table: RawTable, sheet: Sheet, lines: Container[int]) -> None:
    for line, number in reversed(sheet.uncomputed):
        if line in lines and number <= len(table.columns):
            column = table.columns[number - 1]
            column.defect = (
                f"Column {quoted(column.name)} has formulas whose values were not saved, from line {line}. "
                "Open the workbook in a spreadsheet program and save it again, or leave the column out with "
                f"{option('ignore', column.name)}."
            )


def read_workbook(path: Path, name: str, options: FileOptions, expected: Sequence[str]) -> RawTable:
    book, skipped = load_workbook(path, options.sheet), LineSet.of(options, "skip_lines")
    heads = {title: head_of(_records(sheet.cells, skipped)) for title, sheet in book.sheets.items()}
    heads = {title: head for title, head in heads.items() if head}
    title = _only_table(path, heads, book)
    sheet = book.sheets[title]
    layout = _with_stacked_header(sheet, find_layout(heads[title], options, expected, is_from_r=False))
    _fill_merges_in_rows(sheet, layout)
    notes = list(layout.notes)
    if len(heads) > 1:
        notes.append(f"Read sheet {quoted(title)}, the only one with a table.")
    origin = Origin(name, has_header=layout.has_header, notes=notes)
    table = table_from(origin, layout, _records(sheet.cells, skipped))
    assert table.lines is not None
    _mark_numbers(table, sheet.cells)
    _mark_uncomputed(table, sheet, set(table.lines.tolist()))
    return table
