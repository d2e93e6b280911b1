"""CSV and its relatives: finding the separator, and splitting text into records."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from id3gen.data.raw import RawTable
from id3gen.data.sources.bulk import read_regular
from id3gen.data.sources.decoding import TextFile
from id3gen.data.sources.header import (
    HEAD_ROWS,
    Layout,
    Record,
    common_width,
    find_layout,
    head_of,
    skipped_lines,
    table_from,
)
from id3gen.errors import InputError
from id3gen.interface import option
from id3gen.limits import MAX_CELL_CHARACTERS
from id3gen.model.storage import FORMAT
from id3gen.options import FileOptions
from id3gen.text import tidy

BULK_CHARACTERS = 500_000
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}


def records(text: str, separator: str, options: FileOptions) -> Iterator[Record]:
    skipped = skipped_lines(options)
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        for number, found in enumerate(_LINE.finditer(text), 1):
            if not (options.skip_lines and skipped(number)) and not (number == 1 and _declared(text)):
                line = found[0].strip() + "\n" if separator == " " else found[0]
                taken.append((number, line))
                yield line

    # Padding is kept, as the model must know it, unless it stands between a separator and a quote.
    skip_padding = separator == " " or bool(
        re.search(f'{re.escape(separator)} +"[^{re.escape(separator)}"]', text[:65536])
    )
    gap = re.escape(separator)
    cell = f'(?: *+"(?:[^"]++|"")*+" *{"?" if separator == " " else "+"}|[^"{gap}][^{gap}]*+|)'
    well_quoted = re.compile(f"{cell}(?:{gap}{cell})*")
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=skip_padding):
            source = taken[0][1] if len(taken) == 1 else "".join(line for _, line in taken)
            if '"' in source and not well_quoted.fullmatch(source.rstrip("\r\n")):
                raise InputError(
                    f"Line {taken[0][0]} has a quote that is never closed, or text after a closing quote. "
                    f"Mend that line, or leave it out with {option('skip_lines', str(taken[0][0]))}."
                )
            yield Record(taken[0][0], cells)
            taken.clear()
    except csv.Error as error:
        raise InputError(
            f"Line {taken[0][0]} has a cell over the limit of {MAX_CELL_CHARACTERS:,} characters, "
            "or a quote that is never closed."
        ) from error


def _declared(text: str) -> str | None:
    """The separator in Excel's optional `sep=;` first line."""
    found = re.match(r'"?sep=([^"\r\n])"?[\r\n]', text)
    return found[1] if found else None


def _separator(text: str, options: FileOptions, expected: Sequence[str]) -> str:
    if options.separator is not None:
        separator = _SEPARATOR_WORDS.get(options.separator, options.separator)
        if len(separator) != 1 or separator in '"\r\n' or not separator.isascii():
            raise InputError(f"{option('separator')} takes one ASCII character, or `tab` or `space`.")
        return separator
    if declared := _declared(text):
        return declared
    skipped = skipped_lines(options)
    numbered = enumerate(_LINE.finditer(text), 1)
    lines = list(islice((m[0] for n, m in numbered if m[0].strip() and not skipped(n)), HEAD_ROWS))
    if len(expected) == 1 and tidy(lines[0]).strip('"').casefold() == expected[0].casefold():
        return ","
    unquoted = [line for line in re.sub('"[^"]*"', "x", "".join(lines)).splitlines() if line.strip()]
    shares = {}
    for separator in "\t;|,":
        width, share = common_width([Record(0, line.split(separator)) for line in unquoted])
        holding = sum(separator in line for line in unquoted) / len(unquoted)
        if holding >= 0.5 or width > 1:
            shares[separator] = (holding, share)
    # On a tie the comma loses: it is the one that also stands inside numbers.
    best = max(shares, key=lambda each: sum(shares[each]), default=",")
    width, share = common_width([Record(0, line.split()) for line in unquoted])
    return " " if width > 1 and share >= (1 if shares else 0.5) and best not in unquoted[0] else best


@dataclass(frozen=True)
class Shape:
    separator: str
    layout: Layout


def find_shape(text: str, title: str, options: FileOptions, expected: Sequence[str] = ()) -> Shape:
    skipped = skipped_lines(options)
    if any(found[0].strip() and not skipped(n) for n, found in enumerate(_LINE.finditer(text), 1)):
        separator = _separator(text, options, expected)
        if head := head_of(records(text, separator, options)):
            row_names = separator in " \t" or text.startswith('"')
            return Shape(separator, find_layout(head, options, expected, row_names))
    raise InputError(f"{title} is empty.")


def read_delimited(path: Path, name: str, options: FileOptions, expected: Sequence[str]) -> RawTable:
    file = TextFile(path, options.encoding)
    pieces = file.pieces()
    head = next(pieces, "")
    if head.startswith("{") and f'"{FORMAT}"' in head[:200]:
        raise InputError(f"{file.title} holds a model, not a table. Save it to a .json file to use it here.")
    shape = find_shape(head, file.title, options, expected)
    table = None
    if len(head) > BULK_CHARACTERS and shape.separator != " " and not options.skip_lines:
        start = sum(len(found[0]) for found in islice(_LINE.finditer(head), shape.layout.first_line - 1))
        table = read_regular(name, chain([head[start:]], pieces), shape.separator, shape.layout)
    table = table or table_from(name, shape.layout, records("".join(file.pieces()), shape.separator, options))
    table.separator = shape.separator
    return table
