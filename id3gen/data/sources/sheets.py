"""Opening a workbook, and loading its sheets within the limits."""

import zipfile
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from id3gen.data.sources import sheet_xml
from id3gen.data.sources.archive import ZIP_ERRORS
from id3gen.errors import InputError, import_extra, quoted, unknown
from id3gen.limits import MAX_EXPANSION

_EMPTY_CELLS_ALLOWED = 1_000_000


class Merge(NamedTuple):
    """Rows and columns count from 0."""

    rows: range
    columns: range


class Sheet(NamedTuple):
    cells: list[list[object]]
    merges: list[Merge]
    uncomputed: list[tuple[int, int]]
    """The row and column, from 1, of each formula whose value was not saved."""


def _refuse_far_cells(name: str, rows: int, columns: int, filled: int) -> None:
    """calamine holds the whole rectangle, so one stray cell can cost gigabytes."""
    if rows * columns > MAX_EXPANSION * filled + _EMPTY_CELLS_ALLOWED:
        raise InputError(
            f"Sheet {quoted(name)} is nearly empty, but reaches to row {rows:,} and column {columns:,}. "
            "Delete the stray cells that lie far from the table."
        )


def _load(book: Any, path: Path, name: str) -> Sheet:
    suffix, uncomputed = path.suffix.lower(), []
    if suffix in (".xlsx", ".xlsm") and zipfile.is_zipfile(path):
        survey = sheet_xml.survey_sheet(path, name)
        _refuse_far_cells(name, survey.last_row, survey.last_column, survey.cells)
        uncomputed = survey.uncomputed
    sheet = book.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
    last_row, last_column = sheet.end or (0, 0)
    # In the other formats the cells cannot be counted, but each takes some room in the file.
    _refuse_far_cells(name, last_row + 1, last_column + 1, path.stat().st_size)
    merges = [
        Merge(range(top, min(bottom, last_row) + 1), range(left, min(right, last_column) + 1))
        for (top, left), (bottom, right) in (sheet.merged_cell_ranges if suffix != ".ods" else ())
    ]
    return Sheet(sheet.to_python(skip_empty_area=False), merges, uncomputed)


def load_sheets(path: Path, wanted: str | None) -> dict[str, Sheet]:
    """The one that is wanted, or else those that a person sees."""
    calamine = import_extra("python_calamine", "excel")
    try:
        if zipfile.is_zipfile(path):
            sheet_xml.check_packed_size(path)
        book = calamine.CalamineWorkbook.from_path(path)
        if path.suffix.lower() == ".ods" and sheet_xml.has_merged_rows(path):
            raise InputError(f"{path} has merged cells, which cannot be read from .ods. Save it as .xlsx.")
        if wanted is not None and wanted not in book.sheet_names:
            raise unknown("sheet", wanted, book.sheet_names)
        shown = [
            each.name
            for each in book.sheets_metadata
            if each.visible == calamine.SheetVisibleEnum.Visible
            and each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        return {name: _load(book, path, name) for name in (shown if wanted is None else [wanted])}
    except InputError:
        raise
    except (*ZIP_ERRORS, KeyError, ElementTree.ParseError, calamine.CalamineError) as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}") from error
