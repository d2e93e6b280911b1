"""Workbooks: choosing the sheet, and its cells as records."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from id3gen.data.raw import RawTable
from id3gen.data.sources.frames import cell_text
from id3gen.data.sources.header import Record, find_layout, head_of, skipped_lines, table_from
from id3gen.errors import InputError, import_extra, listed, quoted, unknown
from id3gen.interface import option
from id3gen.options import FileOptions
from id3gen.text import plain_number

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _records(rows: list[list[Any]], options: FileOptions) -> list[Record]:
    skipped = skipped_lines(options)
    return [
        Record(number, [plain_number(cell) if isinstance(cell, float) else cell_text(cell) for cell in row])
        for number, row in enumerate(rows, 1)
        if not skipped(number)
    ]


def read_workbook(path: Path, name: str, options: FileOptions, expected: Sequence[str]) -> RawTable:
    calamine = import_extra("python_calamine", "excel")
    try:
        book = calamine.CalamineWorkbook.from_path(path)
        if options.sheet is not None and options.sheet not in book.sheet_names:
            raise unknown("sheet", options.sheet, book.sheet_names)
        sheets = {
            sheet: _records(
                book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False),
                options,
            )
            for sheet in (book.sheet_names if options.sheet is None else [options.sheet])
        }
    except (OSError, calamine.CalamineError) as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}") from error
    heads = {sheet: head for sheet, records in sheets.items() if (head := head_of(records))}
    tables = [sheet for sheet, head in heads.items() if sum(len(row.filled) > 1 for row in head) > 2] or list(
        heads
    )
    if not tables:
        raise InputError(f"{path} is empty.")
    if len(tables) > 1:
        largest = max(tables, key=lambda sheet: len(sheets[sheet]))
        raise InputError(
            f"{path} has several sheets with tables: {listed(tables, 12)}. "
            f"Choose one, for example {option('sheet', largest)}."
        )
    table = table_from(name, find_layout(heads[tables[0]], options, expected, False), sheets[tables[0]])
    if options.sheet is None and len(heads) > 1:
        table.notes.append(f"Read sheet {quoted(tables[0])}, the only one with a table.")
    return table
