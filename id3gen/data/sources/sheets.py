"""Opening a workbook, and loading its sheets within the limits."""

import zipfile
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from id3gen.data.sources import sheet_xml
from id3gen.data.sources.archive import ZIP_ERRORS
from id3gen.data.sources.expansion import check_density
from id3gen.data.sources.sheet_xml import Merge, Survey
from id3gen.errors import InputError, import_extra, quoted, unknown
from id3gen.interface import option


class Sheet(NamedTuple):
    cells: list[list[object]]
    merges: list[Merge]
    uncomputed: list[tuple[int, int]]
    """The row and column, from 1, of each formula whose value was not saved."""


class Workbook(NamedTuple):
    sheets: dict[str, Sheet]
    hidden: list[str]
    """The names of the sheets that were passed over."""


def _refuse_far_cells(name: str, rows: int, columns: int, filled: int) -> None:
    """calamine holds the whole rectangle, so one stray cell can cost gigabytes."""
    advice = (
        f"Delete the stray cells that lie far from its table, or name another sheet in {option('sheet')}."
    )
    check_density(f"Sheet {quoted(name)}", rows, columns, filled, advice)


def _checked(name: str, survey: Survey) -> Survey:
    _refuse_far_cells(name, survey.last_row, survey.last_column, survey.cells)
    return survey


def _up_to(last: int, numbers: range) -> range:
    return range(numbers.start, min(numbers.stop, last + 1))


def _load(book: Any, path: Path, name: str, ods: Survey | None) -> Sheet:
    survey = ods or Survey()
    if path.suffix.lower() in (".xlsx", ".xlsm") and zipfile.is_zipfile(path):
        survey = _checked(name, sheet_xml.survey_sheet(path, name))
    sheet = book.get_sheet_by_name(name, load_merged_cells=not ods)
    last_row, last_column = sheet.end or (0, 0)
    # In the other formats the cells cannot be counted, but each takes some room in the file.
    _refuse_far_cells(name, last_row + 1, last_column + 1, survey.cells or path.stat().st_size)
    merges = survey.merges
    if not ods:
        ranges = sheet.merged_cell_ranges
        merges = [
            Merge(range(top, bottom + 1), range(left, right + 1)) for (top, left), (bottom, right) in ranges
        ]
    inside = [Merge(_up_to(last_row, rows), _up_to(last_column, columns)) for rows, columns in merges]
    return Sheet(
        sheet.to_python(skip_empty_area=False), [merge for merge in inside if all(merge)], survey.uncomputed
    )


def load_workbook(path: Path, wanted: str | None) -> Workbook:
    """The sheet that is wanted, or else those that a person sees."""
    calamine = import_extra("python_calamine", "excel")
    try:
        if zipfile.is_zipfile(path):
            sheet_xml.check_packed_size(path)
        # calamine loads every sheet of .ods as it opens the file.
        surveys = sheet_xml.survey_ods(path) if path.suffix.lower() == ".ods" else {}
        surveys = {name: _checked(name, survey) for name, survey in surveys.items()}
        book = calamine.CalamineWorkbook.from_path(path)
        if wanted is not None and wanted not in book.sheet_names:
            raise unknown("sheet", wanted, book.sheet_names)
        grids = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        shown = [each.name for each in grids if each.visible == calamine.SheetVisibleEnum.Visible]
        names = shown if wanted is None else [wanted]
        hidden = [each.name for each in grids if each.name not in shown and wanted is None]
        return Workbook({name: _load(book, path, name, surveys.get(name)) for name in names}, hidden)
    except InputError:
        raise
    except (*ZIP_ERRORS, KeyError, ElementTree.ParseError, calamine.CalamineError) as error:
        raise InputError(f"Cannot read {path} as a workbook: {error}") from error
