"""Workbooks: choosing the sheet, and its cells as records."""

from collections.abc import Sequence
from pathlib import Path

from id3gen.data.raw import Origin, RawTable
from id3gen.data.sources.frames import cell_text
from id3gen.data.sources.header import find_layout, head_of
from id3gen.data.sources.records import LineSet, Record
from id3gen.data.sources.rows import table_from
from id3gen.errors import InputError, import_extra, listed, quoted, unknown
from id3gen.interface import option
from id3gen.model.columns import SourceType
from id3gen.options import FileOptions
from id3gen.text import plain_number

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_Cells = list[list[object]]


def _sheets(path: Path, wanted: str | None) -> dict[str, _Cells]:
    calamine = import_extra("python_calamine", "excel")
    try:
        book = calamine.CalamineWorkbook.from_path(path)
        if wanted is not None and wanted not in book.sheet_names:
            raise unknown("sheet", wanted, book.sheet_names)
        return {
            sheet: book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
            for sheet in book.sheet_names
            if wanted in (None, sheet)
        }
    except (OSError, calamine.CalamineError) as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}") from error


def _records(rows: _Cells, skipped: LineSet) -> list[Record]:
    return [
        Record(number, [plain_number(cell) if isinstance(cell, float) else cell_text(cell) for cell in row])
        for number, row in enumerate(rows, 1)
        if number not in skipped
    ]


def _only_table(path: Path, sheets: dict[str, list[Record]]) -> str:
    """The one sheet that holds a table, as opposed to a few words about it."""
    tables = [
        name for name, records in sheets.items() if sum(len(row.filled) > 1 for row in head_of(records)) > 2
    ]
    tables = tables or list(sheets)
    if not tables:
        raise InputError(f"{path} is empty.")
    if len(tables) > 1:
        largest = max(tables, key=lambda sheet: len(sheets[sheet]))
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


def read_workbook(path: Path, name: str, options: FileOptions, expected: Sequence[str]) -> RawTable:
    cells, skipped = _sheets(path, options.sheet), LineSet.of(options, "skip_lines")
    sheets = {sheet: _records(rows, skipped) for sheet, rows in cells.items()}
    sheets = {sheet: records for sheet, records in sheets.items() if head_of(records)}
    sheet = _only_table(path, sheets)
    layout = find_layout(head_of(sheets[sheet]), options, expected, is_from_r=False)
    notes = list(layout.notes)
    if len(sheets) > 1:
        notes.append(f"Read sheet {quoted(sheet)}, the only one with a table.")
    table = table_from(Origin(name, has_header=layout.has_header, notes=notes), layout, sheets[sheet])
    _mark_numbers(table, cells[sheet])
    return table
