"""What calamine does not tell of a zipped workbook, or only after it has spent the memory.

A sheet of .xlsx is searched as text, since parsing its XML again would double the time that reading takes.
"""

import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from id3gen.data.sources.expansion import check_expansion

_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})([0-9]{1,9})"[^<>]*+(?<!/)>(?=\s*<[^/])')
_FORMULA = re.compile(
    rb"\s*<(?:\w+:)?f\b[^<>]*+>(?:[^<]*+</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v>(?P<value>[^<]*+))?"
)


class Merge(NamedTuple):
    """Rows and columns count from 0."""

    rows: range
    columns: range


@dataclass
class Survey:
    """Rows and columns count from 1."""

    cells: int = 0
    last_row: int = 0
    last_column: int = 0
    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each formula whose value was not saved."""
    merges: list[Merge] = field(default_factory=list)
    """Only for .ods."""


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _survey(sheet: bytes, awaits_computing: bool) -> Survey:
    survey, columns, zeros, columns_computed = Survey(), set(), [], set()
    has_formulas = bool(re.search(rb"[<:]f[ >/]", sheet))
    for cell in _FILLED_CELL.finditer(sheet):
        survey.cells += 1
        survey.last_row = int(cell[2])
        columns.add(cell[1])
        if has_formulas and (formula := _FORMULA.match(sheet, cell.end())):
            place = survey.last_row, _column_number(cell[1])
            is_text = b't="str"' in cell[0] or b't="inlineStr"' in cell[0]
            if not formula["value"] and not is_text:
                survey.uncomputed.append(place)
            elif formula["value"] == b"0":
                zeros.append(place)
            else:
                columns_computed.add(place[1])
    # XlsxWriter saves 0 for every formula, and asks the spreadsheet to compute them on opening.
    if awaits_computing:
        survey.uncomputed += [(row, column) for row, column in zeros if column not in columns_computed]
    survey.last_column = max(map(_column_number, columns), default=0)
    return survey


def survey_sheet(path: Path, name: str) -> Survey:
    """For .xlsx and .xlsm."""
    with zipfile.ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        (sheet,) = (each for each in book.iterfind(".//{*}sheet") if each.get("name") == name)
        (link,) = (value for key, value in sheet.items() if key.endswith("}id"))
        content = archive.read(posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/"))
    awaits_computing = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    return _survey(content, awaits_computing)


def check_packed_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        expanded = sum(member.file_size for member in archive.infolist())
    check_expansion(str(path), expanded, path.stat().st_size, "Save the sheet as CSV.")


def _count(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{name}", 1))


def _add_ods_row(survey: Survey, row: ElementTree.Element, rows_above: int) -> None:
    repeats, column = _count(row, "rows-repeated"), 0
    for cell in row:
        width = _count(cell, "columns-repeated")
        if any(key.endswith("}value-type") for key in cell.attrib):
            survey.cells += width * repeats
            survey.last_row, survey.last_column = (
                rows_above + repeats,
                max(survey.last_column, column + width),
            )
        elif f"{_ODS_TABLE}formula" in cell.attrib and not len(cell):
            survey.uncomputed.append((rows_above + 1, column + 1))
        height, span = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height * span > 1:
            survey.merges.append(Merge(range(rows_above, rows_above + height), range(column, column + span)))
        column += width


def survey_ods(path: Path) -> dict[str, Survey]:
    """Its cells have no addresses, so they have to be parsed and counted."""
    surveys, survey, rows = {}, Survey(), 0
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == f"{_ODS_TABLE}table-row":
                _add_ods_row(survey, element, rows)
                rows += _count(element, "rows-repeated")
                element.clear()
            elif element.tag == f"{_ODS_TABLE}table":
                surveys[element.get(f"{_ODS_TABLE}name", "")] = survey
                survey, rows = Survey(), 0
    return surveys
