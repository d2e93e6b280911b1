"""Weka's ARFF, dense or sparse: https://waikato.github.io/weka-wiki/formats_and_processing/arff_stable/

SciPy's reader takes neither strings nor sparse rows.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from id3gen.data.names import check_width
from id3gen.data.raw import Origin, RawTable
from id3gen.data.sources.decoding import TextFile
from id3gen.data.sources.expansion import check_density
from id3gen.data.sources.header import Layout
from id3gen.data.sources.records import LINE, LineSet, Record
from id3gen.data.sources.rows import table_from
from id3gen.errors import InputError, quoted
from id3gen.interface import option
from id3gen.options import FileOptions

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(.+)", re.IGNORECASE)
_ITEM = re.compile(rf"""((?:{_QUOTED}|[^,%'"][^,%'"]*+(?:(?<=\w)['"][^,%'"]*+)*+)*+)(,|%.*|$)""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMBER_TYPES = ("numeric", "real", "integer")
_Line = tuple[int, str]


class _Attribute(NamedTuple):
    name: str
    is_nominal: bool
    omitted: str
    """What a sparse row means by leaving it out."""


def starts_as_arff(text: str) -> bool:
    return bool(re.match(r"(\s|%[^\r\n]*+)*+@relation\s", text, re.IGNORECASE))


def _fault(line: int, problem: str) -> InputError:
    return InputError(
        f"Line {line} {problem}. Mend it, or leave it out with {option('skip_lines', str(line))}."
    )


def _value(item: str) -> str:
    if not item.startswith(("'", '"')):
        return "" if item == "?" else item
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), item[1:-1])


def _items(line: int, text: str) -> list[str]:
    """What stands between the commas, up to any comment."""
    items, start = [], 0
    while found := _ITEM.match(text, start):
        items.append(found[1].strip())
        if found[2] != ",":
            return items
        start = found.end()
    raise _fault(line, "has a quote that is never closed")


def _values(line: int, text: str) -> list[str]:
    """Where there is no comma, spaces and tabs separate."""
    items = _items(line, text)
    if len(items) == 1:
        items = re.findall(rf"{_QUOTED}|\S+", items[0]) or items
    return list(map(_value, items))


def _attribute(line: int, text: str) -> _Attribute:
    found = _ATTRIBUTE.fullmatch(text)
    if not found:
        raise _fault(line, "is no ARFF attribute")
    name, kind = _value(found[1]), found[2]
    if kind.startswith("{"):
        return _Attribute(name, True, _values(line, kind[1:].rpartition("}")[0])[0])
    if not kind.lower().startswith((*_NUMBER_TYPES, "string", "date")):
        raise _fault(line, f"has the ARFF type {quoted(kind)}, which is no column of a table")
    return _Attribute(name, False, "0" if kind.lower().startswith(_NUMBER_TYPES) else "")


def _attributes(lines: Iterator[_Line], title: str) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for line, text in lines:
        if text.lower().startswith("@data") and attributes:
            return attributes
        if not text.lower().startswith("@relation"):
            attributes.append(_attribute(line, text))
            check_width(len(attributes))
    raise InputError(f"{title} has no @data line.")


def _sparse_cells(line: int, text: str, attributes: Sequence[_Attribute]) -> list[str]:
    cells = [attribute.omitted for attribute in attributes]
    for item in filter(None, _items(line, text[1:].removesuffix("}"))):
        found = re.fullmatch(r"([0-9]{1,9})\s+(.*)", item)
        if not found or int(found[1]) >= len(cells):
            raise _fault(line, f"has {quoted(item)}, which is no column's number with a value")
        cells[int(found[1])] = _value(found[2])
    return cells


def _records(lines: Iterator[_Line], attributes: Sequence[_Attribute], title: str) -> Iterator[Record]:
    filled = 0
    for rows, (line, text) in enumerate(lines, 1):
        if re.search(r",\s*\{[0-9.]+\}$", text):
            raise InputError(
                f"Line {line} ends in a weight. Make the weights an attribute, for {option('weight')}."
            )
        if text.startswith("{"):
            filled += text.count(",") + 1
            check_density(title, rows, len(attributes), filled, "Save fewer of its attributes.")
            yield Record(line, _sparse_cells(line, text, attributes))
        else:
            yield Record(line, _values(line, text))


def read_arff(file: TextFile, name: str, options: FileOptions) -> RawTable:
    skipped = LineSet.of(options, "skip_lines")
    numbered = enumerate((found[0].strip() for piece in file.pieces() for found in LINE.finditer(piece)), 1)
    lines = ((line, text) for line, text in numbered if text and text[0] != "%" and line not in skipped)
    attributes = _attributes(lines, file.title)
    layout = Layout([attribute.name for attribute in attributes], first_line=1, has_header=True, notes=[])
    table = table_from(Origin(name), layout, _records(lines, attributes, file.title))
    for column, attribute in zip(table.columns, attributes, strict=True):
        column.check_lengths(table.lines)
        column.is_enum = attribute.is_nominal
    return table
